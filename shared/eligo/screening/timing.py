"""When a thing must have held to count, and whether a fact's dates show that it did."""

import math
from dataclasses import dataclass, field

from eligo.cohort.trial import Sought, TrialIndex
from eligo.documents.quantities import Duration, Window
from eligo.screening.facts import Fact

# These all stand for the day of screening: nobody has been enrolled or dosed yet.
_TODAY = (None, "screening", "baseline", "enrollment", "randomization", "consent", "first_dose")


@dataclass(slots=True)
class FactPeriod:
    """What is at most `inner` days old counts, and what is more than `outer` does not.

    The thing must have begun `least` days ago or more. With `ahead`, it may count though it has not yet happened.
    Dates cannot settle the words in `unchecked`.
    """

    inner: float = math.inf
    outer: float = math.inf
    least: int = 0
    unchecked: list[str] = field(default_factory=list)
    ahead: bool = False

    @property
    def is_window(self) -> bool:
        return self.inner < math.inf

    @property
    def words(self) -> str:
        return f"the last {self.outer:,.0f} days"

    def holds(self, first: int, last: int, today: int) -> bool | None:
        """Whether some day from `first` to `last` is surely in the window, or surely before it."""
        return True if today - first <= self.inner else False if today - last > self.outer else None

    def has_lasted(self, fact: Fact, today: int) -> bool:
        return not self.least or bool(fact.when and today - fact.when.last >= self.least)


def period_of(trial: TrialIndex, sought: Sought, *, is_dated_by_onset: bool) -> FactPeriod:
    period, lengths = FactPeriod(), []
    washout = None if sought.leaf.duration is None else sought.criterion.durations[sought.leaf.duration]
    for window in sought.said(Window):
        if window.direction != "after" and window.reference in _TODAY:
            lengths += [math.floor(window.days), math.ceil(window.days)]
        else:
            period.unchecked.append(trial.quote(window))
        period.ahead |= window.direction != "before" and window.reference != "other"
    for duration in sought.said(Duration):
        is_from_today = duration.reference in _TODAY
        low = math.floor(duration.low or 0) + 1 if duration.low_inclusive is False else math.ceil(duration.low or 0)
        # "4 weeks since surgery" names the event itself as its reference; "4 weeks before surgery" names another.
        if duration == washout and low and (is_from_today or duration.direction != "before"):
            lengths.append(low - 1)
        elif duration.kind == "elapsed" and is_from_today and duration.high and not low:
            lengths.append(math.floor(duration.high) - (duration.high_inclusive is False))
        elif duration.kind in ("duration", "elapsed") and is_from_today and is_dated_by_onset and not duration.high:
            period.least = max(period.least, low)
        else:
            period.unchecked.append(trial.quote(duration))
    if lengths:
        period.inner, period.outer = min(lengths), max(lengths)
    period.ahead |= sought.entity.id in trial.planned
    return period
