"""A step's life in a worker: claimed with a lease, then finished or given up.

A claim is the step's id and an attempt number. Whatever a worker writes is written only while that attempt still
stands, which is why a step that ran twice is stored once.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, select, update

from eligo.jobs.contract import MOST_LISTED, Outcome, Resource
from eligo.store import artifacts
from eligo.store.catalog import add_resource
from eligo.store.database import Database
from eligo.store.indexing import index_rows, write_rows
from eligo.store.jobs import Fault
from eligo.store.scheduling import Dispatch, advance, end, lock_job, plan
from eligo.store.sweeping import sweep_files
from eligo.store.tables import Now, jobs, steps

MOST_STRIKES = 5


class ClaimLost(BaseException):
    """The job was cancelled or deleted, or the step went to another worker. No stage should catch it."""


@dataclass(frozen=True, slots=True)
class Loss:
    """Why an attempt came to nothing. Only a `death` can be the fault of a document: the rest are the machine's."""

    cause: str
    strike: bool = True
    death: bool = False


DIED = Loss("its process died", death=True)
SILENT = Loss("its worker stopped answering")
HANDED_BACK = Loss("its worker was stopped", strike=False)


@dataclass(frozen=True, slots=True)
class Claim:
    """It is `fleeting` if its job is to be deleted when a command ends, and so will be shown on no page."""

    job: str
    step: int
    attempt: int
    fleeting: bool = False

    @property
    def checkpoint_purpose(self) -> str:
        return f"checkpoint of step {self.step}"


def queued_steps(database: Database, job_id: str) -> Sequence[int]:
    with database.read() as sql:
        return sql.scalars(select(steps.c.id).filter_by(job=job_id, state="queued").order_by(steps.c.id)).all()


def claim_step(database: Database, step_id: int, worker: str) -> Claim | None:
    """None if the step is not there for the taking: messages may come twice, or late."""
    with database.write() as sql:
        job_id = sql.scalar(select(steps.c.job).filter_by(id=step_id, state="queued"))
        if job_id is None or (job := lock_job(sql, job_id)) is None:
            return None
        lease = {"claimed_at": Now(), "lease_until": Now() + database.settings.lease_seconds}
        taken = update(steps).filter_by(id=step_id, state="queued")
        taken = taken.values(state="running", attempt=steps.c.attempt + 1, worker=worker, **lease)
        if (attempt := sql.scalar(taken.returning(steps.c.attempt))) is None:
            return None
        if job.state == "queued":
            began = {"started_at": job.started_at or Now(), "running_since": Now()}
            sql.execute(update(jobs).filter_by(id=job_id).values(state="running", **began))
        return Claim(job_id, step_id, attempt)


@contextmanager
def standing(database: Database, claim: Claim) -> Iterator[tuple[Connection, Row[Any], Row[Any]]]:
    """A transaction in which the claim stands, with the job's row and the step's."""
    with database.write() as sql:
        yield sql, *_lock(sql, claim)


def _lock(sql: Connection, claim: Claim) -> tuple[Row[Any], Row[Any]]:
    job = lock_job(sql, claim.job)
    step = sql.execute(_step_of(claim)).first()
    if job is None or step is None:
        raise ClaimLost
    return job, step


def _step_of(claim: Claim) -> Select[*tuple[Any, ...]]:
    return select(steps).filter_by(id=claim.step, attempt=claim.attempt, state="running")


def hold_file(database: Database, claim: Claim, digest: str, purpose: str) -> None:
    """The step's own lock is enough: whatever ends a claim waits for it, and so a sweep sees the hold."""
    with database.write() as sql:
        if sql.execute(_step_of(claim).with_for_update(read=True)).first() is None:
            raise ClaimLost
        artifacts.hold(sql, digest, claim.job, purpose)


def report_progress(database: Database, claim: Claim, done: int, total: int | None) -> None:
    with standing(database, claim) as (sql, job, step):
        weight = step.weight if total is None else total
        sql.execute(update(steps).filter_by(id=step.id).values(done=min(done, weight), weight=weight))
        sql.execute(update(jobs).filter_by(id=job.id).values(total=job.total + weight - step.weight))


def record_checkpoint(database: Database, claim: Claim, digest: str) -> None:
    with standing(database, claim) as (sql, job, step):
        sql.execute(update(steps).filter_by(id=step.id).values(checkpoint=digest, strikes=0, deaths=0))
        artifacts.let_go(sql, job.id, claim.checkpoint_purpose, keeping=digest)
    sweep_files(database, job.id)


def finish_step(
    database: Database, claim: Claim, outcome: Outcome, output: str | None, published: Sequence[Resource]
) -> list[Dispatch]:
    rows = index_rows(claim.job, outcome.searchable, output, profiled=not claim.fleeting) if output else {}
    with database.write() as sql:
        # The rows are most of the work, so they go in before the job is locked, and out again if the claim is lost.
        if rows and sql.execute(_step_of(claim)).first() is None:  # A later attempt may have stored its own.
            raise ClaimLost
        write_rows(sql, rows)
        job, step = _lock(sql, claim)
        finished = {"state": "done", "output": output, "checkpoint": None, "lease_until": None}
        sql.execute(update(steps).filter_by(id=step.id).values(finished))
        # A divided step hands its weight on to its parts.
        progress = {"total": job.total - step.weight} if outcome.instead else {"done": job.done + step.weight}
        sql.execute(update(jobs).filter_by(id=job.id).values(summary=_added(job.summary, outcome.summary), **progress))
        if step.checkpoint:
            artifacts.let_go(sql, job.id, claim.checkpoint_purpose)
        for resource in published:
            add_resource(sql, job.owner, resource)
        plan(sql, job, outcome.instead, step.phase, part_of=step.id)
        for distance, planned in enumerate(outcome.then, start=1):
            plan(sql, job, planned, step.phase + distance)
        dispatches = advance(sql, job.id)
    if step.checkpoint:
        sweep_files(database, job.id)
    return dispatches


def fail_step(database: Database, claim: Claim, error: str, fault: Fault | None = None) -> None:
    with standing(database, claim) as (sql, job, _):
        sql.execute(update(jobs).filter_by(id=job.id).values(fault=fault))
        end(sql, job.id, "failed", error)


def give_up_step(database: Database, claim: Claim, loss: Loss) -> list[Dispatch]:
    """Queue the step again, or fail its job with the cause if it has struck out."""
    with standing(database, claim) as (sql, job, step):
        strikes = step.strikes + loss.strike
        if strikes >= MOST_STRIKES:
            error = f"Step {step.stage!r} failed {strikes} times. The last cause: {loss.cause}"
            return end(sql, job.id, "failed", error)
        again = {"state": "queued", "sent_at": Now(), "claimed_at": None, "lease_until": None, "strikes": strikes}
        sql.execute(update(steps).filter_by(id=step.id).values(**again, deaths=step.deaths + loss.death))
        return [Dispatch(step.id, step.queue)]


def _added(summary: Mapping[str, Any], more: Mapping[str, Any]) -> dict[str, Any]:
    counts = {key: summary.get(key, 0) + value for key, value in more.items() if type(value) is int}
    lists = {key: [*summary.get(key, ()), *value] for key, value in more.items() if isinstance(value, list)}
    return {**summary, **more, **counts, **{key: sorted(both)[:MOST_LISTED] for key, both in lists.items()}}
