"""Inserting many rows at once, in the way that each database is quick at."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import msgspec
from sqlalchemy import Connection, LargeBinary, Table, TextClause, insert, text

from eligo.store.tables import AnyText, WordsColumn, criterion_words, storable, tsvector

_AS_JSON: dict[type, Callable[[Any], Any]] = {
    AnyText: storable,
    WordsColumn: tsvector,
    LargeBinary: lambda data: rf"\x{data.hex()}",
}


def insert_all(sql: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """All rows have the same keys.

    PostgreSQL gets them as one JSON value. COPY is no faster, and no timeout would end a client that froze in it.
    """
    if not rows:
        return
    if sql.dialect.name == "sqlite":
        # With RETURNING the rows go in one statement. SQLite writes out its full-text index after each statement.
        sql.execute(insert(table).returning(table.c.id) if table is criterion_words else insert(table), rows)
        return
    names = tuple(rows[0])
    converters = {name: convert for name in names if (convert := _AS_JSON.get(type(table.c[name].type)))}
    plain = [row | {name: convert(row[name]) for name, convert in converters.items()} for row in rows]
    sql.execute(_from_json(table, names), {"rows": msgspec.json.encode(plain).decode()})


@cache
def _from_json(table: Table, names: tuple[str, ...]) -> TextClause:
    columns = ", ".join(f'"{name}"' for name in names)
    given = f"json_populate_recordset(NULL::{table.name}, CAST(:rows AS json))"
    return text(f"INSERT INTO {table.name} ({columns}) SELECT {columns} FROM {given}")
