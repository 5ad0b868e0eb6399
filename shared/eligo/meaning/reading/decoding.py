"""From the network's scores to a form for each line of a passage, with the doubts that there are about it."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from msgspec.structs import replace

from eligo.core.records import Record
from eligo.meaning.forms.types import Form, Has
from eligo.meaning.passage import Passage
from eligo.meaning.reading.anchors import POSSIBLE, Anchor, UnsignedLeaf, choose_anchors, leaves_of, pooled_uses
from eligo.meaning.reading.chart import ParsedForms, Signed, best_splits, chosen_joins
from eligo.meaning.reading.doubts import Doubts
from eligo.meaning.reading.layout import (
    JOINS,
    NUMBER_USES,
    PARTS,
    SIGN_PAIRS,
    WORD_ANSWERS,
    Floats,
    Indices,
    pair_rows,
    within_reach,
    word_settings,
)

# The cost of a reading grows with words times leaves. A passage with more of either is left to a person.
MOST_WORDS = 1500
MOST_LEAVES = 100
# Scored in one call, which bounds its memory.
_MOST_PAIRS = 4096
_COLUMNS = np.cumsum([0, *WORD_ANSWERS.values()]).tolist()


class PassageLogits(Protocol):
    """The network's logits for one passage. `pairs` are `layout.pair_rows`."""

    @property
    def words(self) -> Floats: ...

    def parts(self, anchors: Indices, pairs: Indices) -> Floats: ...

    def numbers(self, anchors: Indices, amounts: Indices, pairs: Indices) -> Floats: ...

    def joins(self, spots: Indices, pairs: Indices) -> tuple[Floats, Floats]: ...


class Guess(Record, frozen=True, kw_only=True):
    """`forms` and the rows of `doubts` are by line. `words` has each word's chances, by `WORD_ANSWERS`."""

    forms: Sequence[Form]
    doubts: Floats
    words: dict[str, Floats]


def _softmax(logits: Floats) -> Floats:
    """Of each row. NumPy reduces a few long rows several times as fast as many short ones."""
    columns = logits.T.copy()
    weights = np.exp(columns - columns.max(0))
    chances: Floats = (weights / weights.sum(0)).T
    return chances


def decode(passage: Passage, scores: PassageLogits) -> Guess | None:
    """None if the passage has too many leaves."""
    columns = zip(WORD_ANSWERS, _COLUMNS, _COLUMNS[1:], strict=False)
    words = {name: _softmax(scores.words[:, first:stop]) for name, first, stop in columns}
    settings, doubts = word_settings(passage), Doubts(passage)
    anchors = _anchors(words["kind"], scores, settings)
    numbers = _numbers(anchors, passage, scores, settings)
    found = [leaf for anchor, own in zip(anchors, numbers, strict=True) for leaf in leaves_of(anchor, own, passage)]
    if len(found) > MOST_LEAVES:
        return None
    found.sort(key=lambda each: each.spot)
    leaves, tree = _tree(found, passage, scores, settings, doubts) if found else ([], ParsedForms(passage, [], {}))
    doubts.of_anchors(anchors, words["kind"], pooled_uses(numbers))
    doubts.of_text(leaves, anchors, pooled_uses(numbers), words["use"])
    doubts.of_forms(tree.forms)
    return Guess(forms=tree.forms, doubts=doubts.table, words=words)


def _anchors(kinds: Floats, scores: PassageLogits, settings: Indices) -> list[Anchor]:
    possible = np.flatnonzero(kinds[:, 0] < 1 - POSSIBLE)
    possible = possible[kinds[possible, 0].argsort(kind="stable")][: 2 * MOST_LEAVES]
    if not len(possible):
        return []
    parts = np.zeros((len(possible), len(PARTS), len(kinds)), dtype=np.float32).transpose(0, 2, 1)  # See `_softmax`.
    parts[:, :, 0] = 1
    together = max(1, _MOST_PAIRS // len(kinds))
    for first in range(0, len(possible), together):
        some = possible[first : first + together]
        pairs = within_reach(pair_rows(settings, some, np.arange(len(kinds))))
        parts[first + pairs[:, 0], pairs[:, 1]] = _softmax(scores.parts(some, pairs))
    return choose_anchors(possible.tolist(), kinds, parts)


def _numbers(anchors: Sequence[Anchor], passage: Passage, scores: PassageLogits, settings: Indices) -> Floats:
    shape = len(anchors), len(passage.amounts), len(NUMBER_USES)
    if not anchors or not passage.amounts:
        return np.zeros(shape, dtype=np.float32)
    words = np.array([anchor.word for anchor in anchors])
    amounts = np.array([(amount.first, amount.stop - 1) for amount in passage.amounts])
    return _softmax(scores.numbers(words, amounts, pair_rows(settings, words, amounts[:, 0]))).reshape(shape)


def _tree(
    found: Sequence[UnsignedLeaf], passage: Passage, scores: PassageLogits, settings: Indices, doubts: Doubts
) -> tuple[list[Signed], ParsedForms]:
    spots = np.array([each.spot for each in found])
    pairs = pair_rows(settings, spots[:, 0], spots[:, 0])
    pairs = pairs[pairs[:, 0] <= pairs[:, 1]]
    signs, joins = scores.joins(spots, pairs)
    plain, turned, test, opposite_test = _softmax(signs).T
    wanted = (turned if passage.section == "exclusion" else plain) + opposite_test
    is_wanted, is_test = wanted > 0.5, test + opposite_test > 0.5
    lines = settings[spots[:, 0], 0]
    leaves = list(map(_signed, found, lines.tolist(), is_wanted.tolist(), is_test.tolist()))
    doubts.of_signs(leaves, np.maximum(wanted, 1 - wanted))
    if len(leaves) == 1:
        return leaves, ParsedForms(passage, leaves, {})
    one, other = pairs[:, 0], pairs[:, 1]
    chances = np.ones((len(leaves), len(leaves), len(JOINS)), dtype=np.float32)
    by_signs = joins.reshape(-1, SIGN_PAIRS, len(JOINS))[np.arange(len(pairs)), 2 * is_wanted[one] + is_wanted[other]]
    chances[one, other] = _softmax(by_signs)
    splits = best_splits(np.log(chances + 1e-6), [passage.lines[leaf.line].path for leaf in leaves])
    chosen = chosen_joins(splits, len(leaves))
    doubts.of_joins(leaves, np.take_along_axis(chances, chosen[:, :, None], 2)[:, :, 0])
    return leaves, ParsedForms(passage, leaves, splits)


def _signed(found: UnsignedLeaf, line: int, wanted: bool, test: bool) -> Signed:
    leaf = found.leaf
    if found.ceiling and wanted and isinstance(leaf, Has) and leaf.value and leaf.value.opposite:
        leaf, wanted = replace(leaf, value=leaf.value.opposite), False
    return Signed(leaf=leaf, line=line, wanted=wanted, test=test, count=found.count)
