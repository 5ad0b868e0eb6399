"""The options of every job kind that counts across trials."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from eligo.jobs.contract import Shelf, Split

RESOURCES: dict[str, Shelf] = {"model": "model", "lexicon": "lexicon"}


@dataclass(frozen=True, slots=True, kw_only=True)
class CountingOptions:
    split: Split = "auto"
    model: Annotated[str | None, Meta(description="Annotate with this model, even what is annotated already.")] = None
    lexicon: Annotated[str | None, Meta(description="The imported lexicon that the model was trained with.")] = None
