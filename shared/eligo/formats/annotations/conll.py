"""CoNLL: a token on each line, first, and its tag last, in IOB1, BIO, BIOES or BILOU."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from eligo.core.limits import Limits
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.formats.source import NOT_UTF8, Record, Source, as_text, bounded_lines, failure, is_undecoded, text_too_long

_TAG = re.compile(r"O|(?P<prefix>[BIESLU])(?:[-_](?P<type>.+))?", re.IGNORECASE)
_NAMED = re.compile(r"#\s*(?:newdoc[ _]id|doc(?:ument)?[ _]?id|id)\s*[=:](?P<id>.*)", re.IGNORECASE)
_COMMENT = re.compile(r"#\s*\w+\s*=")
_UNTYPED = "Entity"


def _columns(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()


def _tag(line: str) -> re.Match[str] | None:
    columns = _columns(line)
    return _TAG.fullmatch(columns[-1]) if len(columns) > 1 else None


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
    """A document being read. Tokens are joined by a space, and sentences by a line end."""

    line: int = 0
    id: str | None = None
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    mentions: list[tuple[str, int, int]] = field(default_factory=list)
    inside: bool = False
    gap: str = ""
    fault: tuple[int, str] | None = None

    def end_sentence(self) -> None:
        self.inside = False
        self.gap = "\n" if self.pieces else ""

    def add(self, line: str, number: int, limits: Limits) -> None:
        self.line = self.line or number
        if self.fault:
            return
        token, tag = _columns(line)[0], _tag(line)
        start = self.length + len(self.gap)
        if is_undecoded(line):
            self.fault = number, NOT_UTF8
        elif max(start + len(token), len(line)) > limits.document_characters:
            self.fault = self.line, text_too_long(limits)
        elif not tag or not token:
            self.fault = number, f"expected a token and a tag such as B-Condition or O, found {line[:60]!r}."
        else:
            self.pieces.append(self.gap + token)
            self.length, self.gap = start + len(token), " "
            self._mark((tag["prefix"] or "O").upper(), tag["type"] or _UNTYPED, start)

    def _mark(self, prefix: str, type: str, start: int) -> None:
        """As in conlleval, an inside tag that continues nothing begins an entity."""
        if prefix in "IEL" and self.inside and self.mentions[-1][0] == type:
            self.mentions[-1] = type, self.mentions[-1][1], self.length
        elif prefix != "O":
            self.mentions.append((type, start, self.length))
        self.inside = prefix in "BI"

    def record(self, source: Source, number: int) -> Record:
        # A file given alone numbers its documents without its name, so that gold and prediction pair up.
        id = self.id or (str(number) if source.alone else f"{source.path.stem}-{number}")
        if self.fault:
            return failure(source.place(self.fault[0]), self.fault[1], id=id)
        text = "".join(self.pieces)
        entities = tuple(
            Entity(id=f"T{index}", type=type, spans=((start, end),), text=text[start:end])
            for index, (type, start, end) in enumerate(self.mentions, 1)
        )
        return source.place(self.line), Document(id=id, text=text, entities=entities)


def read_conll(source: Source) -> Iterator[Record]:
    for number, draft in enumerate((draft for draft in _drafts(source) if draft.line), 1):
        yield draft.record(source, number)


def _drafts(source: Source) -> Iterator[_Draft]:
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
                draft.end_sentence()
            elif not line:
                yield draft
                draft = _Draft()
            elif not _is_comment(line):
                draft.add(line, number, source.limits)
    yield draft
