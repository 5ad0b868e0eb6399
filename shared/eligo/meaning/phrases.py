"""Tables of phrases, matched word by word.

Phrases are written one after another, parted by commas or line ends. `(a|b)` is a choice and `[a|b]` a choice that may
be left out: "(no|not) more than, at [the] most" is four phrases. Letter case and spacing do not count.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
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


class _Node(Generic[T]):
    """A place in some phrases. They are many, so what follows a word is spelt out only once that word is met."""

    __slots__ = ("ahead", "following", "meaning")

    def __init__(self, remainders: Iterable[tuple[T, list[str], Sequence[_Choices]]]) -> None:
        """Each is a phrase's meaning, the words that are left of the piece that it is in, and its later pieces."""
        self.meaning: T | None = None
        self.ahead: dict[str, list[tuple[T, list[str], Sequence[_Choices]]]] = {}
        self.following: dict[str, _Node[T]] = {}
        for meaning, words, pieces in remainders:
            for opening, rest in [(words, pieces)] if words else _openings(pieces):
                self.ahead.setdefault(opening[0], []).append((meaning, opening[1:], rest))
            if not words and not any(map(all, pieces)):
                self.meaning = meaning

    def after(self, word: str) -> "_Node[T]":
        return self.following.setdefault(word, _Node(self.ahead[word]))


class Phrases(Generic[T]):
    """Finds the longest phrase at a place. Of two meanings for one phrase, the later wins."""

    def __init__(self, table: Mapping[T, str]) -> None:
        self._root: _Node[T] = _Node(
            (meaning, [], [_choices(piece) for piece in _GROUP.split(phrase) if piece.strip()])
            for meaning, listed in table.items()
            for phrase in re.split(r"[,\n]", listed)
        )
        self.first_words = frozenset(self._root.ahead)

    def match(self, words: list[str], index: int) -> tuple[T | None, int]:
        """The meaning of the phrase at `index` of padded `words` and the index after it, or None and `index`."""
        node, meaning, stop = self._root, None, index
        while (word := words[index]) in node.ahead:
            node = node.following.get(word) or node.after(word)
            index += 1
            if node.meaning is not None:
                meaning, stop = node.meaning, index
        return meaning, stop

    def scan(self, words: list[str]) -> Iterator[tuple[T, int, int]]:
        """Each phrase from left to right, with its first index and the one after it."""
        stop = 0
        for index, word in enumerate(words):
            if index >= stop and word in self.first_words:
                meaning, stop = self.match(words, index)
                if meaning is not None:
                    yield meaning, index, stop
