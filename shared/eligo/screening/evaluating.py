"""The one evaluator of a logic tree, in Kleene's three values: what is unknown decides nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from eligo.documents.logic import Operator
from eligo.screening.facts import Finding


@dataclass(frozen=True, slots=True)
class Node:
    """ "at_least" stands for "and" and "or" too. A leaf is its number among the criterion's findings."""

    op: Operator
    children: tuple["Node | int", ...] = ()
    k: int = 0


def evaluate(node: Node | int, leaves: Sequence[Finding]) -> Finding:
    """The reasons are those of the children that decided it, or the questions of those that still could."""
    if isinstance(node, int):
        return leaves[node]
    found = [leaves[child] if isinstance(child, int) else evaluate(child, leaves) for child in node.children]
    if node.op == "not":
        return Finding(None if found[0].truth is None else not found[0].truth, found[0].because)
    if node.op == "if":
        test, then, otherwise = found
        if test.truth is not None:
            taken = then if test.truth else otherwise
            return _joined(taken.truth, (test, taken))
        return (
            _joined(then.truth, (then, otherwise))
            if then.truth == otherwise.truth is not None
            else _joined(None, found)
        )
    truths = [finding.truth for finding in found]
    met = truths.count(True)
    truth = True if met >= node.k else None if met + truths.count(None) >= node.k else False
    return _joined(truth, [finding for finding in found if finding.truth is truth])


def _joined(truth: bool | None, findings: Iterable[Finding]) -> Finding:
    return Finding(truth, " ".join({finding.because: None for finding in findings if finding.because}))
