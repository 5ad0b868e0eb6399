"""What a user may say about their files."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from msgspec import Meta

InputFormat = Literal["auto", "text", "json", "jsonl", "xml", "csv", "conll"]
INPUT_FORMATS: tuple[str, ...] = get_args(InputFormat)


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    input_format: Annotated[
        InputFormat,
        Meta(description="The format, where name and content mislead. Files that are not text are always recognized."),
    ] = "auto"
    id_column: Annotated[str | None, Meta(description="The column or JSON key that holds each trial's id.")] = None
    text_column: Annotated[str | None, Meta(description="The column or JSON key that holds the criteria.")] = None
    section: Annotated[
        Literal["inclusion", "exclusion"] | None,
        Meta(description="What criteria are that stand under no heading, in a document without its own `section`."),
    ] = None


DEFAULT_OPTIONS = ReadOptions()
