"""The tables of an Athena download, found by their headers and read row by row."""

import csv
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import IO

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.lexicon.download import damage_reported, members

# The columns that are read from each table, in the order that rows give them. The first few tell the table.
COLUMNS = {
    "CONCEPT": (
        "concept_id", "concept_name", "domain_id", "vocabulary_id", "concept_class_id", "standard_concept",
        "concept_code", "invalid_reason",
    ),
    "CONCEPT_SYNONYM": ("concept_id", "concept_synonym_name"),
    "CONCEPT_RELATIONSHIP": ("concept_id_1", "concept_id_2", "relationship_id", "invalid_reason"),
    "VOCABULARY": ("vocabulary_id", "vocabulary_version"),
}  # fmt: skip
_TELLING_COLUMNS = 2
_HEAD_BYTES = 8192
_ROWS_PER_REPORT = 20_000


@dataclass(frozen=True, slots=True, kw_only=True)
class AthenaFile:
    """One file of the download. `header_line` counts from 1."""

    kind: str
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    header: tuple[str, ...]
    header_line: int
    delimiter: str
    quoted: bool

    def rows(self, report: Callable[[int], None]) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row's line number and its `COLUMNS`. `report` is told how many bytes have been read."""
        if missing := [column for column in COLUMNS[self.kind] if column not in self.header]:
            raise InputError(f"{self.name} lacks the column {', '.join(missing)}.")
        positions = [self.header.index(column) for column in COLUMNS[self.kind]]
        pick, width = itemgetter(*positions), len(self.header)
        # An editor that trims line ends takes the tab before an empty last column with it.
        fewest = width - (self.header[-1] == "invalid_reason")
        with self.open() as stream, io.TextIOWrapper(stream, encoding="utf-8-sig", newline="") as text:
            quoting = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
            reader = csv.reader(text, delimiter=self.delimiter, quoting=quoting)  # type: ignore[arg-type]
            try:
                for row in reader:
                    line = reader.line_num
                    if line <= self.header_line or not any(row):
                        continue
                    if len(row) != width:
                        if not "".join(row).strip():
                            continue
                        if not fewest <= len(row) < width:
                            raise InputError(f"{self.name}, line {line}: {len(row)} fields, but {width} columns.")
                        row.append("")
                    if line % _ROWS_PER_REPORT == 0:
                        report(stream.tell())
                    yield line, pick(row)
            except UnicodeDecodeError:
                raise InputError(f"{self.name} is not UTF-8 text. Use the file as Athena gave it.") from None
            except (csv.Error, zipfile.BadZipFile, zlib.error, EOFError) as error:
                raise InputError(f"{self.name} is damaged near line {reader.line_num}: {error}") from None


@contextmanager
def open_tables(files: Sequence[tuple[str, Path]], limits: Limits) -> Iterator[list[AthenaFile]]:
    """The known tables among files, folders and zips. The download's other files are passed over."""
    with ExitStack() as archives:
        tables = []
        for name, path in files:
            with damage_reported(name):
                tables += [table for member in members(name, path, archives, limits) if (table := _recognise(*member))]
        if sum(table.size for table in tables) > limits.unpacked_bytes:
            raise InputError(f"The vocabulary unpacks to more than the limit of {limits.unpacked_bytes:,} bytes.")
        yield tables


def _recognise(name: str, size: int, opener: Callable[[], IO[bytes]]) -> AthenaFile | None:
    with opener() as stream:
        head = stream.read(_HEAD_BYTES).decode("utf-8-sig", errors="replace")
    for number, line in enumerate(io.StringIO(head, newline=None), start=1):
        delimiter = max("\t,;|", key=line.count)
        header = tuple(cell.strip().strip('"').lower() for cell in line.split(delimiter))
        for kind, columns in COLUMNS.items():
            if set(columns[:_TELLING_COLUMNS]) <= set(header):
                # Athena quotes nothing, and its names hold lone quotation marks. Programs that save it again do quote.
                quoted = delimiter != "\t" or line.startswith('"')
                return AthenaFile(
                    kind=kind,
                    name=name,
                    size=size,
                    open=opener,
                    header=header,
                    header_line=number,
                    delimiter=delimiter,
                    quoted=quoted,
                )
    return None
