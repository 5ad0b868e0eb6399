"""Checking annotations that come from outside against their text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from eligo.core.errors import InputError
from eligo.documents.cleaning import clean
from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.span import Span

# Chia has one stray mention in 13,000; with its carriage returns stripped, over half are wrong.
_MANY_AT_LEAST = 3
_MANY_SHARE = 0.2
_DOCUMENTS_TO_STOP_EARLY = 10
_MENTIONS_TO_DIAGNOSE = 200
# Every entity gets a copy of its text, so thousands that each cover a whole document would fill the memory.
_MENTION_CHARACTERS = 20_000_000
# More than one for each character of the longest text, and few enough to check in seconds.
_MOST_ANNOTATIONS = 250_000
_UNKNOWN_CAUSE = "The text was probably edited after it was annotated."


class MisalignedError(InputError):
    """So many mentions are off their offsets that none of the input can be trusted."""


@dataclass(slots=True)
class MismatchTally:
    """Tells a corpus whose offsets are wrong throughout from one with a few strays or one bad document."""

    documents: int = 0
    mentions: int = 0
    wrong_documents: int = 0
    wrong_mentions: int = 0
    example: str = ""
    cause: str | None = None

    def add(self, mentions: int, wrong: Sequence[str], cause: str | None) -> None:
        self.documents += bool(mentions)
        self.mentions += mentions
        self.wrong_documents += bool(wrong)
        self.wrong_mentions += len(wrong)
        if wrong and (not self.example or (cause and not self.cause)):
            self.example, self.cause = wrong[0], cause

    def check(self, *, finished: bool) -> None:
        widespread = self.wrong_documents >= (min(2, self.documents) if finished else _DOCUMENTS_TO_STOP_EARLY)
        if widespread and _are_many(self.wrong_mentions, self.mentions, self.cause):
            raise MisalignedError(_summary(self.wrong_mentions, self.mentions, self.example, self.cause))


def check_count(annotations: int) -> None:
    if annotations > _MOST_ANNOTATIONS:
        raise InputError(f"the document has more than the limit of {_MOST_ANNOTATIONS:,} annotations.")


def mention_text(text: str, spans: Sequence[Span]) -> str:
    return " ".join(text[start:end] for start, end in spans)


def is_at_its_offsets(entity: Entity, text: str) -> bool:
    """White space does not count, and a mention may be quoted as written or with its escapes undone."""
    if any(end > len(text) for _, end in entity.spans):
        return False
    quoted = _squeezed(entity.text)
    return any(
        quoted == _squeezed(mention_text(text, spans))
        or quoted == _squeezed("".join(clean(text, start, end).text for start, end in spans))
        for spans in (entity.spans, sorted(entity.spans))
    )


def checked(document: Document, places: Sequence[str], place: str, tally: MismatchTally | None = None) -> Document:
    """The document with entity ids and texts filled in, spans in order, and a warning for each stray mention.

    `places` says where each entity was written, and `place` where the document was.
    Raises InputError, whose message starts with neither, if the annotations cannot be used.
    """
    text = document.text
    _check_spans(document.entities, text)
    entities = with_ids(document.entities)
    quoting = [(entity, at) for entity, at in zip(entities, places, strict=True) if entity.text]
    wrong = {entity.id: (entity, at) for entity, at in quoting if not is_at_its_offsets(entity, text)}
    complaints = [_complaint(entity, at, text) for entity, at in wrong.values()]
    cause = _cause([entity for entity, _ in wrong.values()], text) if wrong else None
    if tally:
        tally.add(len(quoting), complaints, cause)
    if _are_many(len(wrong), len(quoting), cause):
        raise InputError(_summary(len(wrong), len(quoting), complaints[0], cause))

    criteria = tuple(_checked_criteria(document.criteria, text))
    kept = tuple(
        _completed(entity, text, len(criteria), stray=entity.id in wrong) for entity in entities if _fits(entity, text)
    )
    ids = {entity.id for entity in kept}
    relations = []
    for relation in document.relations:
        if relation.source in ids and relation.target in ids:
            relations.append(relation)
        else:
            missing = relation.target if relation.source in ids else relation.source
            complaints.append(f"{place}: a {relation.type} relation is left out, as there is no entity {missing}.")
    warnings = (*document.warnings, *complaints)
    return replace(document, criteria=criteria, entities=kept, relations=tuple(relations), warnings=warnings)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _fits(entity: Entity, text: str) -> bool:
    return all(end <= len(text) for _, end in entity.spans)


def _check_spans(entities: Sequence[Entity], text: str) -> None:
    covered = 0
    for number, entity in enumerate(entities, 1):
        name = f"entity {entity.id or number}"
        if not entity.type.strip() or not entity.spans:
            raise InputError(f"{name} needs a type and at least one span.")
        for start, end in entity.spans:
            if not 0 <= start < end:
                raise InputError(f"{name} has the span [{start}, {end}]. A span starts at 0 or later, before its end.")
            # A mention that quotes its text can be judged as a stray instead.
            if end > len(text) and not entity.text:
                raise InputError(f"{name} ends at {end}, past the end of the text ({len(text)} characters).")
            covered += min(end - start, len(text))
    if covered > _MENTION_CHARACTERS:
        raise InputError(f"the entities together cover more than the limit of {_MENTION_CHARACTERS:,} characters.")


def with_ids(entities: Sequence[Entity]) -> list[Entity]:
    taken: set[str] = set()
    for entity in entities:
        if entity.id and entity.id in taken:
            raise InputError(f"two entities have the id {entity.id}.")
        taken.add(entity.id)
    free = (f"T{number}" for number in count(1) if f"T{number}" not in taken)
    return [entity if entity.id else replace(entity, id=next(free)) for entity in entities]


def in_order(spans: Sequence[Span]) -> tuple[Span, ...]:
    """The spans sorted, and those that overlap made one."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)


