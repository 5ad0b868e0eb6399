"""From the network's scores to a form for each line of a passage, with the doubts that there are about it."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Protocol

import numpy as np
from msgspec.structs import replace

from eligo.core.records import Record
from eligo.meaning.forms.types import Form, Has
from eligo.meaning.passage import Passage
from eligo.meaning.reading.anchors import POSSIBLE, Anchor, UnsignedLeaf, Use, choose_anchors, leaves_of, use_of
from eligo.meaning.reading.chart import ParsedForms, Signed, Splits, best_splits, chosen_joins
from eligo.meaning.reading.doubts import Doubts
from eligo.meaning.reading.layout import (
    JOINS,
    NUMBER_USES,
    PARTS,
    SIGN_PAIRS,
    SIGNS,
    TRAITS,
    WORD_ANSWERS,
    Floats,
    Indices,
    all_within_reach,
    onward_pair_rows,
    pair_rows,
    within_reach,
    word_settings,
)

# The cost of a reading grows with words times leaves. A passage with more of either is left to a person.
MOST_WORDS = 1500
MOST_LEAVES = 100
# Scored in one call, which bounds its memory.
_MOST_PAIRS = 4096


def _slices(sizes: Iterable[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]


_COLUMNS = dict(zip(WORD_ANSWERS, _slices(WORD_ANSWERS.values()), strict=True))


class PassageLogits(Protocol):
    """The network's logits for one passage. `pairs` are `layout.pair_rows`."""

    @property
    def words(self) -> Floats: ...

    def parts(self, anchors: Indices, pairs: Indices) -> Floats: ...

    def numbers(self, anchors: Indices, amounts: Indices, pairs: Indices) -> Floats: ...

    def joins(self, spots: Indices, pairs: Indices) -> tuple[Floats, Floats]: ...


class Guess(Record, frozen=True, kw_only=True):
    """`forms` and the rows of `doubts` are by line. `words` has each word's chances, by `WORD_ANSWERS`.

    The `marked` words are those that may be negated, planned or another's.
    """

    forms: Sequence[Form]
    doubts: Floats
    words: dict[str, Floats]
    marked: frozenset[int]


def _softmax(logits: Floats) -> Floats:
    """Of each row. NumPy reduces a few long rows several times as fast as many short ones."""
    columns = logits.T.copy()
    columns -= np.maximum.reduce(columns)
    np.exp(columns, out=columns)
    columns /= np.add.reduce(columns)
    return columns.T


def decode_each(passages: Sequence[tuple[Passage, PassageLogits]]) -> list[Guess | None]:
    """None for a passage with too many leaves. Stage by stage, as one runs far faster while it is in the CPU cache."""
    if not passages:
        return []
    logits = np.concatenate([scores.words for _, scores in passages])
    answers = {name: _softmax(logits[:, own]) for name, own in _COLUMNS.items()}
    rows = _slices(len(passage.words) for passage, _ in passages)
    readings = [
        _Reading(passage, scores, {name: chances[own] for name, chances in answers.items()})
        for (passage, scores), own in zip(passages, rows, strict=True)
    ]
    for stage in (_Reading.choose_anchors, _Reading.score_numbers, _Reading.find_leaves):
        for reading in readings:
            stage(reading)
    for stage in (_Reading.score_joins, _Reading.join, _Reading.doubt_anchors, _Reading.doubt_text):
        for reading in readings:
            if reading.is_short:
                stage(reading)
    return [reading.guess() if reading.is_short else None for reading in readings]


