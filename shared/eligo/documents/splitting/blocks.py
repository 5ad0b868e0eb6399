"""From lines to blocks: a block is a list item or a paragraph, with its hard wrapping undone."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from eligo.documents.cleaning import BLANK
from eligo.documents.splitting.arms import read_people
from eligo.documents.splitting.headings import read_status, read_subheading, starts_section
from eligo.documents.splitting.markers import SUBHEADING, Marker, read_marker
from eligo.documents.splitting.words import DANGLING

_LINE = re.compile(r" *+(?P<content>[^\r\n]*)(?:\r\n?|\n|\Z)(?P<blank_line>\r\n?|\n)?")
_BLANKS = re.compile(rf"{BLANK}*+")
_LAST_BLANK = re.compile(rf"{BLANK}\Z")
_LONGEST_BLANK = 48
_LONGEST_LABEL = 40
_MID_PHRASE = re.compile(r" (?:the|an|our|their|of|in|to|by|from|than|at)\Z")
_WORD = re.compile(r"\S*")

# The registry's old downloads indent every line by 8 columns or more and wrap it after column 99.
_REGISTRY_INDENT = 8
_REGISTRY_WIDTH = 99
# If the longest line of another text is this long, the text may have been wrapped there.
_PLAUSIBLE_WIDTHS = range(50, 133)


@dataclass(slots=True)
class Block:
    """`start` is past the marker. `indent` is the column of the marker, and `column` that of the text."""

    start: int
    end: int
    indent: int
    column: int
    marker: Marker | None = None


@dataclass(slots=True)
class Line:
    """`start` and `end` leave out the white space around the line. `width` is the column at which it ends."""

    start: int
    end: int
    indent: int
    width: int
    after_blank: bool
    marker: Marker | None
    text_start: int


def read_lines(text: str) -> list[Line]:
    """The non-blank lines, each with its marker if it has one."""
    lines = []
    after_blank = True
    for found in _LINE.finditer(text):
        start, end = trim(text, *found.span("content"))
        if start < end:
            indent = len(text[found.start() : start].expandtabs(4))
            marker, text_start = read_marker(text, start, end) or (None, start)
            lines.append(Line(start, end, indent, indent + end - start, after_blank, marker, text_start))
        after_blank = start >= end or bool(found["blank_line"])
    _drop_lone_doubtful_markers(lines)
    return lines


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """The stretch without white space at its ends, however that is spelled."""
    if start < end and not text[start].isalnum() and (blanks := _BLANKS.match(text, start, end)):
        start = blanks.end()
    while start < end and not text[end - 1].isalnum():
        if text[end - 1].isspace():
            end -= 1
        elif text[end - 1] in ";\u200b\ufeff\uf020" and (
            blank := _LAST_BLANK.search(text, max(start, end - _LONGEST_BLANK), end)
        ):
            end = blank.start()
        else:
            break
    return start, end


def _drop_lone_doubtful_markers(lines: list[Line]) -> None:
    doubtful = [line for line in lines if line.marker and line.marker.doubtful]
    seen = Counter((line.marker.style, line.marker.number) for line in lines if line.marker) if doubtful else Counter()
    for line in doubtful:
        if line.marker and not _has_company(line.marker, seen):
            line.marker, line.text_start = None, line.start


def _has_company(marker: Marker, seen: Counter[tuple[str, int | None]]) -> bool:
    style, number = marker.style, marker.number
    if number is None:
        return seen[style, None] > 1
    # "18 Years or older" and "19 Years" are no list unless something is numbered 1.
    return bool(seen[style, 1] and (seen[style, number - 1] or seen[style, number + 1]))


def open_block(text: str, line: Line) -> Block:
    """The block that `line` begins. In "- 1. Adults" both markers go, and the inner one tells the list."""
    marker, start = line.marker, line.text_start
    column = line.indent + start - line.start
    if marker and (inner := read_marker(text, start, line.end)) and not inner[0].doubtful:
        marker, start = replace(inner[0], style=marker.style + inner[0].style), inner[1]
    return Block(*trim(text, start, line.end), line.indent, column, marker)


def read_blocks(text: str) -> Iterator[Block]:
    lines = read_lines(text)
    if not lines:
        return
    wrapping = _Wrapping(text, lines)
    block = open_block(text, lines[0])
    for above, line in pairwise(lines):
        if block.start == block.end and not line.marker and not line.after_blank:
            block.start, block.end = line.start, line.end  # A marker on a line of its own.
        elif wrapping.continues(block, above, line):
            block.end = line.end
        else:
            yield block
            block = open_block(text, line)
    yield block


class _Wrapping:
    """Tells a line break that only wraps from one that ends a criterion."""

    def __init__(self, text: str, lines: list[Line]) -> None:
        self._text = text
        self._width = max(line.width for line in lines)
        self._lines = lines

    @cached_property
    def _is_wrapped(self) -> bool:
        return self._width in _PLAUSIBLE_WIDTHS and any(
            self._is_full(above, line, self._width) and self._breaks_a_phrase(above, line)
            for above, line in pairwise(self._lines)
            if not line.after_blank and not line.marker
        )

    def continues(self, block: Block, above: Line, line: Line) -> bool:
        if SUBHEADING.match(self._text, above.start) or SUBHEADING.match(self._text, line.start):
            return False
        if line.after_blank:
            return self._resumes_item(block, above, line)
        if line.indent >= _REGISTRY_INDENT and line.indent >= block.column and self._wrapped_by_registry(above, line):
            return True
        if line.marker:
            # "Grade" / "2) or worse": wrapping can push what looks like a marker to the start of a line.
            return self._unclosed(above) and line.marker.style.endswith(")") and line.marker.number != 1
        if starts_section(self._text, line.start, line.end) and not self._breaks_a_phrase(above, line):
            return False
        last = self._text[above.end - 1]
        if self._is_wrapped and self._is_full(above, line, self._width) and last != ":":
            return True
        if last == ":" or starts_section(self._text, block.start, min(block.end, block.start + 80)) == "alone":
            return False
        if line.indent > block.indent and (block.marker or self._text[line.start].islower()):
            return True
        if block.marker and self._text[line.start].islower() and last not in ".;" and not self._is_label(line):
            return True
        return self._breaks_a_phrase(above, line)

    def _is_label(self, line: Line) -> bool:
        if line.end - line.start > _LONGEST_LABEL or self._text[line.end - 1] != ":":
            return False
        label = self._text[line.start : line.end]
        return bool(read_subheading(label) or read_status(label) or read_people(label[:-1]))

    def _resumes_item(self, block: Block, above: Line, line: Line) -> bool:
        """Text pasted from a PDF has blank lines in the middle of a sentence."""
        if line.marker or not block.marker or line.indent != block.column:
            return False
        ending = self._text[max(above.start, above.end - 4) : above.end].lower()
        if ending.endswith((".", ";", ":", " or")):
            return False
        if _MID_PHRASE.search(self._text, max(above.start, above.end - 8), above.end):
            return not starts_section(self._text, line.start, line.end)
        first = self._text[line.start]
        goes_on = (first.islower() and line.end - line.start > len("and/or")) or first in "<>≤≥"
        return goes_on or (self._unclosed(above) and self._text.find(")", line.start, line.end) >= 0)

    def _wrapped_by_registry(self, above: Line, line: Line) -> bool:
        # Entities counted for their full length when the line was wrapped, so it can fall a little short.
        return above.width <= _REGISTRY_WIDTH + 12 and self._is_full(above, line, _REGISTRY_WIDTH - 4)

    def _is_full(self, above: Line, line: Line, width: int) -> bool:
        word = _WORD.match(self._text, line.start, line.end)
        return above.width + 1 + len(word[0] if word else "") > width

    def _unclosed(self, line: Line) -> bool:
        return self._text.count("(", line.start, line.end) > self._text.count(")", line.text_start, line.end)

    def _breaks_a_phrase(self, above: Line, line: Line) -> bool:
        text = self._text
        words = text[max(above.start, above.end - 20) : above.end].split()
        last = words[-1]
        # "Fever or" and "Cough" are two criteria, joined by their logic.
        if last in DANGLING and len(words) > 1 and last not in ("and", "or", "and/or", "following", "-", "+"):
            return True
        if self._unclosed(above) and text.find(")", line.start, line.end) >= 0:
            return True
        is_long = above.end - above.start >= _PLAUSIBLE_WIDTHS.start
        goes_on = text[line.start].islower() and text[line.start : line.start + 2].islower() and last[-1] not in ".;:"
        return is_long and goes_on and (not text[above.text_start].islower() or not above.after_blank)
