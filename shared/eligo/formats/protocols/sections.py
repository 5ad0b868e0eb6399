"""From a protocol's paragraphs to the document of its eligibility sections."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.splitting.chapters import EligibilityChapter, ProtocolLine, read_chapters
from eligo.documents.splitting.headings import read_subheading
from eligo.formats.source import Record, SourceFile

# A protocol of 300 pages has about 700,000.
MOST_CHARACTERS = 5_000_000
# In points. Roman numerals that are aligned on their right start a little apart.
_SAME_INDENT = 9
_LONGEST_BARE_LIST = 20_000
_MOST_NAMED = 8
_SIDE_BY_SIDE = re.compile(
    r"^inclusion(?: criteria)?:?[^\S\n]+exclusion(?: criteria)?:?$", re.IGNORECASE | re.MULTILINE
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Paragraph:
    """`text` starts with its number or bullet, `indent` points from the margin. `level` is as in a `ProtocolLine`."""

    text: str
    indent: float = 0
    level: int | None = None
    pages: tuple[int, int] | None = None
    #: The size of its type in a PDF, or 1 if it is all bold in Word.
    weight: float = 0


def protocol_record(paragraphs: Sequence[Paragraph], source: SourceFile, *, blank_pages: Sequence[int] = ()) -> Record:
    """Its warnings say what was taken. `blank_pages` are those of a PDF that have no text."""
    chapters = read_chapters([ProtocolLine(paragraph.text, paragraph.level) for paragraph in paragraphs])
    whole = "\n".join(paragraph.text for paragraph in paragraphs)
    if not chapters.taken and _SIDE_BY_SIDE.search(whole):
        raise _side_by_side(source)
    if chapters.taken:
        parts = list(_parts(chapters.taken, paragraphs))
        after = paragraphs[chapters.taken[-1].stop :][:1]
        until = f"“{after[0].text[:80]}”" if after else "the end"
        notes = [f"Read {_named(chapters.taken, paragraphs)}, up to {until}."]
    elif whole.strip() and len(whole) <= _LONGEST_BARE_LIST and not chapters.is_whole_document:
        parts, notes = [list(paragraphs)], ["No heading such as “Inclusion criteria” was found, so all of it was read."]
    else:
        scanned = f" {len(blank_pages):,} of its pages have no text, as if scanned." if blank_pages else ""
        raise InputError(
            f"{source.name}: no heading such as “Inclusion criteria” was found.{scanned} "
            "Copy the criteria into a text file."
        )
    if chapters.passed_over:
        notes.append(f"Passed over as a summary or a repeat: {_named(chapters.passed_over, paragraphs)}.")
    if any(_SIDE_BY_SIDE.match(paragraph.text) for part in parts for paragraph in part):
        raise _side_by_side(source)
    for passage in chapters.taken:
        if alike := _set_like_its_heading(passage, paragraphs):
            notes.append(f"“{alike[:80]}” looks like a heading. If it begins another chapter, too much was read.")
        around = _pages(paragraphs[passage.start : passage.stop + 1])
        if missed := [str(page) for page in blank_pages if around and around[0] < page < around[1]]:
            notes.append(f"Criteria may be missing: there is no text on page {', '.join(missed[:_MOST_NAMED])}.")
    text = "\n\n".join(line for part in parts for line in _laid_out(part))
    warnings = tuple(f"{source.name}: {note}" for note in notes)
    return source.name, Document(id=source.path.stem or "protocol", text=text, warnings=warnings)


def within_size(paragraphs: Iterable[Paragraph], name: str) -> list[Paragraph]:
    kept, size = [], 0
    for paragraph in paragraphs:
        # Each is charged for its bookkeeping too.
        size += len(paragraph.text) + 20
        if size > MOST_CHARACTERS:
            raise too_long(name)
        kept.append(paragraph)
    return kept


def too_long(name: str) -> InputError:
    return InputError(f"{name}: has more text than the limit of {MOST_CHARACTERS:,} characters for a protocol.")


def _set_like_its_heading(passage: EligibilityChapter, paragraphs: Sequence[Paragraph]) -> str | None:
    """Without numbers or styles, a chapter's heading cannot be told from that of a group of criteria."""
    if passage.titles[0].is_formal:
        return None
    heading = paragraphs[passage.titles[-1].index]
    below = paragraphs[passage.titles[-1].index + 1 : passage.stop]
    if not below or heading.weight <= min(paragraph.weight for paragraph in below):
        return None
    alike = (p.text for p in below[1:] if p.weight >= heading.weight and p.text[-1].isalnum() and p.text[0].isupper())
    return next((text for text in alike if not read_subheading(text)), None)


def _side_by_side(source: SourceFile) -> InputError:
    return InputError(
        f"{source.name}: its inclusion and exclusion criteria stand side by side, and cannot be told apart. "
        "Copy each column into a text file under its heading."
    )


def _parts(passages: Sequence[EligibilityChapter], paragraphs: Sequence[Paragraph]) -> Iterator[list[Paragraph]]:
    """Where sections of one name come twice, the heading above each says which part of the study it is for."""
    repeats = len({passage.titles[0].words.lower() for passage in passages}) < len(passages)
    above = None
    for passage in passages:
        if repeats and passage.under and passage.under[-1] != above:
            above = passage.under[-1]
            yield [Paragraph(text=f"{above.words}:")]
        part = list(paragraphs[passage.start : passage.stop])
        for title in passage.titles:
            words = paragraphs[title.index].text[title.column :]
            part[title.index - passage.start] = Paragraph(
                text=re.sub(r": +(?=[0-9]{1,2}[.)]|[-•*])", ":\n", words, count=1)
                if ":" in words
                else f"{title.words}:",
                level=0,
            )
        yield part


def _laid_out(paragraphs: Iterable[Paragraph]) -> Iterator[str]:
    """Four spaces for each step of indent, whatever its width was."""
    indents: list[float] = []
    for paragraph in paragraphs:
        if paragraph.level is not None:
            indents.clear()
            yield _subheading(paragraph).text
            continue
        while indents and indents[-1] > paragraph.indent - _SAME_INDENT:
            indents.pop()
        yield "    " * len(indents) + paragraph.text
        indents.append(paragraph.indent)


def _subheading(paragraph: Paragraph) -> Paragraph:
    return paragraph if ":" in paragraph.text else replace(paragraph, text=f"{paragraph.text}:")


def _pages(paragraphs: Iterable[Paragraph]) -> tuple[int, int] | None:
    pages = [page for paragraph in paragraphs for page in paragraph.pages or ()]
    return (min(pages), max(pages)) if pages else None


def _named(passages: Sequence[EligibilityChapter], paragraphs: Sequence[Paragraph]) -> str:
    names = []
    for passage in passages[:_MOST_NAMED]:
        name = ", ".join(f"“{title.label}”" for title in passage.titles[:_MOST_NAMED])
        if pages := _pages(paragraphs[passage.start : passage.stop]):
            name += f" (page {pages[0]})" if pages[0] == pages[1] else f" (pages {pages[0]} to {pages[1]})"
        names.append(name)
    return ", ".join(names) + (" and more" if len(passages) > _MOST_NAMED else "")
