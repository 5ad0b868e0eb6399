"""Telling a table of trials by its shape, where the names of its columns say nothing."""

import csv
import io
import re
from itertools import islice

from eligo.formats.source import HEAD_BYTES

_NAME = re.compile(r"#?[^\W\d][\w.()/-]*(?: [\w.()/#-]+){0,3}")
_CODE = re.compile(r"(?=.*[0-9])[A-Za-z]+[-_/]?[\w/-]*|[0-9]{4}-[0-9-]+")


def is_unnamed_table(text: str) -> bool:
    """Whether a text has a header of names and then rows of as many cells, with an id in each."""
    for separator in filter(text[:200].partition("\n")[0].__contains__, "\t,;|"):
        header, *rows = [
            row for row in islice(csv.reader(io.StringIO(text[:HEAD_BYTES], newline=""), delimiter=separator), 5) if row
        ] or [[]]
        is_header = len(header) > 1 and all(_NAME.fullmatch(name) for name in header)
        if is_header and rows and all(len(row) == len(header) for row in rows[:2]):
            return any(all(_CODE.fullmatch(row[column]) for row in rows[:2]) for column in range(len(header)))
    return False
