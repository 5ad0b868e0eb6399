"""Passages and their answers as tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from eligo.documents.phrasing import MAIN_TYPES
from eligo.meaning.reading.answers import UNKNOWN, Answers, answers_of
from eligo.meaning.reading.layout import FEATURES, SUBJECTS, WORD_ANSWERS, pair_rows, word_features, word_settings
from eligo.tagger.decoding import choose
from eligo.tagger.encoding import Indices, TextEncoder, word_pieces
from eligo.tagger.spec import Labels
from eligo.tagger.tagger import Tagger
from eligo.tagger.training.batches import Batch, Sample, samples_of
from eligo.tagger.training.examples import TrainingExample
from eligo.tagger.training.form_examples import FormExample

# The network may anchor a leaf on another word of its name than the labels do, so such words are taught its parts too.
STAND_IN_SHARE = 0.2
# A passage's lines are encoded with others of at least this share of their length, since padding costs as text does.
LIKE_LENGTH = 0.7


@dataclass(frozen=True, slots=True, kw_only=True)
class FormSample:
    """`first` and `last` are `word_pieces`, `words` has a column for each of `WORD_ANSWERS`, and `amounts` two ends."""

    parts: Sequence[Sample]
    first: Indices
    last: Indices
    features: Indices
    settings: Indices
    amounts: Indices
    words: Indices
    answers: Answers | None
    size: int
    task: int = 2


def form_samples(example: FormExample, encoder: TextEncoder, rehearsed: Tagger | None) -> list[FormSample]:
    """One sample, or none for a text without pieces. `rehearsed` is the tagger whose answers are to be kept."""
    passage = example.passage
    lines = [_line_samples(text, encoder, rehearsed) for text, _ in passage.outline.lines]
    parts = [part for line in lines for part in line]
    if not parts:
        return []
    first, last = word_pieces(passage, [[part.window for part in line] for line in lines])
    answers = answers_of(example.label, passage) if example.label else None
    words = np.full((len(first), len(WORD_ANSWERS)), UNKNOWN, dtype=np.int64)
    if answers:
        words[:, 0], words[:, 1] = answers.kinds, answers.uses
    for entity in sorted(example.entities, key=lambda entity: entity.type in MAIN_TYPES):
        for span in entity.spans:
            words[slice(*passage.words.within(*span)), 2:] = (
                entity.negated,
                entity.planned,
                SUBJECTS.index(entity.subject),
            )
    sample = FormSample(
        parts=parts,
        first=first,
        last=last,
        features=word_features(passage),
        settings=word_settings(passage),
        amounts=np.array([(a.first, a.stop - 1) for a in passage.amounts], dtype=np.int64).reshape(-1, 2),
        words=words,
        answers=answers,
        size=sum(part.size for part in parts),
    )
    return [sample]


def _line_samples(text: str, encoder: TextEncoder, rehearsed: Tagger | None) -> list[Sample]:
    samples = list(samples_of(TrainingExample(trial="", text=text, annotated=True), encoder, Labels()))
    if rehearsed is None:
        return samples
    kept = []
    for sample, reading in zip(samples, rehearsed.read(text), strict=True):
        found = (rehearsed.mention(reading, c) for c in choose(reading.candidates, rehearsed.spec.thresholds))
        linked = sorted(found, key=lambda mention: mention[:3])
        kept.append(replace(sample, linked=linked, earlier=reading.states.astype(np.float16)))
    return kept


class FormBatch:
    """Passages laid end to end, each padded to `length` words. `runs` holds their windows, for the encoder."""

    def __init__(self, samples: Sequence[FormSample], device: torch.device) -> None:
        self.samples = samples
        self.length = max(len(sample.first) for sample in samples)
        self._device = device
        runs: list[list[Sample]] = []
        for part in sorted((part for sample in samples for part in sample.parts), key=lambda part: -part.size):
            if not runs or part.size < LIKE_LENGTH * runs[-1][0].size:
                runs.append([])
            runs[-1].append(part)
        self.runs = [Batch(run, device) for run in runs]
        self._taught = [
            (row * self.length, sample, answers, _anchors(answers))
            for row, sample in enumerate(samples)
            if (answers := sample.answers) and answers.anchors
        ]

    def _columns(self, rows: Sequence[Sequence[np.ndarray]]) -> list[Tensor]:
        return [torch.from_numpy(np.concatenate(column)).to(self._device) for column in zip(*rows, strict=True)]

    def words(self) -> list[Tensor]:
        """Each word's first and last piece among the runs' states, its features, whether it is there, and answers."""
        starts: dict[int, int] = {}
        shift = 0
        for run in self.runs:
            starts |= {id(part): shift + row * run.length for row, part in enumerate(run.samples)}
            shift += run.length * len(run.samples)
        table = np.zeros((len(self.samples), self.length, 3 + FEATURES + len(WORD_ANSWERS)), dtype=np.int64)
        table[:, :, 3 + FEATURES :] = UNKNOWN
        for row, s in enumerate(self.samples):
            pieces = np.concatenate([starts[id(part)] + np.arange(part.size) for part in s.parts])
            own = pieces[s.first], pieces[s.last], np.ones_like(s.first), s.features, s.words
            table[row, : len(s.first)] = np.column_stack(own)
        (whole,) = self._columns([[table]])
        first, last, present = whole[:, :, :3].unbind(2)
        return [first.flatten(), last.flatten(), whole[:, :, 3 : 3 + FEATURES], present, whole[:, :, 3 + FEATURES :]]

    def parts(self) -> list[Tensor]:
        """The arguments of `FormHeads.score_parts` after the vectors, then the answers. Empty without anchors."""
        rows, sources = [], 0
        for shift, sample, answers, anchors in self._taught:
            pairs = pair_rows(sample.settings, anchors, np.arange(len(sample.first)))
            rows.append((anchors + shift, pairs + _moved(sources, shift, shift), answers.parts.ravel()))
            sources += len(anchors)
        return self._columns(rows)

    def numbers(self) -> list[Tensor]:
        """The same for `FormHeads.score_numbers`."""
        rows, sources, targets = [], 0, 0
        for shift, sample, answers, anchors in self._taught:
            if len(sample.amounts):
                pairs = pair_rows(sample.settings, anchors, sample.amounts[:, 0]) + _moved(sources, targets, shift)
                rows.append((anchors + shift, sample.amounts + shift, pairs, answers.numbers.ravel()))
                sources, targets = sources + len(anchors), targets + len(sample.amounts)
        return self._columns(rows)

    def joins(self) -> list[Tensor]:
        """The same for `FormHeads.score_joins`. The answers: signs, then each pair's signs, its join and its weight."""
        rows, sources = [], 0
        for shift, sample, answers, anchors in self._taught:
            moved = dict(zip(answers.anchors, anchors.tolist(), strict=True))
            spots = np.array([(moved[a] if word == a else word, moved[a]) for word, a in answers.spots], dtype=np.int64)
            pairs = pair_rows(sample.settings, spots[:, 0], spots[:, 0])
            pairs = pairs[pairs[:, 0] < pairs[:, 1]]
            one, other = pairs[:, 0], pairs[:, 1]
            wanted = np.array(answers.wanted, dtype=np.int64)
            # Each leaf's joins weigh about as much as its sign, however long the list.
            weight = np.full(len(pairs), min(1, 3 / len(spots)), dtype=np.float32)
            right = 2 * wanted[one] + wanted[other], answers.joins[one, other], weight
            rows.append((spots + shift, pairs + _moved(sources, sources, shift), answers.signs, *right))
            sources += len(spots)
        return self._columns(rows)


def _anchors(answers: Answers) -> Indices:
    draws = torch.rand(len(answers.anchors)).tolist()
    chosen = [
        words[int(draw / STAND_IN_SHARE * len(words))] if draw < STAND_IN_SHARE else anchor
        for anchor, words, draw in zip(answers.anchors, answers.stand_ins, draws, strict=True)
    ]
    return np.array(chosen, dtype=np.int64)


def _moved(sources: int, targets: int, words: int) -> Indices:
    return np.array([sources, targets, words, words, 0, 0])
