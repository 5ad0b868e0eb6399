"""The three results as CSV, and the words and the small plot that terminals and pages share."""

from collections.abc import Iterator
from dataclasses import dataclass

from eligo.comparing.concepts import VERBS, ConceptPrevalence
from eligo.comparing.drafts import Comparison, Likeness, Standing
from eligo.comparing.thresholds import Thresholds
from eligo.documents.phrasing import phrase_number
from eligo.formats.tables import write_csv

_BOUNDS = ("low", "high", "low_inclusive", "high_inclusive", "unit", "relative_to", "words")
_SHARE = ("trials", "share", "outright", "doubtful")
_LIKENESS = ("verb", "name", "peers", "share", "doubtful", "usual")
_STANDING = ("side", "words", "number", "unit", "peers", "stricter", "same", "looser", "doubtful", "median")
_MOST_BARS = 15


@dataclass(frozen=True, slots=True)
class Bar:
    """The peers that give a number from `low` to `high`. Its `height` is from 0 to 1."""

    low: float
    high: float
    peers: int
    height: float
    draft: bool


def plot(standing: Standing) -> list[Bar]:
    """A bar for each number, in order: limits are few and round. Those far from the draft's share the last bars."""
    peers = {standing.number: 0} | {point.number: point.peers for point in standing.points}
    numbers = sorted(peers)
    first = min(max(numbers.index(standing.number) - _MOST_BARS // 2, 0), max(len(numbers) - _MOST_BARS, 0))
    groups = [[number] for number in numbers[first : first + _MOST_BARS]]
    groups[0][:0] = numbers[:first]
    groups[-1] += numbers[first + _MOST_BARS :]
    counts = [sum(peers[number] for number in group) for group in groups]
    return [
        Bar(group[0], group[-1], count, count / max(*counts, 1), standing.number in group)
        for group, count in zip(groups, counts, strict=True)
    ]


def phrase_likeness(test: Likeness) -> str:
    return f"{test.verb.capitalize()}s {test.name}" if test.verb else f"A criterion on “{test.name}”"


def phrase_standing(standing: Standing) -> str:
    given = "a window" if standing.side == "window" else "such a limit"
    if standing.median is None:
        return f"no peer gives {given}"
    doubtful = f", {standing.doubtful:,} doubtful" if standing.doubtful else ""
    counts = f"{standing.stricter:,} stricter, {standing.same:,} the same, {standing.looser:,} looser"
    return f"of {standing.peers:,} with {given}, {counts} (median {phrase_number(standing.median)}{doubtful})"


def phrase_left_out(found: Comparison) -> str:
    return f"Left out of the peers for having the draft's id: {found.left_out:,}."


def thresholds_csv(found: Thresholds) -> Iterator[bytes]:
    if found.measure is None:
        return write_csv(("measure", "trials", "doubtful"), ((m.name, m.trials, m.doubtful) for m in found.measures))
    rows = (
        (
            found.measure,
            *_cells(limit, _BOUNDS),
            len(limit.trials),
            limit.conditional,
            limit.doubtful,
            ";".join(limit.trials),
        )
        for limit in found.limits
    )
    return write_csv(("measure", *_BOUNDS, "trials", "conditional", "doubtful", "ids"), rows)


def concepts_csv(found: ConceptPrevalence) -> Iterator[bytes]:
    own = ("id", "name", "type", "trials", "named")
    rows = (
        (*_cells(concept, own), *(cell for verb in VERBS for cell in _cells(getattr(concept, verb), _SHARE)))
        for concept in found.concepts
    )
    return write_csv((*own, *(f"{verb}_{name}" for verb in VERBS for name in _SHARE)), rows)


def comparison_csv(found: Comparison) -> Iterator[bytes]:
    def rows(place: tuple[object, ...], test: Likeness | None) -> Iterator[tuple[object, ...]]:
        for standing in (test and test.standings) or (None,):
            yield *place, *_cells(test, _LIKENESS), *_cells(standing, _STANDING)

    own = [
        rows((False, c.number, c.section, c.text, c.doubtful), test)
        for c in found.criteria
        for test in c.tests or (None,)
    ]
    lacking = [rows((True, None, None, None, None), test) for test in found.lacking]
    header = ("lacking", "number", "section", "text", "check", *_LIKENESS, *(f"limit_{name}" for name in _STANDING))
    return write_csv(header, (row for some in (*own, *lacking) for row in some))


def _cells(record: object, names: tuple[str, ...]) -> Iterator[object]:
    return (getattr(record, name) if record else None for name in names)
