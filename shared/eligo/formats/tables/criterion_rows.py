"""A row or a record for each criterion, which says what section it is of."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import groupby

import msgspec

from eligo.core.limits import Limits
from eligo.documents.document import Document
from eligo.formats.registries.fields import bulleted, joined_sections
from eligo.formats.source import Record, failure, text_too_long

_MOST_WARNINGS = 20


def joined_by_trial(records: Iterable[Record], limits: Limits) -> Iterator[Record]:
    """One document for the rows of an id, wherever they stand. They wait in a database, which spills to disk."""
    with closing(sqlite3.connect("", check_same_thread=False)) as rows:
        rows.execute("CREATE TABLE rows (id, place TEXT, document BLOB)")
        for number, (place, document) in enumerate(records):
            key = number if is_annotated(document) else document.id
            rows.execute("INSERT INTO rows VALUES (?, ?, ?)", (key, place, msgspec.json.encode(document)))
        ordered = rows.execute(
            "SELECT id, place, document FROM rows ORDER BY min(rowid) OVER (PARTITION BY id), rowid",
        )
        for _, group in groupby(ordered, key=lambda row: row[0]):
            yield _trial(((place, msgspec.json.decode(row, type=Document)) for _, place, row in group), limits)


def is_annotated(document: Document) -> bool:
    """Its offsets tie it to its own text, so it is joined with no other."""
    return bool(document.criteria or document.entities)


def _trial(records: Iterable[Record], limits: Limits) -> Record:
    rows: list[Record] = []
    size = 0
    for place, row in records:
        size += len(row.text) + 3
        # A trial that lacks a criterion would let the wrong people in.
        if row.status == "error":
            return place, row
        if rows and size > limits.document_characters:
            return failure(rows[0][0], text_too_long(limits), id=row.id)
        rows.append((place, row))
    place, first = rows[0]
    if len(rows) == 1:
        return place, first
    inclusion, exclusion, unknown = (
        bulleted(row.text for _, row in rows if row.section == section) for section in ("inclusion", "exclusion", None)
    )
    return place, replace(
        first,
        text="\n\n".join(filter(None, (unknown, joined_sections(inclusion, exclusion)))),
        section=None,
        registry={name: value for _, row in reversed(rows) for name, value in row.registry.items()},
        warnings=tuple(warning for _, row in rows for warning in row.warnings)[:_MOST_WARNINGS],
    )
