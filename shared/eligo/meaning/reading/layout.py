"""The questions that the network answers about a passage. A model file depends on every number here.

1. Which words anchor a leaf? Each leaf is anchored on one word that is its alone.
2. What is each word, and each amount, to each anchor? An anchor with several values makes a leaf of each.
3. With negations pushed down to the leaves, what is each leaf's sign, and how is each pair joined where they meet?
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from eligo.documents.scope import Subject
from eligo.meaning.forms.types import Age, OfSex, Range
from eligo.meaning.passage import Passage
from eligo.meaning.vocabulary.cues import ADULTS, MINORS, SEXES

Indices = NDArray[np.int64]
Floats = NDArray[np.float32]

KINDS = ("none", "has", "ask", "age", "female", "male")
PARTS = ("none", "name", "only", "but", "like", "same")
# What a word is to the form as a whole.
USES = (*PARTS, "ask", "moot")
SUBJECTS: tuple[Subject, ...] = get_args(Subject)
# The classes of each answer about one word, in the order of the network's columns.
WORD_ANSWERS = {"kind": len(KINDS), "use": len(USES), "negated": 2, "planned": 2, "subject": len(SUBJECTS)}
TRAITS = ("negated", "planned", "subject")
# "count" is the k of "at least two of". A "ceiling" is a value for a thing that need not be had at all: "toxicity must
# have resolved to grade 1 or less" is read as it stands, and then written as a bar on toxicity above grade 1.
NUMBER_USES = ("none", "value", "within", "count", "ceiling")
# "plain" is wanted under Inclusion and unwanted under Exclusion. The last two are tests: "A if C" is "not C or A".
SIGNS = ("plain", "turned", "if", "if not")
# Joins are scored once for each pair of signs, so that "or" is one thing to learn in "A or B" and in "no A or B".
JOINS = ("and", "or", "else")
SIGN_PAIRS = 4
# A leaf that quotes no words and has no amount is anchored on one of these.
PEOPLE: dict[str, Age | OfSex] = {
    **{word: OfSex(sex) for word, sex in SEXES.items()},
    **dict.fromkeys(ADULTS, Age(Range(18, None, True, None))),
    **dict.fromkeys(MINORS, Age(Range(None, 18, None, False))),
}

_CUES = """no not without unable stop non absent allow may admit waive bar ban must should must_not except other_than
    unless optional example definition if for provided judgement items but positive negative normal abnormal high low
    plan during_study relative partner donor caregiver child""".split()  # noqa: SIM905
_SORTS = """age level measurement class count dose window duration elapsed washout life_expectancy""".split()  # noqa: SIM905
_SPELLINGS = 4096
_SIZES = (_SPELLINGS, 2, len(_CUES) + 1, len(_SORTS) + 2, 9, 2, 9)
FEATURES, FEATURE_ROWS = len(_SIZES), sum(_SIZES)
_OFFSETS = np.cumsum([0, *_SIZES[:-1]])
_CUE_ROWS = {kind: row for row, kind in enumerate(_CUES, start=1)}
_SORT_ROWS = {sort: row for row, sort in enumerate(_SORTS, start=2)}

_STEPS = np.array([0, 1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 28, 40, 60, 100])
DISTANCES = 2 * (len(_STEPS) + 1)
# By how far the target stands after the source, from `-_FAR` to `_FAR`.
_FAR = int(_STEPS[-1]) + 1
_DISTANCE_OF = np.array([2 * _STEPS.searchsorted(abs(after)) + (after < 0) for after in range(-_FAR, _FAR + 1)])
SETTINGS = 8
# In words: inside a sentence, a line, a lead-in with its item, and between any other lines.
_REACH = np.array([200, 120, 1500, 25])


class Spot(NamedTuple):
    """A leaf: its anchor, and the word that sets it apart from the anchor's other leaves and orders it in the text."""

    word: int
    anchor: int


@lru_cache(maxsize=16_384)
def _spelling(word: str) -> int:
    return zlib.crc32(("0" if word[0].isdigit() else word).encode(errors="replace")) % _SPELLINGS


