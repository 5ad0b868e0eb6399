"""Values, windows and the like in a few words, for tables and pages."""

import re
from collections.abc import Iterator

from eligo.documents.criterion import Criterion
from eligo.documents.quantities import Attribute, Bounded, Duration, Value, Window

# The entities that say who may enrol, and so have a role worth showing. The others describe these.
MAIN_TYPES = ("Condition", "Device", "Drug", "Measurement", "Observation", "Person", "Procedure", "Visit")
FROM_NOW = {"before": "the last", "after": "the next", "around": "the last or next"}


def confidence_figure(confidence: float) -> str:
    """Rounded down, so that a model's reading never shows as 1.00, nor a doubtful one as 0.80."""
    return f"{int(confidence * 100 + 1e-6) / 100:.2f}"


def phrased_attributes(criterion: Criterion) -> Iterator[tuple[Attribute, str]]:
    yield from ((value, phrase_value(value)) for value in criterion.values)
    yield from ((result, result.outcome) for result in criterion.results)
    yield from ((dose, f"dose {phrase_bounds(dose)} {dose.unit or ''}".rstrip()) for dose in criterion.doses)
    yield from ((count, f"{phrase_bounds(count)} {count.of or 'times'}") for count in criterion.counts)
    yield from ((window, phrase_window(window)) for window in criterion.windows)
    yield from ((duration, phrase_duration(duration)) for duration in criterion.durations)


def phrase_bounds(bounds: Bounded) -> str:
    if bounds.low is not None and bounds.low == bounds.high:
        return f"= {phrase_number(bounds.low)}"
    ends = []
    if bounds.low is not None:
        ends.append(f"{'≥' if bounds.low_inclusive else '>'} {phrase_number(bounds.low)}")
    if bounds.high is not None:
        ends.append(f"{'≤' if bounds.high_inclusive else '<'} {phrase_number(bounds.high)}")
    return " and ".join(ends)


def phrase_value(value: Value) -> str:
    if value.levels:
        return " or ".join(value.levels)
    return f"{phrase_bounds(value)} {phrase_unit(value)}".rstrip()


def phrase_unit(value: Value) -> str:
    return f"× {value.relative_to}" if value.relative_to else _UNIT_WORDS.get(value.unit, value.unit) or ""


def phrase_window(window: Window) -> str:
    if window.reference is None:
        return f"in {FROM_NOW[window.direction]} {counted(window.days, 'day')}"
    reference = window.reference.replace("_", " ").replace("other", "the event named")
    return f"within {counted(window.days, 'day')} {window.direction} {reference}"


def phrase_duration(duration: Duration) -> str:
    return _DURATION_WORDS[duration.kind].format(f"{phrase_bounds(duration)} days")


_DURATION_WORDS = {
    "duration": "for {}",
    "elapsed": "{} ago",
    "washout": "unless {} ago",
    "life_expectancy": "expected to live {}",
}
_UNIT_WORDS: dict[str | None, str] = {"a": "years", "mo": "months", "wk": "weeks", "d": "days"}


def phrase_number(number: float) -> str:
    return f"{number:,.12g}"


def counted(number: float, noun: str) -> str:
    """A number with its noun: "1 criterion", "1,200 criteria", "2 categories"."""
    plural = re.sub("y(?<![aeiou]y)$", "ie", noun) + "s" if not noun.endswith("criterion") else noun[:-2] + "a"
    return f"{phrase_number(number)} {noun if number == 1 else plural}"
