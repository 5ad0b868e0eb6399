"""The numbers and results that a criterion states. All are as written: negation shows in roles and logic, not here."""

from dataclasses import dataclass
from typing import Literal

from eligo.documents.scope import Proviso
from eligo.documents.span import Span

Direction = Literal["before", "after", "around"]
Limit = Literal["ULN", "LLN"]
ValueKind = Literal["age", "level", "measurement"]
DurationKind = Literal["duration", "elapsed", "washout", "life_expectancy"]
Outcome = Literal["positive", "negative", "normal", "abnormal", "high", "low", "class"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Attribute:
    """Words from `start` to `end` that say something of entities.

    `entities` holds the ids of all of them ("AST and ALT ≤ 3 x ULN"), and `entity` that of the nearest.
    They are empty and None where no entity was found.
    """

    start: int = 0
    end: int = 0
    entity: str | None = None
    entities: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Bounded(Attribute):
    """An open end is None, and so is its `*_inclusive`. One exact number has `low` equal to `high`."""

    low: float | None = None
    high: float | None = None
    low_inclusive: bool | None = None
    high_inclusive: bool | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Value(Bounded):
    """A bound or range on an age, measurement, score, stage or grade.

    Numbers are in `unit` (UCUM) with multipliers worked out: "1.5 x 10^9/L" is 1.5e9 "/L". With `relative_to` they
    multiply that limit of normal instead. `kind` is "age" only for the candidate's present age, entity or no entity.

    A "level" lies on the ordinal `scale` ("stage", "grade", "ECOG", …). Where sub-stages or letters are written,
    `levels` lists what is admitted and overrules the range: "IIIC or IV" is 3 to 4, with levels ("IIIC", "IV").

    `applies_to` says whom this threshold is for. `restates` indexes the criterion's value that this one repeats in
    other units: the two are one test, and the logic tree names only the first.
    `component` tells apart the halves of "160/100".
    """

    kind: ValueKind = "measurement"
    unit: str | None = None
    relative_to: Limit | None = None
    scale: str | None = None
    levels: tuple[str, ...] = ()
    component: Literal["systolic", "diastolic"] | None = None
    applies_to: Proviso | None = None
    restates: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Window(Attribute):
    """The entity happened at most `days` before, after or on either side of `reference`.

    `reference` is "screening", "baseline", "enrollment", "randomization", "consent", "first_dose", "last_dose" or
    "study_end"; "other" for an event that only `reference_span` names; None for the day of assessment.
    """

    days: float
    direction: Direction = "before"
    reference: str | None = None
    reference_span: Span | None = None
    applies_to: Proviso | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Duration(Bounded):
    """A length of time that is no window, with `low` and `high` in days. `reference` is as in `Window`.

    - "duration": the entity has lasted so long ("for at least 3 months").
    - "elapsed": the entity happened, and so long ago ("diagnosed at least 6 months before screening").
    - "washout": the entity need not have happened, but if it did, then at least `low` days ago
      ("at least 4 weeks since chemotherapy").
    - "life_expectancy": the candidate is expected to live so long.
    """

    kind: DurationKind = "duration"
    direction: Direction | None = None
    reference: str | None = None
    reference_span: Span | None = None
    applies_to: Proviso | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Count(Bounded):
    """How many times or of how many: `of` is the word counted ("lines"), `per_days` the period of a frequency."""

    of: str | None = None
    per_days: float | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Dose(Bounded):
    """An amount of a drug or of radiation, in `unit` (UCUM)."""

    unit: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Result(Attribute):
    """The outcome of a test, in a word: "negative pregnancy test", "elevated bilirubin".

    "Negative" said of a condition and not of a test ("HIV negative") is no result: it negates the entity.
    A "class" has letters and no number ("Child-Pugh B or C"): `levels` lists those admitted on its `scale`.
    """

    outcome: Outcome
    scale: str | None = None
    levels: tuple[str, ...] = ()
