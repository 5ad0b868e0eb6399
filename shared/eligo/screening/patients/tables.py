"""A long table has a row for each fact. A wide one has a row for each patient, and a column for each thing."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, filterfalse
from typing import BinaryIO, NamedTuple

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.formats.names import Columns, find_columns, plain_name
from eligo.formats.tables.rows import Header, read_table, scan_table
from eligo.screening.facts import AGE, BIRTH, DEATH, SEX, Days, Fact, FactLabel, Interval
from eligo.screening.patients.cells import LONGEST_CELL, DateOrder, Habits, is_blank, read_answer, ucum

_LONG: Columns = {
    "patient": (
        *("patient", "patient id", "patient number", "patient no", "subject id", "subject", "participant id"),
        *("participant", "person id", "mrn", "record id", "id", "patient name"),
    ),
    "name": ("name", "fact", "item", "test", "test name", "variable", "description"),
    "value": ("value", "result"),
    "unit": ("unit", "units"),
    "date": ("date", "visit date", "start", "start date"),
    "end": ("end", "end date", "stop", "stop date"),
    "system": ("system", "code system"),
    "code": ("code",),
    "low": ("low", "range low", "lln"),
    "high": ("high", "range high", "uln"),
}
_PERSONAL = {
    **dict.fromkeys(("age", "currentage"), AGE),
    **dict.fromkeys(("birthdate", "dateofbirth", "dob", "born", "birthyear", "yearofbirth"), BIRTH),
    **dict.fromkeys(("sex", "gender", "sexatbirth"), SEX),
    **dict.fromkeys(("deathdate", "dateofdeath", "deceased"), DEATH),
}
# Each cell of these columns lists names.
_LISTS = {
    **dict.fromkeys(("condition", "conditions", "diagnosis", "diagnoses", "comorbidities", "problems"), "Condition"),
    **dict.fromkeys(("medication", "medications", "drugs", "currentmedications"), "Drug"),
    "procedures": "Procedure",
    "allergies": "Allergy",
}
_CODED_ANSWERS = {Interval(0, 0): False, Interval(1, 1): True}
_NO_ALLERGY = re.compile(r"nk[df]?a|no(ne)? known\b.*", re.IGNORECASE)
_BRACKETED = re.compile(r"(.+?) ?(?:[(\[（](.+)[)\]）]|, (\S+)| (\S*[/%]\S*))")
_AGE_IN = re.compile(r"age[ _](?:in[ _])?(years|yrs|months|weeks|days)", re.IGNORECASE)
_LEGEND = re.compile(r"y(es)? ?/ ?no?|[mf] ?/ ?[mf]|\d+ ?[-/] ?\d+|[ymd]+([-/.][ymd]+)+", re.IGNORECASE)
# In a wide table, "ALT date" and "ALT ULN" say more of the column "ALT".
_BESIDE = re.compile(r"date of (?P<of>.+)|(?P<name>.+?) (?P<field>date|end date|stop date|units?|uln|lln)", re.I)
_PRESSURE = re.compile(r"(\d{2,3}) ?/ ?(\d{2,3})(?: ?mm ?Hg)?", re.IGNORECASE)


class _Cells(NamedTuple):
    """One fact as written. `noted` is the day of a wide row: when it was filled in, not when anything began."""

    name: str = ""
    value: str = ""
    unit: str = ""
    date: str = ""
    end: str = ""
    system: str = ""
    code: str = ""
    low: str = ""
    high: str = ""
    noted: str = ""
    type: str | None = None


def read_patient_table(
    stream: BinaryIO, name: str, limits: Limits, order: DateOrder | None
) -> Iterator[tuple[str, Sequence[Fact]]]:
    """Patients' ids with some facts each."""
    headers = _headers(stream, name, limits)
    names = list(dict.fromkeys(column for header in headers for column in header.names if column.strip()))
    fields = find_columns(names, _LONG)
    is_long = not fields.keys().isdisjoint(("name", "code")) and ("value" in fields or len(fields) == len(names))
    wide = None if is_long else _Wide(names, fields)
    # Each distinct fact is read once, so only the first place of each is kept.
    places: dict[_Cells, tuple[int, str]] = {}
    patients: dict[str, list[int]] = {}
    for row in read_table(stream, name, wide.columns if wide else _LONG, ["patient"], limits=limits):
        cells = {field: sys.intern(" ".join(cell.split())) for field, cell in row.cells.items() if cell}
        if max(map(len, cells.values()), default=0) > LONGEST_CELL:
            cells = {field: cell[:LONGEST_CELL] for field, cell in cells.items()}
        if not (patient := cells.pop("patient", "")):
            raise InputError(f"{row.place}: the row names no patient. Give each row its patient's id.")
        written = wide.facts(cells) if wide else [_Cells(**cells)] if cells else []
        own = patients.setdefault(patient, [])
        own += [places.setdefault(fact, (len(places), row.place))[0] for fact in written]
    telling = {cell for fact in places for cell in (fact.value, fact.date, fact.end, fact.low, fact.high, fact.noted)}
    reader = _Reader(Habits(telling, headers[0].dialect.separator if headers[0].dialect else None, order))
    facts = [reader.facts(cells, place) for cells, (_, place) in places.items()]
    for patient, numbers in patients.items():
        yield patient, [fact for number in numbers for fact in facts[number]]


