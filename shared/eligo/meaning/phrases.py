"""Tables of phrases, matched word by word.

Phrases are written one after another, parted by commas or line ends. `(a|b)` is a choice and `[a|b]` a choice that may
be left out: "(no|not) more than, at [the] most" is four phrases. Letter case and spacing do not count.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Generic, TypeVar

from eligo.meaning.words import split_words

T = TypeVar("T")

_GROUP = re.compile(r"(\([^)]*\)|\[[^\]]*\])")


def word_set(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


@cache
def _choices(piece: str) -> list[list[str]]:
    if piece.startswith("("):
        return [split_words(choice) for choice in piece[1:-1].split("|")]
    if piece.startswith("["):
        return [[], *(split_words(choice) for choice in piece[1:-1].split("|"))]
    return [split_words(piece)]


def _expand(listed: str) -> Iterator[list[str]]:
    for phrase in re.split(r"[,\n]", listed):
        for pieces in product(*map(_choices, _GROUP.split(phrase))):
            if words := [word for piece in pieces for word in piece]:
                yield words


@dataclass(slots=True)
class _Node(Generic[T]):
    meaning: T | None = None
    following: dict[str, "_Node[T]"] = field(default_factory=dict)


class Phrases(Generic[T]):
    """Finds the longest phrase at a place. Of two meanings for one phrase, the later wins."""

    def __init__(self, table: Mapping[T, str]) -> None:
        root = _Node[T]()
        for meaning, listed in table.items():
            for phrase in _expand(listed):
                node = root
                for word in phrase:
                    if word not in node.following:
                        node.following[word] = _Node()
                    node = node.following[word]
                node.meaning = meaning
        self._roots = root.following
        self.first_words = frozenset(root.following)

    def match(self, words: list[str], index: int) -> tuple[T | None, int]:
        """The meaning of the phrase at `index` of padded `words` and the index after it, or None and `index`."""
        meaning, stop = None, index
        node = self._roots.get(words[index])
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
            if index >= stop and word in self._roots:
                meaning, stop = self.match(words, index)
                if meaning is not None:
                    yield meaning, index, stop
