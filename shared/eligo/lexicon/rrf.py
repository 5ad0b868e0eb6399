"""MRCONSO and MRSTY, the two files of the UMLS that make a lexicon: found by content, and read row by row."""

import gzip
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.lexicon.download import damage_reported, members

# How a row of each file begins. Tabs are what an export from a database has.
_ROW_STARTS = {
    "MRCONSO": re.compile(rb"^\W{0,8}C\w+([|\t])[A-Z]{3}\1[PS]\1(?:[^|\t\n]*\1){11}", re.MULTILINE | re.IGNORECASE),
    "MRSTY": re.compile(rb"^\W{0,8}C\w+([|\t])T\d{3}\b", re.MULTILINE | re.IGNORECASE),
}
FILE_NAME = re.compile(r"(MRCONSO|MRSTY)(\.RRF|\.txt|\.[ct]sv)?(\.a[a-z])?(\.gz)?$", re.IGNORECASE)
# The release's other tables start their rows with a concept too, and any source's code may follow it.
_OTHER_TABLE = re.compile(r"MR(?!CONSO|STY)\w+\.RRF", re.IGNORECASE)
# The full release cuts a large file into MRCONSO.RRF.aa.gz, .ab.gz and so on.
_LATER_PART = re.compile(r"\.a[b-z](\.gz)?$")
_HEAD_BYTES = 16_384
_LONGEST_LINE = 65_536
_ROWS_PER_REPORT = 20_000


@dataclass(frozen=True, slots=True)
class RrfFile:
    """One file. `size` is in the bytes that `open` gives, which may be gzipped."""

    kind: str
    name: str
    size: int
    open: Callable[[], BinaryIO]
    separator: str


@contextmanager
def open_tables(files: Sequence[tuple[str, Path]], limits: Limits) -> Iterator[list[RrfFile]]:
    """The MRCONSO and MRSTY among files, folders and zips, in order of name. Other files are passed over."""
    with ExitStack() as archives:
        tables = []
        for name, path in files:
            with damage_reported(name):
                tables += [table for member in members(name, path, archives, limits) if (table := _recognise(*member))]
        yield sorted(tables, key=lambda table: table.name)


def read_rows(
    tables: Sequence[RrfFile], limits: Limits, report: Callable[[int], None]
) -> Iterator[tuple[str, list[str]]]:
    """Each row's place and fields, but for blank rows and a header. `report` is told how many bytes are done."""
    done, unfinished = 0, b""
    for table, following in zip(tables, [*tables[1:], None], strict=True):
        is_cut = following is not None and _LATER_PART.search(following.name)
        with damage_reported(table.name), table.open() as raw, _unpacked(raw) as stream:
            for number, line in enumerate(iter(partial(stream.readline, _LONGEST_LINE), b""), 1):
                place = f"{table.name}, line {number}"
                if number % _ROWS_PER_REPORT == 0 or len(line) == _LONGEST_LINE:
                    _check_size(place, len(line), stream.tell(), limits)
                    report(done + raw.tell())
                line, unfinished = unfinished + line, b""
                if is_cut and not line.endswith(b"\n"):
                    unfinished = line
                elif fields := _fields(line, table.separator, place):
                    yield place, fields
        done += table.size


def _check_size(place: str, line_bytes: int, unpacked_bytes: int, limits: Limits) -> None:
    if line_bytes == _LONGEST_LINE:
        raise InputError(f"{place}: the line is longer than the limit of {_LONGEST_LINE:,} bytes.")
    if unpacked_bytes > limits.unpacked_bytes:
        raise InputError(f"{place}: the file unpacks to more than the limit of {limits.unpacked_bytes:,} bytes.")


def _fields(line: bytes, separator: str, place: str) -> list[str]:
    try:
        text = line.decode().strip("\ufeff \r\n")
    except UnicodeDecodeError:
        raise InputError(f"{place}: this is not UTF-8 text. Use the file as the UMLS has it.") from None
    if "\r" in text:
        raise InputError(f"{place}: the lines end in a carriage return alone. Save the file with LF or CRLF.")
    fields = text.split(separator)
    return fields if any(fields) and fields[0].upper() != "CUI" else []


def _recognise(name: str, size: int, opener: Callable[[], BinaryIO]) -> RrfFile | None:
    if _OTHER_TABLE.match(PurePosixPath(name).name):
        return None
    with damage_reported(name), opener() as raw, _unpacked(raw) as stream:
        head = stream.read(_HEAD_BYTES)
    for kind, row_start in _ROW_STARTS.items():
        if found := row_start.search(head):
            return RrfFile(kind, name, size, opener, found[1].decode())
    if named := FILE_NAME.match(PurePosixPath(name).name):
        raise InputError(
            f"{name}: holds no rows of {named[1].upper()}. The UMLS has it in UTF-8, with | between the fields."
        )
    return None


def _unpacked(raw: BinaryIO) -> io.BufferedIOBase:
    stream = io.BufferedReader(raw)  # type: ignore[type-var]
    return io.BufferedReader(gzip.GzipFile(fileobj=stream)) if stream.peek(2).startswith(b"\x1f\x8b") else stream
