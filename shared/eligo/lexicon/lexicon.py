"""Semantic annotation of one criterion."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from eligo.core.records import Record
from eligo.documents.criterion import Term
from eligo.documents.entity import Entity
from eligo.lexicon.dictionary import Dictionary
from eligo.lexicon.entities import Inside, describe_entities
from eligo.lexicon.matching import TermMatch, find_matches
from eligo.lexicon.preference import choose_terms
from eligo.lexicon.words import split_words


class Lexicon(Record, frozen=True):
    """`version` changes with the terms and with the rules."""

    version: str
    dictionary: Dictionary

    def annotate(
        self, text: str, entities: Sequence[Entity] | None = None
    ) -> tuple[tuple[Term, ...], tuple[Entity, ...]]:
        """The terms of a criterion's clean text, and its entities with semantic types and concepts.

        The terms depend on the text alone, so type frequencies are the same with any tagger or none.
        """
        return self.annotate_each([(text, entities or ())])[0]

    def annotate_each(
        self, criteria: Sequence[tuple[str, Sequence[Entity]]]
    ) -> list[tuple[tuple[Term, ...], tuple[Entity, ...]]]:
        """The same as `annotate` for each, stage by stage, which is quicker."""
        words = [split_words(text) for text, _ in criteria]
        matches = [find_matches(text, own, self.dictionary) for (text, _), own in zip(criteria, words, strict=True)]
        terms = list(map(choose_terms, words, matches))
        mentioned = [
            each
            for (text, entities), own, matched in zip(criteria, terms, matches, strict=True)
            for each in _with_terms(text, entities, own, matched)
        ]
        described = iter(describe_entities(mentioned, self.dictionary))
        return [(own, tuple(islice(described, len(some)))) for (_, some), own in zip(criteria, terms, strict=True)]


def _with_terms(
    text: str, entities: Sequence[Entity], terms: Sequence[Term], matches: Sequence[TermMatch]
) -> Iterator[tuple[Entity, str, Inside]]:
    starts, ends = [term.start for term in terms], [term.end for term in terms]
    pairs = list(zip(terms, matches, strict=True))
    for entity in entities:
        inside = []
        for start, end in entity.spans:
            inside += pairs[bisect_left(starts, start) : bisect_right(ends, end)]
        yield entity, text, inside
