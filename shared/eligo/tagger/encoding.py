"""Text as the network reads it: word pieces, grouped into words, cut into windows that fit the encoder."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from eligo.core.records import Record
from eligo.meaning.passage import Passage

Indices = NDArray[np.int64]
Floats = NDArray[np.float32]

MAX_MENTION_WORDS = 20
MAX_WORD_PIECES = 12
SHAPES = 13

# Chia often has "=" where the registry has "≥" or "≤", and finding a value does not need its direction, so the network
# sees one sign for all. Each replacement keeps the length, and so the offsets. Tokenizers refuse lone surrogates.
_LOOKALIKES = str.maketrans(
    dict.fromkeys("≥≤≧≦⩾⩽", "=")
    | dict.fromkeys("‐‑‒–—−～", "-")
    | dict.fromkeys(map(chr, range(0xD800, 0xE000)), "?")
    | dict(zip("＜＞＝（），；：％、×µ’‘“”", "<>=(),;:%,xμ''\"\"", strict=True))
)


class WindowWord(NamedTuple):
    """The smallest stretch that a mention can cover: characters `start` to `end`, pieces `first` to `last`."""

    start: int
    end: int
    first: int
    last: int


class EncoderWindow(Record, frozen=True, kw_only=True):
    """One input of the encoder. `pieces`, `shapes` and `hints` have an item for each piece, the two markers included.

    Windows of a long text overlap. Each answers for the mentions that begin at the characters in `owned`.
    """

    pieces: Indices
    shapes: Indices
    hints: Indices
    words: Sequence[WindowWord]
    first: Indices
    last: Indices
    owned: range


class TextEncoder:
    def __init__(self, tokenizer: Tokenizer, hint_words: Sequence[str], window_pieces: int) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # "[SEP]" in a criterion is text.
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        self._opening, self._closing = tokenizer.encode("").ids
        self._hint_rows = {word: row for row, word in enumerate(hint_words, start=1)}
        self._room = window_pieces - 2

    def windows(self, text: str) -> Iterator[EncoderWindow]:
        """Windows that together hold every word. A text without words has none."""
        text = text.translate(_LOOKALIKES)
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        pieces, words = encoding.ids, _words(text, encoding.offsets)
        begin = owned_from = 0
        while begin < len(words):
            stop = self._reach(words, begin)
            margin = min(MAX_MENTION_WORDS, (stop - begin) // 4)
            finished = stop == len(words)
            owned_to = len(text) if finished else words[stop - margin].start
            yield self._window(text, pieces, words[begin:stop], range(owned_from, owned_to))
            begin, owned_from = stop if finished else stop - 2 * margin, owned_to

    def _reach(self, words: Sequence[WindowWord], begin: int) -> int:
        """The index after the last word that fits in a window with `words[begin]`."""
        limit = words[begin].first + self._room
        if words[-1].last < limit:
            return len(words)
        return next(index for index in range(begin + 1, len(words)) if words[index].last >= limit)

    def _window(self, text: str, pieces: Sequence[int], words: Sequence[WindowWord], owned: range) -> EncoderWindow:
        begin, stop = words[0].first, words[-1].last + 1
        shapes, hints = [0] * (stop - begin + 2), [0] * (stop - begin + 2)
        for start, end, first, last in words:
            written = text[start:end]
            shape = _shape(written) + (6 if start and text[start - 1] != " " else 0)
            hint = self._hint_rows.get(written.lower(), 0)
            for position in range(first - begin + 1, last - begin + 2):
                shapes[position], hints[position] = shape, hint
        return EncoderWindow(
            pieces=np.array([self._opening, *pieces[begin:stop], self._closing], dtype=np.int64),
            shapes=np.array(shapes, dtype=np.int64),
            hints=np.array(hints, dtype=np.int64),
            words=words,
            first=np.array([word.first - begin + 1 for word in words], dtype=np.int64),
            last=np.array([word.last - begin + 1 for word in words], dtype=np.int64),
            owned=owned,
        )


def _words(text: str, offsets: Sequence[tuple[int, int]]) -> list[WindowWord]:
    """Join the pieces of each run of letters or of digits, so that "18years" is two words."""
    words: list[WindowWord] = []
    for piece, (start, end) in enumerate(offsets):
        while start < end and text[start].isspace():
            start += 1
        if start == end:
            continue
        if words and _continues(text, words[-1], start) and piece - words[-1].first < MAX_WORD_PIECES:
            words[-1] = WindowWord(words[-1].start, end, words[-1].first, piece)
        else:
            words.append(WindowWord(start, end, piece, piece))
    return words


def _continues(text: str, word: WindowWord, start: int) -> bool:
    if start != word.end:
        return start < word.end
    joint = text[start - 1 : start + 1]
    return joint.isalpha() or joint.isdigit()


def _shape(word: str) -> int:
    """What an uncased encoder cannot see, from 1 to 6."""
    if word.islower():
        return 1
    if word.istitle():
        return 2
    if word.isupper():
        return 3
    if word.isalpha():
        return 4
    return 5 if word.isdigit() else 6


def word_pieces(passage: Passage, windows: Sequence[Sequence[EncoderWindow]]) -> tuple[Indices, Indices]:
    """The first and the last piece of each of a passage's words, with the windows of its lines laid end to end."""
    rows, shift = [], 0
    for line, of_line in zip(passage.lines, windows, strict=True):
        for window in of_line:
            placed = zip(window.words, window.first.tolist(), window.last.tolist(), strict=True)
            rows += [
                (line.start + word.start, line.start + word.end, shift + first, shift + last)
                for word, first, last in placed
                if word.start in window.owned
            ]
            shift += len(window.pieces)
    starts, ends, firsts, lasts = np.array(rows, dtype=np.int64).T
    first = np.minimum(ends.searchsorted(passage.words.starts, side="right"), len(rows) - 1)
    return firsts[first], lasts[np.maximum(starts.searchsorted(passage.words.ends) - 1, first)]


@lru_cache(maxsize=512)
def candidate_spans(words: int) -> tuple[Indices, Indices]:
    """The first and the last word of every stretch that may be a mention, by first word and then by last."""
    position = np.arange(words, dtype=np.int64)
    width = position[None, :] - position[:, None]
    first, last = np.nonzero((width >= 0) & (width < MAX_MENTION_WORDS))
    return first.astype(np.int64), last.astype(np.int64)
