"""What a prevalence job may be told."""

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta

from eligo.jobs.contract import JobKind
from eligo.jobs.counting_options import RESOURCES, CountingOptions


@dataclass(frozen=True, slots=True, kw_only=True)
class PrevalenceOptions(CountingOptions):
    labels: Annotated[
        Literal["main", "all"], Meta(description="Count a criterion's main category, as the paper does, or all it has.")
    ] = "main"
    concepts: Annotated[
        bool, Meta(description="Count the trials that require, bar, allow or limit each thing, in place of categories.")
    ] = False


KIND = JobKind(
    route="prevalence",
    summary="Count how common each category, or each thing, is among criteria and trials.",
    options=PrevalenceOptions,
    resources=RESOURCES,
)
