"""Reading brat standoff: a .txt file, and an .ann file whose offsets count every character of it."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, get_args

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Relation, Role
from eligo.documents.scope import Subject
from eligo.documents.span import Span
from eligo.documents.standoff import Argument, BratEvent, BratLink, Remark, Standoff
from eligo.formats.annotations.offset_checks import check_count, checked, in_order, is_at_its_offsets
from eligo.formats.source import BOM, InputState, Record, failure, inner_path

# brat allows no line end inside a span, so the writer cuts such a span there and sets this attribute.
WRAPPED = "Wrapped"
# The type of a note that holds the `fingerprint` of what was exported.
EXPORTED = "Exported"
LINE_END = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
SPACE = re.compile(r"\s+")

_LINE = re.compile(r"(?P<id>[TREAMN#]\S*(?=\t)|[TREAMN#]\d+|\*)[\t ]+(?P<body>[^\t]*)(?:\t(?P<tail>.*))?", re.DOTALL)
_MENTION = re.compile(r"(?P<type>\S+) +(?P<spans>\d{1,9} +\d{1,9}(?: *; *\d{1,9} +\d{1,9})*)(?: +(?P<text>[^;].*))?")
_MOST_PASSED_OVER = 50
_CHIA_SPELLING = {"and": "AND", "or": "OR", "subsumes": "Subsumes"}
_FLAG = {"": True, "true": True, "yes": True, "false": False, "no": False}
_ATTRIBUTES: Mapping[str, Mapping[str, object]] = {
    "negated": _FLAG,
    "planned": _FLAG,
    "role": {role: role for role in get_args(Role)},
    "subject": {subject: subject for subject in get_args(Subject)},
}


@dataclass(slots=True)
class _Annotations:
    """The lines of an .ann file, sorted by kind."""

    name: str
    entities: list[Entity] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    links: list[BratLink] = field(default_factory=list)
    events: list[BratEvent] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    passed_over: int = 0

    def take(self, line: str, number: int) -> bool:
        """Tells whether the line could be used, or can be done without."""
        parts = _LINE.fullmatch(line)
        if not parts:
            # Chia keeps the second line of some mentions whose first was deleted.
            self.warnings.append(f"{self.name}, line {number}: not an annotation, so it is passed over: {line[:60]!r}.")
            self.passed_over += 1
            return self.passed_over <= _MOST_PASSED_OVER
        try:
            self._add(parts["id"], parts["body"], parts["tail"], number)
        except ValueError:
            return False
        return True

    def _add(self, id: str, body: str, tail: str | None, line: int) -> None:
        """Raises ValueError if the line does not have the shape of its kind."""
        type, *rest = body.split()
        if id[0] == "T":
            self._add_entity(id, body.strip(), tail, f"{self.name}, line {line}")
        elif id == "*":
            self.links.append(BratLink(id=id, type=type, arguments=tuple(("", member) for member in rest)))
        elif id[0] == "R":
            first, second = map(_argument, rest)
            self.links.append(BratLink(id=id, type=type, arguments=(first, second)))
        elif id[0] == "E":
            type, trigger = _argument(type)
            self.events.append(BratEvent(id=id, type=type, trigger=trigger, arguments=tuple(map(_argument, rest))))
        else:
            target, *value = rest
            self.remarks.append(Remark(id=id, type=type, target=target, value=" ".join(value) or None, text=tail))

    def _add_entity(self, id: str, body: str, tail: str | None, place: str) -> None:
        mention = _MENTION.fullmatch(body)
        if not mention or (tail and mention["text"]):
            raise ValueError(body)
        spans = tuple((int(start), int(end)) for start, end in map(str.split, mention["spans"].split(";")))
        if any(start > end for start, end in spans):
            raise ValueError(body)
        if filled := tuple((start, end) for start, end in spans if start < end):
            self.entities.append(Entity(id=id, type=mention["type"], spans=filled, text=tail or mention["text"] or ""))
            self.places.append(place)
        else:
            self.warnings.append(f"{place}: {id} covers no text, so it is left out.")


def read_pair(text: str, text_name: str, annotations: str, name: str, reading: InputState) -> Record:
    """The document of a .txt file, decoded with any byte-order mark kept, and of its .ann file called `name`."""
    id = inner_path(text_name).stem
    parsed = _Annotations(name)
    try:
        check_count(max(annotations.count("\n"), annotations.count("\r")) + annotations.count(";"))
        for number, line in _logical_lines(annotations):
            if not parsed.take(line, number):
                problem = f"not a line of brat standoff: {line[:80]!r}."
                return failure(f"{name}, line {number}", problem, id=id, text=text)
        if parsed.passed_over and not parsed.entities:
            raise InputError("holds no brat annotations, only other text.")
        return text_name, _document(id, _as_annotated(text, parsed.entities), parsed, reading)
    except InputError as error:
        return failure(name, error, id=id, text=text)


def implied_relations(link: BratLink, extents: Mapping[str, Span], triggers: Mapping[str, str]) -> list[Relation]:
    """What a link says about entities. An event stands for its trigger; an n-ary line is a chain in text order."""
    ends = [triggers.get(target, target) for _, target in link.arguments]
    if link.id == "*":
        ends = sorted(dict.fromkeys(ends), key=lambda end: extents.get(end, ()))
    elif [role for role, _ in link.arguments] == ["Arg2", "Arg1"]:
        ends.reverse()
    return [Relation(type=_relation_type(link.type), source=source, target=target) for source, target in pairwise(ends)]


def extents_of(entities: Iterable[Entity]) -> dict[str, Span]:
    return {entity.id: (min(entity.spans)[0], max(end for _, end in entity.spans)) for entity in entities}


def fingerprint(entities: Iterable[Entity]) -> str:
    """If a later reading has the same, whatever differs between it and the file was changed by hand."""
    return hashlib.sha256(repr(sorted((e.spans, e.type, e.role) for e in entities)).encode()).hexdigest()[:12]


def _relation_type(written: str) -> str:
    """Chia's releases differ in letter case."""
    lower = written.lower()
    return written.capitalize() if lower.startswith("has_") else _CHIA_SPELLING.get(lower, written)


