"""What the user chooses. The defaults turn nobody away for lack of data."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, get_args

from eligo.core.errors import InputError
from eligo.documents.criterion import DOUBTFUL_BELOW

Absent = Literal["unknown", "no"]
Grouping = Literal["trial", "patient"]
STALE_AFTER = 365


def today() -> date:
    return datetime.now().astimezone().date()


@dataclass(frozen=True, slots=True, kw_only=True)
class ScreeningChoices:
    """Without `by`, each patient's trials are ranked if there are more trials than patients."""

    on: date = field(default_factory=today)
    absent: Absent = "unknown"
    min_confidence: float = DOUBTFUL_BELOW
    stale_after: int = STALE_AFTER
    by: Grouping | None = None
    top: int | None = None

    def __post_init__(self) -> None:
        for is_right, rule in (
            (self.absent in get_args(Absent), "absent is 'unknown' or 'no'."),
            (0 <= self.min_confidence <= 1, "min_confidence is from 0 to 1."),
            (self.stale_after >= 0, "stale_after is a number of days."),
            (self.by in (None, *get_args(Grouping)), "by is 'trial' or 'patient'."),
            (self.top is None or self.top > 0, "top is 1 or more."),
        ):
            if not is_right:
                raise InputError(rule)
