"""One eligibility criterion, with what annotation adds to it."""

from dataclasses import dataclass, field
from typing import Literal

from eligo.core.frozen import maker, restore
from eligo.documents.logic import Logic
from eligo.documents.quantities import Count, Dose, Duration, Result, Value, Window
from eligo.documents.scope import Exemption, Plan, Proviso

Section = Literal["inclusion", "exclusion", "unknown"]
Reader = Literal["bundled", "model", "person"]
# A reading below this confidence needs a look before it is used.
DOUBTFUL_BELOW = 0.8


@dataclass(frozen=True, slots=True, kw_only=True)
class Term:
    """A stretch of text that the lexicon knows, with its one semantic type."""

    start: int
    end: int
    semantic_type: str
    concept: str | None = None


make_term = maker(Term)


@dataclass(frozen=True, slots=True, kw_only=True)
class CategoryScore:
    id: str
    score: float = 1.0
    group: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Criterion:
    """`text` is the document's text from `start` to `end` as `cleaning.clean` gives it.

    `parent` is layout: the criterion that this one is nested under. `part_of` is logic: the criterion whose tree takes
    this one's in, so that this one must not be applied by itself. `applies_to` limits the criterion, or a sentence of
    it, to some people. `logic` is None only before annotation.

    `form` is the criterion's meaning in the notation of `meaning.forms`, from which its logic, roles, exemptions and
    attachments follow. `confidence` is the chance that it admits exactly the right people, its nested items included.
    """

    start: int
    end: int
    text: str = ""
    section: Section = "unknown"
    headings: tuple[str, ...] = ()
    arm: str | None = None
    parent: int | None = None
    categories: tuple[CategoryScore, ...] = ()
    terms: tuple[Term, ...] = ()
    type_frequencies: dict[str, float] = field(default_factory=dict)
    values: tuple[Value, ...] = ()
    windows: tuple[Window, ...] = ()
    durations: tuple[Duration, ...] = ()
    counts: tuple[Count, ...] = ()
    doses: tuple[Dose, ...] = ()
    results: tuple[Result, ...] = ()
    plans: tuple[Plan, ...] = ()
    applies_to: tuple[Proviso, ...] = ()
    exemptions: tuple[Exemption, ...] = ()
    logic: Logic | None = None
    part_of: int | None = None
    form: str | None = None
    confidence: float | None = None
    reader: Reader | None = None

    __setstate__ = restore

    @property
    def doubtful(self) -> bool:
        """So is a reading that the first release stored, which has no confidence."""
        return self.logic is not None if self.confidence is None else self.confidence < DOUBTFUL_BELOW
