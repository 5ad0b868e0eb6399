"""What is recorded of a patient, whatever file it came from."""

import math
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from eligo.documents.quantities import Bounded


class FactLabel(NamedTuple):
    """What a fact is about, as the file names it. `type` is an entity type, and each code is (system, code)."""

    text: str
    type: str | None = None
    codes: tuple[tuple[str, str], ...] = ()


AGE, BIRTH, SEX, DEATH = (FactLabel(text, "Person") for text in ("age", "birth date", "sex", "death"))


class Days(NamedTuple):
    """Some day from `first` to `last`, as ordinals. "2024" is any day of that year."""

    first: int
    last: int

    @classmethod
    def by(cls, days: "Days") -> "Days":
        """Of a thing that was on record by then, and began at any time before."""
        return cls(0, days.last)

    def __str__(self) -> str:
        last = date.fromordinal(self.last)
        if self.first == self.last:
            return f"on {last.day} {last:%b} {last.year}"
        if not self.first:
            return f"by {last.day} {last:%b} {last.year}"
        return f"in {last:%b} {last.year}" if self.last - self.first < 31 else f"in {last.year}"


class Interval(NamedTuple):
    """The numbers that a value may be: one, or those that "< 0.01" allows."""

    low: float
    high: float

    def meets(self, bounds: Bounded) -> bool | None:
        """None if some of them are within the bounds and some are not."""
        low = -math.inf if bounds.low is None else bounds.low
        high = math.inf if bounds.high is None else bounds.high
        open_low, open_high = bounds.low_inclusive is False, bounds.high_inclusive is False
        if self.high < low or self.low > high or (open_low and self.high == low) or (open_high and self.low == high):
            return False
        if self.low < low or self.high > high or (open_low and self.low == low) or (open_high and self.high == high):
            return None
        return True


@dataclass(slots=True, kw_only=True, eq=False)
class Fact:
    """`answer` is whether the patient has the thing, or a test was positive; None if the record does not say.

    `value` is as written. `number` is what it reads as, in `unit`, and `low` and `high` are the normal range.
    `ongoing` is None where the record does not say whether the thing is over. Patients may share a fact.
    """

    label: FactLabel
    answer: bool | None = True
    value: str = ""
    number: Interval | None = None
    unit: str = ""
    low: float | None = None
    high: float | None = None
    when: Days | None = None
    ended: Days | None = None
    ongoing: bool | None = None
    _words: str = field(default="", init=False, repr=False)

    def __str__(self) -> str:
        if not self._words:
            value = f"{' ' if self.number else ': '}{self.value} {self.unit}".rstrip() if self.value else ""
            state = f", ended {self.ended}" if self.ended else ", ongoing" if self.ongoing else ""
            state = state or (", over" if self.ongoing is False and not self.value else "")
            self._words = f"{self.label.text}{value}{f' {self.when}' if self.when else ''}{state}"
        return self._words


@dataclass(frozen=True, slots=True)
class Patient:
    id: str
    facts: list[Fact] = field(default_factory=list, repr=False)


class Finding(NamedTuple):
    """Whether something is true of a patient, and why. If that is unknown, `because` says what to find out."""

    truth: bool | None
    because: str
