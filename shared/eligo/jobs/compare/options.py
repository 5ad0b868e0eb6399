"""What a compare job may be told."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from eligo.comparing.drafts import COMMON
from eligo.jobs.contract import JobKind
from eligo.jobs.counting_options import RESOURCES, CountingOptions


@dataclass(frozen=True, slots=True, kw_only=True)
class CompareOptions(CountingOptions):
    common: Annotated[
        float, Meta(description="The share of peers that must have a criterion for the draft to lack it.", gt=0, le=1)
    ] = COMMON


KIND = JobKind(
    route="compare",
    summary="Set a draft's criteria, limits and windows among those of its peers, and find what it lacks.",
    options=CompareOptions,
    sources=("input", "peers"),
    resources=RESOURCES,
)