def word_features(passage: Passage) -> Indices:
    """For each word, rows of one table: its spelling, the section, its cue, its amount, and where it stands."""
    count = len(passage.words)
    rows = np.zeros((count, FEATURES), dtype=np.int64)
    rows[:, 0] = [_spelling(word[:40]) for word in passage.words.folded[:count]]
    rows[:, 1] = passage.section == "exclusion"
    for cue in passage.cues:
        rows[cue.first : cue.stop, 2] = _CUE_ROWS.get(cue.kind, 0)
    for amount in passage.amounts:
        rows[amount.reference_first : amount.reference_stop, 3] = 1
    for amount in passage.amounts:
        rows[amount.first : amount.stop, 3] = _SORT_ROWS.get(amount.sort, 0)
        ends = 1 if amount.exact else 2 if amount.low is None else 3 if amount.high is None else 4
        rows[amount.first : amount.stop, 4] = ends + 4 * bool(amount.restates)
    if max(passage.brackets, default=-1) >= 0:
        rows[:, 5] = np.array(passage.brackets) >= 0
    for first in set(passage.sentences):
        rows[first, 6] = 1
    for line in passage.lines:
        rows[line.first : min(line.first + 1, line.stop), 6] = 2
        if depth := len(line.path) - 1:
            rows[line.first : line.stop, 6] += 3 * min(depth, 2)
    rows += _OFFSETS
    return rows


def word_settings(passage: Passage) -> Indices:
    """For each word: its line, that line's parent, its sentence and its bracket."""
    rows = np.empty((len(passage.words), 4), dtype=np.int64)
    for index, line in enumerate(passage.lines):
        rows[line.first : line.stop, :2] = index, line.path[-2] if index else -1
    rows[:, 2], rows[:, 3] = passage.sentences, passage.brackets
    return rows


def pair_rows(settings: Indices, sources: Sequence[int] | Indices, targets: Sequence[int] | Indices) -> Indices:
    """A row for each source with each target, both given as words.

    It holds their indexes, the first and the last word of the stretch between, its length, and what parts the two.
    """
    one, other = np.asarray(sources, dtype=np.int64)[:, None], np.asarray(targets, dtype=np.int64)
    rows = np.empty((6, len(one), len(other)), dtype=np.int64)
    rows[0], rows[1] = np.arange(len(one))[:, None], np.arange(len(other))
    np.minimum(one, other, out=rows[2])
    np.maximum(one, other, out=rows[3])
    rows[4] = _DISTANCE_OF.take(other - (one - _FAR), mode="clip")
    line, parent, sentence, bracket = settings[:, 0], settings[:, 1], settings[:, 2], settings[:, 3]
    rows[5] = bracket[one] != bracket[other]
    if sentence[-1]:  # Not all words are in the first sentence.
        rows[5] += (sentence[one] != sentence[other]) * 2
    if line[-1]:
        nested = (line[one] == parent[other]) | (parent[one] == line[other])
        rows[5] += (line[one] != line[other]) * (4 - 2 * nested)
    return rows.reshape(6, -1).T.copy()


def onward_pair_rows(settings: Indices, words: Indices) -> Indices:
    """The `pair_rows` of each word with itself and with those listed after it."""
    if len(words) == 1:
        return np.array([[0, 0, words[0], words[0], 0, 0]], dtype=np.int64)
    pairs = pair_rows(settings, words, words)
    return pairs.compress(pairs[:, 0] <= pairs[:, 1], axis=0)


def all_within_reach(settings: Indices) -> bool:
    """Whether the passage is one line, and too short for `within_reach` to leave a pair out."""
    return bool(not settings[-1, 0] and len(settings) <= _REACH[1])


def within_reach(pairs: Indices) -> Indices:
    """The `pair_rows` worth scoring. A word is part of a leaf only in its own line, lead-in or items, or nearby."""
    parted, apart = pairs[:, 5] // 2, pairs[:, 3] - pairs[:, 2]
    return pairs.compress(apart <= _REACH[parted], axis=0)
