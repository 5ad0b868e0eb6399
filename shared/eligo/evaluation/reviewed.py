"""A gold that is Eligo's own output, of which people have reviewed a part. The rest only agrees with itself."""

from collections.abc import Iterable
from dataclasses import replace

from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.evaluation.characters import Characters, characters, overlap
from eligo.evaluation.report import Reviewed


def reviewed_counts(gold: Iterable[Document]) -> Reviewed | None:
    """None if Eligo wrote none of the gold."""
    own = [document for document in gold if document.versions]
    if not own:
        return None
    return Reviewed(criteria=sum(len(d.criteria) for d in own), reviewed=sum(len(_reviewed(d)) for d in own))


def reviewed_part(gold: Document, predicted: Document) -> tuple[Document, Document] | None:
    """The two with nothing annotated outside the gold's reviewed criteria, or None if it has none."""
    if not gold.versions:
        return gold, predicted
    kept = characters((criterion.start, criterion.end) for criterion in _reviewed(gold))
    return (_within(gold, kept), _within(predicted, kept)) if kept else None


def _reviewed(document: Document) -> list[Criterion]:
    """Those that a person wrote or accepted, or in which they corrected an entity."""
    corrected = {entity.criterion for entity in document.entities if entity.corrected}
    return [c for i, c in enumerate(document.criteria) if c.reader == "person" or c.confidence == 1 or i in corrected]


def _within(document: Document, kept: Characters) -> Document:
    def emptied(criterion: Criterion) -> Criterion:
        if overlap(((criterion.start, criterion.end),), kept):
            return criterion
        # A nested item's form is a part of its parent's.
        form = None if criterion.parent is None else criterion.form
        return replace(criterion, categories=(), values=(), windows=(), form=form)

    entities = tuple(entity for entity in document.entities if overlap(characters(entity.spans), kept))
    return replace(document, criteria=tuple(map(emptied, document.criteria)), entities=entities)
