"""Jobs as their owner sees them: looking, waiting, cancelling, retrying and deleting."""

import time
from collections.abc import Collection, Mapping
from typing import Any, TypedDict

import msgspec
from sqlalchemy import Connection, Row, delete, func, select, update

from eligo.core.errors import BacklogError, ConflictError, NotFoundError
from eligo.core.records import Record
from eligo.jobs.contract import Resource
from eligo.store.access import Caller
from eligo.store.database import Database
from eligo.store.paging import Page, Paging, newest_first
from eligo.store.scheduling import (
    DELETED,
    LOCAL,
    SECONDS_RUN,
    UNFINISHED,
    Dispatch,
    State,
    end,
    lock_job,
    start_if_free,
    take_back_steps,
)
from eligo.store.sweeping import sweep_job
from eligo.store.tables import callbacks, job_needs, jobs, steps


class Fault(TypedDict):
    """The source that failed a job and, if it is a table that lacks a column for a field, the columns that it has."""

    source: str
    field: str
    columns: list[str]


class Job(Record, frozen=True, kw_only=True):
    """`seconds` is how long it has run, without the waits between a stop and a retry."""

    id: str
    title: str
    owner: str
    kind: str
    state: State
    queue: str
    options: Mapping[str, Any]
    sources: Mapping[str, Any]
    done: int
    total: int
    summary: Mapping[str, Any]
    error: str | None
    fault: Fault | None
    seconds: float
    created_at: float
    started_at: float | None
    finished_at: float | None

    @property
    def finished(self) -> bool:
        return self.state not in UNFINISHED


_STOPPED = ("failed", "cancelled")
_BACKLOG_LOCK = 0xE1161
_DONE_IN_RUNNING_STEPS = (
    select(func.coalesce(func.sum(steps.c.done), 0).cast(jobs.c.done.type))
    .where(steps.c.job == jobs.c.id, steps.c.state == "running")
    .scalar_subquery()
)
_ALL = select(
    *(jobs.c[name] for name in Job.__struct_fields__ if name not in ("done", "seconds")),
    SECONDS_RUN.label("seconds"),
    (jobs.c.done + _DONE_IN_RUNNING_STEPS).label("done"),
).where(jobs.c.state != DELETED)


def get_job(database: Database, caller: Caller, job_id: str) -> Job:
    with database.read() as sql:
        if row := sql.execute(_ALL.where(jobs.c.id == job_id, caller.sees(jobs))).mappings().first():
            return Job(**row)
    raise _unknown(job_id)


def wait_for_job(database: Database, caller: Caller, job_id: str, seconds: float) -> Job:
    """The job as soon as it has finished, or as it is after `seconds`."""
    began = time.monotonic()
    while not (job := get_job(database, caller, job_id)).finished and (waited := time.monotonic() - began) < seconds:
        time.sleep(min(max(0.01, waited / 20), 0.5, seconds - waited))
    return job


def list_jobs(
    database: Database, caller: Caller, paging: Paging, *, state: str | None = None, kind: str | None = None
) -> Page[Job]:
    query = _ALL.where(caller.sees(jobs))
    if state:
        query = query.where(jobs.c.state == state)
    if kind:
        query = query.where(jobs.c.kind == kind)
    with database.read() as sql:
        return newest_first(sql, jobs, query, paging, Job)


def succeeded_jobs(database: Database, caller: Caller, paging: Paging, kinds: Collection[str]) -> list[Job]:
    query = _ALL.where(caller.sees(jobs), jobs.c.state == "succeeded", jobs.c.kind.in_(kinds))
    with database.read() as sql:
        return newest_first(sql, jobs, query, paging, Job).items


def rename_job(database: Database, caller: Caller, job_id: str, title: str) -> None:
    with database.write() as sql:
        lock_own_job(sql, caller, job_id)
        sql.execute(update(jobs).filter_by(id=job_id).values(title=title))


def keep_typed(database: Database, job_id: str, typed: Any) -> None:
    """Keep JSON with a job, from which a page fills in its form later."""
    with database.write() as sql:
        sql.execute(update(jobs).filter_by(id=job_id).values(typed=typed))


def typed_for(database: Database, job_id: str) -> Any:
    with database.read() as sql:
        return sql.scalar(select(jobs.c.typed).filter_by(id=job_id))


