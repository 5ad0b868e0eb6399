"""The reader of each format."""

from collections.abc import Callable, Iterator

from eligo.formats.annotations.conll import read_conll
from eligo.formats.protocols.pdf import read_pdf
from eligo.formats.protocols.plain_text import read_text
from eligo.formats.protocols.word import read_word
from eligo.formats.records.files import read_json, read_json_lines, read_parquet
from eligo.formats.registries.euctr import read_euctr
from eligo.formats.registries.xml_trials import read_xml
from eligo.formats.source import Record, SourceFile
from eligo.formats.tables.trials import read_trial_table

Reader = Callable[[SourceFile], Iterator[Record]]

#: By the name that `detection.detect` gives.
READERS: dict[str, Reader] = {
    "text": read_text,
    "json": read_json,
    "jsonl": read_json_lines,
    "xml": read_xml,
    "csv": read_trial_table,
    "conll": read_conll,
    "euctr": read_euctr,
    "pdf": read_pdf,
    "parquet": read_parquet,
}

#: By the part that tells an office file from any other zip.
OFFICE_READERS: dict[str, Reader] = {"xl/workbook.xml": read_trial_table, "word/document": read_word}
#: These read a file from its end.
NEED_RANDOM_ACCESS = ("pdf", "parquet")
