"""The differences as they are stored and shown."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from eligo.documents.criterion import Section

FORMAT_VERSION = 1

Change = Literal["same", "changed", "added", "removed"]
# More people pass; fewer do; some more and some fewer; the same people; or only a person can tell.
Effect = Literal["wider", "narrower", "both", "none", "unknown"]
EFFECT_WORDS: dict[Effect, str] = {
    "wider": "wider",
    "narrower": "narrower",
    "both": "wider for some, narrower for others",
    "none": "admits the same people",
    "unknown": "effect unknown",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Difference:
    """`old` and `new` are texts, and their numbers count from 1. `doubts` says why a `doubtful` effect needs a look."""

    change: Change
    old: str | None = None
    new: str | None = None
    effect: Effect | None = None
    doubtful: bool = False
    doubts: tuple[str, ...] = ()
    summary: str = ""
    section: Section = "unknown"
    old_number: int | None = None
    new_number: int | None = None

    @property
    def place(self) -> str:
        """As in "exclusion criterion 7 (was 6)"."""
        if (number := self.new_number or self.old_number) is None:
            return "the registry's field"
        name = f"{self.section} criterion {number}".removeprefix("unknown ")
        if self.new is None:
            return f"old {name}"
        return name if self.old_number in (None, number) else f"{name} (was {self.old_number})"


@dataclass(frozen=True, slots=True, kw_only=True)
class TrialDifferences:
    """`number` is the trial's place in the new version, from 1. `registry` has the structured fields that changed.

    `reviews` counts the criteria of the new version for which a review of the old one holds.
    """

    id: str
    old_id: str | None = None
    number: int | None = None
    change: Change | None = None
    error: str | None = None
    warnings: tuple[str, ...] = ()
    reviews: int = 0
    registry: tuple[Difference, ...] = ()
    criteria: tuple[Difference, ...] = ()

    @property
    def name(self) -> str:
        return self.id if self.old_id in (None, self.id) else f"{self.old_id} → {self.id}"

    @property
    def rows(self) -> tuple[Difference, ...]:
        return (*self.registry, *self.criteria)

    @property
    def tally(self) -> str:
        if self.change in ("added", "removed"):
            return f"only in the {'new' if self.change == 'added' else 'old'} version"
        counts = Counter(row.change for row in self.rows)
        kinds: tuple[Change, ...] = ("changed", "added", "removed", "same")
        return ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds if counts[kind]) or "no criteria"
