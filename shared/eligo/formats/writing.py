"""The formats that documents can be written in."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.formats.output import brat_output, csv_output, label_studio_output, rules_output


@dataclass(frozen=True, slots=True)
class Writer:
    media_type: str
    extension: str
    write: Callable[[Iterable[Document]], Iterator[bytes]]
    # A format with rows can leave criteria out.
    write_chosen: Callable[[Iterable[Document], csv_output.Chosen], Iterator[bytes]] | None = None


WRITERS: dict[str, Writer] = {
    "jsonl": Writer("application/x-ndjson", "jsonl", jsonl.write),
    "csv": Writer("text/csv", "csv", csv_output.write_criteria, csv_output.write_criteria),
    "entities-csv": Writer("text/csv", "csv", csv_output.write_entities, csv_output.write_entities),
    "rules-csv": Writer("text/csv", "csv", rules_output.write, rules_output.write),
    "brat": Writer("application/zip", "zip", brat_output.write),
    "label-studio": Writer("application/json", "json", label_studio_output.write),
}
