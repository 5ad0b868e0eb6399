"""Writing brat standoff: a zip of a .txt and an .ann file for each document, and the annotation.conf they need."""

import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.span import Span
from eligo.documents.standoff import BratEvent, BratLink, Remark, Standoff
from eligo.formats.annotations.brat import (
    EXPORTED,
    LINE_END,
    SPACE,
    WRAPPED,
    extents_of,
    fingerprint,
    implied_relations,
)
from eligo.formats.annotations.offset_checks import in_order, mention_text
from eligo.formats.archives.packing import is_litter

CONFIGURATION = "annotation.conf"

_NOT_IN_FILE_NAME = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*]|^[.~ -]|[. ]$')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)
_LONGEST_STEM_BYTES = 200


def write(documents: Iterable[Document]) -> Iterator[bytes]:
    """A document that could not be read or annotated is listed in errors.log, so that it passes for no clean one."""
    sink, names, schema, errors = _Sink(), _FileNames(), _Schema(), []
    with zipfile.ZipFile(sink, "w") as archive:

        def add(name: str, content: str) -> None:
            info = zipfile.ZipInfo(name)
            info.external_attr = 0o644 << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)

        for document in documents:
            if document.status == "error":
                errors.append(f"{_one_line(document.id)}\t{_one_line(document.error or '')}\n")
                continue
            stem = names.take(document.id)
            entities, standoff = _as_standoff(document)
            schema.add(entities, standoff)
            add(f"{stem}.txt", document.text)
            add(f"{stem}.ann", "".join(f"{line}\n" for line in _lines(document.text, entities, standoff)))
            yield sink.drain()
        add(CONFIGURATION, schema.text())
        if errors:
            add("errors.log", "".join(errors))
    yield sink.drain()


class _Sink:
    """A stream that cannot seek, which makes `zipfile` write each byte once."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, chunk: bytes) -> int:
        self._chunks.append(bytes(chunk))
        return len(chunk)

    def drain(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        pass


class _FileNames:
    """Names that are safe and distinct on Linux, macOS and Windows."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def take(self, id: str) -> str:
        cut = id.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
        wanted = _NOT_IN_FILE_NAME.sub("_", cut) or "_"
        name = wanted = f"_{wanted}" if _DEVICE.match(wanted) or is_litter(f"{wanted}.txt") else wanted
        while _caseless(name) in self._uses:
            self._uses[_caseless(wanted)] += 1
            name = f"{wanted}-{self._uses[_caseless(wanted)]}"
        self._uses[_caseless(name)] = 1
        return name


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def _one_line(text: str) -> str:
    return LINE_END.sub(" ", text)


def _word(text: str) -> str:
    return SPACE.sub("_", text) or "_"


def _unused(prefix: str, taken: Iterable[str]) -> Iterator[str]:
    used = set(taken)
    return (f"{prefix}{number}" for number in count(1) if f"{prefix}{number}" not in used)


def _as_standoff(document: Document) -> tuple[list[Entity], Standoff]:
    """The entities with ids and spans as brat wants them, and everything else that there is to write."""
    fresh = _unused("T", (entity.id for entity in document.entities))
    entities = [e if re.fullmatch(r"T[^\s:]*", e.id) else replace(e, id=next(fresh)) for e in document.entities]
    renamed = {old.id: new.id for old, new in zip(document.entities, entities, strict=True)}
    standoff = document.standoff or Standoff()
    standoff = replace(standoff, links=tuple(_links(document, standoff, renamed)))
    standoff = _without_loose_ends(standoff, entities)
    if document.standoff:
        wrapped = {remark.target for remark in standoff.remarks if remark.type == WRAPPED}
    else:
        wrapped = {e.id for e in entities if _cut_at_line_ends(e.spans, document.text) != e.spans}
        attributes = ((entity.id, *found) for entity in entities for found in _attributes(entity, entity.id in wrapped))
        remarks = (
            Remark(id=f"A{n}", target=id, type=type, value=value) for n, (id, type, value) in enumerate(attributes, 1)
        )
        noted = entities[:1] if document.versions else ()
        notes = (Remark(id="#1", type=EXPORTED, target=entity.id, text=fingerprint(entities)) for entity in noted)
        standoff = replace(standoff, remarks=(*remarks, *notes))

    def written(entity: Entity) -> Entity:
        if entity.id in wrapped:
            return replace(entity, spans=_cut_at_line_ends(entity.spans, document.text))
        order = standoff.fragment_order.get(entity.id, ())
        return replace(entity, spans=order) if in_order(order) == entity.spans else entity

    return [written(entity) for entity in entities], standoff


def _attributes(entity: Entity, is_wrapped: bool) -> Iterator[tuple[str, str | None]]:
    flags = {"Negated": entity.negated, "Planned": entity.planned, WRAPPED: is_wrapped}
    yield from ((name, None) for name, is_set in flags.items() if is_set)
    if entity.role != "unclear":
        yield "Role", entity.role
    if entity.subject != "candidate":
        yield "Subject", entity.subject


