"""CoNLL: a token on each line, first, and its tag last, in IOB1, BIO, BIOES or BILOU."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from eligo.core.limits import Limits
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.formats.annotations.tagging import TAG, TaggedText
from eligo.formats.source import (
    NOT_UTF8,
    Record,
    SourceFile,
    as_text,
    bounded_lines,
    failure,
    is_undecoded,
    text_too_long,
)

SECOND_COLUMN = "there is more than one tag column, and only the last was read."
# CoNLL-2003's chunks, such as B-NP, are grammar.
_ENTITY_TAG = re.compile(r"[BIESLU]-(?!(?:NP|VP|PP|ADVP|ADJP|SBAR|PRT|CONJP|INTJ|LST|UCP)$).+")
_NAMED = re.compile(r"#\s*(?:newdoc[ _]id|doc(?:ument)?[ _]?id|id)\s*[=:](?P<id>.*)", re.IGNORECASE)
_COMMENT = re.compile(r"#\s*\w+\s*=")


def _columns(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def _tag(line: str) -> re.Match[str] | None:
    columns = _columns(line)
    return TAG.fullmatch(columns[-1]) if len(columns) > 1 else None


def _is_comment(line: str) -> bool:
    """A token may be `#` too."""
    return line.startswith("#") and bool(_COMMENT.match(line) or not _tag(line))


def looks_like_conll(lines: list[str]) -> bool:
    """Nearly every line ends in a tag, and not only as "Hepatitis B" does."""
    tokens = [line for line in map(str.strip, lines) if line and not _is_comment(line)]
    tags = [tag for tag in map(_tag, tokens) if tag and (tag["type"] or tag[0] == "O") and tag[0][0].isupper()]
    widths = {len(_columns(tag_line)) for tag_line in tokens if _tag(tag_line) and "DOCSTART" not in tag_line}
    telling = len(tags) > 4 or any("\t" in line for line in tokens) or any(t["prefix"] == "B" for t in tags)
    return len(tags) > 1 and len(tags) >= 0.8 * len(tokens) and len(widths) == 1 and telling


@dataclass(slots=True)
class _Draft:
    """A document being read."""

    line: int = 0
    id: str | None = None
    tagged: TaggedText = field(default_factory=TaggedText)
    #: The first line with an entity's tag in a column before the last.
    other_tags: int = 0
    fault: tuple[int, str] | None = None

    def add(self, line: str, number: int, limits: Limits) -> None:
        self.line = self.line or number
        if self.fault:
            return
        (token, *others), tag = _columns(line), _tag(line)
        if is_undecoded(line):
            self.fault = number, NOT_UTF8
        elif max(self.tagged.length + len(self.tagged.gap) + len(token), len(line)) > limits.document_characters:
            self.fault = self.line, text_too_long(limits)
        elif not tag or not token:
            self.fault = number, f"expected a token and a tag such as B-Condition or O, found {line[:60]!r}."
        else:
            self.tagged.add(token, tag)
            if not self.other_tags and any(map(_ENTITY_TAG.fullmatch, others[:-1])):
                self.other_tags = number

    def record(self, source: SourceFile, number: int) -> Record:
        id, place = self.id or source.numbered(number), source.place(self.line)
        if self.fault:
            return failure(source.place(self.fault[0]), self.fault[1], id=id)
        text = self.tagged.text
        entities = tuple(
            Entity(id=f"T{index}", type=type, spans=((start, end),), text=text[start:end])
            for index, (type, start, end) in enumerate(self.tagged.mentions, 1)
        )
        warnings = [f"{place}: {remark}" for remark in self.tagged.remarks]
        if self.other_tags:
            warnings.append(f"{source.place(self.other_tags)}: {SECOND_COLUMN}")
        return place, Document(id=id, text=text, entities=entities, warnings=tuple(warnings))


def read_conll(source: SourceFile) -> Iterator[Record]:
    for number, draft in enumerate((draft for draft in _drafts(source) if draft.line), 1):
        yield draft.record(source, number)


def _drafts(source: SourceFile) -> Iterator[_Draft]:
    """`-DOCSTART-` or `# id = …` begins a document. Until one is seen, each sentence is a document."""
    draft, marked = _Draft(), False
    with as_text(source.stream) as text:
        for number, line in enumerate(map(str.strip, bounded_lines(text, source.limits.record_characters)), 1):
            named = None if is_undecoded(line) else _NAMED.match(line)
            if named or line.startswith("-DOCSTART-"):
                yield draft
                unused_id = None if draft.line else draft.id
                draft, marked = _Draft(id=named["id"].strip() if named else unused_id), True
            elif not line and marked:
                draft.tagged.end_sentence()
            elif not line:
                yield draft
                draft = _Draft()
            elif not _is_comment(line):
                draft.add(line, number, source.limits)
    yield draft
