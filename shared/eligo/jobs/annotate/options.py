"""What an annotate job may be told."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from eligo.jobs.contract import JobKind, Split, WithCorrections


@dataclass(frozen=True, slots=True, kw_only=True)
class AnnotateOptions:
    split: Split = "auto"
    model: Annotated[
        str | None, Meta(description="An entity or category model from a train job, in place of the bundled one.")
    ] = None
    category_model: Annotated[str | None, Meta(description="A category model, where `model` is an entity model.")] = (
        None
    )
    lexicon: Annotated[str | None, Meta(description="An imported lexicon, in place of the bundled one.")] = None
    vocabulary: Annotated[str | None, Meta(description="An imported OMOP vocabulary to link entities to.")] = None
    edits: Annotated[bool, Meta(description="If the input is a brat export, correct what was changed in it.")] = False


@dataclass(frozen=True, slots=True, kw_only=True)
class AnnotateView:
    corrections: Annotated[
        WithCorrections, Meta(description="Ignore people's corrections, apply them, or give `only` corrected trials.")
    ] = "ignore"


KIND = JobKind(
    route="annotate",
    summary="Split trials into criteria and annotate them.",
    options=AnnotateOptions,
    optional_sources=("concept_overrides",),
    resources={"model": "model", "category_model": "model", "lexicon": "lexicon", "vocabulary": "lexicon"},
    view=AnnotateView,
)
