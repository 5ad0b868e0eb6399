"""Examples as tensors, in batches of like length."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Protocol, TypeVar

import numpy as np
import torch
from torch import Tensor

from eligo.documents.entity import Entity
from eligo.tagger.encoding import MAX_MENTION_WORDS, EncoderWindow, Floats, Indices, TextEncoder, candidate_spans
from eligo.tagger.mentions import WindowMention, candidate_gaps, candidate_pairs, gap_rows, mention_rows, pair_rows
from eligo.tagger.spec import GROUPING_RELATIONS, Labels
from eligo.tagger.training.examples import TrainingExample

# The share of a mention's target that goes to the stretches one word wider or narrower (Zhu and Li, ACL 2022).
BOUNDARY_SMOOTHING = 0.08
# A teacher's guesses have scores. Relations are learnt only between mentions that are likely to be reported.
LIKELY = 0.35

# The class of a related pair of mentions, 1 for the first relation type, and the chance that it is right.
_Links = dict[tuple[int, int], tuple[int, float]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Sample:
    """A window and its answers. `judged` says which candidate spans have a known answer. `links` indexes `linked`."""

    window: EncoderWindow
    mentions: Sequence[WindowMention]
    judged: np.ndarray
    linked: Sequence[WindowMention]
    links: _Links
    categories: Sequence[int]
    auxiliary: bool
    # The states that the base tagger gives the window, where training rehearses it.
    earlier: np.ndarray | None = None

    @property
    def task(self) -> int:
        return self.auxiliary

    @property
    def size(self) -> int:
        return len(self.window.pieces)


def samples_of(example: TrainingExample, encoder: TextEncoder, labels: Labels) -> Iterator[Sample]:
    for window in encoder.windows(example.text):
        placed = [(m, e.id) for e in example.entities if (m := _place(e, window, labels))]
        placed.sort(key=lambda pair: pair[0][:3])
        mentions = list(dict.fromkeys(mention for mention, _ in placed))
        linked = [] if example.relations is None else [mention for mention in mentions if mention.score >= LIKELY]
        first, last = candidate_spans(len(window.words))
        starts, ends = np.array([word[:2] for word in window.words]).T
        judged = np.full(len(first), example.annotated)
        for start, end in example.unannotated:
            judged &= (ends[last] <= start) | (starts[first] >= end)
        yield Sample(
            window=window,
            mentions=mentions,
            judged=judged,
            linked=linked,
            links=_links(example, {name: linked.index(m) for m, name in placed if m in linked}, labels),
            categories=[labels.categories.index(c) for c in example.categories if c in labels.categories],
            auxiliary=example.auxiliary,
        )


def _place(entity: Entity, window: EncoderWindow, labels: Labels) -> WindowMention | None:
    """The entity in whole words, if the window holds it. Of several gaps it keeps the widest."""
    words = window.words
    if entity.type not in labels.entity_types or entity.end > words[-1].end + 1 or entity.start < words[0].start - 1:
        return None
    covered = [i for i, word in enumerate(words) if any(s < word.end and word.start < e for s, e in entity.spans)]
    if not covered or covered[-1] - covered[0] >= MAX_MENTION_WORDS:
        return None
    gaps = [(a + 1, b - 1) for a, b in pairwise(covered) if b - a > 1]
    gap = max(gaps, key=lambda gap: gap[1] - gap[0], default=None)
    score = 1.0 if entity.score is None else entity.score
    return WindowMention(covered[0], covered[-1], labels.entity_types.index(entity.type), gap, score)


def _links(example: TrainingExample, places: dict[str, int], labels: Labels) -> _Links:
    links: _Links = {}
    groups: dict[tuple[int, int], set[int]] = {}
    for relation in example.relations or ():
        if relation.type not in labels.relation_types or not {relation.source, relation.target} <= places.keys():
            continue
        kind, pair = labels.relation_types.index(relation.type) + 1, (places[relation.source], places[relation.target])
        if relation.type in GROUPING_RELATIONS:
            members = set(pair).union(*(groups.get((kind, member), ()) for member in pair))
            groups.update({(kind, member): members for member in members})
        else:
            links[pair] = kind, 1.0 if relation.score is None else relation.score
    grouped = {pair: (kind, 1.0) for (kind, _), members in groups.items() for pair in combinations(sorted(members), 2)}
    return grouped | links


class _Sized(Protocol):
    @property
    def task(self) -> int: ...

    @property
    def size(self) -> int: ...


_S = TypeVar("_S", bound=_Sized)


def plan_batches(samples: Sequence[_S], pieces: int, rng: random.Random) -> list[list[_S]]:
    """One pass in random order. A batch holds about `pieces` pieces, of one task and nearly one length."""
    ordered = sorted(samples, key=lambda s: (s.task, s.size + rng.random()))
    batches: list[list[_S]] = []
    for sample in ordered:
        batch = batches[-1] if batches else []
        if batch and batch[0].task == sample.task and (len(batch) + 0.5) * sample.size < pieces:
            batch.append(sample)
        else:
            batches.append([sample])
    rng.shuffle(batches)
    return batches


class Batch:
    """Samples laid end to end, each padded to `length` pieces, with each head's inputs and targets."""

    def __init__(self, samples: Sequence[Sample], device: torch.device) -> None:
        self.samples = samples
        self.length = max(len(sample.window.pieces) for sample in samples)
        self._device = device

    def _join(self, parts: Sequence[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.concatenate(parts)).to(self._device)

    def inputs(self) -> list[Tensor]:
        """The arguments of `Network.forward`."""
        table = np.zeros((4, len(self.samples), self.length), dtype=np.int64)
        for row, sample in enumerate(self.samples):
            window = sample.window
            table[:3, row, : len(window.pieces)] = window.pieces, window.shapes, window.hints
            table[3, row, : len(window.pieces)] = 1
        return list(self._join([table]))

    def earlier(self) -> Tensor:
        """The base tagger's states, laid out as `Network.forward` gives its own."""
        padded = [np.pad(s.earlier, ((0, self.length - s.size), (0, 0))) for s in self.samples if s.earlier is not None]
        return self._join([np.stack(padded)]).float()

    def spans(self, types: int) -> list[Tensor]:
        """The arguments of `SpanHead.forward` after the states, then the targets."""
        parts, words = [], 0
        for row, sample in enumerate(self.samples):
            window, shift = sample.window, row * self.length
            first, last = (ends[sample.judged] + words for ends in candidate_spans(len(window.words)))
            targets = _span_targets(sample, types)[sample.judged]
            parts.append((window.first + shift, window.last + shift, first, last, targets))
            words += len(window.words)
        return [self._join(column) for column in zip(*parts, strict=True)]

    def gaps(self) -> tuple[Tensor, list[int], list[int]] | None:
        """The rows for `GapHead`, how many of them each discontinuous mention has, and which of those is right."""
        rows: list[Indices] = []
        answers = []
        for row, sample in enumerate(self.samples):
            for mention in sample.mentions:
                if mention.gap and mention.score > 0.5:
                    first, last = (mention.first + end for end in candidate_gaps(mention.last - mention.first + 1))
                    answers.append(int(np.argmax((first == mention.gap[0]) & (last == mention.gap[1]))))
                    rows.append(gap_rows(sample.window, mention) + row * self.length * np.array([1, 1, 1, 1, 0, 0]))
        return (self._join(rows), [len(part) for part in rows], answers) if rows else None

    def links(self, classes: int) -> list[Tensor]:
        """The arguments of `LinkHead.forward` after the states, then the targets."""
        parts, mentions = [], 0
        for row, sample in enumerate(self.samples):
            rows = mention_rows(sample.window, sample.linked)
            source, target, _ = candidate_pairs(len(rows))
            targets = np.zeros((len(source), classes), dtype=np.float32)
            for (a, b), (kind, chance) in sample.links.items():
                targets[(source == a) & (target == b), kind] = chance
            targets[:, 0] = 1 - targets.sum(axis=1)
            pairs = pair_rows(rows) + mentions * np.array([1, 1, 0, 0])
            parts.append((rows + row * self.length * np.array([1, 1, 0]), pairs, targets))
            mentions += len(rows)
        return [self._join(column) for column in zip(*parts, strict=True)]

    def categories(self, count: int) -> list[Tensor]:
        """Which samples are labelled, the main category of each, and all that apply."""
        labelled = [row for row, sample in enumerate(self.samples) if sample.categories]
        applies = np.zeros((len(labelled), count), dtype=np.float32)
        for place, row in enumerate(labelled):
            applies[place, self.samples[row].categories] = 1
        main = [self.samples[row].categories[0] for row in labelled]
        return [self._join([part]) for part in (np.array(labelled, np.int64), np.array(main, np.int64), applies)]


def _span_targets(sample: Sample, types: int) -> Floats:
    words = len(sample.window.words)
    grid = np.zeros((words, MAX_MENTION_WORDS, 2 * types), dtype=np.float32)
    for first, last, label, gap, score in sample.mentions:
        column = label + (types if gap else 0)
        near = [(first - 1, last), (first + 1, last), (first, last - 1), (first, last + 1)]
        near = [(a, b) for a, b in near if 0 <= a <= b < min(words, a + MAX_MENTION_WORDS)]
        grid[first, last - first, column] += score * (1 - BOUNDARY_SMOOTHING / 4 * len(near))
        for a, b in near:
            grid[a, b - a, column] += score * BOUNDARY_SMOOTHING / 4
    span_first, span_last = candidate_spans(words)
    targets: Floats = np.minimum(grid[span_first, span_last - span_first], 1)
    return targets
