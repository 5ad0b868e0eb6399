"""The eligibility sections among the chapters of a protocol or a register's record."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from eligo.core.regexes import regex
from eligo.documents.splitting.words import CHAPTER_TITLES, SUMMARY_TITLES, TELLING_TITLES

Number = tuple[int | str, ...]

_LINE = regex(
    r"""[\s#*_]*+(?:(?i:section|chapter)\ )?
    (?P<number>(?:[A-Z]|[0-9]{1,2})(?:\.[0-9]{1,2}){1,5}\.?|[0-9]{1,2}\.?|[A-Z]\.)?(?(number)[\s*_]++)(?P<words>.*)""",
    re.VERBOSE | re.DOTALL,
)
_ELIGIBILITY = regex(
    r"""(?:(?:subject|patient|participant|study)[ ]
      |(?=.*criteria)(?:(?!(?:see|meets?|the|all|any|not?)\ )[\w/-]+:?\ ){0,4}?|)
    (?:(?:criteria\ (?:for|of)\ (?:\w+\ )?)?(?P<inclusion>inclusion)
       (?P<also>(?:\ criteria)?\ ?(?:and|[/&])\ ?exclusion)?
      |(?:criteria\ (?:for|of)\ (?:\w+\ )?)?(?P<exclusion>exclusions?|non-?inclusion|ineligibility)
      |eligibility|(?:entry|selection|enrol?lment)(?=\ criteria))
    (?:\ criteria(?:(?:\ ?[-–(]|\ (?:for|specific|applicable)\ ).{0,70})?)?""",
    re.VERBOSE | re.IGNORECASE,
)
_CHAPTER = regex(rf"(?:{CHAPTER_TITLES}|{SUMMARY_TITLES})(?: (?:and|&) [\w ]{{3,30}})?", re.IGNORECASE)
_SUMMARY = regex(SUMMARY_TITLES, re.IGNORECASE)
_TELLING = regex(TELLING_TITLES, re.IGNORECASE)
_MARKDOWN_HEADING = regex(r" {0,3}(#{1,6}) ")
_PAGE_NUMBER = regex(r"(?:\.{3}|…|\. \. |\t| {3}|(?i:criteria) ) ?[0-9]{1,3}\s*$")
_LONGEST_TITLE = 110
_MOST_TITLE_WORDS = 14
# A chapter may have been struck out, or its heading missed.
_MOST_SKIPPED = 3


@dataclass(frozen=True, slots=True)
class ProtocolLine:
    """A line or paragraph. `level` is set where the file itself marks it as a heading, from 0 for a chapter."""

    text: str
    level: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Title:
    """A line that could be a heading. `column` is where its words start, after the number."""

    index: int
    number: Number
    words: str
    column: int
    level: int | None
    #: For an eligibility heading, the sections that it opens: none for "Eligibility criteria".
    opens: frozenset[str] | None
    is_chapter: bool
    in_contents: bool
    is_listed_item: bool = False

    @property
    def label(self) -> str:
        return f"{'.'.join(map(str, self.number))} {self.words}".strip()

    @property
    def is_formal(self) -> bool:
        return self.level is not None or bool(self.number)


@dataclass(slots=True, kw_only=True)
class EligibilityChapter:
    """An eligibility section, or several in a row that have no numbers. It runs up to the line `stop`."""

    titles: list[Title]
    stop: int
    #: The numbered headings that it stands under, outermost first.
    under: list[Title] = field(default_factory=list)
    #: Whether the heading that ends it is the one that its number leads a reader to expect.
    is_closed: bool = False

    @property
    def start(self) -> int:
        return self.titles[0].index

    @property
    def opens(self) -> set[str]:
        return {section for title in self.titles for section in title.opens or ()}

    @property
    def rank(self) -> tuple[bool, bool]:
        return not any(_SUMMARY.fullmatch(title.words) for title in self.under), self.titles[0].is_formal


@dataclass(frozen=True, slots=True)
class Chapters:
    taken: list[EligibilityChapter]
    #: Eligibility sections that repeat the others, as a synopsis does.
    passed_over: list[EligibilityChapter]
    #: Whether other chapters show that the text is more than its criteria.
    is_whole_document: bool


def read_chapters(lines: Sequence[ProtocolLine]) -> Chapters:
    titles = list(_titles(lines))
    passages = [passage for passage in _passages(titles, len(lines)) if _has_body(passage, lines)]
    taken = _chosen(passages)
    is_whole = _is_whole([title for title in titles if not title.is_listed_item], taken)
    starts = {passage.start for passage in taken}
    return Chapters(taken, [p for p in passages if p.opens and p.start not in starts], is_whole)


def typed_lines(texts: Sequence[str]) -> list[ProtocolLine]:
    """Markdown's headings have their levels, if the criteria's own heading is among them."""
    marked = [
        ProtocolLine(text, len(found[1]) - 1 if (found := _MARKDOWN_HEADING.match(text)) else None) for text in texts
    ]
    if any(line.level is not None and names_section(line.text) for line in marked):
        return marked
    return [ProtocolLine(text) for text in texts]


def names_section(text: str) -> bool:
    """Whether a text is the heading of the inclusion or the exclusion criteria, and no more."""
    title = _title(0, ProtocolLine(text))
    return bool(title and title.opens and not text.partition(":")[2].strip())


def is_known_heading(text: str) -> bool:
    """Whether a text is the heading of eligibility criteria or of another usual chapter, and no more."""
    title = _title(0, ProtocolLine(text))
    return bool(title and (title.is_chapter or title.opens is not None) and not text.partition(":")[2].strip())


def _is_whole(titles: Sequence[Title], taken: Sequence[EligibilityChapter]) -> bool:
    others = {title.words.lower() for title in titles if title.is_chapter}
    if len(others) > 1 or not taken:
        return len(others) > 1
    last = taken[-1]
    after = [title for title in titles if title.index >= last.stop]
    if others and (any(passage.is_closed for passage in taken) or (after and after[0].level is not None)):
        return True
    if any(title.index == last.stop and _TELLING.fullmatch(title.words) for title in after):
        return True
    # "4 REGISTRATION" after "3.2 Exclusion criteria".
    chapter = _place(last)[:-1][:1]
    return any(len(t.number) == 1 and t.words.isupper() and _follows(t.number, chapter) for t in after)


def _titles(lines: Sequence[ProtocolLine]) -> Iterator[Title]:
    """The "6." that follows a "5." is an item, even across a heading, as the exclusions may be numbered on."""
    next_item, after_heading = "", False
    in_capitals: Number = ()
    for index, line in enumerate(lines):
        title = _title(index, line)
        found = _LINE.match(line.text, 0, 40)
        written = (found["number"] or "") if found else ""
        if title and written and written == next_item and line.level is None:
            is_chapter = title.is_chapter and (after_heading or title.words.isupper())
            title = replace(title, is_listed_item=not is_chapter)
        elif title and line.level is None and line.text.lstrip().startswith("* "):
            title = replace(title, is_listed_item=title.opens is None)
        if title:
            yield title
        if title and title.is_chapter and not title.is_listed_item:
            next_item = ""
        elif title and title.opens is not None:
            after_heading = True
            if title.number[:-1] and title.number[:1] == in_capitals:
                next_item = ""  # "3 SELECTION" was no item, but the chapter of "3.1 Inclusion criteria".
        elif (digits := written.rstrip(".")).isdigit():
            next_item, after_heading = written.replace(digits, str(int(digits) + 1)), False
            in_capitals = title.number if title and title.words.isupper() else ()


def _number(text: str) -> Number:
    found = _LINE.match(text, 0, 40)
    parts = (found["number"] or "").rstrip(".").split(".") if found else []
    number = [int(part) if part.isdigit() else part for part in parts if part]
    return tuple(number)


def _title(index: int, line: ProtocolLine) -> Title | None:
    found = _LINE.match(line.text)
    if not found or not found["words"][:1].isupper():
        return None
    in_contents = bool(_PAGE_NUMBER.search(line.text[-20:]))
    label, _, rest = found["words"].partition(":")
    if rest.strip() and len(rest) < 40 and _ELIGIBILITY.fullmatch(rest.strip(" :*")):
        label, rest = found["words"], ""  # "Part A: Inclusion criteria"
    words = " ".join(label[: 3 * _LONGEST_TITLE].rstrip("0123456789.… \t" if in_contents else "").split()).strip(
        " :*_#"
    )
    number = _number(line.text)
    is_short = len(words) <= _LONGEST_TITLE and words.count(" ") < _MOST_TITLE_WORDS
    if line.level is None and (not is_short or words.endswith((",", ";", " or", " and"))):
        return None
    named = _ELIGIBILITY.fullmatch(words.rstrip(".") if number else words)
    is_chapter = bool(_CHAPTER.fullmatch(words)) and (len(number) > 1 or not rest.strip(" *_"))
    if not (named or is_chapter or line.level is not None or (number and not words.endswith("."))):
        return None
    return Title(
        index=index,
        number=number[:-1] if number[1:] == (0,) else number,
        words=words,
        column=found.start("words"),
        level=line.level,
        opens=_opened(named) if named else None,
        is_chapter=is_chapter,
        in_contents=in_contents and (is_chapter or bool(named) or "..." in line.text),
    )


def _opened(named: re.Match[str]) -> frozenset[str]:
    says = {"inclusion": named["inclusion"], "exclusion": named["exclusion"] or named["also"]}
    return frozenset(section for section, said in says.items() if said)


def _passages(titles: Sequence[Title], end: int) -> Iterator[EligibilityChapter]:
    under: list[Title] = []
    passage: EligibilityChapter | None = None
    for title in titles:
        if passage and not _ends(title, passage):
            passage.titles += [title] if title.opens else []
            continue
        if passage:
            passage.stop, passage.is_closed = title.index, _follows(title.number, _place(passage))
            yield passage
            passage = None
        if title.in_contents:
            continue
        if title.is_formal and (title.is_chapter or title.opens is not None or _is_plainly_heading(title)):
            under = [outer for outer in under if _is_within(title, outer)]
            under.append(title)
        elif _SUMMARY.fullmatch(title.words) and not under:
            under = [title]
        if title.opens is not None:
            passage = EligibilityChapter(
                titles=[title], stop=end, under=[outer for outer in under if outer is not title]
            )
    if passage:
        yield passage


def _is_plainly_heading(title: Title) -> bool:
    return title.level is not None or len(title.number) > 1 or title.words.isupper()


def _is_within(title: Title, outer: Title) -> bool:
    if title.level is not None and outer.level is not None:
        return title.level > outer.level
    return 0 < len(outer.number) < len(title.number) and title.number[: len(outer.number)] == outer.number


def _place(passage: EligibilityChapter) -> Number:
    """The number of the section, or of the one that it stands in."""
    return next((title.number for title in (passage.titles[0], *reversed(passage.under)) if title.number), ())


def _follows(number: Number, last: Number) -> bool:
    """After 5.2 may come 5.3, 6 or 6.1."""
    for depth, (new, old) in enumerate(zip(number, last, strict=False)):
        if new != old:
            step = int(new) - int(old) if isinstance(new, int) and isinstance(old, int) else 0
            step = ord(new) - ord(old) if isinstance(new, str) and isinstance(old, str) else step
            return 0 < step <= _MOST_SKIPPED and set(number[depth + 1 :]) <= {1}
    return False


def _ends(title: Title, passage: EligibilityChapter) -> bool:
    first = passage.titles[0]
    if title.in_contents:
        return True
    if title.opens is not None:
        if not passage.opens:
            return bool(title.opens) or title.is_formal
        return title.is_formal and not _is_within(title, first) and not title.is_listed_item
    if _is_within(title, first) or title.is_listed_item:
        return False
    if title.level is not None:
        return True
    if first.level is not None:
        return False
    if title.is_chapter:
        return not first.number or _is_plainly_heading(title) or _follows(title.number, first.number)
    is_in_title_case = " " in title.words and all(word[0].isupper() for word in title.words.split() if len(word) > 4)
    return _follows(title.number, _place(passage)) and (_is_plainly_heading(title) or is_in_title_case)


def _has_body(passage: EligibilityChapter, lines: Sequence[ProtocolLine]) -> bool:
    """A table of contents may have lost its page numbers."""
    titles = {title.index for title in passage.titles}
    return any(
        any(map(str.isalpha, lines[index].text.partition(":")[2] if index in titles else lines[index].text))
        for index in range(passage.start, passage.stop)
    )


def _chosen(passages: Sequence[EligibilityChapter]) -> list[EligibilityChapter]:
    """For each section its passages of the best rank: one for each number, or the longest where they have none."""
    chosen: dict[int, EligibilityChapter] = {}
    for section in ("inclusion", "exclusion", None):
        # What is only called "Eligibility" is read if it has to stand for the inclusion criteria.
        fitting = [p for p in passages if (section in p.opens if section else not p.opens)]
        if not fitting or (section is None and any("inclusion" in p.opens for p in chosen.values())):
            continue
        best = max(passage.rank for passage in fitting)
        places: dict[object, EligibilityChapter] = {}
        for passage in sorted((p for p in fitting if p.rank == best), key=_worth):
            first = passage.titles[0]
            places[first.number or (first.level is not None and first.index)] = passage
        chosen |= {passage.start: passage for passage in places.values()}
    return [chosen[start] for start in sorted(chosen)]


def _worth(passage: EligibilityChapter) -> tuple[bool, int]:
    """A list of amendments, which comes first, quotes the numbers of the sections that it changes."""
    return passage.is_closed, passage.start if passage.titles[0].number else passage.stop - passage.start
