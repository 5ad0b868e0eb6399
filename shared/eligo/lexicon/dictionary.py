"""What a term can mean: the supplement, then the exact index, then QuickUMLS, behind bounded caches."""

import re
import weakref
from collections.abc import Sequence
from functools import lru_cache

from eligo.lexicon.approximate import ApproximateIndex
from eligo.lexicon.index import Index, IndexHit, Sense
from eligo.lexicon.preference_rules import RULES
from eligo.lexicon.semantic_types import SEMANTIC_TYPES
from eligo.lexicon.supplement import Supplement
from eligo.lexicon.words import key_of, letters_of

_CACHED_KEYS = 60_000
_SHORTEST_STEM = 3
_LONGEST_ENDING = 10
_NO_WORD = re.compile(r"[^AEIOUY]{3}|.{4,}", re.IGNORECASE)


class Dictionary:
    def __init__(self, index: Index, approximate: ApproximateIndex, supplement: Supplement) -> None:
        self._index = index
        self._supplement = supplement
        self.is_bundled = bool(supplement.senses)
        self.find = lru_cache(_CACHED_KEYS)(self._find)
        self._nearest = lru_cache(_CACHED_KEYS)(approximate.nearest)
        weakref.finalize(self, index.close)

    def senses_of(self, forms: Sequence[str]) -> tuple[Sense, ...]:
        """The same as `find` gives. That no term begins with the first word or two is mostly known already."""
        key = ""
        for form in forms:
            if key and not self.find(key).continues:
                return ()
            key = f"{key} {form}" if key else form
        return self.find(key).senses

    def near(self, key: str) -> tuple[tuple[Sense, ...], float]:
        """The senses of the most similar term, and the similarity."""
        near = self._nearest(key)
        return (as_written(self.find(near.key).senses, ""), near.similarity) if near else ((), 0.0)

    def by_ending(self, form: str) -> tuple[Sense, ...]:
        """A type without a concept, for a word such as "…ectomy" or "…mab"."""
        for length in range(min(len(form) - _SHORTEST_STEM, _LONGEST_ENDING), 2, -1):
            if type_id := self._supplement.endings.get(form[-length:]):
                return (Sense("", "", (type_id,)),)
        return ()

    def _find(self, key: str) -> IndexHit:
        begins = key in self._supplement.beginnings
        if own := self._supplement.senses.get(key):
            return IndexHit(own, begins)
        indexed = self._index.find(key)
        return IndexHit(indexed.senses and _ranked(key, indexed.senses), begins or indexed.continues)


def merged(supplement: Supplement, index: Index) -> Supplement:
    """The supplement as a `Dictionary` takes it: with all that the index adds to its terms."""
    senses, beginnings = {}, set(supplement.beginnings)
    for key, listed in supplement.senses.items():
        indexed, own = index.find(key), tuple(_with_open_concept(sense, index) for sense in listed)
        is_abbreviation = all(sense.capitals for sense in own)
        senses[key] = own + _in_lower_case(own, _ranked(key, indexed.senses)) if is_abbreviation else own
        if indexed.continues:
            beginnings.add(key)
    return Supplement(senses, beginnings, supplement.endings)


def _ranked(key: str, senses: tuple[Sense, ...]) -> tuple[Sense, ...]:
    if key.startswith(RULES.lead_ins):
        return ()
    return RULES.ranked_senses(tuple([Sense(s.concept, s.name, RULES.ranked(s.types), s.capitals) for s in senses]))


def _with_open_concept(sense: Sense, index: Index) -> Sense:
    """A supplement's term takes the open vocabularies' id, if they know its name as the same kind of thing."""
    groups = {SEMANTIC_TYPES[type_id].group for type_id in sense.types}
    for known in as_written(index.find(key_of(sense.name)).senses, sense.name):
        if any(SEMANTIC_TYPES[type_id].group in groups for type_id in known.types):
            return sense._replace(concept=known.concept, name=known.name)
    return sense


def _in_lower_case(abbreviations: tuple[Sense, ...], indexed: tuple[Sense, ...]) -> tuple[Sense, ...]:
    """What an abbreviation means without its capitals: the ordinary word ("gold"), or itself if it is none ("dvt")."""
    words = tuple(sense for sense in indexed if not sense.capitals)
    return words or tuple(sense._replace(capitals="") for sense in abbreviations if _NO_WORD.fullmatch(sense.capitals))


def as_written(senses: tuple[Sense, ...], written: str) -> tuple[Sense, ...]:
    """The senses that fit the letter case. Where an abbreviation fits, the ordinary word is not meant."""
    for sense in senses:
        if sense.capitals:
            break
    else:
        return senses
    letters = letters_of(written)
    return (
        tuple(sense for sense in senses if letters and sense.capitals == letters)
        or tuple(sense for sense in senses if letters and sense.capitals.upper() == letters)
        or tuple(sense for sense in senses if not sense.capitals)
    )
