"""The parts of a text that hold no criteria in force: a protocol's other chapters, and superseded versions."""

import re
from functools import lru_cache
from itertools import accumulate

from eligo.core.records import Record
from eligo.core.regexes import regex
from eligo.documents.span import Span
from eligo.documents.splitting.layout import plain_layout
from eligo.documents.splitting.words import CHAPTER_TITLES, SUMMARY_TITLES

_CHAPTER_HINT = regex(
    rf"^[\s#*_0-9.]{{0,24}}+(?:[A-Z]\.[0-9. \t]*+)?(?-i:(?=[A-Z]))(?:{CHAPTER_TITLES}|{SUMMARY_TITLES})\b"
    r"|^[0-9]{1,2}\.?[ \t]++(?-i:[A-Z]{4})",
    re.IGNORECASE | re.MULTILINE,
)
_CRITERIA_HEADING = r"(?:(?:participant|patient|key) )?(?:in|ex)clusion criteria"
_SUPERSEDED = regex(
    rf"^[ \t_]*+(?:previous|original|former|initial(?=.{{0,30}} at (?:the )?time of)) "
    rf"{_CRITERIA_HEADING}[^:\n]{{0,60}}:",
    re.IGNORECASE | re.MULTILINE,
)
_IN_FORCE = regex(
    rf"^[ \t*#]*+(?:(?:current|updated|amended) )?{_CRITERIA_HEADING}[^:\n]{{0,60}}(?::|$)",
    re.IGNORECASE | re.MULTILINE,
)
_FIRST_ITEM = regex(r": +(?:[0-9]{1,2}[.)]|[-•*])")
_LONE_RETURN = regex(r"\r(?!\n)")
_MOST_NAMED = 8


class Excerpt(Record, frozen=True):
    """`text` is as long as the whole, with line ends in place of what is passed over. `notes` say what that is."""

    text: str
    notes: tuple[str, ...] = ()


@lru_cache(1)  # The splitter asks for the text, and then the annotator for the notes.
def excerpt(text: str) -> Excerpt:
    lower = text.lower()
    if "clusion" not in lower and "eligib" not in lower:
        return Excerpt(text)
    plain = _LONE_RETURN.sub("\n", plain_layout(text))
    spans, notes = _other_chapters(plain) if _CHAPTER_HINT.search(plain) else ([], [])
    text, plain = _blanked(text, spans), _blanked(plain, spans)
    if any(word in lower for word in ("previous ", "original ", "former ", "initial ")) and (old := _superseded(plain)):
        notes.append(f"Criteria that the text calls previous or original were not read ({_offsets(old)}).")
        text = _blanked(text, old)
    return Excerpt(text, tuple(notes))


def _other_chapters(text: str) -> tuple[list[Span], list[str]]:
    from eligo.documents.splitting.chapters import read_chapters, typed_lines

    lines = text.splitlines(keepends=True)
    chapters = read_chapters(typed_lines([line.rstrip() for line in lines]))
    if not chapters.is_whole_document or not chapters.taken:
        return [], []
    starts = [0, *accumulate(map(len, lines))]
    kept = [(starts[p.start] + p.titles[0].column, starts[p.stop]) for p in chapters.taken]
    ends = [0, *(offset for span in kept for offset in span), len(text)]
    # "E.4 Principal exclusion criteria: 1. Stroke" holds the first item of a list.
    colons = [
        starts[t.index] + found.start()
        for p in chapters.taken
        for t in p.titles
        if (found := _FIRST_ITEM.search(lines[t.index], t.column))
    ]
    gaps = sorted([*zip(ends[::2], ends[1::2], strict=True), *((colon + 1, colon + 2) for colon in colons)])
    named = ", ".join(f"“{passage.titles[0].label}”" for passage in chapters.taken[:_MOST_NAMED])
    note = f"The text has other chapters too. Only the sections that begin at {named} were read ({_offsets(kept)})."
    return gaps, [note]


def _superseded(text: str) -> list[Span]:
    """ISRCTN keeps each earlier version of a section below the current one."""
    spans: list[Span] = []
    for found in _SUPERSEDED.finditer(text):
        if not spans or found.start() >= spans[-1][1]:
            following = _IN_FORCE.search(text, found.end())
            spans.append((found.start(), following.start() if following else len(text)))
    return spans if spans and _IN_FORCE.search(text) else []


def _blanked(text: str, spans: list[Span]) -> str:
    pieces, position = list[str](), 0
    for start, end in spans:
        pieces += text[position:start], "\n" * (end - start)
        position = end
    return "".join(pieces) + text[position:]


def _offsets(spans: list[Span]) -> str:
    return "characters " + ", ".join(f"{start} to {end}" for start, end in spans[:_MOST_NAMED])
