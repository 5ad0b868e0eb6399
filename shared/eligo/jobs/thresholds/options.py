"""What a thresholds job may be told."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from eligo.jobs.contract import JobKind
from eligo.jobs.counting_options import RESOURCES, CountingOptions


@dataclass(frozen=True, slots=True, kw_only=True)
class ThresholdsOptions(CountingOptions):
    measure: Annotated[
        str | None,
        Meta(description="Such as HbA1c, ECOG or age, in any spelling. Without one, the measures are listed."),
    ] = None
    unit: Annotated[str | None, Meta(description="A UCUM unit to convert to, in place of the usual one.")] = None


KIND = JobKind(
    route="thresholds",
    summary="Find the limits that trials set on a measure, in one unit, with the trials behind each.",
    options=ThresholdsOptions,
    resources=RESOURCES,
)
