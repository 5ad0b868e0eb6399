"""Entities as programs write them in JSON: with `start` and `end`, or, from a language model, with no offsets."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec

from eligo.core.errors import InputError
from eligo.core.records import Record
from eligo.documents.cleaning import clean, clean_text
from eligo.documents.entity import Entity
from eligo.formats.annotations.offset_checks import check_count

_NAMES = {
    "type": ("type", "label", "labels", "entity_type", "entity_group", "tag", "category"),
    "start": ("start", "start_offset", "start_char", "begin"),
    "end": ("end", "end_offset", "end_char"),
    "text": ("text", "mention", "span", "word", "entity"),
}
_MOST_TO_PLACE = 2_000
_MOST_QUOTED = 5
#: In the warning about entities that could not be placed. Its first group is their number.
UNPLACED = re.compile(r": ([0-9]+) of [0-9]+ entities have no offsets and are not in the text")


class PlacedEntities(Record, frozen=True):
    entities: tuple[Entity, ...]
    warnings: tuple[str, ...]


def read_entities(items: Sequence[Any], text: str, place: str) -> PlacedEntities:
    """Raises msgspec.ValidationError or InputError if an item is no entity."""
    check_count(
        sum(
            len(types) if isinstance(types := _given(item)["type"], list) else 1
            for item in items
            if isinstance(item, Mapping)
        )
    )
    entities = [entity for number, item in enumerate(items, 1) for entity in _entities(item, number)]
    adrift = [entity for entity in entities if not entity.spans]
    if not adrift:
        return PlacedEntities(tuple(entities), ())
    if len(adrift) > _MOST_TO_PLACE:
        raise InputError(f"more than the limit of {_MOST_TO_PLACE:,} entities have no offsets.")
    placer = _Placer(text)
    placed = [entity if entity.spans else placer.place(entity) for entity in entities]
    lost = [repr(entity.text[:40]) for entity in placed if not entity.spans]
    warning = (
        f"{place}: {len(lost)} of {len(entities)} entities have no offsets and are not in the text, "
        f"so they are left out: {', '.join(lost[:_MOST_QUOTED])}."
    )
    return PlacedEntities(tuple(entity for entity in placed if entity.spans), (warning,) if lost else ())


def is_entity(item: Any) -> bool:
    """Whether an object has a type, and offsets or a text."""
    given = _given(item) if isinstance(item, Mapping) else dict.fromkeys(_NAMES)
    return bool(given["type"]) and (str(given["start"]).removesuffix(".0").isdigit() or isinstance(given["text"], str))


def _given(item: Mapping[str, Any]) -> dict[str, Any]:
    return {field: next((item[n] for n in names if item.get(n) is not None), None) for field, names in _NAMES.items()}


def _entities(item: Any, number: int) -> Iterator[Entity]:
    """One for each label that the item has."""
    if isinstance(item, list) and len(item) in (3, 4):
        item = dict(zip(("start", "end", "type"), item, strict=False))
    if not isinstance(item, Mapping):
        raise InputError(f'entity {number} must be an object such as {{"type": …, "start": …, "end": …}}.')
    given = _given(item)
    has_offsets = given["start"] is not None and given["end"] is not None
    spans = item.get("spans") or ([(given["start"], given["end"])] if has_offsets else [])
    types = given["type"] if isinstance(given["type"], list) else [given["type"]]
    if not types or None in types or not (spans or given["text"]):
        raise InputError(f"entity {number} needs a type and at least one span, or its text.")
    own = {key: value for key, value in item.items() if value is not None}
    for index, type in enumerate(types):
        id = "" if index else str(own.get("id", ""))
        fields = {**own, "id": id, "type": str(type).strip(), "spans": spans, "text": given["text"] or ""}
        yield msgspec.convert(fields, Entity, strict=False)


def _lowered(text: str) -> str:
    """As long as the text: only the dotted İ would grow."""
    return text.replace("İ", "i").lower()


class _Placer:
    """A mention goes to its next occurrence as whole words that no mention of its type has taken."""

    def __init__(self, text: str) -> None:
        self._clean = clean(text, 0, len(text))
        self._lower = _lowered(self._clean.text)
        self._taken: set[tuple[int, int, str]] = set()
        self._position = 0

    def place(self, entity: Entity) -> Entity:
        words = _lowered(clean_text(entity.text).strip()[:1000])
        if not words or words not in self._lower:
            return entity
        # A pattern that starts with its words is found in one pass over the text.
        before, after = (rf"(?<![^\W_].{{{len(words)}}})" * words[0].isalnum(), r"(?![^\W_])" * words[-1].isalnum())
        pattern = re.compile(re.escape(words) + before + after, re.DOTALL)
        for start in (self._position, 0):
            for found in pattern.finditer(self._lower, start):
                if (*found.span(), entity.type) not in self._taken:
                    self._taken.add((*found.span(), entity.type))
                    self._position = found.start()
                    return replace(entity, spans=(self._clean.to_source(*found.span()),), text="")
        return entity
