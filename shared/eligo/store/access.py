"""Who is asking, and which rows they may see."""

from sqlalchemy import ColumnElement, Table, true

from eligo.core.records import Record


class Caller(Record, frozen=True):
    name: str
    admin: bool = False

    def sees(self, table: Table) -> ColumnElement[bool]:
        return true() if self.admin else table.c.owner == self.name


# Whoever reaches the database itself, or a gateway that has no keys.
OPERATOR = Caller("operator", admin=True)
