"""Tables of phrases, matched word by word.

Phrases are written one after another, parted by commas or line ends. `(a|b)` is a choice and `[a|b]` a choice that may
be left out: "(no|not) more than, at [the] most" is four phrases. Letter case and spacing do not count.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, product
from typing import Generic, TypeVar

from eligo.meaning.words import split_words

T = TypeVar("T")
# The words of each way to say one piece of a phrase.
_Choices = list[list[str]]

_GROUP = re.compile(r"(\([^)]*\)|\[[^\]]*\])")


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


@cache
def _choices(piece: str) -> _Choices:
    if piece.startswith("("):
        return [split_words(choice) for choice in piece[1:-1].split("|")]
    if piece.startswith("["):
        return [[], *(split_words(choice) for choice in piece[1:-1].split("|"))]
    return [split_words(piece)]


def _openings(pieces: Sequence[_Choices]) -> Iterator[tuple[list[str], Sequence[_Choices]]]:
    """Each choice that a phrase can begin with, and the pieces after it."""
    for place, choices in enumerate(pieces, start=1):
        yield from ((words, pieces[place:]) for words in choices if words)
        if all(choices):
            return


@dataclass(slots=True)
class _Node(Generic[T]):
    meaning: T | None = None
    following: dict[str, "_Node[T]"] = field(default_factory=dict)


class Phrases(Generic[T]):
    """Finds the longest phrase at a place. Of two meanings for one phrase, the later wins."""

    def __init__(self, table: Mapping[T, str]) -> None:
        self._by_first_word: dict[str, list[tuple[T, list[str], Sequence[_Choices]]]] = {}
        for meaning, listed in table.items():
            for phrase in re.split(r"[,\n]", listed):
                for opening, rest in _openings([_choices(piece) for piece in _GROUP.split(phrase) if piece.strip()]):
                    self._by_first_word.setdefault(opening[0], []).append((meaning, opening[1:], rest))
        self.first_words = frozenset(self._by_first_word)
        self._roots: dict[str, _Node[T]] = {}

    def _root(self, first_word: str) -> _Node[T]:
        """The phrases are many, so those that begin with a word are spelt out only once it is met."""
        root: _Node[T] = _Node()
        for meaning, opening, rest in self._by_first_word[first_word]:
            for pieces in product(*rest):
                node = root
                for word in chain(opening, *pieces):
                    if word not in node.following:
                        node.following[word] = _Node()
                    node = node.following[word]
                node.meaning = meaning
        self._roots[first_word] = root
        return root

    def match(self, words: list[str], index: int) -> tuple[T | None, int]:
        """The meaning of the phrase at `index` of padded `words` and the index after it, or None and `index`."""
        if (word := words[index]) not in self.first_words:
            return None, index
        meaning, stop = None, index
        node: _Node[T] | None = self._roots.get(word) or self._root(word)
        while node is not None:
            index += 1
            if node.meaning is not None:
                meaning, stop = node.meaning, index
            node = node.following.get(words[index])
        return meaning, stop

    def scan(self, words: list[str]) -> Iterator[tuple[T, int, int]]:
        """Each phrase from left to right, with its first index and the one after it."""
        stop = 0
        for index, word in enumerate(words):
            if index >= stop and word in self.first_words:
                meaning, stop = self.match(words, index)
                if meaning is not None:
                    yield meaning, index, stop
