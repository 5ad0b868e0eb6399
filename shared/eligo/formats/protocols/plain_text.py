"""A text file is one trial, named after the file."""

from collections.abc import Iterator
from dataclasses import replace

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.splitting.chapters import read_chapters, typed_lines
from eligo.formats.names import OTHER_IDS, lists_ids, lists_other_ids
from eligo.formats.protocols.pages import Page, PrintedLine, paragraphs_of
from eligo.formats.protocols.sections import MOST_CHARACTERS, Paragraph, protocol_record
from eligo.formats.source import BOM, Record, SourceFile, as_text, text_too_long, whole_text

# As if typed, in points.
_WIDTH, _HEIGHT = 6, 12


def read_text(source: SourceFile) -> Iterator[Record]:
    limit = source.limits.document_characters
    with as_text(source.stream) as file:
        if len(file.read(max(limit, MOST_CHARACTERS) + 1)) > max(limit, MOST_CHARACTERS):
            raise InputError(f"{source.name}: {text_too_long(source.limits)}")
    roomy = replace(source.limits, document_characters=max(limit, MOST_CHARACTERS))
    text = whole_text(source.stream, source.name, roomy).removeprefix(BOM)
    if source.reading.options.input_format == "auto" and lists_ids(text):
        raise InputError(
            f"{source.name}: lists NCT ids, not criteria. "
            "To fetch those trials, give the ids as arguments: eligo annotate NCT00000102 NCT00000104"
        )
    if source.reading.options.input_format == "auto" and lists_other_ids(text):
        raise InputError(f"{source.name}: {OTHER_IDS}")
    # A shorter protocol without pages is kept whole, and the splitter finds its sections.
    if (len(text) > limit or "\f" in text) and _is_protocol(text):
        yield protocol_record(_paragraphs(text), source)
    elif len(text) > limit:
        raise InputError(f"{source.name}: {text_too_long(source.limits)}")
    else:
        warnings = () if text.strip() else (f"{source.name}: the file is empty.",)
        yield source.name, Document(id=source.path.stem or "text", text=text, warnings=warnings)


def _is_protocol(text: str) -> bool:
    if "clusion" not in text.lower() or text.count("\n") > MOST_CHARACTERS // 20:
        return False
    chapters = read_chapters(typed_lines(text.splitlines()))
    return chapters.is_whole_document and bool(chapters.taken)


def _paragraphs(text: str) -> list[Paragraph]:
    """Text that was saved from a PDF has a form feed after each page."""
    paragraphs = paragraphs_of([_page(page) for page in text.split("\f")], is_measured=False)
    return [paragraph if "\f" in text else replace(paragraph, pages=None) for paragraph in paragraphs]


def _page(text: str) -> Page:
    lines = text.rstrip().expandtabs(4).splitlines()
    return [
        PrintedLine(
            text=" ".join(line.split()),
            left=_WIDTH * (len(line) - len(line.lstrip())),
            right=_WIDTH * len(line.rstrip()),
            top=_HEIGHT * row,
            size=_HEIGHT / 1.4,
        )
        for row, line in enumerate(lines)
        if line.strip()
    ]
