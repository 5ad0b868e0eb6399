"""One version of a trial, with what a comparison asks of each criterion."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.meaning.families import families_of
from eligo.meaning.forms.types import Item
from eligo.meaning.headings import read_headings
from eligo.meaning.interpreting import Meaning, meaning_of
from eligo.meaning.words import Words, split_words
from eligo.review.cutting import index_at
from eligo.review.reviewing import Review

_ONE_SIGN = {(">", "="): "≥", ("<", "="): "≤"}
_CLOSING = (".", ",", ";", ":")
_SECTION_WORDS = {"inclusion", "exclusion", "eligibility"}


class FoldedWord(NamedTuple):
    """Folded, with the document's offsets."""

    key: str
    start: int
    end: int


class Version:
    """The bullet or number within two criteria that were joined is not among their `words`."""

    def __init__(self, review: Review) -> None:
        self.document = document = review.document
        self.criteria, uncut = document.criteria, review.original
        self.words = [
            [w for w in _words(document.text, own.start, own.end) if w.start < _criterion_at(uncut, w.start).end]
            for own in self.criteria
        ]
        self.families = {index: family for family in families_of(document) for index in family.criteria}
        self.heads = [index for index, family in self.families.items() if index == family.criteria[0]]
        # The criteria that are nested under each one, or that its form takes in.
        self.held: dict[int | None, set[int]] = defaultdict(set)
        for index, criterion in enumerate(self.criteria):
            self.held[criterion.parent].add(index)
            self.held[criterion.part_of].add(index)
        self._meanings: dict[int, Meaning] = {}

    def said(self, index: int) -> tuple[str, ...]:
        """Its words, whatever their letter case, spacing and closing stop."""
        return tuple(word.key for word in self.words[index])

    def heading(self, index: int) -> tuple[str, ...]:
        """The words of the nearest heading within its section, without any numbering."""
        words = split_words("".join(self.criteria[index].headings[1:][-1:]))
        while words and not words[0].isalpha():
            del words[0]
        return tuple(filter(str.isalnum, words)) if _SECTION_WORDS.isdisjoint(words) else ()

    def identity(self, index: int) -> Hashable:
        """Equal for criteria that say the same in the same place."""
        own = self.criteria[index]
        above = read_headings(own.headings)
        place = own.section, (own.arm or "").casefold(), self.heading(index), above.subject, above.allowing, above.timed
        return self.said(index), place

    def ancestors(self, index: int) -> Iterator[int]:
        while (parent := self.criteria[index].parent) is not None:
            yield (index := parent)

    def below(self, index: int) -> set[int]:
        """All that it holds, at any depth."""
        return self.held[index].union(*map(self.below, self.held[index]))

    def meaning(self, index: int) -> tuple[Meaning, int]:
        """That of the criterion's family, and the criterion's line in it."""
        family = self.families[index]
        if (head := family.criteria[0]) not in self._meanings:
            self._meanings[head] = meaning_of(self.document, family)
        return self._meanings[head], family.criteria.index(index)

    def target(self, index: int, item: Item) -> int:
        """The criterion that a form names."""
        meaning, line = self.meaning(index)
        if item.nested:
            return meaning.family.criteria[meaning.passage.items(line)[item.number - 1]]
        return self.heads[self.heads.index(index) + item.number]

    def item(self, index: int, target: int) -> Item:
        """How a form names a criterion that it holds."""
        meaning, line = self.meaning(index)
        if self.criteria[target].parent == index:
            return Item(meaning.passage.items(line).index(meaning.family.criteria.index(target)) + 1)
        return Item(self.heads.index(target) - self.heads.index(index), nested=False)


def _criterion_at(document: Document, offset: int) -> Criterion:
    return document.criteria[index_at(document, offset)]


def _words(text: str, start: int, end: int) -> list[FoldedWord]:
    found = Words.of(text, start, end)
    words: list[FoldedWord] = []
    for word in map(FoldedWord, found.folded, found.starts, found.ends):
        if words and (sign := _ONE_SIGN.get((words[-1].key, word.key))):
            word = FoldedWord(sign, words.pop().start, word.end)
        words.append(word)
    while len(words) > 1 and words[-1].key in _CLOSING:
        words.pop()
    return words
