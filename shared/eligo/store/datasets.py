"""Uploaded files. They are only stored here; reading one is a job's step."""

from typing import BinaryIO

from sqlalchemy import Connection, delete, insert, select, update

from eligo.core.errors import NotFoundError
from eligo.core.records import Record
from eligo.store import artifacts
from eligo.store.access import Caller
from eligo.store.database import Database, new_id
from eligo.store.paging import Page, Paging, newest_first
from eligo.store.sweeping import sweep_files
from eligo.store.tables import Now, datasets

# The start of the id of a file that a page's form has sent. If the form is refused, it is kept for a day.
FOR_A_FORM = "upload"


class Dataset(Record, frozen=True, kw_only=True):
    id: str
    owner: str
    name: str
    size: int
    artifact: str
    created_at: float


_READY = select(*datasets.c[Dataset.__struct_fields__]).where(datasets.c.ready)


def add_dataset(database: Database, caller: Caller, name: str, stream: BinaryIO, *, prefix: str = "dataset") -> Dataset:
    dataset_id, digest = new_id(prefix), artifacts.digest_of(stream)
    row = {"id": dataset_id, "owner": caller.name, "name": name, "size": stream.tell(), "artifact": digest}
    with database.write() as sql:
        sql.execute(insert(datasets).values(**row, ready=False, created_at=Now()))
        artifacts.hold(sql, digest, dataset_id)
    try:
        artifacts.fill(database, digest, stream)
        with database.write() as sql:
            sql.execute(update(datasets).filter_by(id=dataset_id).values(ready=True))
            return find_dataset(sql, caller, dataset_id)
    except BaseException:
        delete_dataset(database, caller, dataset_id)  # On a full disk above all, half a file must not stay.
        raise


def find_dataset(sql: Connection, caller: Caller, dataset_id: str) -> Dataset:
    query = _READY.where(datasets.c.id == dataset_id, caller.sees(datasets)).with_for_update(read=True)
    if row := sql.execute(query).mappings().first():
        return Dataset(**row)
    raise _unknown(dataset_id)


def list_datasets(database: Database, caller: Caller, paging: Paging) -> Page[Dataset]:
    with database.read() as sql:
        return newest_first(sql, datasets, _READY.where(caller.sees(datasets)), paging, Dataset)


def delete_dataset(database: Database, caller: Caller, dataset_id: str) -> None:
    """Jobs that were given the dataset keep their own hold on its content."""

    def remove(sql: Connection) -> None:
        if not sql.execute(delete(datasets).where(datasets.c.id == dataset_id, caller.sees(datasets))).rowcount:
            raise _unknown(dataset_id)
        artifacts.let_go(sql, dataset_id)

    database.freeing(remove)
    sweep_files(database, dataset_id)


def _unknown(dataset_id: str) -> NotFoundError:
    return NotFoundError(f"There is no dataset {dataset_id!r}.")