def _headers(stream: BinaryIO, name: str, limits: Limits) -> list[Header]:
    """A text has one, and a workbook one for each sheet."""
    headers: list[Header] = []
    for row in scan_table(stream, name, _LONG, ["patient"], limits=limits):
        headers += [] if headers and headers[-1] is row.header else [row.header]
        if row.header.dialect:
            break
    if not headers:
        raise InputError(f"{name}: holds no patients.")
    return headers


def _name_and_unit(heading: str) -> tuple[str, str]:
    """ "HbA1c (%)" has a unit, "Asthma (Y/N)" a legend, and "Diabetes (type 2)" neither."""
    if age := _AGE_IN.fullmatch(heading):
        return "age", age[1]
    match = _BRACKETED.fullmatch(heading)
    said = match and (match[2] or match[3] or match[4]).strip()
    if not match or not said:
        return heading, ""
    if _LEGEND.fullmatch(said):
        return match[1], ""
    return (match[1], said) if ucum(said) is not None or (match[2] and "/" in said) else (heading, "")


class _Wide:
    def __init__(self, names: Sequence[str], fields: Mapping[str, int]) -> None:
        special = {field: names[fields[field]] for field in ("patient", "date") if field in fields}
        things = [name for name in names if name not in special.values()]
        self.columns: Columns = {**{field: _LONG[field] for field in special}, **{f"#{n}": (n,) for n in things}}
        headed = {f"#{n}": _name_and_unit(" ".join(n.replace("_", " ").split())) for n in things}
        known = {plain_name(name): column for column, (name, _) in headed.items()}
        self._beside: dict[str, dict[str, str]] = {column: {} for column in headed}
        for column, (name, unit) in list(headed.items()):
            if plain_name(name) in _PERSONAL or not (match := _BESIDE.fullmatch(name)):
                continue
            (field,) = find_columns([match["field"] or "date"], _LONG)
            if main := known.get(plain_name(match["of"] or match["name"])):
                self._beside[main][field] = column
                del headed[column]
            elif field == "date":
                headed[column] = match["of"] or match["name"], unit
        self._headed = headed

    def facts(self, cells: Mapping[str, str]) -> Iterator[_Cells]:
        """An empty cell records nothing."""
        noted = cells.get("date", "")
        for column, (name, unit) in self._headed.items():
            value = cells.get(column, "")
            beside = {field: cells[other] for field, other in self._beside[column].items() if other in cells}
            listed = _LISTS.get(plain_name(name)) if value and read_answer(value).answer is None else None
            if listed and not is_blank(value):
                items = filter(None, map(str.strip, re.split(r"[;|]" if ";" in value else r",(?!\d)|\|", value)))
                for item in filterfalse(_NO_ALLERGY.fullmatch, items):
                    named = f"Allergy to {item}" if listed == "Allergy" else item
                    yield _Cells(named, noted=noted, type=None if listed == "Allergy" else listed)._replace(**beside)
            elif value or not is_blank(beside.get("date", "")):
                yield _Cells(name, value, unit, noted=noted)._replace(**beside)


class _Reader:
    def __init__(self, habits: Habits) -> None:
        self._number, self._days = cache(habits.number), cache(habits.days)
        self._label = cache(_label)

    def facts(self, cells: _Cells, place: str) -> Sequence[Fact]:
        try:
            return self._facts(cells)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None

    def _facts(self, cells: _Cells) -> Sequence[Fact]:
        if not (cells.name or cells.code):
            raise InputError("the row has no name and no code.")
        label, unit = self._label(cells.name, cells.type, cells.system, cells.code)
        unit = unit if is_blank(cells.unit) else cells.unit
        when, ended, noted = self._days(cells.date), self._days(cells.end), self._days(cells.noted)
        fact = Fact(label=label, value=cells.value, when=when or (noted and Days.by(noted)), ended=ended)
        if label == BIRTH:
            fact.value, fact.when = "", self._days(cells.value) if cells.value else when
        elif not cells.value:  # That is a yes, but not after "Stroke?" or "Date of death".
            fact.answer = None if "?" in cells.name or (label == DEATH and not when) else True
        elif pressure := _PRESSURE.fullmatch(cells.value):
            halves = zip(("Systolic", "Diastolic"), pressure.groups(), strict=True)
            split = (cells._replace(name=f"{half} {label.text}", value=value, unit="mmHg") for half, value in halves)
            return list(chain.from_iterable(map(self._facts, split)))
        elif dated := self._days(cells.value, surely=False):
            fact.value, fact.when = "", dated
        elif read := self._number(cells.value):
            low, high = (None if is_blank(cell) else self._number(cell) for cell in (cells.low, cells.high))
            fact.value, fact.number, fact.unit = cells.value.removesuffix(read[1]).strip(), read[0], read[1] or unit
            fact.low, fact.high = (end[0].low if end and end[0].low == end[0].high else None for end in (low, high))
            fact.answer = None if fact.unit else _CODED_ANSWERS.get(read[0])
            fact.when = when or (fact.when if fact.answer else noted)
            if fact.answer is None and not label.type:
                fact.label = self._label(cells.name, "Measurement", cells.system, cells.code)[0]
        else:
            fact.answer, fact.ongoing = read_answer(cells.value)
        return [replace(fact, ongoing=False) if ended else fact]


def _label(written: str, entity_type: str | None, system: str, code: str) -> tuple[FactLabel, str]:
    name, unit = _name_and_unit(written)
    codes = () if is_blank(code) else ((system, code),)
    return _PERSONAL.get(plain_name(name)) or FactLabel(name or code, entity_type, codes), unit
