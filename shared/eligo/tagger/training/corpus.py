"""A user's documents as a corpus: its examples, and the labels that a model trained on it will have."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.splitting import split
from eligo.tagger.spec import Labels
from eligo.tagger.training.examples import TrainingExample, commonest_first, examples_of

MAX_LABELS = 200


def read_examples(
    documents: Iterable[Document],
    *,
    entity_types: Collection[str] = (),
    set_aside: Collection[str] = (),
    mode: Literal["auto", "lines"] = "lines",
) -> list[TrainingExample]:
    """Without `entity_types`, every type that is not set aside is learnt. A document's own criteria are kept."""
    examples: list[TrainingExample] = []
    for document in documents:
        if document.status == "error":
            raise InputError(f"Document {document.id} cannot be read, so nothing was trained: {document.error}")
        types = entity_types or {entity.type for entity in document.entities}.difference(set_aside)
        examples += examples_of(document, document.criteria or split(document.text, mode), types, set_aside)
    if not any(example.relations for example in examples):
        examples = [replace(example, relations=None) for example in examples]
    return [example for example in examples if example.annotated or example.categories]


def choose_labels(
    examples: Sequence[TrainingExample],
    *,
    entity_types: Sequence[str] = (),
    relation_types: Sequence[str] = (),
    earlier: Labels | None = None,
) -> Labels:
    """The types asked for, or else the corpus's. A corpus in an earlier model's schema adds to that model's labels."""
    entities = commonest_first(entity.type for example in examples for entity in example.entities)
    relations = commonest_first(relation.type for example in examples for relation in example.relations or ())
    categories = commonest_first(name for example in examples for name in example.categories)
    kept = earlier or Labels()
    for asked, known, what in (
        (entity_types, entities + kept.entity_types, "entity"),
        (relation_types, relations + kept.relation_types, "relation"),
    ):
        if unknown := [name for name in asked if name not in known]:
            raise InputError(f"The training trials have no {what} of type {unknown[0]!r}. Letter case matters.")
    if not entities:
        raise InputError("The training trials have no entities. Give brat files, or JSONL with `entities` or forms.")
    same_schema = not set(entities).isdisjoint(kept.entity_types)
    same_categories = not categories or not set(categories).isdisjoint(kept.categories)
    labels = Labels(
        entity_types=_unique(entity_types or (kept.entity_types if same_schema else ()) + entities),
        relation_types=_unique(relation_types or (kept.relation_types if same_schema else ()) + relations),
        categories=_unique((kept.categories if same_categories else ()) + categories),
    )
    if max(len(labels.entity_types), len(labels.relation_types), len(labels.categories)) > MAX_LABELS:
        raise InputError(f"A model has at most {MAX_LABELS} entity types, relation types and categories each.")
    return labels


def _unique(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
