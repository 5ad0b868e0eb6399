"""The editor's controls for entities. The model's go by their ids, and others, whose ids may shift, by their spans."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast, get_args

from eligo.core.errors import InputError
from eligo.documents.cleaning import clean_text
from eligo.documents.entity import Concept, Entity, Role
from eligo.documents.span import Span
from eligo.gateway.choosing import EditorChoices
from eligo.gateway.pages.review.rule_fields import Typed
from eligo.meaning.fields.naming import DESCRIBING
from eligo.review.corrections import EntityCorrection
from eligo.review.reviewing import Review

_SPAN = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")

# Where concepts are suggested the box is ticked from the start, and then counts only once one has been chosen.
_IF_CHOSEN = "if chosen"


@dataclass(frozen=True, slots=True, kw_only=True)
class EntityRow:
    key: str
    entity: Entity
    removed: bool
    concept: Concept | None
    offered: Sequence[Concept]
    unfound: bool
    # The value of the ticked box that keeps the concept for later trials, or "".
    remember: str


def key_for(spans: Sequence[Span]) -> str:
    return "_".join(f"{start}-{end}" for start, end in spans)


def entity_rows(review: Review, index: int, choices: EditorChoices, typed: Typed) -> Iterator[EntityRow]:
    """The things first, then what describes them."""
    models = {entity.id: entity.concepts for entity in review.original.entities}
    for key, (entity, removed) in sorted(
        _entities(review, index).items(), key=lambda row: row[1][0].type in DESCRIBING
    ):
        words = typed.get(f"{key}.search", "").strip()
        found = _found(choices, words, entity) if words else ()
        offered = {concept.id: concept for concept in (*models.get(key, ()), *entity.concepts, *found)}
        suggested = any(concept.match == "suggested" for concept in entity.concepts)
        yield EntityRow(
            key=key,
            entity=entity,
            removed=removed,
            concept=_linked(entity),
            offered=[*offered.values()],
            unfound=bool(words and not found),
            remember=typed.get(f"{key}.remember", _IF_CHOSEN if suggested and f"{key}.type" not in typed else ""),
        )


def ask_for_suggestions(review: Review, index: int, key: str, typed: Typed) -> None:
    if known := _entities(review, index).get(key):
        typed[f"{key}.search"] = clean_text(known[0].text)
        typed.setdefault(f"{key}.remember", _IF_CHOSEN)


def entity_changes(
    stored: Review, review: Review, index: int, choices: EditorChoices, typed: Typed
) -> Iterator[EntityCorrection]:
    """Those of the fields that differ from the review, which is the `stored` one with the drafted rule."""
    known, before = _entities(review, index), _entities(stored, index)
    for key in dict.fromkeys(typed.getlist("added")):
        if key not in known and f"{key}.removed" not in typed:
            spans = tuple((int(start), int(end)) for start, end in _SPAN.findall(key))
            known[key] = Entity(type="", spans=spans), False
    for key, (entity, removed) in known.items():
        role = typed.get(f"{key}.role", "")
        if role not in ("", *get_args(Role)):
            raise InputError(f"Choose the role of “{entity.text}” from the list.")
        shown = [linked.id if (linked := _linked(own)) else "" for own in (entity, before.get(key, [entity])[0])]
        concept = typed.get(f"{key}.concept", shown[0]).strip()
        concepts = None if concept in shown else choices.concepts(concept, entity) if concept else ()
        same = EntityCorrection(id=entity.id, spans=entity.spans, type=entity.type, removed=removed)
        change = replace(
            same,
            type=choices.entity_type(typed.get(f"{key}.type", entity.type or "Condition")),
            role=cast(Role, role) or None,
            concepts=concepts,
            removed=f"{key}.removed" in typed or (removed and f"{key}.type" not in typed),
        )
        if change != same:
            yield change


def remember_concepts(review: Review, index: int, choices: EditorChoices, typed: Typed) -> None:
    for key, (entity, removed) in _entities(review, index).items():
        box = typed.get(f"{key}.remember")
        if box and not removed and (box != _IF_CHOSEN or "concepts" in entity.corrected):
            choices.remember(entity)


def _entities(review: Review, index: int) -> dict[str, tuple[Entity, bool]]:
    """Each entity of the criterion by its key, with whether it was removed."""
    gone = {change.id for change in review.correction(index).entities if change.removed}
    models = {entity.id for entity in review.original.entities}
    pairs = [(entity, False) for entity in review.document.entities if entity.criterion == index]
    pairs += ((entity, True) for entity in review.original.entities if entity.id in gone)
    pairs.sort(key=lambda pair: pair[0].spans)
    return {e.id if e.id in models else key_for(e.spans): (e, removed) for e, removed in pairs}


def _linked(entity: Entity) -> Concept | None:
    return next((concept for concept in entity.concepts if concept.match != "suggested"), None)


def _found(choices: EditorChoices, words: str, entity: Entity) -> Sequence[Concept]:
    try:
        return choices.concepts(words) if words.isdecimal() else choices.search(words, entity.type)
    except InputError:
        return ()
