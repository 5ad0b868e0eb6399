"""The files that hold records: JSON, JSONL, and Parquet whose columns hold lists."""

import io
import re
from collections.abc import Iterator
from itertools import count

import msgspec

from eligo.core.errors import InputError
from eligo.formats.records.cutting import LIST_KEYS, JsonCutter
from eligo.formats.records.objects import guessed_id, read_record
from eligo.formats.source import BOM, Record, SourceFile, as_text, bounded_lines, failure, record_too_long
from eligo.formats.tables.parquet import column_names, parquet_rows
from eligo.formats.tables.trials import read_trial_table

_LISTING = re.compile(r'\s*(?:\[\s*\{|\{(?:\s*"\w+"\s*:[^,\[{]*,){0,3}\s*"(?:' + "|".join(LIST_KEYS) + r')"\s*:\s*\[)')
_NESTED_KEYS = re.compile(r"entities|tokens|words|spans|labels?|protocolSection|participants|(?:in|ex)clusion.*")


def read_json(source: SourceFile) -> Iterator[Record]:
    with as_text(source.stream) as text:
        for number, (line, record) in enumerate(JsonCutter(text, source), 1):
            yield read_record(record, source.place(line), number, source)


def read_json_lines(source: SourceFile) -> Iterator[Record]:
    limit, numbers = source.limits.record_characters, count(1)
    with as_text(source.stream) as text:
        for line_number, line in enumerate(bounded_lines(text, limit), 1):
            place = source.place(line_number)
            # Files that were joined with `cat` have a byte-order mark wherever one of them began.
            record = line.removeprefix(BOM).strip()
            if len(line) > limit:
                next(numbers)
                yield failure(place, record_too_long(source.limits), id=guessed_id(record))
            elif _LISTING.match(record):
                yield from _listed(record, line_number, numbers, source)
            elif record:
                yield read_record(record.removesuffix(","), place, next(numbers), source)


def _listed(line: str, line_number: int, numbers: Iterator[int], source: SourceFile) -> Iterator[Record]:
    """The records of a line that holds a whole array or page."""
    place = source.place(line_number)
    try:
        for _, record in JsonCutter(io.StringIO(line), source, line_number):
            yield read_record(record, place, next(numbers), source)
    except InputError as error:
        yield failure(place, str(error).removeprefix(f"{place}: "))


def read_parquet(source: SourceFile) -> Iterator[Record]:
    """As a table, unless its rows are records with lists of annotations or criteria."""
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