def _cut_at_line_ends(spans: Sequence[Span], text: str) -> tuple[Span, ...]:
    """The spans less each run of white space, inside one, that holds a line end."""
    pieces = []
    for start, end in spans:
        begin = start
        for space in SPACE.finditer(text, start, end):
            if start < space.start() and space.end() < end and LINE_END.search(space[0]):
                pieces.append((begin, space.start()))
                begin = space.end()
        pieces.append((begin, end))
    return tuple(pieces)


def _links(document: Document, standoff: Standoff, renamed: dict[str, str]) -> Iterator[BratLink]:
    """The lines that were read, where the document's relations still bear them out, and one for each other relation."""
    extents = extents_of(document.entities)
    triggers = {event.id: event.trigger for event in standoff.events}
    relations = dict.fromkeys(replace(relation, score=None) for relation in document.relations)
    written = set()
    for link in standoff.links:
        implied = implied_relations(link, extents, triggers)
        if all(relation in relations for relation in implied):
            written.update(implied)
            yield link
    fresh = _unused("R", (link.id for link in standoff.links))
    for relation in relations:
        if relation not in written and relation.source in renamed and relation.target in renamed:
            arguments = ("Arg1", renamed[relation.source]), ("Arg2", renamed[relation.target])
            yield BratLink(id=next(fresh), type=relation.type, arguments=arguments)


def _without_loose_ends(standoff: Standoff, entities: Sequence[Entity]) -> Standoff:
    """brat refuses a file in which an id leads nowhere."""
    known = {entity.id for entity in entities}
    events = [event for event in standoff.events if event.trigger in known]
    known |= {event.id for event in events}
    links = [link for link in standoff.links if all(target in known for _, target in link.arguments)]
    known |= {link.id for link in links}
    return replace(
        standoff,
        links=tuple(links),
        events=tuple(replace(e, arguments=tuple(a for a in e.arguments if a[1] in known)) for e in events),
        remarks=tuple(remark for remark in standoff.remarks if remark.target in known),
    )


def _lines(text: str, entities: Sequence[Entity], standoff: Standoff) -> Iterator[str]:
    for entity in entities:
        spans = ";".join(f"{start} {end}" for start, end in entity.spans)
        yield f"{entity.id}\t{_word(entity.type)} {spans}\t{_one_line(mention_text(text, entity.spans))}"
    for event in standoff.events:
        yield _line(event, [f"{event.type}:{event.trigger}", *map(":".join, event.arguments)])
    for link in standoff.links:
        yield _line(link, [link.type, *(f"{role}:{target}" if role else target for role, target in link.arguments)])
    for remark in standoff.remarks:
        line = _line(remark, [remark.type, remark.target, *(remark.value or "").split()])
        yield line if remark.text is None else f"{line}\t{_one_line(remark.text)}"


def _line(annotation: BratEvent | BratLink | Remark, words: Sequence[str]) -> str:
    return f"{_word(annotation.id)}\t{' '.join(map(_word, words))}"


@dataclass(slots=True)
class _Schema:
    """The types that were written, for annotation.conf. It lets any of them link to any other."""

    entities: set[str] = field(default_factory=set)
    relations: set[str] = field(default_factory=set)
    equivalences: set[str] = field(default_factory=set)
    events: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    attributes: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, entities: Sequence[Entity], standoff: Standoff) -> None:
        self.entities.update(_word(entity.type) for entity in entities)
        for link in standoff.links:
            (self.equivalences if link.id == "*" else self.relations).add(_word(link.type))
        for event in standoff.events:
            # A role that is filled again is numbered: Theme, Theme2.
            self.events[_word(event.type)].update(_word(role.rstrip("0123456789")) for role, _ in event.arguments)
        for remark in standoff.remarks:
            if remark.id.startswith(("A", "M")):
                self.attributes[_word(remark.type)].update([_word(remark.value)] if remark.value else [])

    def text(self) -> str:
        ends = "Arg1:<ANY>, Arg2:<ANY>"
        sections = {
            "entities": sorted(self.entities - self.events.keys()),
            "relations": [
                f"<OVERLAP>\t{ends}, <OVL-TYPE>:<ANY>",
                *(f"{type}\t{ends}" for type in sorted(self.relations - self.equivalences)),
                *(f"{type}\t{ends}, <REL-TYPE>:symmetric-transitive" for type in sorted(self.equivalences)),
            ],
            "events": [
                f"{type}\t{', '.join(f'{role}*:<ANY>' for role in sorted(roles))}".rstrip()
                for type, roles in sorted(self.events.items())
            ],
            "attributes": [
                f"{type}\tArg:<ENTITY>|<EVENT>" + (f", Value:{'|'.join(sorted(values))}" if values else "")
                for type, values in sorted(self.attributes.items())
            ],
        }
        return "\n".join("".join(f"{line}\n" for line in (f"[{name}]", *lines)) for name, lines in sections.items())
