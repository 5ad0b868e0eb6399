"""What became of each criterion, and the cohorts made of them. These are the fields of the job's JSON."""

from dataclasses import dataclass
from typing import Any, Literal

from eligo.cohort.choices import CohortChoices

FORMAT_VERSION = 1

Status = Literal["translated", "partial", "review", "off", "no_rule"]
Effect = Literal["none", "widens", "narrows", "either"]


@dataclass(frozen=True, slots=True)
class Note:
    """`effect` compares the cohort with the people whom the trial would take."""

    kind: Literal["left_out", "assumed", "unsure", "override"]
    text: str
    effect: Effect = "none"


@dataclass(frozen=True, slots=True, kw_only=True)
class AccountEntry:
    """`criterion` is its number, from 1, or "age" or "sex" for the registry's fields.

    `rule` names the inclusion rule that holds it, and `test` says in words what that asks of a record.
    `confidence` is that of the criterion's reading.
    """

    criterion: str
    text: str
    section: str
    start: int | None = None
    end: int | None = None
    status: Status
    effect: Effect = "none"
    flagged: bool = False
    rule: str | None = None
    test: str | None = None
    notes: tuple[Note, ...] = ()
    confidence: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Cohort:
    """One arm of one trial. It has an `expression` (ATLAS JSON) or a `refusal`, never both."""

    trial: str
    arm: str | None = None
    refusal: str | None = None
    warnings: tuple[str, ...] = ()
    account: tuple[AccountEntry, ...] = ()
    expression: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        return f"{self.trial}, {self.arm}" if self.arm else self.trial


@dataclass(frozen=True, slots=True, kw_only=True)
class CohortReport:
    format_version: int = FORMAT_VERSION
    vocabulary: str
    choices: CohortChoices
    cohorts: tuple[Cohort, ...]