def _completed(entity: Entity, text: str, criteria: int, *, stray: bool) -> Entity:
    spans = in_order(entity.spans)
    criterion = entity.criterion if criteria else None
    if criterion is not None and not 0 <= criterion < criteria:
        raise InputError(f"entity {entity.id} names criterion {criterion}, but they run from 0 to {criteria - 1}.")
    if stray or not entity.text or spans != entity.spans:
        entity = replace(entity, spans=spans, text=mention_text(text, spans))
    return entity if criterion == entity.criterion else replace(entity, criterion=criterion)


def _checked_criteria(criteria: Sequence[Criterion], text: str) -> Iterator[Criterion]:
    if sum(max(0, criterion.end - criterion.start) for criterion in criteria if not criterion.text) > 2 * len(text):
        raise InputError("the criteria overlap or run past the end of the text.")
    for index, criterion in enumerate(criteria):
        spans = [(criterion.start, criterion.end), *((term.start, term.end) for term in criterion.terms)]
        if not all(0 <= start <= end <= len(text) for start, end in spans):
            raise InputError(f"criterion {index} has offsets outside the text ({len(text)} characters).")
        if criterion.parent is not None and not 0 <= criterion.parent < index:
            raise InputError(f"criterion {index} has the parent {criterion.parent}, which is not an earlier criterion.")
        if criterion.part_of is not None and not 0 <= criterion.part_of < len(criteria):
            raise InputError(f"criterion {index} is part of criterion {criterion.part_of}, which does not exist.")
        yield criterion if criterion.text else replace(criterion, text=clean(text, criterion.start, criterion.end).text)


def _are_many(wrong: int, total: int, cause: str | None) -> bool:
    """Two are enough when one cause explains both."""
    return wrong >= (2 if cause else _MANY_AT_LEAST) and wrong > _MANY_SHARE * total


def _complaint(entity: Entity, place: str, text: str) -> str:
    quoted = f"{place}: {entity.id} reads {_shortened(entity.text)}"
    if not _fits(entity, text):
        return f"{quoted}, but its offsets run past the end of the text, so it is left out."
    return f"{quoted}, but its offsets hold {_shortened(mention_text(text, entity.spans))}."


def _shortened(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:35]}…{text[-24:]}")


def _summary(wrong: int, total: int, example: str, cause: str | None) -> str:
    return f"{wrong:,} of {total:,} mentions do not match their offsets. {cause or _UNKNOWN_CAUSE} See {example}"


def _readings(text: str) -> dict[str, Callable[[int, int], str]]:
    """For each usual cause of wrong offsets, the text that a span would then stand for."""
    bare = text.replace("\r\n", "\n")
    returned = bare.replace("\n", "\r\n")
    utf8, utf16 = text.encode(), text.encode("utf-16-le")
    return {
        "The offsets count carriage returns that were stripped from the text, as git or an editor may do. "
        "Restore its CRLF line ends.": lambda start, end: returned[start:end],
        "Carriage returns were added to the text after it was annotated, as git or an editor may do. "
        "Restore its LF line ends.": lambda start, end: bare[start:end],
        "The offsets count UTF-8 bytes, not characters.": lambda start, end: utf8[start:end].decode(errors="replace"),
        "The offsets count UTF-16 units, not characters.": (
            lambda start, end: utf16[2 * start : 2 * end].decode("utf-16-le", errors="replace")
        ),
        "The end offsets name the last character, not the one after it.": lambda start, end: text[start : end + 1],
        "The offsets count from 1, not from 0.": lambda start, end: text[start - 1 : end - 1],
    }


def _cause(wrong: Sequence[Entity], text: str) -> str | None:
    """The cause that explains the most of these mentions, if that is over half."""
    sample = wrong[:_MENTIONS_TO_DIAGNOSE]
    explained = {
        cause: sum(_squeezed("".join(read(*span) for span in e.spans)) == _squeezed(e.text) for e in sample)
        for cause, read in _readings(text).items()
    }
    best = max(explained, key=explained.__getitem__)
    return best if 2 * explained[best] > len(sample) else None
