"""Laying entities out under a criterion's words: each in a lane, so that nested and discontinuous ones all show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from eligo.documents.cleaning import clean
from eligo.documents.criterion import Criterion
from eligo.documents.entity import Entity

# A label's letters are narrower than the text's. Under a mention much shorter than its label, it needs room of its own.
_LABEL_WIDTH = 0.75


@dataclass(frozen=True, slots=True, kw_only=True)
class Stroke:
    """An entity's line under one piece. `gap` is the stretch between a discontinuous entity's parts."""

    entity: Entity
    gap: bool
    labelled: bool
    cramped: bool
    last: bool


@dataclass(frozen=True, slots=True)
class UnbrokenText:
    """Text within which a line need not break. `lanes` runs from the one nearest the text."""

    text: str
    lanes: Sequence[Stroke | None]


def lay_out(source: str, criterion: Criterion, entities: Sequence[Entity]) -> list[UnbrokenText]:
    cleaned = clean(source, criterion.start, criterion.end)
    text = cleaned.text
    spans = {entity.id: [cleaned.from_source(*span) for span in entity.spans] for entity in entities}
    cuts = {0, len(text), *(space.end() for space in re.finditer(" ", text))}
    cuts |= {edge for parts in spans.values() for span in parts for edge in span}
    pieces = list(pairwise(sorted(cuts)))
    index_at = {start: index for index, (start, _) in enumerate(pieces)} | {len(text): len(pieces)}
    lanes: list[list[Stroke | None]] = [[] for _ in pieces]
    for entity in sorted(entities, key=lambda entity: (entity.end - entity.start, entity.start)):
        parts = spans[entity.id]
        first, stop = parts[0][0], parts[-1][1]
        covered = range(index_at[first], index_at[stop])
        taken = {lane for index in covered for lane, stroke in enumerate(lanes[index]) if stroke}
        lane = min(set(range(len(taken) + 1)) - taken)
        for index in covered:
            start, end = pieces[index]
            lanes[index] += [None] * (lane + 1 - len(lanes[index]))
            lanes[index][lane] = Stroke(
                entity=entity,
                gap=not any(low <= start < high for low, high in parts),
                labelled=start == first,
                cramped=stop - first < _LABEL_WIDTH * (len(entity.type) + 3),
                last=end == stop,
            )
    return [UnbrokenText(text[start:end], strokes) for (start, end), strokes in zip(pieces, lanes, strict=True)]
