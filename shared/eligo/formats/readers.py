"""The reader of each format. Its module is imported when a file first needs it."""

from collections.abc import Callable, Iterator
from pkgutil import resolve_name

from eligo.formats.source import Record, SourceFile

Reader = Callable[[SourceFile], Iterator[Record]]


def _reader(name: str) -> Reader:
    return lambda source: resolve_name(f"eligo.formats.{name}")(source)


#: By the name that `detection.detect` gives.
READERS: dict[str, Reader] = {
    "text": _reader("protocols.plain_text:read_text"),
    "json": _reader("records.files:read_json"),
    "jsonl": _reader("records.files:read_json_lines"),
    "xml": _reader("registries.xml_trials:read_xml"),
    "csv": _reader("tables.trials:read_trial_table"),
    "conll": _reader("annotations.conll:read_conll"),
    "euctr": _reader("registries.euctr:read_euctr"),
    "pdf": _reader("protocols.pdf:read_pdf"),
    "parquet": _reader("records.files:read_parquet"),
}

#: By the part that tells an office file from any other zip.
OFFICE_READERS: dict[str, Reader] = {
    "xl/workbook.xml": READERS["csv"],
    "word/document": _reader("protocols.word:read_word"),
}
#: These read a file from its end.
NEED_RANDOM_ACCESS = ("pdf", "parquet")
