"""Mentions counted in words, and the rows that describe them to the network's second passes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from eligo.documents.span import Span
from eligo.tagger.encoding import EncoderWindow, Indices

# A relation is looked for between mentions at most this many places apart, in the order of the text.
MAX_LINK_REACH = 24
DISTANCES = 32
_DISTANCE_STEPS = np.array([-1, 0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40, 60])


class WindowMention(NamedTuple):
    """Words `first` to `last` of a window, less the words `gap[0]` to `gap[1]`. `label` indexes the entity types."""

    first: int
    last: int
    label: int
    gap: tuple[int, int] | None = None
    score: float = 1.0

    def spans(self, window: EncoderWindow) -> tuple[Span, ...]:
        words = window.words
        start, end = words[self.first].start, words[self.last].end
        if self.gap is None:
            return ((start, end),)
        return (start, words[self.gap[0] - 1].end), (words[self.gap[1] + 1].start, end)


@lru_cache(maxsize=32)
def candidate_gaps(width: int) -> tuple[Indices, Indices]:
    """The first and the last word of every gap that leaves both ends of `width` words standing."""
    first, last = np.triu_indices(width - 2)
    return first.astype(np.int64) + 1, last.astype(np.int64) + 1


def gap_rows(window: EncoderWindow, mention: WindowMention) -> Indices:
    """For each candidate gap: the pieces at the mention's ends and the gap's, and the words kept on either side."""
    first, last = (mention.first + end for end in candidate_gaps(mention.last - mention.first + 1))
    rows = np.empty((len(first), 6), dtype=np.int64)
    rows[:, :2] = window.first[mention.first], window.last[mention.last]
    rows.T[2:] = window.first[first], window.last[last], first - mention.first, mention.last - last
    return rows


def mention_rows(window: EncoderWindow, mentions: Sequence[WindowMention]) -> Indices:
    """For each mention: its first piece, its last piece and its label."""
    rows = [(window.first[m.first], window.last[m.last], m.label) for m in mentions]
    return np.array(rows, dtype=np.int64).reshape(-1, 3)


@lru_cache(maxsize=128)
def candidate_pairs(mentions: int) -> tuple[Indices, Indices, Indices]:
    """The source and the target of every pair that may be related, and how many places apart they stand."""
    position = np.arange(mentions, dtype=np.int64)
    step = position[None, :] - position[:, None]
    source, target = np.nonzero((step != 0) & (np.abs(step) <= MAX_LINK_REACH))
    apart = np.minimum(np.abs(target - source), DISTANCES // 2 - 1) + (target < source) * (DISTANCES // 2)
    return source.astype(np.int64), target.astype(np.int64), apart.astype(np.int64)


def pair_rows(rows: Indices) -> Indices:
    """For each candidate pair of `mention_rows`: source, target, places apart, and a class of the pieces between."""
    unplaced, earlier, later = _unplaced_pairs(len(rows))
    pairs = unplaced.copy()
    pairs[:, 3] += _DISTANCE_STEPS.searchsorted(rows[:, 0][later] - rows[:, 1][earlier] - 1)
    return pairs


@lru_cache(maxsize=32)
def _unplaced_pairs(mentions: int) -> tuple[Indices, Indices, Indices]:
    """What `pair_rows` owe to the mentions' order alone, then the earlier and the later of each pair."""
    source, target, apart = candidate_pairs(mentions)
    rows = np.stack([source, target, apart, (target < source) * (DISTANCES // 2)], axis=1)
    return rows, np.minimum(source, target), np.maximum(source, target)
