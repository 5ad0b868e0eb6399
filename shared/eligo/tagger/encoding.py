"""Text as the network reads it: word pieces, grouped into words, cut into windows that fit the encoder."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from eligo.core.records import Record
from eligo.meaning.passage import Passage
from eligo.tagger.hint_rows import StoredHintRows, rows_of

Indices = NDArray[np.int64]
Floats = NDArray[np.float32]

MAX_MENTION_WORDS = 20
MAX_WORD_PIECES = 12
SHAPES = 13
_REMEMBERED_STRETCHES, _LONGEST_REMEMBERED = 16_384, 30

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


# Twice as quick as calling the class.
_window_word = partial(tuple.__new__, WindowWord)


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


class _Stretch(Record, frozen=True):
    """Some text by itself. `rows` has each piece, followed by its shape and its hint."""

    rows: tuple[int, ...]
    words: tuple[WindowWord, ...]


class TextEncoder:
    def __init__(self, tokenizer: Tokenizer, hint_words: Sequence[str] | StoredHintRows, window_pieces: int) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # "[SEP]" in a criterion is text.
        tokenizer.encode_special_tokens = True
        self.tokenizer = tokenizer
        self._opening, self._closing = tokenizer.encode("").ids
        self._hint_rows = hint_words if isinstance(hint_words, StoredHintRows) else rows_of(hint_words)
        self._room = window_pieces - 2
        self._by_spaces = _parts_at_spaces(tokenizer)
        self._remembered = lru_cache(_REMEMBERED_STRETCHES)(self._stretch)

    def windows(self, text: str) -> Iterator[EncoderWindow]:
        """Windows that together hold every word. A text without words has none."""
        rows, words = self._encode(text if text.isascii() else text.translate(_LOOKALIKES))
        begin = owned_from = 0
        while begin < len(words):
            stop = self._reach(words, begin)
            margin = min(MAX_MENTION_WORDS, (stop - begin) // 4)
            finished = stop == len(words)
            owned_to = len(text) if finished else words[stop - margin].start
            yield self._window(rows, words[begin:stop], range(owned_from, owned_to))
            begin, owned_from = stop if finished else stop - 2 * margin, owned_to

    def _encode(self, text: str) -> tuple[list[int], list[WindowWord]]:
        """A tokenizer is slow, and most words have been seen before."""
        rows: list[int] = []
        words: list[WindowWord] = []
        at = 0
        for part in text.split(" ") if self._by_spaces else [text]:
            stretch = self._remembered(part) if len(part) <= _LONGEST_REMEMBERED else self._stretch(part)
            piece = len(rows) // 3
            for start, end, first, last in stretch.words:
                words.append(_window_word((at + start, at + end, piece + first, piece + last)))
            rows += stretch.rows
            at += len(part) + 1
        return rows, words

    def _stretch(self, text: str) -> _Stretch:
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        words = _words(text, encoding.offsets)
        rows = [0] * (3 * len(encoding))
        rows[::3] = encoding.ids
        for start, end, first, last in words:
            written = text[start:end]
            shape = _shape(written) + (6 if start and text[start - 1] != " " else 0)
            hint = self._hint_rows.get(written.lower(), 0)
            for piece in range(first, last + 1):
                rows[3 * piece + 1], rows[3 * piece + 2] = shape, hint
        return _Stretch(tuple(rows), tuple(words))

    def _reach(self, words: Sequence[WindowWord], begin: int) -> int:
        """The index after the last word that fits in a window with `words[begin]`."""
        limit = words[begin].first + self._room
        if words[-1].last < limit:
            return len(words)
        return next(index for index in range(begin + 1, len(words)) if words[index].last >= limit)

    def _window(self, rows: Sequence[int], words: Sequence[WindowWord], owned: range) -> EncoderWindow:
        begin, stop = words[0].first, words[-1].last + 1
        marked = [self._opening, 0, 0, *rows[3 * begin : 3 * stop], self._closing, 0, 0]
        pieces, shapes, hints = (np.array(marked[column::3], dtype=np.int64) for column in range(3))
        return EncoderWindow(
            pieces=pieces,
            shapes=shapes,
            hints=hints,
            words=words,
            first=np.array([word.first - begin + 1 for word in words], dtype=np.int64),
            last=np.array([word.last - begin + 1 for word in words], dtype=np.int64),
            owned=owned,
        )


def _parts_at_spaces(tokenizer: Tokenizer) -> bool:
    """Whether what stands between two spaces has the same pieces in any text, as in BERT and not in RoBERTa."""
    added = tokenizer.get_added_tokens_decoder().values()
    return (
        isinstance(tokenizer.normalizer, BertNormalizer | None)
        and isinstance(tokenizer.pre_tokenizer, BertPreTokenizer)
        and all(token.special or (token.content.isalnum() and not (token.lstrip or token.rstrip)) for token in added)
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
    if len(windows) == len(windows[0]) == 1:  # Mostly the words of the two are then the same.
        window, words = windows[0][0], passage.words
        if [word.start for word in window.words] == words.starts and [word.end for word in window.words] == words.ends:
            return window.first, window.last
    rows: list[int] = []
    shift = 0
    for line, of_line in zip(passage.lines, windows, strict=True):
        for window in of_line:
            at, piece = line.start, shift + 1 - window.words[0].first
            for start, end, first, last in window.words:
                if start in window.owned:
                    rows += at + start, at + end, piece + first, piece + last
            shift += len(window.pieces)
    starts, ends, firsts, lasts = np.array(rows, dtype=np.int64).reshape(-1, 4).T
    opening = np.minimum(ends.searchsorted(passage.words.starts, side="right"), len(starts) - 1)
    return firsts[opening], lasts[np.maximum(starts.searchsorted(passage.words.ends) - 1, opening)]


@lru_cache(maxsize=512)
def candidate_spans(words: int) -> tuple[Indices, Indices]:
    """The first and the last word of every stretch that may be a mention, by first word and then by last."""
    position = np.arange(words, dtype=np.int64)
    width = position[None, :] - position[:, None]
    first, last = np.nonzero((width >= 0) & (width < MAX_MENTION_WORDS))
    return first.astype(np.int64), last.astype(np.int64)
