"""Whether somebody passes one of two forms and fails the other.

Made-up patients are built fact by fact, with a number on and between all limits. Unlike a sample of them, this misses
nobody, and patients whom the rest of both forms treats alike are tried only once.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from eligo.meaning.forms.types import TRUE, AtLeast, Form, Has, If, Leaf, Not, leaves, negation
from eligo.meaning.forms.verdicts import truth
from eligo.review.amendments.report import Effect

_FALSE = Not(TRUE)
# Leaves tried, in all.
_MOST_WORK = 300_000


def effect_of(old: Form, new: Form, levels: Mapping[int, Sequence[int]]) -> Effect:
    """Each leaf is a `Has` with a value, whose name is a fact's number. `levels` has the facts that are a scale's."""
    ends: dict[int, set[float]] = {}
    for leaf in (*leaves(old), *leaves(new)):
        if isinstance(leaf, Has) and leaf.value:
            ends.setdefault(_fact(leaf), set()).update(e for e in (leaf.value.low, leaf.value.high) if e is not None)
    found: set[Effect] = set()
    waiting, seen, work = [(old, new)], set(), 0
    while waiting and len(found) < 2:
        if (pair := waiting.pop()) in seen or pair[0] == pair[1]:
            continue
        seen.add(pair)
        if not (left := leaves(AtLeast(1, pair))):
            before, after = (truth(form, lambda _: None) for form in pair)
            found.update(() if before == after else ["wider" if after else "narrower"])
            continue
        numbers = _numbers(sorted(ends[fact := _fact(left[0])]), levels.get(fact))
        if (work := work + len(left) * len(numbers)) > _MOST_WORK:
            return "unknown"
        waiting += ((_given(pair[0], fact, number), _given(pair[1], fact, number)) for number in numbers)
    return "both" if len(found) > 1 else found.pop() if found else "none"


def _fact(leaf: Leaf) -> int:
    assert isinstance(leaf, Has)
    return leaf.name[0][0]


def _numbers(ends: Sequence[float], levels: Sequence[int] | None) -> list[float]:
    """None is below 0 unless a limit is."""
    if levels and set(ends) <= set(levels):
        return list(levels)
    if levels is not None and all(end == math.floor(end) for end in ends):
        numbers = {end + step for end in ends for step in (-1, 0, 1)}
    else:
        lowest = ends[0] / 2 if ends[0] > 0 else ends[0] - 1
        numbers = {lowest, *ends, *((low + high) / 2 for low, high in pairwise(ends)), ends[-1] + abs(ends[-1]) + 1}
    return sorted(number for number in numbers if number >= 0 or ends[0] < 0)


def _given(form: Form, fact: int, number: float) -> Form:
    """What is left to ask of somebody of whom this much is known."""
    verdict = truth(form, lambda x: number in x.value if isinstance(x, Has) and x.value and _fact(x) == fact else None)
    if verdict is not None:
        return TRUE if verdict else _FALSE
    match form:
        case Not(inner):
            return negation(_given(inner, fact, number))
        case AtLeast(k, forms):
            parts = [_given(inner, fact, number) for inner in forms]
            left = tuple(part for part in parts if part not in (TRUE, _FALSE))
            return left[0] if len(left) == 1 else AtLeast(k - parts.count(TRUE), left)
        case If():
            test, then, otherwise = (_given(part, fact, number) for part in (form.test, form.then, form.otherwise))
            return then if test == TRUE else otherwise if test == _FALSE else If(test, then, otherwise)
    return form
