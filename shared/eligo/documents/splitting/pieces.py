"""From blocks to pieces: a piece is one heading or one criterion."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from eligo.documents.cleaning import CleanText, clean, clean_text
from eligo.documents.splitting import cues
from eligo.documents.splitting.blocks import Block, read_blocks
from eligo.documents.splitting.headings import (
    LONGEST_HEADING,
    Heading,
    Kind,
    label_of,
    may_name_section,
    read_informal_section,
    read_section,
    read_status,
    read_subheading,
)
from eligo.documents.splitting.inline import inline_list, may_hold_list
from eligo.documents.splitting.layout import plain_layout
from eligo.documents.splitting.markers import SUBHEADING, Marker, read_marker
from eligo.documents.splitting.prose import mask_brackets, run_on_starts, semicolon_list, sentence_starts
from eligo.documents.splitting.words import DANGLING

_SHORT = 30
_SEMICOLON_ITEM = Marker(";")
# "As in the general exclusion criteria:" refers to a section and does not open one.
_REFERS = (DANGLING - {"-", "over"}) | {"see", "meet", "meets", "meeting", "all", "these", "above", "same", "fulfill"}


@dataclass(slots=True)
class Piece:
    """`indent` and `column` are as in a Block. `block` is where its block starts, and tells pieces of one block."""

    start: int
    end: int
    text: str
    indent: int
    column: int
    marker: Marker | None
    block: int
    heading: Heading | None = None
    #: Whether it is written along a line, after other text of its block.
    inline: bool = False
    #: The number of "#" before it, if it is a subheading in Markdown.
    level: int = 0


def read_pieces(text: str) -> Iterator[Piece]:
    """Headings that their place alone tells from criteria are not yet marked as such."""
    cancer_layout = bool(cues.CANCER_LAYOUT.search(text))
    is_formal = cancer_layout or "inclusion" in text.lower()
    letter = None
    opens_inclusion = False
    for block in read_blocks(plain_layout(text)):
        if block.marker:
            block.marker = block.marker.after(letter)
            letter = block.marker if block.marker.is_letter else letter
        words = clean_text(text[block.start : block.end])
        heading = _lone_heading(words, cancer_layout) if not block.marker and len(words) <= _SHORT else None
        if (heading and not (opens_inclusion and "xclusion" in words)) or (block.marker and _is_plain_item(words)):
            piece = Piece(block.start, block.end, words, block.indent, block.column, block.marker, block.start, heading)
            yield piece
            opens_inclusion = heading is not None and heading.section == "inclusion"
            continue
        cutter = _Cutter(text, block, words, cancer_layout, is_first_item=opens_inclusion, is_formal=is_formal)
        for piece in _with_subheading(text, block, cutter.pieces()):
            yield piece
            opens_inclusion = piece.heading is not None and piece.heading.section == "inclusion"


def _with_subheading(text: str, block: Block, pieces: Iterator[Piece]) -> Iterable[Piece]:
    """Markdown's subheading is one piece, without its marks and its number, unless its wording made it a heading."""
    if block.marker or not (found := SUBHEADING.match(text, block.start, block.end)):
        return pieces
    cut = list(pieces)
    if any(piece.heading for piece in cut):
        return cut
    numbered = read_marker(text, found.end(), block.end)
    start = numbered[1] if numbered and not numbered[0].doubtful else found.end()
    words = clean_text(text[start : block.end])
    whole = Piece(start, block.end, words, block.indent, block.column, None, block.start, level=len(found[1]))
    return [whole] if label_of(words) else []


@lru_cache(maxsize=1024)
def _lone_heading(text: str, cancer_layout: bool) -> Heading | None:
    """The heading that is all of a short block. The same few dozen come up in trial after trial."""
    if not text.endswith(":") or clean_text(text) != text:
        return None
    pieces = list(_Cutter(text, Block(0, len(text), 0, 0), text, cancer_layout).pieces())
    return pieces[0].heading if len(pieces) == 1 and pieces[0].text == text else None


def _is_dashed_heading(label: str) -> bool:
    return bool(cues.CANCER_HEADING_IN_TEXT.fullmatch(f"--{label}--"))


def _is_plain_item(text: str) -> bool:
    """Most list items have nothing in them that could be a heading or another marker."""
    return text[:1].isalnum() and "--" not in text and not may_name_section(text) and not may_hold_list(text)


