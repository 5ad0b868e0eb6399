"""Finding a thing by its words, its code or its id."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from eligo.documents.cleaning import clean_text
from eligo.documents.entity import Entity
from eligo.lexicon.things.ontologies import links, open_named, open_thing
from eligo.lexicon.things.spelling import is_vague, spelt, widened
from eligo.lexicon.things.table import table
from eligo.lexicon.things.thing import TYPES, VOCABULARY, Thing

_CODE = re.compile(r"[A-Z]\d[0-9A-Z]{1,5}")
# A concept that scores less than this stands for only a part of its mention.
_WHOLE_MENTION = 0.85


class Named(NamedTuple):
    """Unless `exact`, the words name a narrower thing: "severe asthma" is an asthma, but not every asthma is one."""

    thing: Thing
    exact: bool


def find(text: str, entity_type: str | None = None) -> Thing | None:
    """The thing that just these words name. The type tells potassium the test from potassium the drug."""
    if thing := spelt(text, entity_type):
        return thing
    thing = None if is_vague(text) else open_named(text)
    return thing if thing and thing.type in TYPES.get(entity_type, ()) else None


def get(thing_id: str) -> Thing | None:
    return table().get(thing_id) if thing_id.startswith(f"{VOCABULARY}:") else open_thing(thing_id)


@lru_cache(20_000)
def find_code(code: str) -> tuple[Thing, ...]:
    """What somebody with this ICD-10-CM code has, the narrowest first. "E11.22" is both diabetes and kidney disease."""
    code = code.strip().upper().replace(".", "")
    if not _CODE.fullmatch(code):
        return ()
    holding = [
        (-len(first), first != last, thing)
        for first, last, thing in _code_ranges()
        if len(code) >= len(first) and first <= code[: len(first)] <= last
    ]
    holding.sort(key=lambda found: found[:2])
    return tuple(dict.fromkeys(thing for *_, concept in holding if (thing := get(concept))))


def thing_of(entity: Entity) -> Named | None:
    """An entity's thing, whatever lexicon or vocabulary gave its concepts. A person's choice of concept stands."""
    if "concepts" in entity.corrected:
        chosen = (get(concept.id) or find(concept.name, entity.type) for concept in entity.concepts)
        return next((Named(thing, True) for thing in chosen if thing), None)
    for concept in entity.concepts[:1]:
        if concept.match in ("name", "synonym", "broader") and concept.id in table():
            return Named(table()[concept.id], concept.match != "broader")
    text = clean_text(entity.text)
    if thing := spelt(text, entity.type):
        return Named(thing, True)
    if is_vague(text):
        return None
    for concept in entity.concepts[:1]:
        if concept.score >= _WHOLE_MENTION and ":" in concept.id and (thing := get(concept.id)):
            return Named(thing, True)
    found = ((find(words, entity.type), words == text) for words in (text, *widened(text)))
    return next((Named(thing, exact) for thing, exact in found if thing), None)


@cache
def _code_ranges() -> list[tuple[str, str, str]]:
    return list(_ranges())


def _ranges() -> Iterator[tuple[str, str, str]]:
    coded = [(thing.id, thing.codes) for thing in table().values()]
    coded += [(concept, linked.codes) for concept, linked in links().items() if linked.codes]
    for concept, codes in coded:
        for code in codes:
            first, _, last = code.replace(".", "").partition("-")
            yield first, last or first, concept
