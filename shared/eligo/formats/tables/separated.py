"""Rows of separated text, such as CSV, in which one broken row costs no other."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from eligo.core.limits import Limits
from eligo.formats.source import NOT_UTF8, is_undecoded, record_too_long

# The `csv` module's own limit is global, and lower than a document's. Rows are bounded by `_Lines` instead.
csv.field_size_limit(2**31 - 1)

_BAD_QUOTES = 'a quote (") is not closed, or one inside a quoted cell is not doubled.'


@dataclass(frozen=True, slots=True)
class Cells:
    """A row of a file or a sheet, with the number of the line on which it starts."""

    number: int
    values: list[str]
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class Dialect:
    separator: str
    # Whether a space follows each separator. If not, a cell's leading spaces are part of its text.
    padded: bool = False


class _RowTooLongError(Exception):
    pass


class _Lines:
    """Feeds the `csv` module, and remembers the lines of the current row so that they can be read again."""

    def __init__(self, lines: Iterable[str], limit: int) -> None:
        self._fresh = enumerate(lines, 1)
        self._again: deque[tuple[int, str]] = deque()
        self._repeated_to = 0
        self._limit = limit
        self._size = 0
        self.row: list[tuple[int, str]] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.row.append(self._again.popleft() if self._again else next(self._fresh))
        # Each line is charged for its bookkeeping too, or millions of empty ones would cost gigabytes.
        self._size += max(len(self.row[-1][1]), 16)
        if self._size > self._limit:
            raise _RowTooLongError
        return self.row[-1][1]

    def begin_row(self) -> None:
        self.row, self._size = [], 0

    def repeat_all_but_first(self) -> bool:
        """No line is read more than twice, which keeps the time linear. Tells whether none had to be dropped."""
        rest = [line for line in self.row[1:] if line[0] > self._repeated_to]
        self._again.extendleft(reversed(rest))
        self._repeated_to = max(self._repeated_to, self.row[-1][0])
        return len(rest) == len(self.row) - 1


def separated_rows(lines: Iterable[str], dialect: Dialect, limits: Limits, width: int) -> Iterator[Cells]:
    """The rows of the lines. After a broken row, reading goes on at the next one of `width` cells."""
    feed = _Lines(lines, limits.record_characters)
    reader = csv.reader(feed, delimiter=dialect.separator, skipinitialspace=dialect.padded, strict=True)
    lost = False
    while True:
        feed.begin_row()
        try:
            values = next(reader)
        except StopIteration:
            return
        except (csv.Error, _RowTooLongError) as error:
            problem = _BAD_QUOTES if isinstance(error, csv.Error) else record_too_long(limits, "row")
            row = _broken_row(feed, dialect, width, problem)
            if not (lost and row.problem and len(row.values) < width):
                yield row
            lost = row.problem is not None
        else:
            lost = lost and len(values) < width
            if not lost:
                yield Cells(feed.row[0][0], values, NOT_UTF8 if any(map(is_undecoded, values)) else None)


def _broken_row(feed: _Lines, dialect: Dialect, width: int, problem: str) -> Cells:
    number, line = feed.row[0]
    values = line.rstrip("\r\n").split(dialect.separator, 2**14)
    if not feed.repeat_all_but_first():
        return Cells(number, values, f"{problem} The lines up to {feed.row[-1][0]} could not be read.")
    # Much tab- and pipe-separated text is written with no quoting at all, so a quote in it is only a character.
    unquoted = problem == _BAD_QUOTES and dialect.separator not in ",;" and line.count('"') % 2 == 0
    if unquoted and len(values) == width and not is_undecoded(line):
        return Cells(number, values)
    return Cells(number, values, problem)
