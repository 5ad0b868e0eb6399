"""A gold that is Eligo's own output, of which people have reviewed a part. The rest only agrees with itself."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.span import Span
from eligo.evaluation.characters import Characters, characters, overlap
from eligo.evaluation.report import Reviewed


def reviewed_counts(gold: Iterable[Document]) -> Reviewed | None:
    """None if Eligo wrote none of the gold."""
    own = [document for document in gold if document.versions]
    if not own:
        return None
    return Reviewed(criteria=sum(len(d.criteria) for d in own), reviewed=sum(len(_reviewed(d)) for d in own))


def with_changes_marked(gold: Sequence[Document], predicted: Sequence[Document]) -> list[Document]:
    """A removed entity or a changed category leaves no mark, but shows beside what the same models wrote."""
    originals = {document.id: document for document in predicted}

    def marked(document: Document) -> Document:
        original = originals.get(document.id)
        if not (original and document.versions == original.versions != {} and document.text == original.text):
            return document
        theirs, ours = _contents(original), _contents(document)
        criteria = tuple(
            replace(c, reader="person") if theirs.get(span := (c.start, c.end), ours[span]) != ours[span] else c
            for c in document.criteria
        )
        return replace(document, criteria=criteria)

    return list(map(marked, gold))


def _contents(document: Document) -> dict[Span, tuple[int, list[str]]]:
    """For each criterion, the number of its entities and its categories."""
    counts = Counter(entity.criterion for entity in document.entities)
    return {
        (criterion.start, criterion.end): (counts[index], [category.id for category in criterion.categories])
        for index, criterion in enumerate(document.criteria)
    }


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
