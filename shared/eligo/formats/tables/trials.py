"""A table with a row for each trial, or for each criterion."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice

from eligo.core.errors import ColumnError, InputError
from eligo.core.limits import Limits
from eligo.formats.names import TRIAL_ID, Columns, is_one_criterion, plain_name, speaks_of_an_id, trial_columns
from eligo.formats.options import ReadOptions
from eligo.formats.registries.aact import with_line_ends
from eligo.formats.registries.fields import section_named, section_of
from eligo.formats.registries.named_fields import document_of
from eligo.formats.source import Record, SourceFile, failure, printable
from eligo.formats.tables.criterion_rows import joined_by_trial
from eligo.formats.tables.rows import Header, MissingColumnError, TableRow, scan_table, text_header
from eligo.formats.tables.separated import Dialect
from eligo.formats.unnamed_tables import is_unnamed_table

_SECTIONS = ("inclusion", "exclusion")
_EXCEL_CELL_CHARACTERS = 32_767
_LONGEST_CRITERION = 2_000
_MOST_TRIED = 30


def looks_like_table(start: bytes, options: ReadOptions) -> bool:
    """Whether text with no telling name has a header. Prose may hold "Eligibility criteria", but not beside "id"."""
    header = text_header(start, trial_columns(options))
    if not header:
        return False
    if options.text_column and "text" in header.positions:
        return True
    if is_unnamed_table(start.decode("utf-8-sig", errors="replace")):
        return True
    if header.fit[1] < 2:
        return False
    if "id" not in header.positions:
        # "Inclusion, exclusion" and "Criteria:<tab>adults" are prose, but nobody writes "title,criteria".
        is_csv = header.number == 1 and header.dialect in (Dialect(","), Dialect(";"))
        is_side_by_side = (
            header.positions.keys() >= set(_SECTIONS) and header.dialect and header.dialect.separator in "\t|"
        )
        return bool(is_side_by_side) or (
            is_csv and "text" in header.positions and not any(":" in name for name in header.names)
        )
    names_trials = plain_name(header.names[header.positions["id"]]) in map(plain_name, TRIAL_ID)
    return _has_criteria(header) or (names_trials and header.fit[1] > 2)


def read_trial_table(source: SourceFile) -> Iterator[Record]:
    columns = dict(trial_columns(source.reading.options))
    rows = _rows(source, columns)
    first, notes = next(rows), list[str]()
    if "id" not in first.cells or _may_hide_its_sections(first):
        rows.close()
        if "id" not in first.cells:
            named, notes = _unusual_id(source, first)
            columns |= named
        if _may_hide_its_sections(first):
            columns |= _unusual_section(source, first.header, columns)
        rows = _rows(source, columns)
        first = next(rows)
    by_criterion = _has_a_row_for_each_criterion(first)
    records = _records(chain([first], rows), source, by_criterion=by_criterion)
    for place, document in joined_by_trial(records, source.limits) if by_criterion else records:
        yield place, replace(document, warnings=(*notes, *document.warnings)) if notes else document
        notes = []


def _rows(source: SourceFile, columns: Columns) -> Generator[TableRow, None, None]:
    options = source.reading.options
    required = [field for field, chosen in (("id", options.id_column), ("text", options.text_column)) if chosen]
    row = None
    try:
        for row in scan_table(source.stream, source.name, columns, required, limits=source.limits):
            if not _has_criteria(row.header):
                raise _no_criteria(source.name, row.header)
            yield row
    except MissingColumnError as error:
        if any(field not in error.header.positions for field in required):
            raise
        raise _no_criteria(source.name, error.header) from None
    if not row:
        raise InputError(f"{source.name}: the table has a header but no rows.")


def _other_names(header: Header) -> list[str]:
    return [name for i, name in enumerate(header.names) if name.strip() and i not in header.positions.values()]


def _unusual_id(source: SourceFile, first: TableRow) -> tuple[Columns, list[str]]:
    """The one column whose name speaks of a trial's id, and what the user should know."""
    others = _other_names(first.header)
    likely = [name for name in others if speaks_of_an_id(name)]
    if len(likely) == 1:
        note = f"{source.name}: the ids were taken from the column {printable(likely[0])!r}. --id-column names another."
        return {"id": likely}, [note]
    note = (
        f"{source.name}: no column of ids was found, so each row is a trial named after its number. "
        f"Its columns: {first.header.listed()}. Name the right one with --id-column."
    )
    # Rows of one line each may well be the criteria of one trial.
    is_doubtful = others or (len(first.cells) > 1 and not any("\n" in cell for cell in first.cells.values()))
    return {}, [note] if is_doubtful else []


