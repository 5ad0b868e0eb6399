"""Values, units and dates as people type them. What could be read in two ways is refused."""

import calendar
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Literal, NamedTuple

from dateutil import parser

from eligo.core.errors import InputError
from eligo.lexicon import units
from eligo.meaning.phrases import Phrases
from eligo.meaning.quantities.numbers import read_multiplier
from eligo.meaning.quantities.units import read_unit
from eligo.meaning.words import Words, fold, split_words
from eligo.screening.choices import today
from eligo.screening.facts import Days, Interval

DateOrder = Literal["dmy", "mdy"]
LONGEST_CELL = 500

_ANSWERS = Phrases[str](
    {
        "yes": """yes, y, true, t, x, ✓, ✔, +, present, positive, pos, reactive, detected, detectable, confirmed, done
            checked, mild, moderate, severe, controlled, uncontrolled, stable, unstable, acute, chronic, symptomatic
            metastatic""",
        "ongoing": "(current|currently) [every day|some day] [smoker], active, ongoing, taking",
        "over": "(former|ex [-]|past|previous|prior) [smoker], resolved, stopped, discontinued, inactive, completed",
        "no": """no, n, false, f, none, absent, negative, neg, (non [-]|not) reactive, nonreactive, not detected
            undetectable, denied, denies, never [smoker|smoked], non [-] smoker, nonsmoker, nil, ruled out""",
    }
)
_NOT_RECORDED = frozenset({"na", "n/a", "#n/a", "null", "nan", "nat", "-", "--", ".", "?", "unknown", "unk"})
_NUMBER = re.compile(r"(<=?|>=?|≤|≥|=)? ?([+-]? ?[.,]?\d(?:[\d.,']|(?<=\d) (?=\d{3}\b))*(?:e[+-]?\d{1,2})?)(\+)? ?(.*)")
_EITHER_MARK = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:([., '])\d{2,3})??(?:([., '])\d{3})+")
_ISO = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ].*)?)?)?|(\d{4})(\d\d)(\d\d)")
_NUMERIC_DATE = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:[T ,].*)?")
_WORDED_DATE = re.compile(r"(?=.*[A-Za-z]{3})(?=.*\d\d)[\w ,./:+-]{5,50}")
_SERIAL = re.compile(r"[1-6]\d{4}(?:\.\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30).toordinal()


class Answer(NamedTuple):
    answer: bool | None
    ongoing: bool | None = None


def is_blank(cell: str) -> bool:
    return not cell or fold(cell) in _NOT_RECORDED


@lru_cache(4096)
def read_answer(value: str) -> Answer:
    """Words that are not known to mean yes or no, such as "suspected", are no answer."""
    words = split_words(value.rstrip("."))
    meaning, stop = _ANSWERS.match([*words, ""], 0)
    if meaning is None or stop < len(words):
        return Answer(None)
    return Answer(meaning != "no", {"ongoing": True, "over": False}.get(meaning))


@lru_cache(4096)
def ucum(written: str) -> str | None:
    """A unit's code: "" where there is none, as for a score, and None where it cannot be read."""
    if fold(written).strip("{}") in ("", "1", "score", "point", "points", "ratio", "inr", "ph", "[ph]"):
        return ""
    if units.read_unit(written):
        return written
    text = re.sub(r"^(?:[kK]|thou)(?=/)", "x10^3", re.sub(r"^(?=10\D{0,2}\d)", "x", written))
    words = Words.of(text, 0, len(text))
    factor, at = read_multiplier(words, 0)
    unit, stop = read_unit(words, at)
    if unit is None or stop < len(words):
        return None
    return unit if factor == 1 else f"10*{round(math.log10(factor))}{'' if unit[0] == '/' else '.'}{unit}"


def interval(number: float, comparator: str | None = None) -> Interval:
    """The open end of "< 5" lies far enough from 5 to outlast the rounding in a change of unit."""
    gap = 0 if comparator in ("<=", ">=", "≤", "≥") else max(abs(number), 1e-9) * 1e-9
    if comparator and comparator[0] in "<≤":
        return Interval(-math.inf, number - gap)
    return Interval(number + gap, math.inf) if comparator and comparator[0] in ">≥" else Interval(number, number)


def iso_days(written: str) -> Days | None:
    """A year, a month or a day, with or without a time."""
    if not (match := _ISO.fullmatch(written)):
        return None
    year, month, day = (int(part) if part else None for part in match.groups()[3 * bool(match[4]) :][:3])
    return _days(year or 0, month, day)


def _days(year: int, month: int | None, day: int | None) -> Days | None:
    with suppress(ValueError):
        first = date(year, 1 if month is None else month, 1 if day is None else day)
        last = date(year, month or 12, day or calendar.monthrange(year, month or 12)[1])
        return Days(first.toordinal(), last.toordinal()) if year >= 1800 else None
    return None


class Habits:
    """How one table writes dates and numbers, as those of its cells show that can be read in one way only."""

    def __init__(self, cells: Iterable[str], separator: str | None, order: DateOrder | None) -> None:
        orders: set[DateOrder] = set()
        marks = set()
        for cell in cells:
            if match := _NUMERIC_DATE.fullmatch(cell):
                orders |= {"dmy"} if int(match[1]) > 12 else {"mdy"} if int(match[3]) > 12 else set()
            elif (match := _NUMBER.fullmatch(fold(cell))) and not _GROUPED.fullmatch(match[2]) and not iso_days(cell):
                marks |= set(re.findall(r"[.,]", match[2])[-1:])
        self._order = order or (orders.pop() if len(orders) == 1 else None)
        # Where the comma is the decimal mark, spreadsheets part cells by semicolons.
        self._mark = marks.pop() if len(marks) == 1 else None if marks or separator == ";" else "."

    def number(self, cell: str) -> tuple[Interval, str] | None:
        """The number that a cell starts with, and the unit after it. None if it holds anything else."""
        match = _NUMBER.fullmatch(fold(cell))
        if not match or ucum(unit := cell[match.start(4) :]) is None or unit == "1":
            return None
        digits = match[2].replace("- ", "-")
        if _EITHER_MARK.fullmatch(digits) and self._mark is None:
            plain, decimal = re.sub(r"[.,]", "", digits), f"{digits.replace(',', '.')}0"
            raise InputError(f"{cell!r} could be {plain} or {decimal}. Write it as one of these.")
        grouped = _GROUPED.fullmatch(digits) and not (_EITHER_MARK.fullmatch(digits) and self._mark in {*digits})
        whole, fraction = (digits, "") if grouped else _at_last_mark(digits)
        if _GROUPED.fullmatch(whole):
            whole = re.sub(r"[., ']", "", whole)
        with suppress(ValueError):
            number = float(f"{whole}.{fraction}" if fraction else whole)
            return interval(number, ">=" if match[3] else match[1]), unit
        return None

    def days(self, cell: str, *, surely: bool = True) -> Days | None:
        """None for a blank. Unless the cell `surely` holds a date, None too for a bare number or other words."""
        if is_blank(cell) or (not surely and re.fullmatch(r"[\d,]*\.?\d*", cell)):
            return None
        if found := iso_days(cell) or self._numeric(cell) or _worded(cell) or _serial(cell):
            return found
        if surely:
            raise InputError(f"{cell!r} is not a date. Write it as YYYY-MM-DD.")
        return None

    def _numeric(self, cell: str) -> Days | None:
        if not (match := _NUMERIC_DATE.fullmatch(cell)):
            return None
        one, other = int(match[1]), int(match[3])
        order = self._order or ("dmy" if match[2] == "." or one == other else None)
        if order is None:
            raise InputError(
                f"{cell!r} could have its day or its month first. Write dates as YYYY-MM-DD, or give --date-order."
            )
        return _days(_year(int(match[4])), *((other, one) if order == "dmy" else (one, other)))


def _at_last_mark(digits: str) -> tuple[str, str]:
    at = max(digits.rfind("."), digits.rfind(","))
    return (digits, "") if at < 0 else (digits[:at], digits[at + 1 :])


def _year(year: int) -> int:
    """Two digits are of the last hundred years, since records are of the past."""
    return year if year > 99 else today().year - (today().year - year) % 100


def _worded(cell: str) -> Days | None:
    """A part that the cell lacks comes from the default, so two defaults show which parts it has."""
    if not _WORDED_DATE.fullmatch(cell):
        return None
    with suppress(ValueError, OverflowError):
        defaults = (datetime(n, n, n, tzinfo=UTC) for n in (4, 8))
        one, other = (parser.parse(cell, default=default, ignoretz=True, dayfirst=True) for default in defaults)
        if (one.year, one.month) == (other.year, other.month):
            year = one.year if str(one.year) in cell else _year(one.year % 100)
            return _days(year, one.month, one.day if one.day == other.day else None)
    return None


def _serial(cell: str) -> Days | None:
    """A spreadsheet's count of days, which shows once a cell has lost its format."""
    day = _EXCEL_EPOCH + int(float(cell)) if _SERIAL.fullmatch(cell) else None
    return Days(day, day) if day else None
