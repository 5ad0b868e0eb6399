"""People's corrections to an annotate job, kept as JSON beside the model's output. `review` says what they mean."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from eligo.core.errors import NotFoundError
from eligo.core.records import Record
from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.jobs.contract import StoredCorrections
from eligo.store import artifacts
from eligo.store.access import Caller
from eligo.store.database import Database
from eligo.store.indexing import index_again
from eligo.store.jobs import lock_own_job
from eligo.store.paging import Page, Paging
from eligo.store.tables import Now, corrections, reviews, trials

_LONGEST_QUOTE = 200


class HistoryEntry(Record, frozen=True, kw_only=True):
    """One entry of a job's history. `start` is the offset of the criterion that says `text`.

    Putting the corrections `old` back in the place of `new` undoes it.
    """

    number: int
    trial: int
    start: int
    text: str
    action: str
    old: Any
    new: Any
    author: str
    made_at: float
    undone_by: str | None


def model_output(database: Database, job_id: str, position: int) -> Document:
    with database.read() as sql:
        row = sql.execute(select(trials).filter_by(job=job_id, position=position)).first()
    if row is None:
        raise NotFoundError(f"Job {job_id} has no trial number {position + 1}.")
    return jsonl.decode(artifacts.load(database, row.output).splitlines()[row.line])


def corrections_of(database: Database, job_id: str, **equal: int) -> dict[int, StoredCorrections]:
    """By the trial's position."""
    with database.read() as sql:
        return _stored(sql, job_id, **equal)


def correction_state(database: Database, job_id: str) -> tuple[int, float | None]:
    """How many trials have corrections, and when the last was made. Any correction changes one of the two."""
    with database.read() as sql:
        state = select(func.count(), func.max(corrections.c.changed_at)).where(corrections.c.job == job_id)
        count, latest = sql.execute(state).one()
    return count, latest


def history(database: Database, job_id: str, paging: Paging, **equal: Any) -> Page[HistoryEntry]:
    """Newest first, the entries whose fields have these values."""
    entries = select(reviews).filter_by(job=job_id, **equal)
    with database.read() as sql:
        rows = sql.execute(entries.order_by(reviews.c.number.desc()).limit(paging.limit).offset(paging.offset)).all()
        total = sql.execute(select(func.count()).select_from(entries.subquery())).scalar_one()
    return Page([_event(row) for row in rows], total)


class Revising:
    """One trial's corrections, while nobody else can change any of the job's."""

    def __init__(self, sql: Connection, author: str, job_id: str, position: int) -> None:
        self._sql, self._author, self._job_id, self._position = sql, author, job_id, position
        self.stored = _stored(sql, job_id, trial=position).get(position)
        self.now: float = sql.execute(select(Now())).scalar_one()

    def write(self, changes: Any, corrected: Document, accepted: Container[int]) -> None:
        """`changes` is None if none is left. The pages search `corrected`, of whose criteria some are `accepted`."""
        place = {"job": self._job_id, "trial": self._position}
        self._sql.execute(delete(corrections).filter_by(**place))
        if changes is not None:
            row = {"changes": changes, "author": self._author, "changed_at": self.now}
            self._sql.execute(insert(corrections).values(**place, **row))
        index_again(self._sql, self._job_id, self._position, corrected, accepted)

    def record(self, action: str, *, start: int, text: str, old: Any, new: Any) -> None:
        last = self._sql.scalar(select(func.max(reviews.c.number)).filter_by(job=self._job_id)) or 0
        place = {"job": self._job_id, "number": last + 1, "trial": self._position, "start": start}
        made = {"action": action, "old": old, "new": new, "author": self._author, "made_at": self.now}
        self._sql.execute(insert(reviews).values(**place, **made, text=text[:_LONGEST_QUOTE]))

    def strike(self, number: int) -> bool:
        """Mark an entry of the history as undone. False if it was already."""
        standing = update(reviews).filter_by(job=self._job_id, number=number, undone_by=None)
        return self._sql.execute(standing.values(undone_by=self._author)).rowcount == 1


@contextmanager
def revising(database: Database, caller: Caller, job_id: str, position: int) -> Iterator[Revising]:
    with database.write() as sql:
        lock_own_job(sql, caller, job_id)
        yield Revising(sql, caller.name, job_id, position)


def _stored(sql: Connection, job_id: str, **equal: int) -> dict[int, StoredCorrections]:
    rows = sql.execute(select(corrections).filter_by(job=job_id, **equal))
    return {row.trial: StoredCorrections(row.changes, row.author, row.changed_at) for row in rows}


def _event(row: Row[Any]) -> HistoryEntry:
    return HistoryEntry(**{name: getattr(row, name) for name in HistoryEntry.__struct_fields__})
