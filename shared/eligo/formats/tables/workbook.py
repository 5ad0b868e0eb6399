"""The sheets of an Excel workbook as rows of text."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.formats.archives.zips import Zip
from eligo.formats.source import the_limit
from eligo.formats.tables.separated import Cells

_EXCEL_ROWS = 2**20
_MOST_PARTS = 10_000


def is_workbook(archive: Zip) -> bool:
    return any(entry.name == "xl/workbook.xml" for entry in islice(archive, _MOST_PARTS))


def sheets(stream: BinaryIO, name: str, limits: Limits) -> Iterator[tuple[str, Iterator[Cells]]]:
    """The title and rows of each sheet that is not hidden. A formula gives the value that was saved with it."""
    # Imported here, as it loads numpy and takes a third of a second.
    import openpyxl

    with _damage_reported(name):
        parts = list(islice(Zip(stream), _MOST_PARTS + 1))
        if len(parts) > _MOST_PARTS:
            raise InputError(f"{name}: the workbook has more than {_MOST_PARTS:,} parts. Save it as CSV.")
        if sum(part.size for part in parts) > limits.workbook_bytes:
            raise _too_large(name, limits)
        with warnings.catch_warnings():
            # They are about styles and extensions, which are not read.
            warnings.simplefilter("ignore")
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    try:
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _rows(sheet, name, limits)
    finally:
        book.close()


def _rows(sheet: Any, name: str, limits: Limits) -> Iterator[Cells]:
    # One cell in the last column stands for 16,384, so a small file can hold a vast sheet.
    cells_left = limits.workbook_bytes // 16
    with _damage_reported(name):
        # Some programs state a size of one cell for any sheet.
        sheet.reset_dimensions()
        for number, row in enumerate(islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS), 1):
            cells_left -= len(row)
            if cells_left < 0:
                raise _too_large(name, limits)
            if row:
                yield Cells(number, ["" if value is None else _text(value) for value in row])


def _too_large(name: str, limits: Limits) -> InputError:
    limit = the_limit(limits.workbook_bytes, "bytes", "workbook_bytes")
    return InputError(f"{name}: the workbook unpacks to more than {limit}. Save it as CSV.")


def _text(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, str):
        # Excel stores a carriage return as _x000D_.
        return str(unescape(value)).encode(errors="replace").decode()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    # openpyxl has no error class of its own for a damaged file: it raises whatever its parsing runs into.
    except Exception as error:
        cause = error.__cause__ or error
        raise InputError(f"{name}: is not a readable Excel workbook ({str(cause)[:120]}).") from None
