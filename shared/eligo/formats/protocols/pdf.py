"""A protocol as a PDF that has text. PDFium gives each character with its place on the page."""

import threading
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from dataclasses import dataclass, field
from math import hypot
from statistics import median
from typing import Any

from eligo.core.errors import InputError
from eligo.formats.protocols.pages import Page, PrintedLine, paragraphs_of
from eligo.formats.protocols.sections import MOST_CHARACTERS, protocol_record, too_long
from eligo.formats.source import Record, SourceFile, printable

_MOST_PAGES = 3_000
# A scanner may stamp each page with a line of real text.
_FEWEST_CHARACTERS = 10
_LONGEST_MARKER = 7
# PDFium's marks for a hyphen at the end of a line.
_HYPHENS = "\x02\ufffe"
# PDFium must not be called from two threads at once.
_LIBRARY = threading.Lock()


def read_pdf(source: SourceFile) -> Iterator[Record]:
    with _LIBRARY:
        pages = list(_pages(source))
    paragraphs = list(paragraphs_of(pages))
    if sum(len(paragraph.text) for paragraph in paragraphs) < _FEWEST_CHARACTERS:
        raise InputError(
            f"{source.name}: is a scanned PDF: its pages are pictures, with no text. "
            "Run text recognition (OCR) on it first, or give the Word file."
        )
    filled = {page for p in paragraphs if p.pages for page in range(p.pages[0], p.pages[1] + 1) if pages[page - 1]}
    yield protocol_record(paragraphs, source, blank_pages=[n for n in range(1, len(pages) + 1) if n not in filled])


def _pages(source: SourceFile) -> Iterator[Page]:
    # Imported here, as few inputs need it.
    import pypdfium2

    characters = 0
    try:
        with closing(pypdfium2.PdfDocument(source.stream)) as document:
            if len(document) > _MOST_PAGES:
                raise InputError(f"{source.name}: has more than the limit of {_MOST_PAGES:,} pages.")
            for page in document:
                with closing(page), closing(page.get_textpage()) as text:
                    characters += text.count_chars()
                    if characters > MOST_CHARACTERS:
                        raise too_long(source.name)
                    yield [draft.line(page.get_height()) for draft in _drafts(text) if draft.sizes]
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise InputError(f"{source.name}: the PDF is protected by a password. Save a copy without one.") from None
        raise InputError(f"{source.name}: the PDF is damaged or was cut short.") from None


@dataclass(slots=True)
class _Draft:
    """A line being read. `bottom` and `size` are those of its last letter that is neither raised nor lowered."""

    left: float = 0
    right: float = 0
    bottom: float = 0
    size: float = 0
    characters: list[str] = field(default_factory=list)
    sizes: list[float] = field(default_factory=list)
    is_raised: bool = False
    is_row: bool = False

    def takes(self, left: float, bottom: float, size: float) -> bool:
        height = max(size, self.size)
        return not self.sizes or (abs(bottom - self.bottom) < 0.7 * height and left > self.right - 3 * height)

    def add(self, character: str, left: float, right: float, bottom: float, size: float) -> None:
        is_small = bool(self.sizes) and size < 0.85 * self.size and left < self.right + size / 2
        is_raised = is_small and bottom > self.bottom + 0.2 * self.size
        if is_raised and not self.is_raised and character in "0123456789-−":
            self.characters[-1] = self.characters[-1].strip() + "^"
        elif self.sizes and left > self.right + size / 4:
            self.characters.append(" ")
        self.is_row |= len(self.sizes) > _LONGEST_MARKER and left > self.right + 2 * size
        if not self.sizes:
            self.left = left
        if not is_small:
            self.bottom, self.size = bottom, size
        self.right, self.is_raised = right, is_raised
        self.characters.append("-" if character in _HYPHENS else character)
        self.sizes.append(size)

    def line(self, page_height: float) -> PrintedLine:
        text = printable(" ".join("".join(self.characters).split()))
        top = page_height - self.bottom
        return PrintedLine(
            text=text, left=self.left, right=self.right, top=top, size=median(self.sizes), is_row=self.is_row
        )


def _drafts(text: Any) -> Iterator[_Draft]:
    from pypdfium2 import raw

    draft, box, matrix, x, baseline = _Draft(), raw.FS_RECTF(), raw.FS_MATRIX(), c_double(), c_double()
    for index in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(text.raw, index), 0x10FFFF))
        if character.isspace() or character == "\0":
            # PDFium makes up a line end around a raised figure too, so lines are told by their places.
            draft.characters += " " * (character not in "\r\n\0")
            continue
        raw.FPDFText_GetLooseCharBox(text.raw, index, box)
        # A box is as high as its glyph in some fonts, so height and size come from the way the type is set.
        raw.FPDFText_GetCharOrigin(text.raw, index, x, baseline)
        raw.FPDFText_GetMatrix(text.raw, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(text.raw, index)) * hypot(matrix.c, matrix.d) or box.top - box.bottom
        if not draft.takes(box.left, baseline.value, size):
            yield draft
            draft = _Draft()
        draft.add(character, box.left, box.right, baseline.value, size)
    yield draft