class _Cutter:
    """Cuts one block. Its positions are those of the block's clean text."""

    def __init__(
        self,
        source: str,
        block: Block,
        text: str,
        cancer_layout: bool,
        *,
        is_first_item: bool = False,
        is_formal: bool = True,
    ) -> None:
        self._is_formal = is_formal
        self._is_first_item = is_first_item
        self._source = source
        self._block = block
        self._cancer_layout = cancer_layout
        self._text = text
        self._masked = mask_brackets(text)
        self._mapping: CleanText | None = None

    def pieces(self) -> Iterator[Piece]:
        marker = self._block.marker
        position = 0
        for start, end, heading in self._headings():
            yield from self._body(position, start, marker)
            yield from self._piece(start, end, marker if start == 0 else None, heading=heading)
            position, marker = end, None
        yield from self._body(position, len(self._text), marker)

    def _headings(self) -> Iterator[tuple[int, int, Heading]]:
        text = self._text
        found = list(self._cancer_headings()) if self._cancer_layout else []
        if may_name_section(text):
            found += self._section_headings()
        if ":" in text and not self._block.marker:
            found += self._leading_labels()
        if not found and (informal := read_informal_section(text, is_named_elsewhere=self._is_formal)):
            found.append((0, *informal))
        position = 0
        for start, end, heading in sorted(found, key=lambda place: (place[0], -place[1])):
            if start >= position:
                yield start, end, heading
                position = end

    def _cancer_headings(self) -> Iterator[tuple[int, int, Heading]]:
        text, marker = self._text, self._block.marker
        if marker and marker.style == "--" and (end := text.find("--", 0, 50)) > 0 and _is_dashed_heading(text[:end]):
            # The first two dashes of "--Disease Characteristics--" were taken for a bullet.
            yield 0, end + 2, read_section(text[:end]) or Heading(label_of(text[:end]), Kind.SECTION, "inclusion")
            marker = None
        if ":" not in text and "--" not in text:
            return
        for found in cues.CANCER_HEADING_IN_TEXT.finditer(self._masked):
            if section := read_section(found[0]):
                yield *found.span(), section
            elif not marker and self._word_before(found.start()) not in ("no", "and", "or", "prior", "of", "for"):
                yield *found.span(), Heading(label_of(found[0]), Kind.TOPIC)

    def _section_headings(self) -> Iterator[tuple[int, int, Heading]]:
        text = self._text
        # Straight after an inclusion heading, "Adults Exclusion Criteria:" is that section's only criterion.
        in_item = self._block.marker is not None or (self._is_first_item and "xclusion" in text)
        colon = text.replace("：", ":").find(":", 0, LONGEST_HEADING) + 1
        before_list = 0 if in_item else self._heading_before_a_list(colon or len(text))
        for end in (before_list, colon, len(text)):
            if end and (heading := read_section(text[:end], in_item=in_item)):
                yield 0, end, heading
                if end == len(text):
                    return
                break
        for found in cues.SECTION_IN_TEXT.finditer(text) if cues.NAMED_SECTION_HINT.search(text.lower()) else ():
            arm = self._arm_before(found)
            if arm is not None and (heading := read_section(text[arm : found.end()])):
                yield arm, found.end(), heading
            elif self._opens_section(found) and (heading := read_section(found[0])):
                yield *found.span(), heading

    def _heading_before_a_list(self, stop: int) -> int:
        """Its end in "Exclusion Criteria Part B • Gout • Flu", or 0. Words that name no arm may be a criterion."""
        items = inline_list(self._text, self._masked, None)
        words = self._text[: items[0].start].rstrip() if items and items[0].start < stop else ""
        heading = read_section(words)
        return len(words) if heading and heading.arm and heading.arm.certain else 0

    def _arm_before(self, found: re.Match[str]) -> int | None:
        """Where the heading starts, if it is an arm's name and then the section's name that was found."""
        start = found.start()
        if not found["criteria"] or not found[0][0].isupper() or self._masked[start] == "_":
            return None
        arm = cues.ARM_BEFORE_SECTION.search(self._text, max(0, start - 80), start)
        return arm.start() if arm and (arm.start() or not self._block.marker) else None

    def _opens_section(self, found: re.Match[str]) -> bool:
        start, name, says_criteria = found.start(), found[0], bool(found["criteria"])
        before = self._word_before(start)
        if self._masked[start] == "_" or before in _REFERS:
            return False
        after_stop = not before or before[-1] in ".;:)"
        capital = name.lstrip("*")[0].isupper()
        if found["colon"]:
            return (
                after_stop
                or (name.lower().startswith("exclusion") and self._text[:10].lower() == "inclusion:")
                or (capital and (says_criteria or "xclusion" in name.lower()))
                or (says_criteria and "xclusion" in name)
            )
        if found["pause"] or name.endswith("."):
            return start == 0 and capital and (says_criteria or not self._block.marker)
        if not says_criteria:
            return False
        return capital and (after_stop or "xclusion" in name.lower())

    def _leading_labels(self) -> Iterator[tuple[int, int, Heading]]:
        """ "Prior Medication: Excluded: zidovudine" has two. A lone "Age: 18" is a criterion as it stands."""
        text = self._text
        first = text.find(":", 0, LONGEST_HEADING) + 1
        second = text.find(":", first, first + LONGEST_HEADING) + 1
        if not first or first == len(text):
            return
        if status := read_status(text[:first]):
            yield 0, first, status
        elif second and (status := read_status(text[first:second])) and (topic := read_subheading(text[:first])):
            yield 0, first, topic
            yield first, second, status

    def _word_before(self, position: int) -> str:
        return self._text[max(0, position - 20) : position].rstrip().rpartition(" ")[2].lower()

    def _body(self, start: int, end: int, marker: Marker | None) -> Iterator[Piece]:
        while start < end and self._text[start] in " :*_" and start > 0:
            if self._text.startswith("* ", start) and self._text[start - 1] == " ":
                break
            start += 1
        if start >= end:
            return
        items = inline_list(self._text[start:end], self._masked[start:end], marker)
        if not items:
            yield from self._piece(start, end, marker) if marker else self._prose(start, end)
            return
        first = items[0]
        goes_on = marker is not None and (first.marker.number or 0) > 1
        if marker:
            goes_on |= first.marker.number is None and not self._word_before(start + first.start).endswith(":")
            yield from self._piece(start, start + first.start, marker)
        else:
            yield from self._prose(start, start + first.start)
        stops = [start + item.start for item in items[1:]]
        last = start + items[-1].end
        rest = end if marker else last + next(sentence_starts(self._masked[last:end]), end - last)
        for item, stop in zip(items, [*stops, rest], strict=True):
            own = Marker(marker.style, item.marker.number) if marker and goes_on else item.marker
            yield from self._piece(start + item.end, stop, own, deeper=not goes_on)
        yield from self._prose(rest, end)

    def _prose(self, start: int, end: int) -> Iterator[Piece]:
        if start >= end:
            return
        cuts = [start + cut for cut in sentence_starts(self._masked[start:end])]
        for begin, stop in pairwise([start, *cuts, end]):
            masked = self._masked[begin:stop]
            runs = [begin + cut for cut in run_on_starts(masked, cancer_layout=self._cancer_layout)]
            for run in pairwise([begin, *runs, stop]):
                yield from self._clauses(*run)

    def _clauses(self, start: int, end: int) -> Iterator[Piece]:
        found = semicolon_list(self._masked[start:end], cancer_layout=self._cancer_layout)
        if not found:
            yield from self._piece(start, end, None)
            return
        first, others = found
        yield from self._piece(start, start + first, None)
        for begin, stop in pairwise([first, *others, end - start]):
            yield from self._piece(start + begin, start + stop, _SEMICOLON_ITEM if first else None, deeper=bool(first))

    def _piece(
        self, start: int, end: int, marker: Marker | None, *, heading: Heading | None = None, deeper: bool = False
    ) -> Iterator[Piece]:
        """The piece from `start` to `end`, unless that holds nothing but punctuation."""
        block, text = self._block, self._text
        while start < end and text[start] == " ":
            start += 1
        while start < end and text[end - 1] == " ":
            end -= 1
        if not text[start:end].strip("-–—*_=.:;,•#~ "):
            return
        if end - start == len(text):
            span = block.start, block.end
        else:
            self._mapping = self._mapping or clean(self._source, block.start, block.end)
            span = self._mapping.to_source(start, end)
            text = clean_text(self._source[span[0] : span[1]])
        indent, column = (block.column + 2, block.column + 4) if deeper else (block.indent, block.column)
        yield Piece(*span, text, indent, column, marker, block.start, heading, inline=start > 0)
