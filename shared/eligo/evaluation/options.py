"""What can be chosen about an evaluation."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

ProtocolName = Literal["all", "omop8", "chia15", "flat"]
MAX_RESAMPLES = 100_000
MAX_MERGES = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class EvaluationOptions:
    protocol: Annotated[
        ProtocolName,
        Meta(description="What is scored: every type, the paper's eight, Chia's 15, or the longest flat fragments."),
    ] = "all"
    label_map: Annotated[
        dict[str, str], Meta(description="New names for entity and relation types, given to both sides first.")
    ] = field(default_factory=dict)
    types: Annotated[tuple[str, ...], Meta(description="Score only these of the protocol's types.")] = ()
    merge: Annotated[
        tuple[tuple[str, ...], ...],
        Meta(description="Groups of types to score as one, each in a row of its own (categorical relaxation)."),
    ] = ()
    ignore_set_aside: Annotated[
        bool, Meta(description="Drop predictions in stretches that the gold set aside unannotated.")
    ] = False
    gold_only: Annotated[
        Literal["missing", "skip"],
        Meta(description="For a gold document with no predicted one: count its references as missing, or skip it."),
    ] = "missing"
    reviewed_only: Annotated[
        bool, Meta(description="Where the gold is Eligo's output, score only the criteria that a person has reviewed.")
    ] = False
    resamples: Annotated[
        int, Meta(description="Bootstrap samples of the trials; 0 for no intervals.", ge=0, le=MAX_RESAMPLES)
    ] = 1000
    seed: Annotated[int, Meta(description="Seed of the bootstrap.", ge=0)] = 0

    def __post_init__(self) -> None:
        if not all(old and new for old, new in self.label_map.items()):
            raise ValueError("A label mapping needs both the old name and the new one.")
        if any(len({name.casefold() for name in group if name}) < 2 for group in self.merge):
            raise ValueError("A merge needs at least two different types.")
        if len(self.merge) > MAX_MERGES:
            raise ValueError(f"At most {MAX_MERGES} merges can be scored at a time.")
