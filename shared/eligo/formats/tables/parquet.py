"""Parquet, through pyarrow, which is an extra: it is larger than all of Eligo's other readers together."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.formats.archives.office import damage_reported, too_large

_ROWS_AT_A_TIME = 64


@contextmanager
def parquet_file(stream: BinaryIO, name: str) -> Iterator[Any]:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            f"{name}: is Parquet, which needs an extra: pip install 'eligo[parquet]'. Or save it as CSV or JSONL."
        ) from None
    with damage_reported(name, "Parquet file"):
        yield pyarrow.parquet.ParquetFile(stream, buffer_size=2**20)


def column_names(stream: BinaryIO, name: str, *, nested: bool = False) -> list[str]:
    """All of them, or those that hold lists or objects."""
    with parquet_file(stream, name) as file:
        return [column.name for column in file.schema_arrow if not nested or column.type.num_fields]


def parquet_rows(stream: BinaryIO, name: str, columns: Sequence[str], limits: Limits) -> Iterator[dict[str, Any]]:
    with parquet_file(stream, name) as file:
        for group in map(file.metadata.row_group, range(file.metadata.num_row_groups)):
            parts = map(group.column, range(group.num_columns))
            wanted = (part for part in parts if part.path_in_schema.startswith(tuple(columns)))
            if sum(part.total_uncompressed_size for part in wanted) > limits.workbook_bytes:
                raise too_large(name, limits, what="row group", advice="Write smaller row groups.")
        # A value that is stored once may stand in every row, so few rows are unpacked at a time.
        for batch in file.iter_batches(_ROWS_AT_A_TIME, columns=list(columns), use_threads=False):
            yield from batch.to_pylist()
