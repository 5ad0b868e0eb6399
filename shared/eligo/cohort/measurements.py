"""Tests of a measured value: its threshold, what missing data does, and any value or the latest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from eligo.cohort.choices import CohortChoices
from eligo.cohort.nodes import Columns, Node, NumberRange, Operator, Period, Records, all_of, any_of, negation
from eligo.documents.phrasing import phrase_bounds
from eligo.documents.quantities import Bounded, Outcome, Value
from eligo.lexicon.omop.units import Units
from eligo.lexicon.omop.vocabulary import OmopConcept
from eligo.lexicon.things import Thing

# circe writes four decimals, and has no range with an open end, so such an end moves in by the last of them.
_DECIMALS = 4
_STEP = 10**-_DECIMALS
_OPPOSITE: dict[Operator, Operator] = {"lt": "gte", "lte": "gt", "gt": "lte", "gte": "lt", "bt": "!bt"}
# circe cannot ask whether a column is filled, but a comparison with NULL is false.
_HAS_NUMBER = Columns(number=NumberRange("gt", -(10**12)))
_POSITIVE, _NEGATIVE = (
    tuple(OmopConcept(*answer, "Meas Value", "") for answer in answers.items())
    for answers in (
        {9191: "Positive", 45884084: "Positive", 4126681: "Detected", 45877985: "Detected"},
        {9189: "Negative", 45878583: "Negative", 9190: "Not detected", 45880296: "Not detected"},
    )
)
_HIGH, _NOT_HIGH = Columns(high_ratio=NumberRange("gt", 1)), Columns(high_ratio=NumberRange("lte", 1))
_LOW, _NOT_LOW = Columns(low_ratio=NumberRange("lt", 1)), Columns(low_ratio=NumberRange("gte", 1))
# There is no ratio to a lower limit of zero.
_NORMAL = [replace(_NOT_HIGH, low_ratio=_NOT_LOW.low_ratio), replace(_NOT_HIGH, low_limit=NumberRange("eq", 0))]


@dataclass(frozen=True, slots=True)
class Threshold:
    """A record `meets` it if it has one of those sets of columns, and `misses` it if it has one of these.

    A record that is `filled` and does neither lacks what `needs` names.
    """

    words: str
    meets: Sequence[Columns]
    misses: Sequence[Columns]
    needs: Literal["unit", "range"] | None = None
    filled: Columns = _HAS_NUMBER


_ANSWERED = Columns(answers=_POSITIVE + _NEGATIVE)
OUTCOMES: dict[Outcome, Threshold] = {
    "positive": Threshold("positive", [Columns(answers=_POSITIVE)], [Columns(answers=_NEGATIVE)], filled=_ANSWERED),
    "negative": Threshold("negative", [Columns(answers=_NEGATIVE)], [Columns(answers=_POSITIVE)], filled=_ANSWERED),
    "high": Threshold("high", [_HIGH], [_NOT_HIGH], "range"),
    "low": Threshold("low", [_LOW], [_NOT_LOW], "range"),
    "normal": Threshold("normal", _NORMAL, [_HIGH, _LOW], "range"),
    "abnormal": Threshold("abnormal", [_HIGH, _LOW], _NORMAL, "range"),
}


def of_value(value: Value, restatements: Sequence[Value], thing: Thing | None, units: Units) -> Threshold | None:
    """None if OMOP has none of the units. A restatement's own number is used for its kind of unit."""
    words, sides = phrase_bounds(value), _sides(value)
    if value.relative_to:
        meets, misses = (Columns(high_ratio=s) if value.relative_to == "ULN" else Columns(low_ratio=s) for s in sides)
        return Threshold(f"{words} × {value.relative_to}", [meets], [misses], "range")
    if not value.unit:
        return Threshold(words, [Columns(number=sides[0])], [Columns(number=sides[1])])
    stated = [
        (source, scales)
        for source in (value, *restatements)
        if source.unit and (scales := units.scales(source.unit, source.low or source.high or 1, thing))
    ]
    owner = {scales[0].kind: source for source, scales in reversed(stated)}
    pairs = [
        [Columns(number=side, units=scale.units) for side in _sides(source, scale.factor, scale.offset)]
        for source, scales in stated
        for scale in scales
        if owner.get(scale.kind, stated[0][0]) is source
    ]
    return Threshold(f"{words} {value.unit}", [p[0] for p in pairs], [p[1] for p in pairs], "unit") if pairs else None


def _sides(bounds: Bounded, factor: float = 1, offset: float = 0) -> tuple[NumberRange, NumberRange]:
    """Within the bounds, and beyond them."""
    low, high = (round((end or 0) * factor + offset, _DECIMALS) for end in (bounds.low, bounds.high))
    low_open, high_open = bounds.low_inclusive is False, bounds.high_inclusive is False
    if bounds.low is None:
        inside = NumberRange("lt" if high_open else "lte", high)
    elif bounds.high is None:
        inside = NumberRange("gt" if low_open else "gte", low)
    else:
        inside = NumberRange("bt", round(low + _STEP * low_open, _DECIMALS), round(high - _STEP * high_open, _DECIMALS))
    return inside, replace(inside, op=_OPPOSITE[inside.op])


def passing(records: Records, threshold: Threshold, wanted: bool, choices: CohortChoices) -> Node:
    """True for those who pass, where meeting the threshold is `wanted` or bars them."""
    good, bad = (threshold.meets, threshold.misses) if wanted else (threshold.misses, threshold.meets)
    unmeasured_pass = choices.missing_measurement == "pass"
    policies = {"unit": choices.missing_unit, "range": choices.missing_range, None: choices.missing_measurement}
    unusable_pass = policies[threshold.needs] == "pass"
    measured = replace(records, columns=threshold.filled)

    if choices.values == "latest":
        if unusable_pass:
            not_bad = negation(any_of(_latest(measured, bad)))
            return not_bad if unmeasured_pass else all_of([not_bad, measured])
        is_good = any_of(_latest(measured, good))
        return any_of([is_good, negation(measured)]) if unmeasured_pass else is_good

    some_good, some_bad = (any_of(replace(records, columns=columns) for columns in side) for side in (good, bad))
    no_bad = negation(some_bad)
    if unmeasured_pass and unusable_pass:
        return any_of([some_good, no_bad]) if wanted else no_bad
    excused: list[Node] = [measured] if unusable_pass else [negation(measured)] if unmeasured_pass else []
    if wanted:
        return any_of([some_good, *(all_of([no_bad, excuse]) for excuse in excused)])
    return all_of([no_bad, any_of([some_good, *excused])])


def _latest(measured: Records, kinds: Sequence[Columns]) -> Iterator[Node]:
    """Tests of which one holds exactly when a record of the latest day that was `measured` is of one of the `kinds`.

    circe has no "latest before the index date", and a test nested in a record cannot see that date. But a record that
    lies between n and 2n days back is the latest if none follows it within n days and none lies in the last n days.
    """
    period, nearest = measured.period, 0
    assert period.earliest is not None
    while period.latest + nearest <= period.earliest:
        stretch = Period(min(period.latest + 2 * nearest, period.earliest), period.latest + nearest)
        none_later = negation(replace(measured, period=Period(-1, -nearest))) if nearest else None
        found = any_of(Records(measured.concepts, stretch, replace(kind, beside=none_later)) for kind in kinds)
        none_nearer = negation(replace(measured, period=Period(stretch.latest - 1, period.latest)))
        yield all_of([none_nearer, found]) if nearest else found
        nearest = 2 * nearest + 1