def _argument(written: str) -> Argument:
    role, target = written.rsplit(":", 1)
    return role, target


def _logical_lines(annotations: str) -> Iterator[tuple[int, str]]:
    """Each annotation with its line number. The text of a mention or a note may run over a line end."""
    start, held, room = 0, list[str](), 0
    for number, line in enumerate(annotations.split("\n" if "\n" in annotations else "\r"), 1):
        line = line.rstrip("\r")
        parts = _LINE.match(line.lstrip())
        if not line.strip() or (line.startswith("# ") and room <= 0):
            continue
        if not parts and room > 0:
            held.append(line)
            room -= len(line)
            continue
        if held:
            yield start, "\n".join(held)
        start, held, room = number, [line.lstrip()], _room(parts) if parts else 0
    if held:
        yield start, "\n".join(held)


def _room(parts: re.Match[str]) -> int:
    """How many more characters the text at the end of this line could have."""
    if parts["tail"] is None:
        return 0
    if parts["id"][0] == "#":
        return 2**31
    mention = _MENTION.fullmatch(parts["body"].strip()) if parts["id"][0] == "T" else None
    spans = map(str.split, mention["spans"].split(";")) if mention else ()
    return sum(int(end) - int(start) for start, end in spans) - len(parts["tail"])


def _as_annotated(text: str, entities: Sequence[Entity]) -> str:
    """brat counts a byte-order mark as a character, but an editor may have added one since."""
    if not text.startswith(BOM):
        return text
    sample = [entity for entity in entities[:20] if len(entity.spans) < 20]
    return max(text[1:], text, key=lambda candidate: sum(is_at_its_offsets(entity, candidate) for entity in sample))


def _document(id: str, text: str, parsed: _Annotations, reading: InputState) -> Document:
    wrapped = {remark.target for remark in parsed.remarks if remark.type == WRAPPED}
    entities = [replace(e, spans=_rejoined(e.spans, text)) if e.id in wrapped else e for e in parsed.entities]
    entities = _with_attributes(entities, parsed)
    extents = extents_of(entities)
    triggers = {event.id: event.trigger for event in parsed.events}
    relations = dict.fromkeys(r for link in parsed.links for r in implied_relations(link, extents, triggers))
    standoff = Standoff(
        links=tuple(parsed.links),
        events=tuple(parsed.events),
        remarks=tuple(parsed.remarks),
        fragment_order={entity.id: entity.spans for entity in entities if entity.spans != in_order(entity.spans)},
    )
    document = Document(
        id=id,
        text=text,
        warnings=tuple(parsed.warnings),
        entities=tuple(entities),
        relations=tuple(relations),
        standoff=standoff,
    )
    return checked(document, parsed.places, parsed.name, reading.tally)


def _with_attributes(entities: Sequence[Entity], parsed: _Annotations) -> list[Entity]:
    """The attributes that Eligo writes become the entity's fields again. They stay among the remarks too."""
    changes: dict[str, dict[str, Any]] = {}
    for remark in parsed.remarks:
        name, value = remark.type.lower(), (remark.value or "").lower()
        if remark.id[0] not in "AM" or name not in _ATTRIBUTES:
            continue
        if value in _ATTRIBUTES[name]:
            changes.setdefault(remark.target, {})[name] = _ATTRIBUTES[name][value]
        else:
            parsed.warnings.append(f"{parsed.name}: {remark.id} is no {name} that Eligo knows: {value[:40]!r}.")
    return [replace(entity, **changes[entity.id]) if entity.id in changes else entity for entity in entities]


def _rejoined(spans: Sequence[Span], text: str) -> tuple[Span, ...]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        gap = SPACE.fullmatch(text, joined[-1][1], start) if joined else None
        if gap and LINE_END.search(gap[0]):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return tuple(joined)
