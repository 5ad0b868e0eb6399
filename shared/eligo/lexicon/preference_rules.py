"""The contents of `data/rules.toml`, which explains each of them."""

import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

from eligo.core.records import Record
from eligo.lexicon.index import Sense
from eligo.lexicon.semantic_types import DATA, SEMANTIC_TYPES, is_a
from eligo.lexicon.words import key_of

RULES_FILE = DATA / "rules.toml"


class ContextRule(Record, frozen=True, kw_only=True):
    name: str
    types: frozenset[str]
    choose: str
    even_if_unlisted: bool
    threshold: frozenset[str]
    before: frozenset[str]
    after: frozenset[str]


class EntityRule(Record, frozen=True, kw_only=True):
    default: str
    types: frozenset[str]
    concepts: frozenset[str]


class PreferenceRules:
    def __init__(self, data: dict[str, Any]) -> None:
        self._order = {type_id: place for place, type_id in enumerate(data["order"])}
        self.ranked = cache(self._ranked)
        self.lead_ins = tuple(f"{key_of(phrase)} " for phrase in data["lead_ins"])
        self.stop_words = _keys(data["stop_words"].split())
        self.stop_word_abbreviations = frozenset(data["stop_word_abbreviations"])
        self.negating_words = _keys(data["negating_words"])
        self.generic_words = _keys(data["generic_words"])
        self.after_a_quantifier = _keys(data["after_a_quantifier"])
        self.quantities: dict[str, list[str]] = data["quantities"]
        self.context = tuple(_context_rule(rule) for rule in data["context"])
        self.entities = {name.lower(): _entity_rule(rule) for name, rule in data["entities"].items()}

    def _ranked(self, types: tuple[str, ...]) -> tuple[str, ...]:
        """Best first: a type never comes before one of its own subtypes, and otherwise `order` decides."""

        def rank(type_id: str) -> tuple[bool, int, str]:
            is_general = any(other != type_id and is_a(other, type_id) for other in types)
            return is_general, self._order.get(type_id, len(self._order)), type_id

        return tuple(sorted(set(types), key=rank))

    def ranked_senses(self, senses: tuple[Sense, ...]) -> tuple[Sense, ...]:
        """Senses in the order of their best types. Equals keep their order."""
        if len(senses) < 2:
            return senses
        best = self._ranked(tuple({sense.types[0] for sense in senses}))
        return tuple(sorted(senses, key=lambda sense: best.index(sense.types[0])))


def _keys(phrases: Iterable[str]) -> frozenset[str]:
    return frozenset(map(key_of, phrases))


def _types(patterns: Iterable[str]) -> frozenset[str]:
    """`T103+` stands for T103 and every type below it."""
    return frozenset(type_id for pattern in patterns for type_id in _named(pattern))


@cache
def _named(pattern: str) -> list[str]:
    root = SEMANTIC_TYPES[pattern.removesuffix("+")].id
    return [type_id for type_id in SEMANTIC_TYPES if is_a(type_id, root)] if pattern.endswith("+") else [root]


def _context_rule(rule: dict[str, Any]) -> ContextRule:
    return ContextRule(
        name=rule["name"],
        types=_types(rule["types"]),
        choose=SEMANTIC_TYPES[rule["choose"]].id,
        even_if_unlisted=rule.get("even_if_unlisted", False),
        threshold=frozenset(rule.get("threshold", ())),
        before=_keys(rule.get("before", ())),
        after=_keys(rule.get("after", ())),
    )


def _entity_rule(rule: dict[str, Any]) -> EntityRule:
    types = _types(rule.get("types", ()))
    return EntityRule(
        default=SEMANTIC_TYPES[rule["default"]].id, types=types, concepts=types | _types(rule.get("concepts", ()))
    )


RULES = PreferenceRules(tomllib.loads(RULES_FILE.read_text(encoding="utf-8")))
