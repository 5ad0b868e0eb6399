"""A deletion takes many transactions, and may be cut short or overtaken between any two."""

import io
import random

import pytest
from sqlalchemy import func, select

from eligo.core.errors import NotFoundError
from eligo.jobs.request import parse_request
from eligo.store import artifacts, tables
from eligo.store.access import OPERATOR
from eligo.store.activity import job_counts
from eligo.store.datasets import add_dataset, delete_dataset
from eligo.store.jobs import delete_job, retry_job
from eligo.store.retention import delete_expired
from eligo.store.submission import submit

CONTENT = random.Random(0).randbytes(3 * artifacts.CHUNK_BYTES)


def upload(database):
    return add_dataset(database, OPERATOR, "file", io.BytesIO(CONTENT))


def rows(database):
    with database.read() as sql:
        return sum(sql.scalar(select(func.count()).select_from(table)) for table in tables.metadata.sorted_tables)


@pytest.fixture
def cut_short(database, monkeypatch):
    """Run a deletion, and stop it after its first two transactions."""

    def run(delete, item_id):
        freeing, allowed = database.freeing, [True, True]
        with monkeypatch.context() as patch:
            patch.setattr(database, "freeing", lambda work: allowed.pop() and freeing(work))
            with pytest.raises(IndexError):
                delete(database, OPERATOR, item_id)

    return run


def test_a_half_deleted_job_is_out_of_sight_and_is_swept_later(database, cut_short):
    dataset = upload(database)
    job, _ = submit(database, OPERATOR, parse_request("annotate", {"dataset": dataset.id}))
    delete_dataset(database, OPERATOR, dataset.id)
    cut_short(delete_job, job)
    assert (job_counts(database, OPERATOR), rows(database) > 0) == ({}, True)
    with pytest.raises(NotFoundError):
        retry_job(database, OPERATOR, job)
    delete_expired(database)
    assert rows(database) == 0


def test_a_half_deleted_file_that_is_uploaded_again_is_whole(database, cut_short):
    cut_short(delete_dataset, upload(database).id)
    again = upload(database)
    delete_expired(database)
    assert artifacts.load(database, again.artifact) == CONTENT
    delete_dataset(database, OPERATOR, again.id)
    assert rows(database) == 0
