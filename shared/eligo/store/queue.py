"""The criteria of an annotate job that nobody has accepted yet, least confident first."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select, tuple_

from eligo.documents.criterion import DOUBTFUL_BELOW
from eligo.store.database import Database
from eligo.store.tables import criteria

DOUBTFUL = (criteria.c.confidence >= 0) & (criteria.c.confidence < DOUBTFUL_BELOW)
_ORDER = (criteria.c.confidence, criteria.c.trial, criteria.c.criterion)


class QueuePlace(NamedTuple):
    confidence: float
    trial: int
    criterion: int


@dataclass(frozen=True, slots=True)
class Progress:
    total: int = 0
    accepted: int = 0
    doubtful: int = 0

    @property
    def left(self) -> int:
        return self.total - self.accepted


def waiting(
    database: Database, job_id: str, trial: int | None, *, after: QueuePlace | None = None, most: int = 1
) -> list[QueuePlace]:
    """Of one trial, or of all. Accepting a lead-in accepts its items, so it waits until none of them needs a look."""
    query = select(*_ORDER).where(*_scope(job_id, trial)).filter_by(accepted=False, held=False)
    query = query.order_by(*_ORDER).limit(most)
    with database.read() as sql:
        return [QueuePlace(*row) for row in sql.execute(query.where(tuple_(*_ORDER) > after) if after else query)]


def progress(database: Database, job_id: str, trial: int | None) -> Progress:
    with database.read() as sql:
        return Progress(*sql.execute(select(*_COUNTS).where(*_scope(job_id, trial))).one())


def progress_by_trial(database: Database, job_id: str, trials: list[int]) -> dict[int, Progress]:
    query = select(criteria.c.trial, *_COUNTS).where(criteria.c.job == job_id, criteria.c.trial.in_(trials))
    with database.read() as sql:
        return {trial: Progress(*counts) for trial, *counts in sql.execute(query.group_by(criteria.c.trial))}


_COUNTS = (func.count(), func.count().filter(criteria.c.accepted), func.count().filter(DOUBTFUL))


def _scope(job_id: str, trial: int | None) -> list[ColumnElement[bool]]:
    return [criteria.c.job == job_id, *([] if trial is None else [criteria.c.trial == trial])]
