"""What a cohort job may be told, and what may be asked of its result."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from eligo.cohort.choices import CohortChoices
from eligo.cohort.sql import Target
from eligo.jobs.contract import JobKind, Split


@dataclass(frozen=True, slots=True, kw_only=True)
class CohortOptions(CohortChoices):
    vocabulary: Annotated[str, Meta(description="An imported OMOP vocabulary.")]
    model: Annotated[str | None, Meta(description="An entity model, for input that is not annotated yet.")] = None
    split: Split = "auto"


@dataclass(frozen=True, slots=True, kw_only=True)
class CohortView(Target):
    cohort: Annotated[int | None, Meta(description="Only the cohort of this number, from 1, in `atlas` or `sql`.")] = (
        None
    )


KIND = JobKind(
    route="cohort",
    summary="Make OMOP cohort definitions of trials, with an account of every criterion.",
    options=CohortOptions,
    optional_sources=("overrides", "concept_overrides"),
    resources={"vocabulary": "lexicon", "model": "model"},
    view=CohortView,
)
