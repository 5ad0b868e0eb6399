"""The sheets of an Excel workbook as rows of text."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

from eligo.core.limits import Limits
from eligo.formats.archives.office import checked_parts, damage_reported, too_large
from eligo.formats.tables.separated import Cells

_EXCEL_ROWS = 2**20
_ADVICE = "Save it as CSV."


def sheets(stream: BinaryIO, name: str, limits: Limits) -> Iterator[tuple[str, Iterator[Cells]]]:
    """The title and rows of each sheet that is not hidden. A formula gives the value that was saved with it."""
    # Imported here, as it loads numpy and takes a third of a second.
    import openpyxl

    with damage_reported(name, "Excel workbook"):
        checked_parts(stream, name, limits, what="workbook", advice=_ADVICE)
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
    with damage_reported(name, "Excel workbook"):
        # Some programs state a size of one cell for any sheet.
        sheet.reset_dimensions()
        for number, row in enumerate(islice(sheet.iter_rows(values_only=True), _EXCEL_ROWS), 1):
            cells_left -= len(row)
            if cells_left < 0:
                raise too_large(name, limits, what="workbook", advice=_ADVICE)
            if row:
                yield Cells(number, [cell_text(value) for value in row])


def cell_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str) and "_x" in value:
        from openpyxl.utils.escape import unescape

        # Excel stores a carriage return as _x000D_.
        return str(unescape(value)).encode(errors="replace").decode()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
