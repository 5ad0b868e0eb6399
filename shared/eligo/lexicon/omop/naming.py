"""The standard concepts that some words name: by the vocabulary's own terms, through the table of things, or nearly."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from eligo.documents.entity import Concept
from eligo.lexicon import wording
from eligo.lexicon.omop.abbreviations import spell_out
from eligo.lexicon.omop.terms import TermOrigin
from eligo.lexicon.omop.vocabulary import DOMAINS, OmopConcept, Vocabulary
from eligo.lexicon.things import Thing, is_vague, kinds_of
from eligo.lexicon.things.spelling import spelt

Concepts = tuple[Concept, ...]

MATCHES = {
    TermOrigin.NAME: ("name", 1.0),
    TermOrigin.SYNONYM: ("synonym", 0.95),
    TermOrigin.MAPPED: ("mapped", 0.9),
    TermOrigin.CLASS: ("class", 0.85),
    TermOrigin.PARTIAL: ("partial", 0.5),
}
# The matches that stand for what the words say. Of the others, only "broader" is ever applied.
EXACT = frozenset({"override", "name", "synonym", "mapped", "class", "ingredient"})
AMBIGUOUS_SCORE, SUGGESTED_SCORE, OTHER_DOMAIN_FACTOR = 0.4, 0.35, 0.9
# One laboratory test has many codes, which differ in method and unit, and a cohort needs them all.
MOST_CONCEPTS = {"Measurement": 40}
MOST_CONCEPTS_OTHERWISE = 5
_LEAST_SIMILARITY = 0.1
_LATER_NAME_FACTOR = 0.9
_ALLERGY = r"(?:allergy|allergies|allergic(?: reactions?)?|hypersensitivity(?: reactions?)?|hypersensitive)"
_ALLERGEN = re.compile(rf"{_ALLERGY} (?:to )?(.+)|(.+) {_ALLERGY}", re.IGNORECASE)


class ConceptNames:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.named = lru_cache(50_000)(self._named)
        self.similar = lru_cache(10_000)(self._similar)

    def _named(self, text: str, entity_type: str) -> Concepts:
        if is_vague(text):
            return ()
        own = self._termed(text, entity_type)
        if thing := spelt(text, entity_type):
            return self._with_thing(text, thing, own, entity_type)
        if exact(own):
            return own
        others = (self._termed(words, entity_type) for words in _rewordings(text, entity_type))
        return next((tuple(map(_as_synonym, found)) for found in others if exact(found)), own)

    def _with_thing(self, text: str, thing: Thing, own: Concepts, entity_type: str) -> Concepts:
        """The table knows which sense trials mean: "nursing" is no profession, and "eGFR" no receptor."""
        is_short = wording.is_abbreviation(text) or len(text) <= 4
        # OMOP's Observation domain holds whatever fits nowhere else, so a match there says little of the sense.
        domain = None if thing.type == "Observation" else thing.type
        fitting = tuple(c for c in exact(own) if c.domain == domain and (c.match == "name" or not is_short))
        found = self._of_thing(thing)
        if not found:
            return fitting or (own if domain == entity_type else tuple(map(doubted, own)))
        if found[0].domain == "Measurement":
            if "Measurement" not in DOMAINS[entity_type]:
                # To have been tested for something is not to have it.
                return tuple(map(doubted, found[:MOST_CONCEPTS_OTHERWISE]))
            return ranked((*fitting, *found))[: MOST_CONCEPTS["Measurement"]]
        is_class = thing.type == "Drug" and kinds_of(thing)
        if fitting and not is_class and (fitting[0].match == "name" or not thing.standard_names):
            return distinct((*fitting, *map(_lowered, found)))[:MOST_CONCEPTS_OTHERWISE]
        said = {concept.id: concept for concept in own if not is_class and concept.match == "name"}
        return distinct((*(said.get(c.id, c) for c in found), *(() if is_class else map(_lowered, fitting))))

    def _of_thing(self, thing: Thing) -> Concepts:
        if thing.type == "Drug":
            return self._of_drug(thing)
        # One word alone ("saturation", "admission") may mean anything in a vocabulary.
        names = (*thing.standard_names, thing.name, *(each for each in thing.spellings if " " in each))
        for domain in DOMAINS[thing.type]:
            namesakes = tuple(c for c in self._in_domain(thing.name, domain) if c.match == "name")
            hits = list(filter(None, [namesakes, *(exact(self._in_domain(name, domain)) for name in names)]))
            if hits and domain == "Measurement":
                return ranked(_as_synonym(concept) for found in hits for concept in found)
            if hits:
                first = [_as_synonym(concept) for concept in hits[0]]
                later = [_lowered(_as_synonym(concept)) for found in hits[1:] for concept in found]
                return distinct((*first, *later))[:MOST_CONCEPTS_OTHERWISE]
        return ()

    def _of_drug(self, thing: Thing) -> Concepts:
        """A class takes all of its standard names. Where the vocabulary lacks one, its ingredients stand in."""
        named = (exact(self._in_domain(name, "Drug")) for name in thing.spellings if not wording.is_abbreviation(name))
        hits = [exact(self._in_domain(name, "Drug")) for name in thing.standard_names]
        hits = hits if any(hits) else [next(filter(None, named), ())]
        if not kinds_of(thing):
            return distinct(_as_synonym(concept) for found in hits for concept in found)
        concepts = [concept for found in hits for concept in found if concept.score == found[0].score]
        if all(hits):
            return distinct(replace(_as_synonym(c), score=_as_synonym(concepts[0]).score) for c in concepts)
        members = (exact(self._in_domain(kind.name, "Drug"))[:1] for kind in kinds_of(thing))
        concepts += [replace(found, match="ingredient") for each in members for found in each if found.match != "class"]
        return distinct(replace(concept, score=MATCHES[TermOrigin.CLASS][1]) for concept in concepts)

    def _termed(self, text: str, entity_type: str) -> Concepts:
        pieces: Concepts = ()
        for rank, domain in enumerate(DOMAINS[entity_type]):
            found = self._in_domain(text, domain, OTHER_DOMAIN_FACTOR if rank else 1)
            if exact(found):
                tied = len(found) > 1 and found[0].score == found[1].score
                if tied and len(text) <= 4 and wording.is_abbreviation(text) and domain != "Measurement":
                    return tuple(map(doubted, found))
                return found
            pieces = pieces or found
        return pieces

    def _in_domain(self, text: str, domain: str, factor: float = 1) -> Concepts:
        # "All" and "ms" are not ALL and MS; a longer word is unlikely to be anything else.
        may_abbreviate = len(text) > 3 or wording.is_abbreviation(text)
        return ranked(
            concept_of(entry.concept, MATCHES[entry.origin][0], MATCHES[entry.origin][1] * factor)
            for entry in self._vocabulary.entries(wording.key(text, domain))
            if entry.concept.domain == domain and (may_abbreviate or not entry.capitals)
        )[: MOST_CONCEPTS.get(domain, MOST_CONCEPTS_OTHERWISE)]

    def _similar(self, text: str, entity_type: str, limit: int) -> Concepts:
        thing = spelt(text, entity_type)
        wordings = {text, *_rewordings(text, entity_type), *([thing.name, *thing.standard_names] if thing else ())}
        found = []
        for rank, domain in enumerate(DOMAINS[entity_type]):
            for key in {wording.key(words, domain) for words in wordings}:
                for phrase, similarity in self._vocabulary.phrases.like(key, domain)[:limit]:
                    score = similarity * (OTHER_DOMAIN_FACTOR if rank else 1)
                    found += [
                        concept_of(entry.concept, "suggested", SUGGESTED_SCORE * score * MATCHES[entry.origin][1])
                        for entry in (self._vocabulary.entries(phrase) if similarity >= _LEAST_SIMILARITY else ())
                        if entry.concept.domain == domain
                    ]
        return ranked(found)[:limit]


def concept_of(concept: OmopConcept, match: str, score: float) -> Concept:
    return Concept(
        id=str(concept.id),
        name=concept.name,
        vocabulary=concept.vocabulary,
        domain=concept.domain,
        score=round(score, 3),
        match=match,
    )


def allergen_in(text: str) -> str | None:
    found = _ALLERGEN.fullmatch(text)
    return (found[1] or found[2]) if found else None


def exact(concepts: Sequence[Concept]) -> Concepts:
    return tuple(concept for concept in concepts if concept.match in EXACT)


def doubted(concept: Concept) -> Concept:
    return replace(concept, match="ambiguous", score=AMBIGUOUS_SCORE)


def ranked(concepts: Iterable[Concept]) -> Concepts:
    return distinct(sorted(concepts, key=lambda concept: (-concept.score, len(concept.name), int(concept.id))))


def distinct(concepts: Iterable[Concept]) -> Concepts:
    first: dict[str, Concept] = {}
    for concept in concepts:
        first.setdefault(concept.id, concept)
    return tuple(first.values())


def _rewordings(text: str, entity_type: str) -> Iterator[str]:
    """The words with the table's abbreviations spelt out, and an allergy as vocabularies name it."""

    def long_form(short: str) -> str | None:
        thing = spelt(short, entity_type) if wording.is_abbreviation(short) else None
        return thing.name if thing else None

    if (spelt_out := spell_out(text, long_form)) != text:
        yield spelt_out
    if allergen := allergen_in(text):
        drug = spelt(allergen, "Drug")
        for name in (allergen, *([drug.name] if drug else ())):
            yield from (f"allergy to {name}", f"{name} allergy")


def _as_synonym(concept: Concept) -> Concept:
    """A concept that was found by other words than the mention's."""
    return replace(concept, match="synonym", score=min(concept.score, 0.95)) if concept.match == "name" else concept


def _lowered(concept: Concept) -> Concept:
    return replace(concept, score=round(min(concept.score, MATCHES[TermOrigin.MAPPED][1]) * _LATER_NAME_FACTOR, 3))
