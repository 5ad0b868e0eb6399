"""Lists, newest first, a page at a time."""

from typing import Any, Generic, TypeVar

from sqlalchemy import Connection, Select, Table, func, select

from eligo.core.records import Record

Item = TypeVar("Item")


class Paging(Record, frozen=True):
    limit: int = 50
    offset: int = 0


class Page(Record, Generic[Item], frozen=True):
    items: list[Item]
    total: int


def newest_first(sql: Connection, table: Table, query: Select[Any], paging: Paging, item: type[Item]) -> Page[Item]:
    """One page of a query whose columns are the fields of `item`."""
    total = sql.execute(select(func.count()).select_from(query.subquery())).scalar_one()
    ordered = query.order_by(table.c.created_at.desc(), table.c.id).limit(paging.limit).offset(paging.offset)
    return Page([item(**row) for row in sql.execute(ordered).mappings()], total)
