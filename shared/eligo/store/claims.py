"""A step's life in a worker: claimed with a lease, then finished or given up.

A claim is the step's id and an attempt number. Whatever a worker writes is written only while that attempt still
stands, which is why a step that ran twice is stored once.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from sqlalchemy import Connection, Row, bindparam, exists, select, update

from eligo.core.records import Record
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

# What every step executes is built once, since building a statement costs as much as executing it.
_STEP = steps.c.id == bindparam("step")
_CLAIMED = _STEP, steps.c.attempt == bindparam("claimed"), steps.c.state == "running"
_STANDING = select(steps).where(*_CLAIMED)
_KEEP_STANDING = select(steps.c.id).where(*_CLAIMED).with_for_update(read=True)
_TAKE = (
    update(steps)
    .where(_STEP, steps.c.state == "queued", exists().where(jobs.c.id == steps.c.job, jobs.c.state == "running"))
    .values(state="running", attempt=steps.c.attempt + 1, claimed_at=Now(), lease_until=Now() + bindparam("lease"))
    .returning(steps.c.job, steps.c.id, steps.c.attempt)
)
_FINISH = (
    update(steps)
    .where(*_CLAIMED)
    .values(state="done", lease_until=None)
    .returning(*steps.c["weight", "phase", "checkpoint"])
)
_CHANGE_JOB = update(jobs).where(jobs.c.id == bindparam("job"))


class ClaimLost(BaseException):
    """The job was cancelled or deleted, or the step went to another worker. No stage should catch it."""


class Loss(Record, frozen=True):
    """Why an attempt came to nothing. Only a `death` can be the fault of a document: the rest are the machine's."""

    cause: str
    strike: bool = True
    death: bool = False


DIED = Loss("its process died", death=True)
SILENT = Loss("its worker stopped answering")
HANDED_BACK = Loss("its worker was stopped", strike=False)


class Claim(Record, frozen=True):
    """It is `fleeting` if its job is to be deleted when a command ends, and so will be shown on no page."""

    job: str
    step: int
    attempt: int
    fleeting: bool = False

    @property
    def checkpoint_purpose(self) -> str:
        return f"checkpoint of step {self.step}"

    @property
    def parameters(self) -> dict[str, int]:
        return {"step": self.step, "claimed": self.attempt}


def queued_steps(database: Database, job_id: str) -> Sequence[int]:
    with database.read() as sql:
        return sql.scalars(select(steps.c.id).filter_by(job=job_id, state="queued").order_by(steps.c.id)).all()


def claim_step(database: Database, step_id: int, worker: str) -> Claim | None:
    """None if the step is not there for the taking: messages may come twice, or late."""
    given = {"step": step_id, "worker": worker, "lease": database.settings.lease_seconds}
    with database.write() as sql:
        if (taken := sql.execute(_TAKE, given).first()) is None and _start_job_of(sql, step_id):
            taken = sql.execute(_TAKE, given).first()
    return None if taken is None else Claim(*taken)


def _start_job_of(sql: Connection, step_id: int) -> bool:
    """Only a job's first claim waits for its lock. Returns whether the step is still queued."""
    its_job = select(steps.c.job).filter_by(id=step_id, state="queued")
    job_id = sql.scalar(its_job)
    if job_id is None or (job := lock_job(sql, job_id)) is None or sql.scalar(its_job) is None:
        return False
    if job.state == "queued":
        began = {"started_at": job.started_at or Now(), "running_since": Now()}
        sql.execute(update(jobs).filter_by(id=job_id).values(state="running", **began))
    return True


@contextmanager
def standing(database: Database, claim: Claim) -> Iterator[tuple[Connection, Row[Any], Row[Any]]]:
    """A transaction in which the claim stands, with the job's row and the step's."""
    with database.write() as sql:
        job = lock_job(sql, claim.job)
        step = sql.execute(_STANDING, claim.parameters).first()
        if job is None or step is None:
            raise ClaimLost
        yield sql, job, step


def save_file(database: Database, claim: Claim, stream: BinaryIO, purpose: str = "") -> str:
    """The step's own lock is enough: whatever ends a claim waits for it, and so a sweep sees the hold."""
    digest = artifacts.digest_of(stream)

    def holding(sql: Connection) -> bool:
        if sql.scalar(_KEEP_STANDING, claim.parameters) is None:
            raise ClaimLost
        return artifacts.hold(sql, digest, claim.job, purpose)

    artifacts.fill(database, digest, stream, holding)
    return digest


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
        if rows and sql.execute(_STANDING, claim.parameters).first() is None:
            raise ClaimLost  # A later attempt may have stored its own.
        write_rows(sql, rows)
        job = lock_job(sql, claim.job)
        step = sql.execute(_FINISH, {**claim.parameters, "output": output}).first()
        if job is None or step is None:
            raise ClaimLost
        # A divided step hands its weight on to its parts.
        progress = {"total": job.total - step.weight} if outcome.instead else {"done": job.done + step.weight}
        sql.execute(_CHANGE_JOB, {"job": job.id, "summary": _added(job.summary, outcome.summary), **progress})
        if step.checkpoint:
            sql.execute(update(steps).filter_by(id=claim.step).values(checkpoint=None))
            artifacts.let_go(sql, job.id, claim.checkpoint_purpose)
        for resource in published:
            add_resource(sql, job.owner, resource)
        plan(sql, job, outcome.instead, step.phase, part_of=claim.step)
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
