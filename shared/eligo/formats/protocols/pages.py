"""From the lines of printed pages to paragraphs, without the running heads and feet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from eligo.documents.splitting.chapters import is_known_heading, names_section
from eligo.documents.splitting.markers import read_marker
from eligo.formats.protocols.sections import Paragraph

_LINES_AT_AN_EDGE = 6
_PAGE_NUMBER = re.compile(r"[-–\s]*(?:page ?)?#(?: ?(?:of|/) ?#)?[-–\s]*")
_FIRST_WORD = re.compile(r"\S*")
_OUTLINE_NUMBER = re.compile(r"(?:[0-9]{1,2}(?:\.[0-9]{1,2})*|[A-Z](?:\.[0-9]{1,2})+)\.?\s+[A-Z]")
# In heights of type. A line that starts further in is listed under the one above.
_DEEPEST_HANG = 4
_ENDS_CLAUSE = (".", ";", ":")


@dataclass(frozen=True, slots=True, kw_only=True)
class PrintedLine:
    """Lengths are in points. `top` is measured from the top of the page, and `size` is the height of the type."""

    text: str
    left: float
    right: float
    top: float
    size: float
    #: Whether a wide gap parts it into columns, as between a drug and its washout.
    is_row: bool = False


Page = Sequence[PrintedLine]


def paragraphs_of(pages: Sequence[Page], *, is_measured: bool = True) -> Iterator[Paragraph]:
    """Unless `is_measured`, a page is as long as its text, and the height of its foot says nothing."""
    open_paragraph: Paragraph | None = None
    pieces: list[str] = []
    above: PrintedLine | None = None
    bodies = _without_running_lines(pages, is_measured)
    ends = sorted(max(line.right for line in body) for body in bodies if body)
    # Neither a page on its side nor one of short lines sets the margin.
    margin = ends[len(ends) // 2] if ends else 0
    for number, body in enumerate(bodies, 1):
        for line in body:
            if open_paragraph and above and _goes_on(open_paragraph, above, line, margin, is_first=line is body[0]):
                pieces.append(line.text if re.search(r"\w-$", above.text) else f" {line.text}")
                open_paragraph = replace(open_paragraph, pages=((open_paragraph.pages or (number,))[0], number))
            else:
                if open_paragraph:
                    yield replace(open_paragraph, text="".join(pieces))
                open_paragraph, pieces = (
                    Paragraph(text=line.text, indent=line.left, pages=(number, number), weight=round(line.size)),
                    [line.text],
                )
            above = line
    if open_paragraph:
        yield replace(open_paragraph, text="".join(pieces))


def _goes_on(paragraph: Paragraph, above: PrintedLine, line: PrintedLine, margin: float, *, is_first: bool) -> bool:
    """Whether a line is only where the one above it ran out of room."""
    if names_section(line.text) or is_known_heading(paragraph.text) or abs(line.size - above.size) > 0.2 * above.size:
        return False
    if above.text is paragraph.text and (read_marker(above.text, 0, len(above.text)) or (0, 0))[1] == len(above.text):
        return True  # A marker on a line of its own.
    marker = read_marker(line.text, 0, len(line.text))
    is_new_item = (marker and not marker[0].doubtful) or _OUTLINE_NUMBER.match(line.text) or line.text[:2] == "o "
    # "for at least" / "3 Months" stands under its item's text, and breaks off a sentence.
    hangs = line.left > paragraph.indent + above.size / 2
    if is_new_item and not (hangs and (not marker or marker[0].doubtful) and line.text[:2] != "o "):
        return False
    is_set_apart = above.is_row or line.is_row or line.left > above.left + _DEEPEST_HANG * above.size
    if is_set_apart and not line.text[0].islower():
        return False
    if not is_first and line.top - above.top > 2.6 * above.size:
        return False
    word = _FIRST_WORD.findall(line.text)[0]
    room = min((line.right - line.left) / len(line.text), 0.7 * line.size) * (len(word) + 3)
    # A list may be set in from the right too.
    if above.right + room < (0.9 * margin if hangs and not above.text.endswith(_ENDS_CLAUSE) else margin):
        # In a table's cell or a narrow column, lines end early.
        return line.text[:2].islower() and not above.text.endswith(_ENDS_CLAUSE) and line.left > paragraph.indent - 2
    return hangs or not above.text.endswith(_ENDS_CLAUSE) or line.text[0].islower()


def _without_running_lines(pages: Sequence[Page], is_measured: bool) -> list[Page]:
    """A running line stands at the same height near the edge of many pages, and only its numbers change."""
    edges = [_at_edges(page) for page in pages]
    seen = Counter(key for top, foot in edges for key in {_key(line, is_measured) for line in (*top, *foot)})
    # Odd and even pages may differ, and so may those of an appendix.
    enough = max(2, min(len(pages) // 4, 5))

    def is_running(line: PrintedLine) -> bool:
        words, height = _key(line, is_measured)
        repeats = sum(seen[words, height + step] for step in (-1, 0, 1))
        return (repeats >= enough and not names_section(line.text)) or bool(_PAGE_NUMBER.fullmatch(words))

    bodies: list[Page] = []
    for page, page_edges in zip(pages, edges, strict=True):
        running = set()
        for edge in page_edges:
            for line in edge:
                if not is_running(line):
                    break
                running.add(line)
        bodies.append([line for line in page if line not in running])
    return bodies


def _at_edges(page: Page) -> tuple[Page, Page]:
    """The lines nearest to the top and to the foot, each from the edge inwards."""
    downwards = sorted(page, key=lambda line: line.top)
    return downwards[:_LINES_AT_AN_EDGE], downwards[::-1][:_LINES_AT_AN_EDGE]


def _key(line: PrintedLine, is_measured: bool) -> tuple[str, int]:
    is_item = (marker := read_marker(line.text, 0, len(line.text))) and not marker[0].doubtful and line.text[-1] != "-"
    return line.text if is_item else re.sub(r"[0-9]+", "#", line.text.lower()), round(line.top / 4) * is_measured
