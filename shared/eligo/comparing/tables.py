"""The three results as tables, and the words and the small plot that terminals and pages share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import islice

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
_MOST_ROWS_DRAWN = 60
_LONGEST_CELL = 120

Found = Thresholds | ConceptPrevalence | Comparison
# A header and its rows.
Table = tuple[Sequence[str], Iterator[Sequence[object]]]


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


def table_of(found: Found) -> Table:
    if isinstance(found, Thresholds):
        return _thresholds(found)
    return _concepts(found) if isinstance(found, ConceptPrevalence) else _comparison(found)


def as_csv(found: Found) -> Iterator[bytes]:
    return write_csv(*table_of(found))


def as_html(found: Found) -> str:
    """The first rows, for a notebook. The classes keep Jupyter from taking dollar signs for mathematics."""
    header, rows = table_of(found)
    shown = [_html_row("th", header), *(_html_row("td", row) for row in islice(rows, _MOST_ROWS_DRAWN))]
    rest = f"<p>and {more:,} more rows: to_rows() gives them all</p>" if (more := sum(1 for _ in rows)) else ""
    return f'<div class="tex2jax_ignore mathjax_ignore"><table>{"".join(shown)}</table>{rest}</div>'


def _html_row(tag: str, cells: Sequence[object]) -> str:
    words = (
        "" if cell is None else phrase_number(round(cell, 3)) if isinstance(cell, float) else str(cell)
        for cell in cells
    )
    short = (each[:_LONGEST_CELL] + "…" * (len(each) > _LONGEST_CELL) for each in words)
    return f"<tr>{''.join(f'<{tag}>{escape(each)}</{tag}>' for each in short)}</tr>"


def _thresholds(found: Thresholds) -> Table:
    if found.measure is None:
        return ("measure", "trials", "doubtful"), ((each.name, each.trials, each.doubtful) for each in found.measures)
    rows = (
        (
            found.measure,
            *_cells(each, _BOUNDS),
            len(each.trials),
            each.conditional,
            each.doubtful,
            ";".join(each.trials),
        )
        for each in found.limits
    )
    return ("measure", *_BOUNDS, "trials", "conditional", "doubtful", "ids"), rows


def _concepts(found: ConceptPrevalence) -> Table:
    own = ("id", "name", "type", "trials", "named")
    rows = (
        (*_cells(concept, own), *(cell for verb in VERBS for cell in _cells(getattr(concept, verb), _SHARE)))
        for concept in found.concepts
    )
    return (*own, *(f"{verb}_{name}" for verb in VERBS for name in _SHARE)), rows


def _comparison(found: Comparison) -> Table:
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
    return header, (row for some in (*own, *lacking) for row in some)


def _cells(record: object, names: tuple[str, ...]) -> Iterator[object]:
    return (getattr(record, name) if record else None for name in names)
