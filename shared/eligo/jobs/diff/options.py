"""What a diff job may be told."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any

from msgspec import Meta

from eligo.jobs.annotate.options import AnnotateOptions
from eligo.jobs.contract import JobKind, Split


@dataclass(frozen=True, slots=True, kw_only=True)
class DiffOptions:
    carry_reviews: Annotated[
        bool, Meta(description="Carry the old version's reviews to the new version's unchanged criteria.")
    ] = True
    model: Annotated[str | None, Meta(description="An entity model, for a version that is not annotated yet.")] = None
    split: Split = "auto"


KIND = JobKind(
    route="diff",
    summary="Find what an amendment changed, and whether each change admits more people or fewer.",
    options=DiffOptions,
    sources=("old", "new"),
    resources={"model": "model"},
)


def annotation_like(old: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The options with which to annotate a new version: the `old` job's, but for those `given` to the diff."""
    own = {**old, **{name: value for name, value in given.items() if value not in (None, "auto")}}
    return {field.name: own[field.name] for field in fields(AnnotateOptions) if field.name in own}
