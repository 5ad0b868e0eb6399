"""A document's criteria as the passages that are read, and the way between a passage's offsets and the document's."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from operator import attrgetter
from typing import Any

from eligo.core.frozen import revised
from eligo.core.records import Record
from eligo.documents.cleaning import CleanText, clean
from eligo.documents.document import Document
from eligo.documents.entity import Entity, revised_entity
from eligo.documents.span import Span
from eligo.meaning.headings import read_headings
from eligo.meaning.passage import PassageOutline

_SPANS = attrgetter("spans")


class Family(Record, frozen=True, kw_only=True):
    """A criterion and all that are nested under it. Each is a line of the passage, which begins at one of `starts`."""

    criteria: tuple[int, ...]
    outline: PassageOutline
    texts: Sequence[CleanText]
    starts: Sequence[int]

    def to_source(self, span: Span) -> Span:
        """The document's offsets for a stretch that is not empty, and neither begins nor ends between two lines."""
        if len(self.texts) == 1:
            return self.texts[0].starts[span[0]], self.texts[0].ends[span[1] - 1]
        first, last = bisect_right(self.starts, span[0]) - 1, bisect_right(self.starts, span[1] - 1) - 1
        start = self.texts[first].starts[span[0] - self.starts[first]]
        return start, self.texts[last].ends[span[1] - 1 - self.starts[last]]

    def from_source(self, span: Span, line: int) -> Span:
        start, end = self.texts[line].from_source(*span)
        return self.starts[line] + start, self.starts[line] + end

    def in_passage(self, entity: Entity) -> Entity:
        """The entity of one of the criteria, with the passage's offsets and its line as its `criterion`."""
        line = bisect_right(self.criteria, entity.criterion or 0) - 1
        placed = revised_entity(
            entity, criterion=line, spans=tuple([self.from_source(span, line) for span in entity.spans])
        )
        if _has_evidence(entity):
            return _with_evidence(placed, partial(self.from_source, line=line), self._cue_in_passage)
        return placed

    def _cue_in_passage(self, cue: Span) -> Span | None:
        """A cue may stand on another line than its entity or, once a criterion has been split, on none of these."""
        found = (self.from_source(cue, line) for line in range(len(self.texts)))
        return next((span for span in found if span[0] < span[1]), None)

    def in_source(self, entity: Entity, source: str, **changes: Any) -> Entity:
        """The reverse of `in_passage`."""
        spans = tuple([self.to_source(span) for span in entity.spans])
        text = " ".join([source[start:end] for start, end in spans])
        placed = revised_entity(
            entity, criterion=self.criteria[entity.criterion or 0], spans=spans, text=text, **changes
        )
        return _with_evidence(placed, self.to_source, self.to_source) if _has_evidence(entity) else placed


def _has_evidence(entity: Entity) -> bool:
    """Whether it has offsets besides its own, as few do."""
    return bool(entity.negation_cue or entity.subject_cue or any(map(_SPANS, entity.concepts)))


def _with_evidence(entity: Entity, words: Callable[[Span], Span], cue: Callable[[Span], Span | None]) -> Entity:
    return revised(
        entity,
        concepts=tuple([revised(c, spans=tuple(map(words, c.spans))) if c.spans else c for c in entity.concepts]),
        negation_cue=entity.negation_cue and cue(entity.negation_cue),
        subject_cue=entity.subject_cue and cue(entity.subject_cue),
    )


def families_of(document: Document) -> list[Family]:
    members: dict[int, list[int]] = {}
    heads: list[int] = []
    for index, criterion in enumerate(document.criteria):
        nested = criterion.parent is not None and 0 <= criterion.parent < index
        heads.append(heads[criterion.parent or 0] if nested else index)
        members.setdefault(heads[index], []).append(index)
    return [_family(document, indexes) for indexes in members.values()]


def _family(document: Document, indexes: Sequence[int]) -> Family:
    criteria = [document.criteria[index] for index in indexes]
    texts = [clean(document.text, criterion.start, criterion.end) for criterion in criteria]
    lines: dict[int | None, int] = {index: line for line, index in enumerate(indexes)}
    parents = [None, *(lines[criterion.parent] for criterion in criteria[1:])]
    outline = PassageOutline(
        criteria[0].section,
        tuple((text.text, parent) for text, parent in zip(texts, parents, strict=True)),
        read_headings(criteria[0].headings).topic,
    )
    starts = list(accumulate((len(text.text) + 1 for text in texts[:-1]), initial=0))
    return Family(criteria=tuple(indexes), outline=outline, texts=texts, starts=starts)
