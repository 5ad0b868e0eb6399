"""What screening gives. These are its JSON too."""

from dataclasses import dataclass, field
from typing import Literal

Verdict = Literal["pass", "fail", "unknown"]


@dataclass(frozen=True, slots=True)
class CriterionVerdict:
    """`because` is the fact that decided it, or the question to ask.

    Criteria are numbered from 1, as `eligo annotate` shows them. Number 0 is the registry's age and sex, and death.
    """

    number: int
    verdict: Verdict
    because: str


@dataclass(frozen=True, slots=True)
class PatientVerdict:
    """One patient for one trial. `to_check` counts the criteria that are unknown.

    Where a trial has `arms`, the rest is of `arm`, the one that fits best.
    """

    patient: str
    trial: str
    verdict: Verdict
    to_check: int
    criteria: tuple[CriterionVerdict, ...]
    arm: str | None = None
    arms: dict[str, Verdict] | None = None


@dataclass(frozen=True, slots=True)
class Unmatched:
    """The records' names that Eligo does not know and no criterion has, and the units that it cannot read."""

    names: tuple[str, ...] = ()
    units: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Screening:
    """`results` are ranked within each trial or patient: who passes, who has least left to check, who fails."""

    results: tuple[PatientVerdict, ...]
    unmatched: Unmatched = field(default_factory=Unmatched)
    warnings: tuple[str, ...] = ()
