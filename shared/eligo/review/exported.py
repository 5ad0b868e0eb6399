"""Edits that a person made to an export's entities in another tool, such as brat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.meaning.fields.naming import DESCRIBING, overlap
from eligo.review.corrections import Edit, EntityCorrection
from eligo.review.cutting import index_at
from eligo.review.reviewing import Review


def is_export(document: Document) -> bool:
    """No corpus says what Eligo's brat files do: each entity's role."""
    return document.standoff is not None and any(entity.role != "unclear" for entity in document.entities)


def edits_in(export: Document, review: Review) -> list[Edit]:
    """The export may be older than some corrections. Where it says what the model said, those stand."""
    document = review.document
    changes = defaultdict(list)
    for entity, change in _changes(export, review):
        own = document.criteria[index := index_at(document, entity.start)] if document.criteria else None
        if own is None or not own.start <= entity.start < entity.end <= own.end:
            raise InputError(f"{export.id}: {entity.id} (“{entity.text[:60]}”) does not lie within one criterion.")
        changes[index].append(change)
    return [Edit(criterion=index, entities=tuple(own)) for index, own in sorted(changes.items())]


def _changes(export: Document, review: Review) -> Iterator[tuple[Entity, EntityCorrection]]:
    now, before = (_paired(export.entities, document.entities) for document in (review.document, review.original))
    models, has_roles = {entity.id for entity in review.original.entities}, is_export(export)
    for entity in export.entities:
        own, known = now.get(entity), [pairs[entity] for pairs in (now, before) if entity in pairs]
        if known and not own:
            continue
        new = {
            name for name in ("spans", "type", "role") if all(getattr(entity, name) != getattr(e, name) for e in known)
        }
        if not has_roles or entity.type in DESCRIBING or (not own and entity.role == "unclear"):
            new.discard("role")
        if new:
            yield entity, EntityCorrection(id=own.id if own else "", **{name: getattr(entity, name) for name in new})
    kept = {entity.id for entity in now.values()}
    for entity in review.document.entities:
        if entity.id not in kept and entity.id in models:
            yield entity, EntityCorrection(id=entity.id, removed=True)


def _paired(exported: Sequence[Entity], known: Sequence[Entity]) -> dict[Entity, Entity]:
    """By id where the words overlap, since a tool gives a deleted entity's id to another. Else by the same words."""
    free = {entity.id: entity for entity in known}
    pairs = {e: free.pop(e.id) for e in exported if e.id in free and overlap(e.spans, free[e.id].spans)}
    by_spans = defaultdict(list)
    for entity in free.values():
        by_spans[entity.spans].append(entity)
    return pairs | {e: by_spans[e.spans].pop(0) for e in exported if e not in pairs and by_spans[e.spans]}
