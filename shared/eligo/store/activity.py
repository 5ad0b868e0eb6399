"""Which workers are alive, and how much work waits for them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from sqlalchemy import delete, func, select

from eligo.jobs.contract import Queue
from eligo.store.access import OPERATOR, Caller
from eligo.store.database import Database, upsert
from eligo.store.scheduling import DELETED, UNFINISHED, WORKER_SILENCE_SECONDS
from eligo.store.tables import Now, jobs, steps, workers

QUEUES: tuple[str, ...] = get_args(Queue)


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    job: str
    owner: str
    stage: str


@dataclass(frozen=True, slots=True, kw_only=True)
class LiveWorker:
    name: str
    queues: Sequence[str]
    slots: int
    tasks: Sequence[Task]


@dataclass(frozen=True, slots=True, kw_only=True)
class QueueLoad:
    """`waiting` counts every step still to run, not only the window that is in the broker."""

    name: str
    waiting: int
    running: int
    workers: int


def mark_alive(database: Database, name: str, queues: Sequence[str], slots: int) -> None:
    with database.write() as sql:
        row = upsert(sql.dialect.name, workers).values(name=name, queues=list(queues), slots=slots, seen_at=Now())
        sql.execute(row.on_conflict_do_update(index_elements=["name"], set_={"seen_at": Now()}))


def mark_gone(database: Database, name: str) -> None:
    """Forget a worker, and any that went long ago without a word."""
    with database.write() as sql:
        sql.execute(delete(workers).where((workers.c.name == name) | (workers.c.seen_at < Now() - 3600)))


def live_workers(database: Database) -> list[LiveWorker]:
    alive = select(workers).where(workers.c.seen_at > Now() - WORKER_SILENCE_SECONDS).order_by(workers.c.name)
    running = select(steps.c.worker, steps.c.job, steps.c.stage, jobs.c.owner).join(jobs)
    with database.read() as sql:
        rows, tasks = sql.execute(alive).all(), sql.execute(running.where(steps.c.state == "running")).all()
    return [
        LiveWorker(
            name=row.name,
            queues=row.queues,
            slots=row.slots,
            tasks=[Task(job=task.job, owner=task.owner, stage=task.stage) for task in tasks if task.worker == row.name],
        )
        for row in rows
    ]


def queue_loads(database: Database, alive: Sequence[LiveWorker], caller: Caller = OPERATOR) -> list[QueueLoad]:
    query = (
        select(steps.c.queue, steps.c.state, func.count())
        .join(jobs)
        .where(caller.sees(jobs), jobs.c.state.in_(UNFINISHED), steps.c.state.in_(("planned", *UNFINISHED)))
        .group_by(steps.c.queue, steps.c.state)
    )
    with database.read() as sql:
        counts = Counter({(queue, state): count for queue, state, count in sql.execute(query)})
    return [
        QueueLoad(
            name=queue,
            waiting=counts[queue, "planned"] + counts[queue, "queued"],
            running=counts[queue, "running"],
            workers=sum(queue in worker.queues for worker in alive),
        )
        for queue in QUEUES
    ]


def job_counts(database: Database, caller: Caller) -> dict[tuple[str, str], int]:
    """How many jobs there are of each kind and state."""
    seen = select(jobs.c.kind, jobs.c.state, func.count()).where(caller.sees(jobs), jobs.c.state != DELETED)
    with database.read() as sql:
        return {(kind, state): count for kind, state, count in sql.execute(seen.group_by(jobs.c.kind, jobs.c.state))}
