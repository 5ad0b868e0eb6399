"""A number or range as it stands in the text, before it is known what it is an amount of."""

from dataclasses import dataclass
from typing import Literal

from eligo.documents.quantities import Direction, Limit
from eligo.meaning.vocabulary.numbers import Comparison

Sort = Literal[
    "age", "level", "measurement", "class", "count", "dose", "window", "duration", "elapsed", "washout",
    "life_expectancy", "nothing",
]  # fmt: skip
VALUES = frozenset({"age", "level", "measurement"})
DURATIONS = frozenset({"duration", "elapsed", "washout", "life_expectancy"})


@dataclass(slots=True, eq=False)
class Amount:
    """Words `first` to `stop`. For a time, `reference_stop` ends the event that it is counted from."""

    first: int
    stop: int
    low: float | None = None
    high: float | None = None
    low_inclusive: bool | None = None
    high_inclusive: bool | None = None
    comparison: Comparison | None = None
    unit: str | None = None
    limit: Limit | None = None
    multiplier: float = 1.0
    spelled: bool = False
    aged: bool = False
    sort: Sort = "nothing"
    scale: str | None = None
    levels: tuple[str, ...] = ()
    component: Literal["systolic", "diastolic"] | None = None
    restates: "Amount | None" = None
    follows: "Amount | None" = None
    counted: str | None = None
    per_days: float | None = None
    direction: Direction | None = None
    reference: str | None = None
    reference_first: int = 0
    reference_stop: int = 0

    @property
    def exact(self) -> bool:
        return self.low == self.high

    @property
    def number(self) -> float:
        """The upper end, or the only one."""
        return self.high if self.high is not None else self.low or 0.0

    def compare(self, comparison: Comparison | None, low: float, high: float | None = None) -> None:
        """Set the ends from a comparison with one number, or with the range from `low` to `high`."""
        high = low if high is None else high
        self.comparison = comparison
        self.low, self.high, self.low_inclusive, self.high_inclusive = low, high, True, True
        if comparison in (">", "≥"):
            self.high, self.high_inclusive, self.low_inclusive = None, None, comparison == "≥"
        elif comparison in ("<", "≤", "within", "past"):
            self.low, self.low_inclusive, self.high_inclusive = None, None, comparison != "<"
