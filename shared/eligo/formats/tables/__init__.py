"""Tables as people save them, whatever their rows stand for."""

from eligo.formats.tables.rows import TableRow, read_table, safe_cell, write_csv

__all__ = ["TableRow", "read_table", "safe_cell", "write_csv"]
