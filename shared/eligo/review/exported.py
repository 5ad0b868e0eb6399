"""Edits that a person made to an export's entities in another tool, such as brat."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.formats.annotations.brat import EXPORTED, fingerprint
from eligo.meaning.fields.naming import DESCRIBING, overlap
from eligo.review.corrections import Edit, EntityCorrection
from eligo.review.cutting import index_at
from eligo.review.reviewing import Review

# What an export says of an entity that no correction can change.
_FIXED = ("negated", "planned", "subject")


def read_back(export: Document, annotated: Document, *, edits: bool) -> Document:
    """`annotated` is a fresh reading of the export's text. With `edits`, what the file says otherwise is corrected."""
    if not is_export(export) or annotated.status != "ok":
        return annotated
    review = Review(annotated)
    differing = _listed(index_at(annotated, entity.start) + 1 for entity, _ in _changes(export, review))
    warnings = []
    if differing and edits:
        try:
            review = review.revised(*edits_in(export, review))
        except InputError as error:
            given = {name: getattr(annotated, name) for name in ("id", "text", "registry", "section", "versions")}
            return Document(**given, status="error", error=str(error))
        warnings.append(f"What the .ann file changes in {differing} was corrected.")
        if not _was_exported(export, annotated):
            review = review.unaccepted()
            warnings.append("The file was made from another reading than this one, so each changed rule needs a look.")
    elif differing:
        warnings.append(f"The .ann file reads {differing} otherwise. Turn on `edits` to have that corrected.")
    if edits and (fixed := _listed(index_at(annotated, e.start) + 1 for e in passed_over(export, Review(annotated)))):
        warnings.append(f"Negated, Planned and Subject cannot be corrected, so their changes in {fixed} are not used.")
    return replace(review.document, warnings=(*review.document.warnings, *warnings))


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


def passed_over(export: Document, review: Review) -> list[Entity]:
    """The entities of which the export says something new that is no correction."""
    now, before = (_paired(export.entities, document.entities) for document in (review.document, review.original))
    return [
        entity
        for entity, own in now.items()
        if is_export(export)
        and any(
            getattr(entity, name) not in (getattr(e, name) for e in (own, before.get(entity, own))) for name in _FIXED
        )
    ]


def _was_exported(export: Document, annotated: Document) -> bool:
    remarks = export.standoff.remarks if export.standoff else ()
    return any((remark.type, remark.text) == (EXPORTED, fingerprint(annotated.entities)) for remark in remarks)


def _listed(numbers: Iterable[int]) -> str:
    distinct = sorted(set(numbers))
    return f"criteri{'a' if distinct[1:] else 'on'} {', '.join(map(str, distinct))}" if distinct else ""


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