class _Reading:
    """One passage on its way through the stages, each of which fills in what the next need."""

    def __init__(self, passage: Passage, scores: PassageLogits, words: dict[str, Floats]) -> None:
        self._passage, self._scores, self._words = passage, scores, words
        self._settings, self._doubts = word_settings(passage), Doubts(passage)
        self._anchors: list[Anchor] = []
        self._leaves: list[Signed] = []
        self._splits: Splits = {}

    def choose_anchors(self) -> None:
        kinds = self._words["kind"]
        (possible,) = (kinds[:, 0] < 1 - POSSIBLE).nonzero()
        possible = possible[kinds[possible, 0].argsort(kind="stable")][: 2 * MOST_LEAVES]
        if len(possible):
            self._anchors = choose_anchors(possible.tolist(), kinds, self._parts(possible))

    def _parts(self, anchors: Indices) -> Floats:
        words = len(self._settings)
        if all_within_reach(self._settings) and len(anchors) * words <= _MOST_PAIRS:
            pairs = pair_rows(self._settings, anchors, np.arange(words))
            return _softmax(self._scores.parts(anchors, pairs)).reshape(len(anchors), words, len(PARTS))
        parts = np.zeros((len(anchors), len(PARTS), words), dtype=np.float32).transpose(0, 2, 1)  # See `_softmax`.
        parts[:, :, 0] = 1
        together = max(1, _MOST_PAIRS // words)
        for first in range(0, len(anchors), together):
            some = anchors[first : first + together]
            pairs = within_reach(pair_rows(self._settings, some, np.arange(words)))
            parts[first:][pairs[:, 0], pairs[:, 1]] = _softmax(self._scores.parts(some, pairs))
        return parts

    def score_numbers(self) -> None:
        shape = len(self._anchors), len(self._passage.amounts), len(NUMBER_USES)
        if not all(shape):
            self._uses: list[list[Use]] = [[] for _ in self._anchors]
            return
        words = np.array([anchor.word for anchor in self._anchors])
        amounts = np.array([(amount.first, amount.stop - 1) for amount in self._passage.amounts])
        logits = self._scores.numbers(words, amounts, pair_rows(self._settings, words, amounts[:, 0]))
        self._uses = [list(map(use_of, own)) for own in _softmax(logits).reshape(shape).tolist()]

    def find_leaves(self) -> None:
        rows = zip(self._anchors, self._uses, strict=True)
        self._found = [leaf for anchor, own in rows for leaf in leaves_of(anchor, own, self._passage)]
        self._found.sort(key=lambda each: each.spot)

    @property
    def is_short(self) -> bool:
        return len(self._found) <= MOST_LEAVES

    def score_joins(self) -> None:
        if self._found:
            spots = np.array([each.spot for each in self._found])
            self._pairs = onward_pair_rows(self._settings, spots[:, 0])
            self._signs, self._joins = self._scores.joins(spots, self._pairs)

    def join(self) -> None:
        if not self._found:
            return
        passage, leaves = self._passage, self._leaves
        signs = _softmax(self._signs)
        outright = "turned" if passage.section == "exclusion" else "plain"
        wanted = signs[:, SIGNS.index(outright)] + signs[:, SIGNS.index("if not")]
        for found, chance, (_, _, test, opposite) in zip(self._found, wanted.tolist(), signs.tolist(), strict=True):
            line = self._settings.item(found.spot.word, 0)
            leaves.append(_signed(found, line, chance > 0.5, test + opposite > 0.5))
            self._doubts.of_sign(leaves[-1], max(chance, 1 - chance))
        if len(leaves) == 1:
            return
        one, other = self._pairs[:, 0], self._pairs[:, 1]
        is_wanted = wanted > 0.5
        chances = np.ones((len(leaves), len(leaves), len(JOINS)), dtype=np.float32)
        joins = self._joins.reshape(-1, SIGN_PAIRS, len(JOINS))
        chances[one, other] = _softmax(joins[np.arange(len(joins)), 2 * is_wanted[one] + is_wanted[other]])
        self._splits = best_splits(np.log(chances + 1e-6), [passage.lines[leaf.line].path for leaf in leaves])
        self._doubts.of_joins(leaves, chances, chosen_joins(self._splits, len(leaves)))

    def doubt_anchors(self) -> None:
        self._doubts.of_anchors(self._anchors, self._words["kind"], self._uses)

    def doubt_text(self) -> None:
        self._doubts.of_text(self._leaves, self._anchors, self._uses, self._words["use"])

    def guess(self) -> Guess:
        forms = ParsedForms(self._passage, self._leaves, self._splits).forms
        self._doubts.of_forms(forms)
        negated, planned, subject = (self._words[name][:, 0] for name in TRAITS)
        (marked,) = (np.minimum(np.minimum(negated, planned), subject) <= 0.5).nonzero()
        return Guess(forms=forms, doubts=self._doubts.table(), words=self._words, marked=frozenset(marked.tolist()))


def _signed(found: UnsignedLeaf, line: int, wanted: bool, test: bool) -> Signed:
    leaf = found.leaf
    if found.ceiling and wanted and isinstance(leaf, Has) and leaf.value and leaf.value.opposite:
        leaf, wanted = replace(leaf, value=leaf.value.opposite), False
    return Signed(leaf=leaf, line=line, wanted=wanted, test=test, count=found.count)
