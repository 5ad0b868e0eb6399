"""The files that hold records: JSON, JSONL, and Parquet whose columns hold lists."""

import io
import re
from collections.abc import Iterator
from itertools import chain

import msgspec

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.formats.records.cutting import LIST_KEYS, JsonCutter
from eligo.formats.records.objects import guessed_id, names_one_criterion, read_record
from eligo.formats.source import BOM, Record, SourceFile, as_text, bounded_lines, failure, record_too_long

_LISTING = re.compile(r'\s*(?:\[\s*\{|\{(?:\s*"\w+"\s*:[^,\[{]*,){0,3}\s*"(?:' + "|".join(LIST_KEYS) + r')"\s*:\s*\[)')
_NESTED_KEYS = re.compile(r"entities|tokens|words|spans|labels?|protocolSection|participants|(?:in|ex)clusion.*")

# A record's place, and its JSON or the failure that stands for it.
_Cut = tuple[str, str | Document]


def read_json(source: SourceFile) -> Iterator[Record]:
    with as_text(source.stream) as text:
        yield from _documents(((source.place(line), record) for line, record in JsonCutter(text, source)), source)


def read_json_lines(source: SourceFile) -> Iterator[Record]:
    return _documents(_lines(source), source)


def _documents(cut: Iterator[_Cut], source: SourceFile) -> Iterator[Record]:
    """As in a table, the first record shows whether there is one for each criterion."""
    if (first := next(cut, None)) is None:
        return
    records = (
        read_record(record, place, number, source) if isinstance(record, str) else (place, record)
        for number, (place, record) in enumerate(chain([first], cut), 1)
    )
    head = next(records)
    is_named_so = isinstance(first[1], str) and head[1].status != "error" and names_one_criterion(first[1], source)
    whole: Iterator[Record] = chain([head], records)
    if is_named_so or head[1].section:
        from eligo.formats.tables.criterion_rows import is_annotated, joined_by_trial

        whole = whole if is_annotated(head[1]) else joined_by_trial(whole, source.limits)
    yield from whole


def _lines(source: SourceFile) -> Iterator[_Cut]:
    limit = source.limits.record_characters
    with as_text(source.stream) as text:
        for line_number, line in enumerate(bounded_lines(text, limit), 1):
            place = source.place(line_number)
            # Files that were joined with `cat` have a byte-order mark wherever one of them began.
            record = line.removeprefix(BOM).strip()
            if len(line) > limit:
                yield failure(place, record_too_long(source.limits), id=guessed_id(record))
            elif _LISTING.match(record):
                yield from _listed(record, line_number, source)
            elif record:
                yield place, record.removesuffix(",")


def _listed(line: str, line_number: int, source: SourceFile) -> Iterator[_Cut]:
    """The records of a line that holds a whole array or page."""
    place = source.place(line_number)
    try:
        for _, record in JsonCutter(io.StringIO(line), source, line_number):
            yield place, record
    except InputError as error:
        yield failure(place, str(error).removeprefix(f"{place}: "))


def read_parquet(source: SourceFile) -> Iterator[Record]:
    """As a table, unless its rows are records with lists of annotations or criteria."""
    from eligo.formats.tables.parquet import column_names, parquet_rows
    from eligo.formats.tables.trials import read_trial_table

    if not any(map(_NESTED_KEYS.fullmatch, column_names(source.stream, source.name, nested=True))):
        yield from read_trial_table(source)
        return
    rows = parquet_rows(source.stream, source.name, column_names(source.stream, source.name), source.limits)
    for number, row in enumerate(rows, 1):
        place, record = f"{source.name}, row {number}", msgspec.json.encode(row, enc_hook=str).decode()
        if len(record) > source.limits.record_characters:
            yield failure(place, record_too_long(source.limits), id=guessed_id(record))
        else:
            yield read_record(record, place, number, source)
