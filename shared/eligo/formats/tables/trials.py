"""A table with a row for each trial."""

import re
from collections.abc import Iterator
from dataclasses import replace

from eligo.core.errors import InputError
from eligo.formats.names import REGISTRY_COLUMNS, TRIAL_ID, plain_name, trial_columns
from eligo.formats.options import ReadOptions
from eligo.formats.registries.clinicaltrials import trial_document
from eligo.formats.source import Record, Source, failure, printable
from eligo.formats.tables.rows import Header, MissingColumnError, Row, scan_table, text_header
from eligo.formats.tables.separated import Dialect

_SECTIONS = ("inclusion", "exclusion")
# AACT writes a line end as ~, but keeps the ~ of "18~65", "(~2 mg)" and Markdown's "\~". "~2. Age" is a list item.
_AACT_LINE_END = re.compile(r"(?P<meant>(?<=\\)~(?!~)|(?<=[\d( ])~(?=\d)(?!\d{1,3}[.)](?!\d)))|~")
_EXCEL_CELL_CHARACTERS = 32_767


def looks_like_table(start: bytes, options: ReadOptions) -> bool:
    """Whether text with no telling name has a header. Prose may hold "Eligibility criteria", but not beside "id"."""
    header = text_header(start, trial_columns(options))
    if not header:
        return False
    if options.text_column and "text" in header.positions:
        return True
    if header.fit[1] < 2:
        return False
    if "id" not in header.positions:
        # "Inclusion, exclusion" and "Criteria:<tab>adults" are prose, but nobody writes "title,criteria".
        is_csv = header.number == 1 and header.dialect in (Dialect(","), Dialect(";"))
        return is_csv and "text" in header.positions and not any(":" in name for name in header.names)
    names_trials = plain_name(header.names[header.positions["id"]]) in map(plain_name, TRIAL_ID)
    return _has_criteria(header) or (names_trials and header.fit[1] > 2)


def read_trial_table(source: Source) -> Iterator[Record]:
    options = source.reading.options
    columns = trial_columns(options)
    required = [field for field, chosen in (("id", options.id_column), ("text", options.text_column)) if chosen]
    number = 0
    try:
        for number, row in enumerate(
            scan_table(source.stream, source.name, columns, required, limits=source.limits), 1
        ):
            if not _has_criteria(row.header):
                raise _no_criteria(source.name, row.header)
            yield _record(row, f"{source.path.stem}-{number}")
    except MissingColumnError as error:
        if any(field not in error.header.positions for field in required):
            raise
        raise _no_criteria(source.name, error.header) from None
    if not number:
        raise InputError(f"{source.name}: the table has a header but no rows.")


def _has_criteria(header: Header) -> bool:
    return not header.positions.keys().isdisjoint(("text", *_SECTIONS))


def _no_criteria(name: str, header: Header) -> InputError:
    if "nctnumber" in map(plain_name, header.names):
        return InputError(
            f"{name}: this looks like ClinicalTrials.gov's CSV export, which has no eligibility criteria. "
            "Download the same search as JSON, or give its NCT ids as arguments and Eligo fetches them: "
            "eligo annotate NCT00000102 NCT00000104"
        )
    return InputError(
        f"{name}: no column of criteria was found. Its columns: {header.listed()}. "
        "Name the right one with --text-column."
    )


def _record(row: Row, spare_id: str) -> Record:
    id = row.cells.get("id", "").strip()
    if row.problem:
        return failure(row.place, row.problem, id=id[:200])
    fields = {field: cell for field, cell in row.cells.items() if field in REGISTRY_COLUMNS}
    document = trial_document(id or printable(spare_id), _text(row), fields, row.place)
    warnings = list(document.warnings)
    if row.is_short:
        warnings.append(f"{row.place}: the row has fewer cells than the header. Was a cell of many lines not quoted?")
    if not id and "id" in row.cells:
        warnings.append(f"{row.place}: the id is empty, so the trial is called {document.id}.")
    if any(len(cell) == _EXCEL_CELL_CHARACTERS for cell in row.cells.values()):
        warnings.append(f"{row.place}: the text is as long as an Excel cell can be, so its end was probably cut off.")
    return row.place, replace(document, warnings=tuple(warnings))


def _text(row: Row) -> str:
    """The criteria. Inclusion and exclusion in columns of their own are joined under the registry's headings."""
    if text := row.cells.get("text"):
        return (
            _AACT_LINE_END.sub(lambda tilde: tilde["meant"] or "\n", text) if _is_from_aact(text, row.header) else text
        )
    parts = [(section, row.cells.get(section, "")) for section in _SECTIONS]
    return "\n\n".join(f"{section.capitalize()} Criteria:\n\n{part}" for section, part in parts if part.strip())


def _is_from_aact(text: str, header: Header) -> bool:
    """Whether a cell is from AACT's dump, even if saved again with another separator."""
    names = set(map(plain_name, header.names)) if "~" in text and "\n" not in text else set()
    piped = header.dialect is not None and header.dialect.separator == "|"
    return {"nctid", "criteria"} <= names and (piped or not names.isdisjoint(("id", "gender", "samplingmethod")))
