"""A protocol in Word, as it reads with its tracked changes accepted. Running heads and feet are in other parts."""

import re
from collections.abc import Iterator
from dataclasses import replace

from eligo.core.errors import InputError
from eligo.documents.splitting.chapters import is_known_heading, names_section
from eligo.formats.archives.office import checked_parts, damage_reported
from eligo.formats.protocols.sections import Paragraph, protocol_record, within_size
from eligo.formats.protocols.word_numbering import Element, Looks, W, is_on, setting
from eligo.formats.source import Record, SourceFile

_SIGNS = {f"{W}tab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_STRUCK_OUT = (f"{W}del", f"{W}moveFrom")
_MOST_MARKUP_BYTES = 64 * 2**20
_MEDIA = re.compile(r"/(?:media|embeddings|fonts)/(?!.*\.xml$)")
_POINTS_FOR_A_SPACE = 4
_NO_WORD = re.compile(r"[\W_]*|(?:\W*(?:yes|no|n/?a))+\W*", re.IGNORECASE)


def read_word(source: SourceFile) -> Iterator[Record]:
    # Imported here, as few inputs need it.
    import docx
    from docx.opc.constants import RELATIONSHIP_TYPE

    with damage_reported(source.name, "Word document"):
        advice = "Copy its criteria into another file."
        parts = checked_parts(source.stream, source.name, source.limits, what="document", advice=advice)
        # Markup is parsed whole, into about ten times its size. Pictures are only held.
        if sum(part.file_size for part in parts if not _MEDIA.search(part.filename)) > _MOST_MARKUP_BYTES:
            raise InputError(
                f"{source.name}: has more than the limit of {_MOST_MARKUP_BYTES:,} bytes of markup. {advice}"
            )
        document = docx.Document(source.stream)
        lists = (
            link.target_part for link in document.part.rels.values() if link.reltype == RELATIONSHIP_TYPE.NUMBERING
        )
        looks = Looks(document.styles.element, getattr(next(lists, None), "element", None))
        paragraphs = within_size(_blocks(document.element.body, looks), source.name)
    yield protocol_record([paragraph for paragraph in paragraphs if paragraph.text], source)


def _blocks(holder: Element, looks: Looks) -> Iterator[Paragraph]:
    for block in holder:
        if block.tag == f"{W}p":
            yield from _paragraph(block, looks)
        elif block.tag == f"{W}tbl":
            yield from _table(block, looks)
        elif block.tag not in _STRUCK_OUT:
            yield from _blocks(block, looks)


def _paragraph(element: Element, looks: Looks) -> Iterator[Paragraph]:
    written = "".join(_runs(element, looks))
    if not written.strip() and any(element.find(f"{W}pPr/{W}rPr/{mark}") is not None for mark in _STRUCK_OUT):
        return
    look = looks.of(element)
    if look.is_contents or look.is_hidden:
        return
    marker = look.marker
    is_bold = all(is_on([run], "rPr/b") for run in element.iter(f"{W}r") if run.find(f"{W}t") is not None)
    for line in written.split("\n") if look.level is None else [written]:
        typed_indent = len(line.expandtabs()) - len(line.expandtabs().lstrip()) if not marker else 0
        words = " ".join(line.split())
        yield Paragraph(
            text=f"{marker} {words}".lstrip() if words else "",
            indent=look.indent + _POINTS_FOR_A_SPACE * typed_indent + 18 * (marker != look.marker),
            level=look.level,
            weight=is_bold,
        )
        marker = "" if words else marker


def _runs(holder: Element, looks: Looks) -> Iterator[str]:
    for part in holder:
        if part.tag == f"{W}r":
            yield _run(part, looks)
        elif str(part.tag).endswith("/math}t"):
            yield part.text or ""
        elif part.tag not in (f"{W}pPr", *_STRUCK_OUT):
            yield from _runs(part, looks)


def _run(run: Element, looks: Looks) -> str:
    settings = [run, *looks.styles(setting([run], "rPr/rStyle"))] if run.find(f"{W}rPr") is not None else []
    if any(is_on(settings, f"rPr/{mark}") for mark in ("vanish", "strike", "dstrike")):
        return ""
    text = "".join(map(_characters, run))
    # Word has no sign for ≥ in many fonts, and people underline a >.
    if text.strip() in ("<", ">") and setting(settings, "rPr/u") not in (None, "none"):
        return text.replace("<", "≤").replace(">", "≥")
    is_power = setting(settings, "rPr/vertAlign") == "superscript" and re.match(r"[-−]?[0-9]", text)
    return f"^{text}" if is_power else text


def _characters(part: Element) -> str:
    if part.tag == f"{W}t":
        return str(part.text or "")
    if part.tag == f"{W}sym":
        # `cleaning` knows the Symbol font's signs at these codes.
        return chr(0xF000 | int(part.get(f"{W}char", "20"), 16) & 0xFF)
    return _SIGNS.get(part.tag, "")


def _table(table: Element, looks: Looks) -> Iterator[Paragraph]:
    rows = [
        [[paragraph for paragraph in _blocks(cell, looks) if paragraph.text] for cell in row.iterchildren(f"{W}tc")]
        for row in table.iterchildren(f"{W}tr")
    ]
    for index, row in enumerate(rows):
        if sum(bool(cell and names_section(cell[0].text)) for cell in row) > 1:
            # Inclusion beside exclusion: each column is read down.
            for column in range(len(row)):
                yield from (paragraph for below in rows[index:] for cell in below[column:][:1] for paragraph in cell)
            return
        yield from _row([cell for cell in row if not all(_NO_WORD.fullmatch(paragraph.text) for paragraph in cell)])


def _row(cells: list[list[Paragraph]]) -> Iterator[Paragraph]:
    """Cells of one paragraph, such as a test and its limit, are one line. A checklist's boxes are left out."""
    while len(cells) > 1 and len(cells[0]) == 1 and not is_known_heading(cells[0][0].text):
        (first,), (second, *rest), *others = cells
        is_bare_number = first.text.isdigit()
        joined = replace(first, text=f"{first.text}{'.' if is_bare_number else ''} {second.text}")
        cells = [[joined, *(replace(paragraph, indent=paragraph.indent + 18) for paragraph in rest)], *others]
    for cell in cells:
        yield from cell
