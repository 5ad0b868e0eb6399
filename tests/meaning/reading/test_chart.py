import numpy as np
import pytest

from eligo.meaning.reading.chart import best_splits, chosen_joins

FLAT = [(0,)] * 5
NESTED = [(0,), (0, 1), (0, 1), (0, 2), (0, 2)]


def totals(joins, first, stop, whole):
    """The score of every tree in which each run of `whole` is a branch."""
    if stop - first == 1:
        return [0]
    return [
        left + right + across
        for middle in range(first + 1, stop)
        if not any(a < middle < b and (a, b) != (first, stop) for a, b in whole)
        for across in joins[first:middle, middle:stop].sum((0, 1))
        for left in totals(joins, first, middle, whole)
        for right in totals(joins, middle, stop, whole)
    ]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("paths", "whole"), [(FLAT, []), (NESTED, [(1, 3), (3, 5)])])
def test_the_tree_is_the_likeliest_of_all_that_keep_each_item_whole(paths, whole, seed):
    joins = -np.random.default_rng(seed).random((5, 5, 3))
    chosen = chosen_joins(best_splits(joins, paths), 5)
    total = sum(joins[earlier, later, join] for later, row in enumerate(chosen) for earlier, join in enumerate(row))

    assert total == pytest.approx(max(totals(joins, 0, 5, whole)))
