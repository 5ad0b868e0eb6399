"""Tables as people save them (CSV with any separator, xlsx, Parquet), and CSV that is safe in a spreadsheet."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import BinaryIO

from eligo.core.errors import ColumnError, InputError
from eligo.core.limits import DEFAULT_LIMITS, Limits
from eligo.formats.names import Columns, find_columns, plain_name
from eligo.formats.source import BOM, NOT_UTF8, PARQUET_SIGNATURE, as_text, bounded_lines, head, is_binary, printable
from eligo.formats.tables import parquet, workbook
from eligo.formats.tables.separated import Cells, Dialect, separated_rows

_SEPARATORS = ",\t;|"
# A table of one column has no separator, whatever its cells hold.
_ONE_COLUMN = Dialect("\x1f")
_ROWS_ABOVE_HEADER = 50
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")
_MARKDOWN_RULE = re.compile(r"\s*+(?::?-++:?\s*)?")
_SHEET_ERRORS = {"#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Header:
    number: int
    names: Sequence[str]
    positions: dict[str, int]
    # None in a workbook.
    dialect: Dialect | None = None

    @property
    def fit(self) -> tuple[int, int]:
        """Of the rows that could be the header, it is the one with most of the wanted columns, then the fullest."""
        return len(self.positions), sum(bool(name.strip()) for name in self.names)

    @property
    def width(self) -> int:
        """The number of columns, not counting what a separator at the end of the line adds."""
        return max((index + 1 for index, name in enumerate(self.names) if name.strip()), default=0)

    def listed(self) -> str:
        return printable(", ".join(" ".join(name.split())[:40] for name in self.names[:20] if name.strip()))


@dataclass(frozen=True, slots=True, kw_only=True)
class TableRow:
    """`cells` has a text for each wanted field whose column the table has. `place` is the file and line."""

    place: str
    cells: dict[str, str]
    header: Header
    problem: str | None = None
    # The line ends before the header does. The cells that it lacks are empty.
    is_short: bool = False


class MissingColumnError(ColumnError):
    def __init__(self, name: str, missing: Sequence[str], header: Header, field: str = "text") -> None:
        message = f"{name}: has no column named {' or '.join(missing)}. Its columns: {header.listed()}."
        super().__init__(message, header.names, field)
        self.header = header


def read_table(
    stream: BinaryIO, name: str, columns: Columns, required: Collection[str] = (), *, limits: Limits = DEFAULT_LIMITS
) -> Iterator[TableRow]:
    """The rows under the header, their cells stripped. Raises InputError at a row that cannot be read.

    `columns` gives each field the names that its column may have; case, spaces and punctuation do not count.
    The mark that `write_csv` puts before a would-be formula is taken off again.
    """
    for row in scan_table(stream, name, columns, required, limits=limits):
        if row.problem:
            raise InputError(f"{row.place}: {row.problem}")
        yield replace(row, cells={field: _unguarded(cell).strip() for field, cell in row.cells.items()})


def scan_table(
    stream: BinaryIO, name: str, columns: Columns, required: Collection[str] = (), *, limits: Limits = DEFAULT_LIMITS
) -> Iterator[TableRow]:
    """As `read_table`, but cells are untouched, and a row that cannot be read comes with its `problem`."""
    start = head(stream)
    if start.startswith(b"PK\3\4"):
        yield from _workbook_rows(stream, name, columns, required, limits)
        return
    if start.startswith(PARQUET_SIGNATURE):
        yield from _parquet_rows(stream, name, columns, required, limits)
        return
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name}: is an old or password-protected Office file. Save it as .xlsx or CSV UTF-8.")
    if is_binary(start):
        raise InputError(f"{name}: {NOT_UTF8}")
    header = _accepted(text_header(start, columns), name, columns, required)
    assert header.dialect
    with as_text(stream) as text:
        lines = bounded_lines(text, limits.record_characters)
        # What stands above the header is blanked, not parsed: a title may hold a stray quote.
        below = chain(("\n" for _ in islice(lines, header.number - 1)), lines)
        rows = separated_rows(below, header.dialect, limits, header.width)
        yield from _body(rows, header, f"{name}, line")


def text_header(start: bytes, columns: Columns) -> Header | None:
    """The likeliest header, and with it the separator, in the start of a file."""
    lines = list(io.StringIO(start.decode("utf-8-sig", errors="replace"), newline=""))
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(_SEPARATORS + ' "\r\n'))
    candidates = []
    for number, line in islice(filled, _ROWS_ABOVE_HEADER):
        for separator in [separator for separator in _SEPARATORS if separator in line] or _ONE_COLUMN.separator:
            dialect = Dialect(separator, padded=line.count(f"{separator} ") == line.count(separator) > 0)
            # A name may run over a line end, inside its quotes.
            row = lines[number - 1 : number + 9]
            names = next(csv.reader(row, delimiter=separator, skipinitialspace=dialect.padded))
            candidates.append(
                Header(number=number, names=names, positions=find_columns(names, columns), dialect=dialect)
            )
    return _likeliest(candidates)


def _likeliest(candidates: Sequence[Header]) -> Header | None:
    if any(candidate.positions for candidate in candidates):
        return max(candidates, key=lambda candidate: candidate.fit)
    # For the message that lists the columns.
    return max(candidates[:3], key=lambda c: (c.fit[1] > 1, -c.number, c.fit[1]), default=None)


def _accepted(header: Header | None, name: str, columns: Columns, required: Collection[str]) -> Header:
    if header is None:
        raise InputError(f"{name}: the file is empty.")
    for field in required:
        if field not in header.positions:
            raise MissingColumnError(name, [repr(alias) for alias in columns[field][:3]], header, field)
    if not header.positions:
        raise MissingColumnError(name, [repr(aliases[0]) for aliases in columns.values()], header)
    names = [plain_name(column) for column in header.names]
    for index in header.positions.values():
        if names.count(names[index]) > 1:
            raise InputError(f"{name}: has more than one column named {header.names[index]!r}. Rename all but one.")
    return header


def _workbook_rows(
    stream: BinaryIO, name: str, columns: Columns, required: Collection[str], limits: Limits
) -> Iterator[TableRow]:
    """The rows of every sheet that has the columns of the sheet that fits best."""
    headers = {
        title: _likeliest(
            [
                Header(number=row.number, names=row.values, positions=find_columns(row.values, columns))
                for row in islice((row for row in rows if any(map(str.strip, row.values))), _ROWS_ABOVE_HEADER)
            ]
        )
        for title, rows in workbook.sheets(stream, name, limits)
    }
    found = {title: header for title, header in headers.items() if header}
    best = max(found.values(), key=lambda h: (h.positions.keys() >= set(required), h.fit[0]), default=None)
    fields = _accepted(best, name, columns, required).positions.keys()
    for title, rows in workbook.sheets(stream, name, limits):
        if title in found and _is_like(found[title].positions.keys(), fields, required):
            yield from _body(rows, _accepted(found[title], name, columns, ()), f"{name}, sheet {title}, row")


def _parquet_rows(
    stream: BinaryIO, name: str, columns: Columns, required: Collection[str], limits: Limits
) -> Iterator[TableRow]:
    names = parquet.column_names(stream, name)
    header = _accepted(Header(number=0, names=names, positions=find_columns(names, columns)), name, columns, required)
    rows = parquet.parquet_rows(stream, name, sorted({names[index] for index in header.positions.values()}), limits)
    cells = (Cells(n, [workbook.cell_text(row.get(column)) for column in names]) for n, row in enumerate(rows, 1))
    yield from _body(cells, header, f"{name}, row")


def _is_like(fields: Collection[str], best: Collection[str], required: Collection[str]) -> bool:
    """One matching word, as on a sheet of notes, does not make a table."""
    return set(fields) >= set(required) and len(fields) >= min(2, len(best))


def _body(rows: Iterable[Cells], header: Header, prefix: str) -> Iterator[TableRow]:
    width = header.width
    for row in rows:
        values = row.values
        filled = [index for index, value in enumerate(values) if value.strip()]
        if row.number <= header.number or not (filled or row.problem) or values == header.names:
            continue
        if header.dialect and header.dialect.separator == "|" and all(map(_MARKDOWN_RULE.fullmatch, values)) and filled:
            continue
        is_short = header.dialect is not None and len(values) < width
        if is_short and values[0].startswith("#"):
            continue
        cells = {field: values[index] if index < len(values) else "" for field, index in header.positions.items()}
        problem = row.problem or _problem(len(values), filled[-1], cells, header)
        yield TableRow(place=f"{prefix} {row.number}", cells=cells, header=header, problem=problem, is_short=is_short)


def _problem(length: int, last_filled: int, cells: dict[str, str], header: Header) -> str | None:
    if header.dialect and last_filled >= len(header.names):
        return (
            f"the row has {last_filled + 1} cells, but the header has {len(header.names)}. "
            f"Put quotes around a cell that holds {header.dialect.separator!r}."
        )
    if header.dialect and length == 1 < header.width:
        return f"the row has 1 cell, but the header has {header.width}. Put quotes around a cell of many lines."
    if error := next((cell for cell in cells.values() if cell in _SHEET_ERRORS), None):
        return f"a cell holds the spreadsheet error {error}. A text that starts with - or = is taken for a formula."
    return None


def safe_cell(value: object) -> str:
    """A cell's text. One that a spreadsheet would run as a formula gets an apostrophe before it; a number does not."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    return f"'{text}" if not isinstance(value, int | float) and _FORMULA.match(text) else text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """CSV in chunks. It starts with a byte-order mark, without which Excel garbles ≥ and µ."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    buffer.write(BOM)
    for row in chain([header], rows):
        writer.writerow(map(safe_cell, row))
        if buffer.tell() > 2**16:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    if buffer.tell():
        yield buffer.getvalue().encode()
