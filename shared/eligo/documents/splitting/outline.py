"""The headings in force at each point of a trial, and the section and arm that they add up to."""

from dataclasses import dataclass, replace

from eligo.documents.criterion import Section
from eligo.documents.splitting import cues
from eligo.documents.splitting.arms import Arm
from eligo.documents.splitting.headings import Heading, Kind, allows
from eligo.documents.splitting.nesting import is_deeper
from eligo.documents.splitting.pieces import Piece

_MINOR = (Kind.STATEMENT, Kind.TOPIC, Kind.STATUS, Kind.NOTE)


@dataclass(slots=True)
class _Open:
    heading: Heading
    #: The list item that the heading is, if it holds only for that item's sub-items.
    item: Piece | None = None
    #: The last criterion directly under it.
    last: Piece | None = None
    #: The indent of the first list item under it.
    indent: int = 0


def _encloses(outer: Heading, section: Heading) -> bool:
    """An arm can have sections of its own, and so can a part of the cancer layout."""
    if outer.kind is Kind.ARM:
        return not section.arm
    return bool(cues.CANCER_SECTION.fullmatch(outer.label)) and bool(cues.SECTION_NAME.search(section.label))


class HeadingOutline:
    def __init__(self, given: Section = "unknown") -> None:
        """`given` is the section of whatever stands under no heading that names one."""
        self._given = given
        self._open: list[_Open] = []
        self._sections_seen: set[Section | None] = set()
        self.labels: tuple[str, ...] = ()
        self.section = given
        self.arm: Arm | None = None

    @property
    def depth(self) -> int:
        return sum(entry.item is not None for entry in self._open)

    def enter(self, heading: Heading, piece: Piece, following: Piece | None) -> None:
        """Take in a heading, closing those that it replaces."""
        self._leave_items(piece)
        is_bare_section = heading.kind is Kind.SECTION and not heading.arm
        if piece.marker and following and is_deeper(following, piece) and self._open and not is_bare_section:
            if heading.kind is Kind.ARM:
                self._close_from(self._find(Kind.ARM, inside_section=True))
            self._open.append(_Open(heading, item=piece))
        else:
            heading = self._in_context(heading, following)
            if heading.kind is Kind.SECTION:
                heading = self._close_for_section(heading)
            elif heading.kind is Kind.ARM:
                self._close_for_arm(following)
            else:
                self._close_for_minor(heading.kind)
            self._open.append(_Open(heading))
        self._sum_up()

    def place(self, piece: Piece, following: Piece | None) -> None:
        """Take in a criterion, closing the headings that do not reach it."""
        count = len(self._open)
        self._leave_items(piece)
        if not piece.marker:
            self._close_finished_list(piece, following)
        if len(self._open) != count:
            self._sum_up()
        if self._open and (piece.marker or not self._open[-1].last):
            top = self._open[-1]
            top.indent = top.indent if top.last and top.last.marker else piece.indent
            top.last = piece

    def _leave_items(self, piece: Piece) -> None:
        for index, entry in enumerate(self._open):
            if entry.item and not is_deeper(piece, entry.item):
                self._close_from(index)
                return

    def _close_finished_list(self, piece: Piece, following: Piece | None) -> None:
        """A paragraph after the list under "Allowed:" is no longer allowed, unless the list goes on after it."""
        top = self._open[-1] if self._open else None
        if not top or not top.last or top.heading.kind not in (Kind.STATUS, Kind.NOTE) or top.last.block == piece.block:
            return
        if top.last.marker:
            goes_on = following and following.marker and not following.heading and not piece.text.endswith(":")
            is_over = piece.indent < top.indent or (piece.indent == top.indent and not goes_on)
        else:
            is_over = top.last.inline or top.heading.kind is Kind.NOTE
        if is_over:
            self._open.pop()
            if top.heading.kind is Kind.STATUS and self._open and self._open[-1].heading.kind is Kind.TOPIC:
                self._close_from(None if self._open[-1].last else len(self._open) - 1)

    def _in_context(self, heading: Heading, following: Piece | None) -> Heading:
        """A statement that opens another section stands for a section's heading. One that contradicts it is unknown."""
        below = following.heading if following else None
        if heading.kind is Kind.SECTION and heading.arm and below and below.kind is Kind.SECTION and not below.arm:
            # "Eligibility criteria for donors", with an inclusion and an exclusion section of its own.
            return replace(heading, kind=Kind.ARM, section=None)
        if heading.kind is not Kind.STATEMENT or heading.section is None:
            return heading
        index = self._find(Kind.SECTION)
        if index is None and (self._given, heading.section) == ("exclusion", "inclusion"):
            return replace(heading, section="unknown")
        if index is None:
            return replace(heading, kind=Kind.SECTION)
        if self._open[index].heading.section == heading.section:
            return heading
        is_first = index == len(self._open) - 1 and not self._open[index].last
        if heading.section == "inclusion" and self._open[index].heading.section == "exclusion":
            admits = cues.ADMITS.search(heading.label)
            if is_first or cues.ANY_OF.search(heading.label) or (not admits and "criteri" in heading.label):
                return replace(heading, section="unknown")
            return replace(heading, kind=Kind.SECTION) if admits else heading
        label = self._open[index].heading.label
        replaces = cues.EXCLUDES.search(heading.label) or not cues.SECTION_NAME.search(label)
        if replaces and not is_first and not cues.CANCER_SECTION.fullmatch(label):
            return replace(heading, kind=Kind.SECTION)
        return heading

    def _close_for_section(self, heading: Heading) -> Heading:
        index = self._find(Kind.SECTION)
        closed = self._open[index].heading if index is not None else None
        if closed and not heading.arm and (closed.section, heading.section) == ("inclusion", "exclusion"):
            # "Inclusion", "Exclusion", "Inclusion for donors", "Exclusion": the last is the donors' too.
            heading = replace(heading, arm=closed.arm) if "exclusion" in self._sections_seen else heading
        self._sections_seen.add(heading.section)
        del self._open[1 if self._open and _encloses(self._open[0].heading, heading) else 0 :]
        return heading

    def _close_for_arm(self, following: Piece | None) -> None:
        below = following.heading if following else None
        has_own_sections = below is not None and below.kind is Kind.SECTION
        index = self._find(Kind.SECTION)
        if has_own_sections or index is None:
            self._open.clear()
            return
        replaced = self._find(Kind.ARM, inside_section=True)
        if replaced is None and self._open[0].heading.kind is Kind.ARM and self._open[index].last:
            # The last arm had its own sections. This one has none, so they are not known.
            self._open.clear()
        elif replaced is None:
            self._close_used(index + 1)
        else:
            self._close_from(replaced)

    def _close_for_minor(self, kind: Kind) -> None:
        self._close_from(self._find(Kind.NOTE))
        if kind is Kind.NOTE:
            if self._open and self._open[-1].heading.kind is Kind.STATUS and self._open[-1].last:
                self._open.pop()
            return
        same = self._find(kind, inside_section=True)
        if same is not None and (kind is not Kind.TOPIC or same < len(self._open) - 1 or self._open[same].last):
            self._close_from(same)
        elif same is not None:
            # One topic straight after another is its subtopic, to a depth of two.
            self._close_from(same if same and self._open[same - 1].heading.kind is Kind.TOPIC else None)
        elif kind is Kind.STATUS:
            if self._open and self._open[-1].heading.kind is Kind.STATEMENT and self._open[-1].last:
                self._open.pop()
        else:
            self._close_used(0)

    def _close_used(self, floor: int) -> None:
        """Close the minor headings that have criteria under them. One that has none yet is above the new heading."""
        if self._open and self._open[-1].last:
            while len(self._open) > floor and self._open[-1].heading.kind in _MINOR:
                self._open.pop()

    def _find(self, kind: Kind, *, inside_section: bool = False) -> int | None:
        for index in range(len(self._open) - 1, -1, -1):
            entry = self._open[index]
            if entry.heading.kind is kind and not (entry.item and inside_section):
                return index
            if inside_section and (entry.item or entry.heading.kind is Kind.SECTION):
                return None
        return None

    def _close_from(self, index: int | None) -> None:
        if index is not None:
            del self._open[index:]

    def _sum_up(self) -> None:
        self.labels = tuple(entry.heading.label for entry in self._open)
        self.section, self.arm = self._given, None
        for entry in self._open:
            heading = entry.heading
            self.section = heading.section or self.section
            self.arm = heading.arm or self.arm
            if heading.kind is Kind.STATUS and self.section == "exclusion" and allows(heading.label):
                self.section = "unknown"
