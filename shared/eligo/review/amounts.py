"""A limit or a window as a person types it, read by the grammar that reads the criteria."""

from contextlib import suppress
from dataclasses import replace

from eligo.core.errors import InputError
from eligo.documents.phrasing import phrase_number
from eligo.meaning.forms import binding
from eligo.meaning.forms.parsing import parse_range
from eligo.meaning.forms.types import Range
from eligo.meaning.passage import PassageOutline, read_passage
from eligo.meaning.quantities.amount import Amount

_LONGEST = 200


def read_limit(typed: str) -> Range:
    """Such as ">= 9 g/dL", "7 to 10" or "≤ 2.5 x ULN". Its `unit` is None if none was typed."""
    with suppress(InputError):
        return parse_range(typed)
    amount = _amount("Hemoglobin", typed)  # Any test would do, but no name of a scale, which takes a range as its own.
    if amount is None or (value := binding.range_of(amount)) is None:
        raise InputError(f"“{typed[:40]}” is not one limit, such as >= 9 g/dL, 7 to 10 or <= 2.5 x ULN.")
    return replace(value, unit=None if value.relative_to else amount.unit)


def read_age(typed: str) -> Range:
    """In years, unless another unit is typed."""
    with suppress(InputError):
        if not (years := parse_range(typed)).relative_to:
            return years
    if (amount := _amount("Age", typed)) is None or (read := binding.years_of(amount)) is None:
        raise InputError(f"“{typed[:40]}” is not one age limit, such as >= 18, 18 to 65 or < 6 months.")
    return read


def read_window(typed: str) -> float:
    """In days, which a bare number is too."""
    amount = (
        _amount("Stroke within", typed) if typed.strip()[-1:].isalpha() else _amount("Stroke within", f"{typed} days")
    )
    if amount is None or amount.low not in (None, amount.high) or (days := binding.days_of(amount)) is None:
        raise InputError(f"“{typed[:40]}” is not a window, such as 90 days or 6 months.")
    return days


def typed_limit(value: Range) -> str:
    """What `read_limit` reads as this range, but for its unit."""
    if value.low is not None and value.high is not None and value.low_inclusive and value.high_inclusive:
        return (
            f"= {phrase_number(value.low)}"
            if value.low == value.high
            else f"{phrase_number(value.low)} to {phrase_number(value.high)}"
        )
    ends = ((value.low, "≥" if value.low_inclusive else ">"), (value.high, "≤" if value.high_inclusive else "<"))
    return " and ".join(f"{sign} {phrase_number(end)}" for end, sign in ends if end is not None)


def _amount(subject: str, typed: str) -> Amount | None:
    """The one amount that all of the typed words make."""
    if len(typed) > _LONGEST:
        return None
    passage = read_passage(PassageOutline("inclusion", ((" ".join([subject, *typed.split()]), None),)))
    whole = [a for a in passage.amounts if a.first <= len(subject.split()) and a.stop == len(passage.words)]
    return whole[0] if whole else None
