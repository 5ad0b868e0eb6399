"""Moving a job on: planning steps, letting a window of them into the broker, and ending.

Every function here runs inside a transaction that has locked the job's row, which is the one lock that orders all
changes to a job and to which of its steps are under way. Those that queue steps return them, to be published after the
commit.
"""

import logging
import os
from collections import deque
from collections.abc import Sequence
from typing import Any, Literal

from sqlalchemy import Connection, Row, bindparam, exists, func, insert, select, update

from eligo.core.logs import logging_for
from eligo.core.records import Record
from eligo.jobs.contract import Step
from eligo.store.tables import Now, callbacks, job_needs, jobs, steps, workers

log = logging.getLogger(__name__)

State = Literal["queued", "running", "succeeded", "failed", "cancelled"]
UNFINISHED = ("queued", "running")
# The state of a job whose rows and files are being removed. Nobody sees it any more.
DELETED = "deleted"
# The queue of a job that the command line runs by itself. No worker serves it.
LOCAL = "local"
SMALLEST_WINDOW = 8
WORKER_SILENCE_SECONDS = 10
SECONDS_RUN = jobs.c.seconds + func.coalesce(Now() - jobs.c.running_since, 0)

_JOB = jobs.c.id == bindparam("job_id")
_UNDER_WAY = steps.c.job == bindparam("job_id"), steps.c.state.in_(UNFINISHED)
_WAITING = steps.c.job == bindparam("job_id"), steps.c.state == "planned"
_LOCK = select(jobs).where(_JOB, jobs.c.state != DELETED).with_for_update(key_share=True)
_OUTLOOK = select(
    func.count(),
    func.coalesce(
        func.min(steps.c.phase), select(func.min(steps.c.phase)).where(*_WAITING).correlate(None).scalar_subquery()
    ),
    select(jobs.c.queue).where(_JOB).scalar_subquery(),
    select(func.sum(workers.c.slots)).where(workers.c.seen_at > Now() - WORKER_SILENCE_SECONDS).scalar_subquery(),
).where(*_UNDER_WAY)
_NEXT = select(steps.c.id).where(*_WAITING, steps.c.phase == bindparam("in_phase")).order_by(steps.c.id)
_QUEUE = (
    update(steps)
    .where(steps.c.id.in_(_NEXT.limit(bindparam("room")).correlate(None)))
    .values(state="queued", sent_at=Now(), claimed_at=None)
    .returning(steps.c.id, steps.c.queue)
)


class Dispatch(Record, frozen=True, order=True):
    step: int
    queue: str


def lock_job(sql: Connection, job_id: str) -> Row[Any] | None:
    return sql.execute(_LOCK, {"job_id": job_id}).first()


def plan(sql: Connection, job: Row[Any], planned: Sequence[Step], phase: int, part_of: int | None = None) -> None:
    if not planned:
        return
    fresh = {"job": job.id, "phase": phase, "part_of": part_of, "state": "planned", "done": 0, "attempt": 0}
    rows = [
        fresh
        | {"stage": step.stage, "payload": dict(step.payload), "weight": step.weight, "strikes": 0}
        | {"queue": LOCAL if job.queue == LOCAL else step.queue or job.queue}
        for step in planned
    ]
    sql.execute(insert(steps), rows)
    sql.execute(update(jobs).filter_by(id=job.id).values(total=jobs.c.total + sum(step.weight for step in planned)))


def advance(sql: Connection, job_id: str) -> list[Dispatch]:
    """Fill the job's window from its earliest unfinished phase, or end the job if nothing is left."""
    under_way, phase, queue, slots = sql.execute(_OUTLOOK, {"job_id": job_id}).one()
    if phase is None:
        return end(sql, job_id, "succeeded")
    room = max(0, _window(queue, slots) - under_way)
    return sorted(Dispatch(*row) for row in sql.execute(_QUEUE, {"job_id": job_id, "in_phase": phase, "room": room}))


def start_if_free(sql: Connection, job_id: str) -> list[Dispatch]:
    """Start a job, unless one that it names is unfinished."""
    needed = select(job_needs.c.needs).filter_by(job=job_id)
    if sql.scalar(select(exists().where(jobs.c.id.in_(needed), jobs.c.state != "succeeded"))):
        return []
    return advance(sql, job_id)


def end(sql: Connection, job_id: str, state: State, error: str | None = None) -> list[Dispatch]:
    """End a job, and start or fail those that wait for it. Unfinished steps stay planned, for a retry."""
    _record_end(sql, job_id, state, error)
    if state == "succeeded":
        return [dispatch for waiter in _waiters(sql, job_id) for dispatch in start_if_free(sql, waiter)]
    stopped = deque([(job_id, state)])  # A chain may be longer than Python's stack is deep.
    while stopped:
        needed, how = stopped.popleft()
        for waiter in _waiters(sql, needed):
            _record_end(sql, waiter, "failed", f"Its input, job {needed}, ended as {how}.")
            stopped.append((waiter, "failed"))
    return []


def take_back_steps(sql: Connection, job_id: str) -> None:
    under_way = update(steps).where(steps.c.job == job_id, steps.c.state.in_(UNFINISHED))
    sql.execute(under_way.values(state="planned", lease_until=None))


def _record_end(sql: Connection, job_id: str, state: State, error: str | None) -> None:
    with logging_for(job_id):
        log.info("The job has ended as %s.", state)
    ended = {"finished_at": Now(), "seconds": SECONDS_RUN, "running_since": None}
    sql.execute(update(jobs).filter_by(id=job_id).values(state=state, error=error, **ended))
    take_back_steps(sql, job_id)
    sql.execute(update(callbacks).filter_by(job=job_id).values(attempts=0, due_at=Now()))


def _waiters(sql: Connection, job_id: str) -> list[str]:
    """The queued jobs that name this one, locked."""
    named_by = sql.scalars(select(job_needs.c.job).filter_by(needs=job_id).order_by(job_needs.c.job)).all()
    return [job.id for waiter in named_by if (job := lock_job(sql, waiter)) and job.state == "queued"]


def _window(queue: str, slots: int | None) -> int:
    """Enough steps to keep every worker busy, and few enough that a later job soon gets its turn."""
    processes = (os.cpu_count() or 1) if queue == LOCAL else (slots or 0)
    return max(SMALLEST_WINDOW, 2 * processes)
