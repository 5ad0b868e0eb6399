"""Which of the text's amounts a form's numbers stand for. A form repeats them, so that people can change them."""

import math
from collections.abc import Iterable

from eligo.documents.span import Span
from eligo.meaning.forms.types import Phrase, Range
from eligo.meaning.passage import Passage
from eligo.meaning.quantities.amount import Amount
from eligo.meaning.vocabulary.units import DAYS

YEARS = {"a": 1.0, "mo": 1 / 12, "wk": 7 / 365, "d": 1 / 365, "h": 1 / 8760, "min": 1 / 525_600}
# People round an age that they turn into years, and count a year as 12 months of 30 days or as 365.
_ROUNDING = 0.025


def range_of(amount: Amount) -> Range | None:
    if amount.low is None and amount.high is None:
        return None
    low, high = (None if end is None else float(f"{end:.12g}") for end in (amount.low, amount.high))
    return Range(low, high, amount.low_inclusive, amount.high_inclusive, amount.limit)


def years_of(amount: Amount) -> Range | None:
    """The amount as an age. A bare number is in years."""
    if amount.limit or (amount.unit or "a") not in YEARS or range_of(amount) is None:
        return None
    factor = YEARS[amount.unit or "a"]
    low, high = (None if end is None else float(f"{end * factor:.4g}") for end in (amount.low, amount.high))
    return Range(low, high, amount.low_inclusive, amount.high_inclusive)


def days_of(amount: Amount) -> float | None:
    """The amount as a look-back."""
    return round(amount.number * DAYS[amount.unit], 6) if amount.unit in DAYS and amount.number > 0 else None


def alike(one: Range | None, other: Range | None, tolerance: float = 1e-9) -> bool:
    if one is None or other is None or one.relative_to != other.relative_to:
        return False
    ends = (
        (one.low, other.low, one.low_inclusive, other.low_inclusive),
        (one.high, other.high, one.high_inclusive, other.high_inclusive),
    )
    return all(
        a is b if a is None or b is None else math.isclose(a, b, rel_tol=tolerance) and with_a == with_b
        for a, b, with_a, with_b in ends
    )


def value_amounts(passage: Passage, value: Range) -> list[Amount]:
    return [a for a in passage.amounts if alike(range_of(a), value) and value.unit in (None, a.unit)]


def age_amounts(passage: Passage, years: Range) -> list[Amount]:
    found = [amount for amount in passage.amounts if alike(years_of(amount), years, _ROUNDING)]
    return [amount for amount in found if amount.sort == "age"] or found


def time_amounts(passage: Passage, days: float, tolerance: float = _ROUNDING) -> list[Amount]:
    return [a for a in passage.amounts if (own := days_of(a)) and math.isclose(own, days, rel_tol=tolerance)]


def distance(name: Phrase, other: Span) -> float:
    """In characters. What is said of a thing follows it more often than not, so words before it count as further."""
    return max(other[0] - name[-1][1], 2 * (name[0][0] - other[1]), 0)


def nearest(passage: Passage, name: Phrase, amounts: Iterable[Amount]) -> Amount | None:
    return min(amounts, key=lambda amount: distance(name, passage.span(amount)), default=None)
