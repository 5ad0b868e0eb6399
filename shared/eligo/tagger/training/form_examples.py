"""Documents that have forms as examples: one passage each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.meaning.families import Family, families_of
from eligo.meaning.forms.parsing import FormLabel, parse_label
from eligo.meaning.forms.types import Item, places, rewrite, whole
from eligo.meaning.passage import Passage, read_passage
from eligo.meaning.reading.decoding import MOST_WORDS
from eligo.tagger.training.examples import trial_of


@dataclass(frozen=True, slots=True, kw_only=True)
class FormExample:
    """`label` is of the whole passage. `entities` say which are negated, planned or another person's."""

    trial: str
    passage: Passage
    label: FormLabel | None
    entities: tuple[Entity, ...] = ()
    # The bundled reader wrote the label, and nobody has accepted it.
    guessed: bool = False


def form_examples(document: Document) -> Iterator[FormExample]:
    """A passage teaches nothing if its section is unknown, or its form is missing or `unsure` anywhere."""
    for family in families_of(document):
        own = [document.criteria[index] for index in family.criteria]
        written = [criterion.form for criterion in own]
        # These come from the first release's rules, and nobody has accepted them.
        is_unscored = any(criterion.reader == "bundled" and criterion.confidence is None for criterion in own)
        if written[0] is None or family.outline.section == "unknown" or is_unscored:
            continue
        passage = read_passage(family.outline)
        try:
            labels = [
                parse_label(form, passage, line if all(written) else None)
                for line, form in enumerate(written)
                if form and (all(written) or not line)
            ]
        except InputError as error:
            raise InputError(f"Document {document.id}, criterion {family.criteria[0] + 1}: {error}") from None
        label = labels[0]
        if len(labels) > 1:
            label = FormLabel((whole([own.forms[0] for own in labels], passage.items),))
        label = replace(
            label, forms=tuple(rewrite(f, lambda x: None if isinstance(x, Item) else x) for f in label.forms)
        )
        if 0 < len(passage.words) <= MOST_WORDS and not any(place.unsure for place in places(label.forms[0])):
            # Entities from brat or another tool do not say what is negated.
            entities = placed_entities(document, family) if document.versions else ()
            guessed = any(criterion.reader == "bundled" and criterion.confidence != 1 for criterion in own)
            yield FormExample(
                trial=trial_of(document.id), passage=passage, label=label, entities=entities, guessed=guessed
            )


def placed_entities(document: Document, family: Family) -> tuple[Entity, ...]:
    return tuple(family.in_passage(entity) for entity in document.entities if entity.criterion in family.criteria)