def resources_of(database: Database, job_id: str) -> list[Resource]:
    """The models and lexicons that a job was given."""
    with database.read() as sql:
        given = sql.scalar(select(jobs.c.resources).filter_by(id=job_id)) or {}
    return msgspec.convert(list(given.values()), list[Resource])


def lock_own_job(sql: Connection, caller: Caller, job_id: str) -> Row[Any]:
    job = lock_job(sql, job_id)
    if job is None or not (caller.admin or job.owner == caller.name):
        raise _unknown(job_id)
    return job


def check_backlog(sql: Connection, owner: str, most: int) -> None:
    """Comes first in a transaction that adds an unfinished job. Those of one owner take turns from here on."""
    if sql.dialect.name == "postgresql":
        sql.execute(select(func.pg_advisory_xact_lock(_BACKLOG_LOCK, func.hashtext(owner))))
    unfinished = jobs.c.owner == owner, jobs.c.state.in_(UNFINISHED), jobs.c.queue != LOCAL
    if (backlog := sql.execute(select(func.count()).where(*unfinished)).scalar_one()) >= most:
        raise BacklogError(f"You have {backlog} unfinished jobs, the most allowed. Send this one again later.")


def cancel_job(database: Database, caller: Caller, job_id: str) -> None:
    def cancel(sql: Connection) -> None:
        state = lock_own_job(sql, caller, job_id).state
        if state in UNFINISHED:
            end(sql, job_id, "cancelled")
        elif state != "cancelled":
            raise ConflictError(f"Job {job_id} has already {state}.")

    database.freeing(cancel)


def retry_job(database: Database, caller: Caller, job_id: str, *, local: bool = False) -> list[Dispatch]:
    """Go on with a stopped job, from its finished steps and checkpoints. A local job stops when it is killed."""
    seen = get_job(database, caller, job_id)
    with database.write() as sql:
        if seen.state in _STOPPED and seen.queue != LOCAL:
            check_backlog(sql, seen.owner, database.settings.limits.backlog)
        job = lock_own_job(sql, caller, job_id)
        if local != (job.queue == LOCAL):
            where = "with --server" if local else "without --server, where it began"
            raise ConflictError(f"Job {job_id} can only be retried {where}.")
        if job.state == "succeeded" or (job.state in UNFINISHED and not local):
            raise ConflictError(f"Only a failed or cancelled job can be retried; job {job_id} is {job.state}.")
        needed = select(job_needs.c.needs).filter_by(job=job_id)
        if stopped := sql.scalar(select(jobs.c.id).where(jobs.c.id.in_(needed), jobs.c.state.in_(_STOPPED))):
            raise ConflictError(f"Its input, job {stopped}, did not succeed. Retry that first.")
        afresh = dict.fromkeys(("error", "fault", "finished_at", "running_since"))
        sql.execute(update(jobs).filter_by(id=job_id).values(state="queued", **afresh))
        sql.execute(update(callbacks).filter_by(job=job_id).values(due_at=None))
        left = update(steps).where(steps.c.job == job_id, steps.c.state != "done")
        sql.execute(left.values(state="planned", strikes=0, deaths=0, lease_until=None))
        return start_if_free(sql, job_id)


def delete_job(database: Database, caller: Caller, job_id: str) -> None:
    """Remove a job with its files, stopping it if need be. What it put in the catalog stays."""

    def hide(sql: Connection) -> None:
        lock_own_job(sql, caller, job_id)
        waiters = select(job_needs.c.job).filter_by(needs=job_id)
        if waiter := sql.scalar(select(jobs.c.id).where(jobs.c.id.in_(waiters), jobs.c.state.in_(UNFINISHED))):
            raise ConflictError(f"Job {waiter} still needs job {job_id}. Wait for it, or cancel it.")
        # Clearing the idempotency key here would wait for every step that is writing rows, and those wait for this.
        sql.execute(update(jobs).filter_by(id=job_id).values(state=DELETED))
        sql.execute(delete(job_needs).filter_by(needs=job_id))
        sql.execute(delete(callbacks).filter_by(job=job_id))
        take_back_steps(sql, job_id)

    database.freeing(hide)
    sweep_job(database, job_id)


def _unknown(job_id: str) -> NotFoundError:
    return NotFoundError(f"There is no job {job_id!r}.")
