"""Deleting old jobs and uploads. Models, lexicons and schemes stay until someone deletes them."""

from contextlib import suppress

from sqlalchemy import select

from eligo.core.errors import ConflictError, NotFoundError
from eligo.store.access import OPERATOR
from eligo.store.database import Database
from eligo.store.datasets import FOR_A_FORM, delete_dataset
from eligo.store.jobs import delete_job
from eligo.store.sweeping import sweep_leftovers
from eligo.store.tables import Now, datasets, jobs

_DAY = 86_400


def delete_expired(database: Database) -> int:
    """Delete what is older than the retention, and what a kill left half done. Returns how many things went."""
    sweep_leftovers(database)
    days = database.settings.retention_days
    stale_uploads = (~datasets.c.ready | datasets.c.id.startswith(FOR_A_FORM)) & (datasets.c.created_at < Now() - _DAY)
    if days:
        stale_uploads |= datasets.c.ready & (datasets.c.created_at < Now() - days * _DAY)
    with database.read() as sql:
        old_jobs = sql.scalars(select(jobs.c.id).where(jobs.c.finished_at < Now() - days * _DAY)).all() if days else ()
        old_datasets = sql.scalars(select(datasets.c.id).where(stale_uploads)).all()
    deleted = 0
    for delete, ids in ((delete_job, old_jobs), (delete_dataset, old_datasets)):
        for item_id in ids:
            with suppress(ConflictError, NotFoundError):  # An unfinished job needs it, or another gateway was first.
                delete(database, OPERATOR, item_id)
                deleted += 1
    return deleted
