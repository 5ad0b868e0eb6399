"""What is read as one: a criterion with the items nested under it. Nothing here depends on where the text stands."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from weakref import WeakValueDictionary

from msgspec import field

from eligo.core.records import Record
from eligo.documents.criterion import Section
from eligo.documents.span import Span
from eligo.meaning.cues import Cue, find_cues
from eligo.meaning.quantities.amount import Amount
from eligo.meaning.quantities.sorting import read_amounts
from eligo.meaning.vocabulary.cues import ABBREVIATIONS
from eligo.meaning.words import Words

# A heading or lead-in of up to this many words ("Age") says what the bare numbers under it measure.
LONGEST_TOPIC = 5
_FIRST, _START = attrgetter("first"), attrgetter("start")


class PassageOutline(Record, frozen=True):
    """All that a reading depends on: each line's clean text and the index of its parent, the first line having none."""

    section: Section
    lines: tuple[tuple[str, int | None], ...]
    topic: frozenset[str] = frozenset()


class PassageLine(Record, frozen=True, kw_only=True):
    """Characters `start` to `end` and words `first` to `stop`. `path` leads from the first line to this one."""

    start: int
    end: int
    first: int
    stop: int
    path: tuple[int, ...]
    items: list[int] = field(default_factory=list)


class Passage(Record, frozen=True, kw_only=True, gc=True, weakref=True):
    """`text` is the lines, parted by line ends. `sentences` and `brackets` give each word the first word of its own."""

    outline: PassageOutline
    section: Section
    text: str
    lines: Sequence[PassageLine]
    words: Words
    amounts: Sequence[Amount]
    cues: Sequence[Cue]
    sentences: Sequence[int]
    brackets: Sequence[int]

    def line_at(self, character: int) -> int:
        return bisect_right(self.lines, character, key=_START) - 1

    def items(self, line: int) -> list[int]:
        """The lines nested directly under one."""
        return self.lines[line].items

    def amounts_of(self, line: int) -> Sequence[Amount]:
        first, stop = self.lines[line].first, self.lines[line].stop
        return self.amounts[bisect_left(self.amounts, first, key=_FIRST) : bisect_left(self.amounts, stop, key=_FIRST)]

    def cues_of(self, line: PassageLine) -> Sequence[Cue]:
        return self.cues[bisect_left(self.cues, line.first, key=_FIRST) : bisect_left(self.cues, line.stop, key=_FIRST)]

    def span(self, part: Amount | Cue) -> Span:
        return self.words.span(part.first, part.stop)

    def sentence_at(self, character: int) -> int:
        return self.sentences[bisect_right(self.words.ends, character, hi=len(self.sentences) - 1)]


_IN_USE = WeakValueDictionary[PassageOutline, Passage]()


def read_passage(outline: PassageOutline) -> Passage:
    """One that is still held somewhere, as an annotator holds its last ones, is not read again."""
    return _IN_USE.get(outline) or _IN_USE.setdefault(outline, _read(outline))


def _read(outline: PassageOutline) -> Passage:
    text = "\n".join(said for said, _ in outline.lines)
    lines: list[PassageLine] = []
    amounts: list[Amount] = []
    cues: list[Cue] = []
    topics: list[frozenset[str]] = []
    by_line: list[Words] = []
    for index, (said, parent) in enumerate(outline.lines):
        start, first = (lines[-1].end + 1, lines[-1].stop) if lines else (0, 0)
        by_line.append(words := Words.of(text, start, start + len(said), said))
        path = (index,) if parent is None else (*lines[parent].path, index)
        lines.append(PassageLine(start=start, end=start + len(said), first=first, stop=first + len(words), path=path))
        if parent is not None:
            lines[parent].items.append(index)
        found = read_amounts(words, outline.topic if parent is None else topics[parent])
        cues += (Cue(cue.kind, cue.first + first, cue.stop + first) for cue in find_cues(words.folded, found))
        amounts += (_shifted(amount, first) for amount in found)
        topics.append(frozenset(words.folded if len(words) <= LONGEST_TOPIC else ()))
    if len(lines) > 1:
        words = Words.joined(by_line)
    brackets = [opening for line in lines for opening in _brackets(words, line)]
    sentences = [first for line in lines for first in _sentences(words, line, brackets)]
    return Passage(
        outline=outline,
        section=outline.section,
        text=text,
        lines=lines,
        words=words,
        amounts=amounts,
        cues=cues,
        sentences=sentences,
        brackets=brackets,
    )


def _shifted(amount: Amount, words: int) -> Amount:
    amount.first, amount.stop = amount.first + words, amount.stop + words
    amount.reference_first, amount.reference_stop = amount.reference_first + words, amount.reference_stop + words
    return amount


def _brackets(words: Words, line: PassageLine) -> Iterator[int]:
    """For each word the bracket that it stands in, or -1."""
    opened = [-1]
    for index in range(line.first, line.stop):
        if words.folded[index] in ("(", "["):
            opened.append(index)
        yield opened[-1]
        if words.folded[index] in (")", "]") and len(opened) > 1:
            opened.pop()


def _sentences(words: Words, line: PassageLine, brackets: Sequence[int]) -> Iterator[int]:
    first = line.first
    for index in range(line.first, line.stop):
        yield first
        ends = words.folded[index] == "." and brackets[index] < 0 and words.folded[index - 1] not in ABBREVIATIONS
        if ends and words.written[index + 1][:1].isupper():
            first = index + 1