def _may_hide_its_sections(first: TableRow) -> bool:
    text = first.cells.get("text")
    is_short = text is not None and len(text) < _LONGEST_CRITERION and "clusion criteria" not in text.lower()
    return (
        is_short and "section" not in first.cells and not section_of(first.cells) and bool(_other_names(first.header))
    )


def _unusual_section(source: SourceFile, header: Header, columns: Columns) -> Columns:
    """The column whose first cells all say inclusion or exclusion, whatever its name."""
    counts = Counter(map(plain_name, header.names))
    names = [name for name in _other_names(header)[:_MOST_TRIED] if counts[plain_name(name)] == 1]
    cells: dict[str, set[str]] = {name: set() for name in names}
    with closing(_rows(source, {**columns, **{f"?{name}": (name,) for name in names}})) as rows:
        for row in islice(rows, _MOST_TRIED):
            for name in names:
                cells[name].add(plain_name(row.cells.get(f"?{name}", "")))
    for name, seen in cells.items():
        sections = set(map(section_named, seen - {""}))
        # A column of I alone may be the trials' phase.
        if sections <= set(_SECTIONS) and (len(sections) == 2 or any("clu" in cell for cell in seen)):
            return {"section": (name,)}
    return {}


def _has_a_row_for_each_criterion(first: TableRow) -> bool:
    header = first.header
    if not header.positions.keys() >= {"id", "text"}:
        return False
    is_named_so = is_one_criterion(header.names[header.positions["text"]])
    is_in_two_columns = not first.cells["text"] and not header.positions.keys().isdisjoint(_SECTIONS)
    return not is_in_two_columns and (is_named_so or "section" in first.cells or section_of(first.cells) is not None)


def _records(rows: Iterable[TableRow], source: SourceFile, *, by_criterion: bool) -> Iterator[Record]:
    above: dict[str, str] = {}
    for number, row in enumerate(rows, 1):
        if by_criterion and above and not row.cells["id"].strip():
            # Of cells that are merged down a column, only the first has the value.
            merged = {
                field: above[field] for field in ("id", "section", "kind") if not row.cells.get(field, "-").strip()
            }
            row = replace(row, cells=row.cells | merged)
        above = row.cells
        yield _record(row, f"{source.path.stem}-{number}", source.limits)


def _has_criteria(header: Header) -> bool:
    return not header.positions.keys().isdisjoint(("text", *_SECTIONS))


def _no_criteria(name: str, header: Header) -> InputError:
    if "nctnumber" in map(plain_name, header.names):
        return InputError(
            f"{name}: this looks like ClinicalTrials.gov's CSV export, which has no eligibility criteria. "
            "Download the same search as JSON, or give its NCT ids as arguments and Eligo fetches them: "
            "eligo annotate NCT00000102 NCT00000104"
        )
    return ColumnError(
        f"{name}: no column of criteria was found. Its columns: {header.listed()}. "
        "Name the right one with --text-column.",
        header.names,
    )


def _record(row: TableRow, spare_id: str, limits: Limits) -> Record:
    id = row.cells.get("id", "").strip()
    if row.problem:
        return failure(row.place, row.problem, id=id[:200])
    cells = row.cells
    if len(cells.get("text", "")) <= limits.document_characters and _is_from_aact(cells.get("text", ""), row.header):
        cells = cells | {"text": with_line_ends(cells["text"])}
    document = document_of(id or printable(spare_id), cells, row.place)
    warnings = list(document.warnings)
    if row.is_short:
        warnings.append(f"{row.place}: the row has fewer cells than the header. Was a cell of many lines not quoted?")
    if not id and "id" in row.cells:
        warnings.append(f"{row.place}: the id is empty, so the trial is called {document.id}.")
    if any(len(cell) == _EXCEL_CELL_CHARACTERS for cell in row.cells.values()):
        warnings.append(f"{row.place}: the text is as long as an Excel cell can be, so its end was probably cut off.")
    return row.place, replace(document, warnings=tuple(warnings))


def _is_from_aact(text: str, header: Header) -> bool:
    """Whether a cell is from AACT's dump, even if saved again with another separator."""
    names = set(map(plain_name, header.names)) if "~" in text and "\n" not in text else set()
    piped = header.dialect is not None and header.dialect.separator == "|"
    return {"nctid", "criteria"} <= names and (piped or not names.isdisjoint(("id", "gender", "samplingmethod")))
