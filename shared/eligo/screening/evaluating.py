"""The one evaluator of a logic tree, in Kleene's three values: what is unknown decides nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eligo.documents.logic import Operator


@dataclass(frozen=True, slots=True)
class Node:
    """ "at_least" stands for "and" and "or" too. A leaf is its number among the criterion's tests."""

    op: Operator
    children: tuple["Node | int", ...] = ()
    k: int = 0


class Evaluated(NamedTuple):
    """`leaves` are those that decided it or, if it is unknown, those that still could."""

    truth: bool | None
    leaves: tuple[int, ...]


def evaluate(node: Node | int, truths: Sequence[bool | None]) -> Evaluated:
    if isinstance(node, int):
        return Evaluated(truths[node], (node,))
    found = [evaluate(child, truths) for child in node.children]
    if node.op == "not":
        return Evaluated(None if found[0].truth is None else not found[0].truth, found[0].leaves)
    if node.op == "if":
        test, then, otherwise = found
        if test.truth is not None:
            taken = then if test.truth else otherwise
            return _joined(taken.truth, (test, taken))
        if then.truth == otherwise.truth is not None:
            return _joined(then.truth, (then, otherwise))
        return _joined(None, found)
    own = [child.truth for child in found]
    met = own.count(True)
    truth = True if met >= node.k else None if met + own.count(None) >= node.k else False
    return _joined(truth, [child for child in found if child.truth is truth])


def _joined(truth: bool | None, children: Iterable[Evaluated]) -> Evaluated:
    return Evaluated(truth, tuple(leaf for child in children for leaf in child.leaves))
