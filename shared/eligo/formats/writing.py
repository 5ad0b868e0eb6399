"""The formats that documents can be written in. A writer's module is imported when it is first used."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from eligo.documents.document import Document
from eligo.formats import jsonl

if TYPE_CHECKING:
    from eligo.formats.output.csv_output import Chosen


@dataclass(frozen=True, slots=True)
class Writer:
    media_type: str
    extension: str
    write: Callable[[Iterable[Document]], Iterator[bytes]]
    # A format with rows can leave criteria out.
    write_chosen: Callable[[Iterable[Document], "Chosen"], Iterator[bytes]] | None = None


def _output(name: str) -> Callable[..., Iterator[bytes]]:
    return lambda *arguments: resolve_name(f"eligo.formats.output.{name}")(*arguments)


def _table(name: str) -> Writer:
    return Writer("text/csv", "csv", _output(name), _output(name))


WRITERS: dict[str, Writer] = {
    "jsonl": Writer("application/x-ndjson", "jsonl", jsonl.write),
    "csv": _table("csv_output:write_criteria"),
    "entities-csv": _table("csv_output:write_entities"),
    "rules-csv": _table("rules_output:write"),
    "brat": Writer("application/zip", "zip", _output("brat_output:write")),
    "label-studio": Writer("application/json", "json", _output("label_studio_output:write")),
}
