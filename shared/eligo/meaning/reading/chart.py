"""The likeliest tree over a passage's leaves, in the text's order, and each line's part of it as a form."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from eligo.core.records import Record
from eligo.meaning.forms.types import TRUE, AtLeast, Form, If, Item, Leaf, Not, all_of, any_of, negation
from eligo.meaning.passage import Passage
from eligo.meaning.reading.layout import JOINS, Floats


class Signed(Record, frozen=True, kw_only=True):
    """A leaf of `line`. A `test` says whom the leaves that "or" joins it to are for. `count` is a list's "at least"."""

    leaf: Leaf
    line: int
    wanted: bool
    test: bool
    count: int | None = None


# A join, and the first leaf of its second half, for the leaves from one index up to another.
Splits = dict[tuple[int, int], tuple[int, int]]


def best_splits(joins: Floats, paths: Sequence[tuple[int, ...]]) -> Splits:
    """`joins` is the log chance of each of `JOINS` for each pair. A nested item's leaves, by `paths`, stay together."""
    count = len(paths)
    sums = np.zeros((len(JOINS), count + 1, count + 1))
    sums.transpose(1, 2, 0)[1:, 1:] = joins.cumsum(0, dtype=float).cumsum(1)
    by_join = list(enumerate(sums.tolist()))
    # How many lines hold both the leaf before an edge and the one after it.
    depths = [0, *(len(set(a) & set(b)) for a, b in pairwise(paths)), 0]
    best = [[0.0] * (count + 1) for _ in range(count)]
    splits: Splits = {}
    for first in reversed(range(count)):
        for stop in range(first + 2, count + 1):
            top, split, shallowest = -math.inf, (0, first + 1), min(depths[first + 1 : stop])
            if max(depths[first], depths[stop]) > shallowest:  # It would take a part of an item.
                continue
            for middle in range(first + 1, stop):
                if depths[middle] == shallowest:
                    halves = best[first][middle] + best[middle][stop]
                    for join, below in by_join:
                        across = below[middle][stop] - below[first][stop] - below[middle][middle] + below[first][middle]
                        if across + halves > top:
                            top, split = across + halves, (join, middle)
            best[first][stop], splits[first, stop] = top, split
    return splits


def chosen_joins(splits: Splits, count: int) -> list[list[int]]:
    """For each leaf, the join at which it meets each earlier one."""
    chosen, pending = [[0] * later for later in range(count)], [(0, count)]
    while pending:
        first, stop = pending.pop()
        if stop - first > 1:
            join, middle = splits[first, stop]
            for later in range(middle, stop):
                chosen[later][first:middle] = [join] * (middle - first)
            pending += [(first, middle), (middle, stop)]
    return chosen


class ParsedForms:
    """`forms` has one for each line of the passage. A lead-in's names its items."""

    def __init__(self, passage: Passage, leaves: Sequence[Signed], splits: Splits) -> None:
        self._passage, self._leaves, self._splits = passage, leaves, splits
        self.forms: list[Form] = [TRUE] * len(passage.lines)
        if leaves:
            self.forms[0] = self._form(0, len(leaves), 0)

    def _item(self, first: int, stop: int, line: int) -> int | None:
        """The line nested directly under `line` that holds all these leaves."""
        depth = len(self._passage.lines[line].path)
        one, other = (self._passage.lines[self._leaves[at].line].path[depth : depth + 1] for at in (first, stop - 1))
        return one[0] if one and one == other else None

    def _form(self, first: int, stop: int, line: int) -> Form:
        if (item := self._item(first, stop, line)) is not None:
            self.forms[item] = self._form(first, stop, item)
            return Item(self._passage.items(line).index(item) + 1)
        if stop - first == 1:
            return self._leaves[first].leaf if self._leaves[first].wanted else Not(self._leaves[first].leaf)
        join, middle = self._splits[first, stop]
        if JOINS[join] == "else":
            return _otherwise(self._form(first, middle, line), self._form(middle, stop, line))
        runs = self._runs(first, stop, line, join)
        forms = [self._form(*run, line) for run in runs]
        counts = [self._count(*run) for run in runs]
        if (count := max(counts)) and count < sum(map(bool, counts)):
            listed = [form for form, own in zip(forms, counts, strict=True) if own]
            wanted = sum(self._leaves[a].wanted for (a, _), own in zip(runs, counts, strict=True) if own) * 2 > len(
                listed
            )
            rest = [form for form, own in zip(forms, counts, strict=True) if not own]
            return _joined(JOINS[join], [*rest, _counted(count, listed, wanted=wanted)])
        tests = [all(leaf.test for leaf in self._leaves[a:b]) and self._item(a, b, line) is None for a, b in runs]
        if JOINS[join] == "or" and any(tests) and not all(tests):
            test = _joined("and", [_opposite(form) for form, own in zip(forms, tests, strict=True) if own])
            return If(test, _joined("or", [form for form, own in zip(forms, tests, strict=True) if not own]))
        return _joined(JOINS[join], forms)

    def _runs(self, first: int, stop: int, line: int, join: int) -> list[tuple[int, int]]:
        """The operands of a chain of one join."""
        if stop - first == 1 or self._splits[first, stop][0] != join or self._item(first, stop, line) is not None:
            return [(first, stop)]
        middle = self._splits[first, stop][1]
        return self._runs(first, middle, line, join) + self._runs(middle, stop, line, join)

    def _count(self, first: int, stop: int) -> int:
        return min(leaf.count or 0 for leaf in self._leaves[first:stop])


def _joined(join: str, forms: Sequence[Form]) -> Form:
    """ "not A and not B" is written "not (A or B)"."""
    if len(forms) > 1 and all(isinstance(form, Not) for form in forms):
        return Not((any_of if join == "and" else all_of)(map(negation, forms)))
    return (all_of if join == "and" else any_of)(forms)


def _opposite(form: Form) -> Form:
    if isinstance(form, AtLeast) and (form.all or form.k == 1):
        return _joined("or" if form.all else "and", [_opposite(inner) for inner in form.forms])
    return negation(form)


def _counted(count: int, forms: Sequence[Form], *, wanted: bool) -> Form:
    """A bar on `count` of the things lets one fewer fail. An item's own form is never negated."""
    if wanted or not all(isinstance(form, Not) for form in forms):
        return AtLeast(count if wanted else len(forms) - count + 1, tuple(forms))
    return Not(AtLeast(count, tuple(map(negation, forms))))


def _otherwise(one: Form, other: Form) -> Form:
    """One side says whom it is for, and the other is for everyone else. If neither does, either will do."""
    for conditional, rest in ((one, other), (other, one)):
        if isinstance(conditional, If) and conditional.otherwise == TRUE:
            return If(conditional.test, conditional.then, rest)
    return _joined("or", [one, other])
