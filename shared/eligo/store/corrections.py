"""People's corrections to an annotate job. The model's output is never changed: they are applied as it is read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, delete, func, insert, select, update

from eligo.core.errors import ConflictError, NotFoundError
from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.jobs.annotated import annotated_documents
from eligo.jobs.contract import Result, WithCorrections
from eligo.review.corrections import Correction, Edit
from eligo.review.cutting import index_at
from eligo.review.reviewing import Review
from eligo.review.stored import stored_review
from eligo.store import artifacts
from eligo.store.access import Caller
from eligo.store.database import Database
from eligo.store.indexing import index_again
from eligo.store.jobs import lock_own_job
from eligo.store.paging import Page, Paging
from eligo.store.tables import Now, corrections, reviews, trials

_LONGEST_QUOTE = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """One entry of a job's history. `start` is the offset of the criterion that says `text`."""

    number: int
    trial: int
    start: int
    text: str
    action: str
    author: str
    made_at: float
    undone_by: str | None


def load_review(database: Database, job_id: str, position: int) -> Review:
    original = _original(database, job_id, position)
    with database.read() as sql:
        return _stored(sql, job_id, position, original)


def save_edits(database: Database, caller: Caller, job_id: str, position: int, edits: Sequence[Edit]) -> Review:
    """All of them or none, as one entry of the history."""

    def change(review: Review, now: float) -> Review:
        return review.revised(*edits, author=caller.name, at=now)

    return save_review(database, caller, job_id, position, change)


def save_review(
    database: Database,
    caller: Caller,
    job_id: str,
    position: int,
    change: Callable[[Review, float], Review],
    action: str | None = None,
) -> Review:
    """`change` gets the review as it stands now, and the time, so that two people at work on one trial lose nothing."""
    original = _original(database, job_id, position)
    with database.write() as sql:
        lock_own_job(sql, caller, job_id)
        before, now = _stored(sql, job_id, position, original), sql.execute(select(Now())).scalar_one()
        after = change(before, now)
        old = [own for own in before.corrections.criteria if own not in after.corrections.criteria]
        new = [own for own in after.corrections.criteria if own not in before.corrections.criteria]
        if old or new:
            _write(sql, caller, job_id, position, after)
            spans = {(criterion.start, criterion.end) for criterion in before.document.criteria}
            first = min(new or old, key=lambda own: own.span in spans)
            last = sql.scalar(select(func.max(reviews.c.number)).filter_by(job=job_id)) or 0
            text = after.document.criteria[index_at(after.document, first.start)].text[:_LONGEST_QUOTE]
            entry = {"job": job_id, "number": last + 1, "trial": position, "start": first.start, "text": text}
            entry |= {"action": action or _action(before, after, old, new), "author": caller.name, "made_at": now}
            sql.execute(insert(reviews).values(**entry, old=_plain(old), new=_plain(new)))
    return after


def _action(before: Review, after: Review, old: Sequence[Correction], new: Sequence[Correction]) -> str:
    if not new:
        return "reset"
    if more := len(after.document.criteria) - len(before.document.criteria):
        return "split" if more > 0 else "joined"
    made, had = (
        {(own.span, own.form, own.categories, own.entities) for own in some if own.changed} for some in (new, old)
    )
    return "accepted" if made == had else "corrected"


def undo(database: Database, caller: Caller, job_id: str, number: int) -> Event:
    entry = select(reviews).filter_by(job=job_id, number=number)
    with database.read() as sql:
        if (row := sql.execute(entry).first()) is None:
            raise NotFoundError(f"The history of job {job_id} has no entry {number}.")
    original = _original(database, job_id, row.trial)
    with database.write() as sql:
        lock_own_job(sql, caller, job_id)
        if (row := sql.execute(entry).one()).undone_by is not None:
            raise ConflictError(f"{row.undone_by} has undone that already.")
        made, had = (msgspec.convert(some, tuple[Correction, ...]) for some in (row.new, row.old))
        _write(sql, caller, job_id, row.trial, _stored(sql, job_id, row.trial, original).replaced(made, had))
        sql.execute(update(reviews).filter_by(job=job_id, number=number).values(undone_by=caller.name))
        return _event(sql.execute(entry).one())


def history(database: Database, job_id: str, paging: Paging, **equal: Any) -> Page[Event]:
    """Newest first, the entries whose fields have these values."""
    entries = select(*(reviews.c[field.name] for field in fields(Event))).filter_by(job=job_id, **equal)
    with database.read() as sql:
        rows = sql.execute(entries.order_by(reviews.c.number.desc()).limit(paging.limit).offset(paging.offset)).all()
        total = sql.execute(select(func.count()).select_from(entries.subquery())).scalar_one()
    return Page([_event(row) for row in rows], total)


def corrected_documents(database: Database, result: Result, how: WithCorrections) -> Iterator[Document]:
    with database.read() as sql:
        rows = sql.execute(select(corrections).filter_by(job=result.id)).all() if how != "ignore" else ()
    by_trial = {row.trial: row for row in rows}
    for position, document in enumerate(annotated_documents(result)):
        if position in by_trial:
            yield _review(document, by_trial[position]).document
        elif how != "only":
            yield document


def correction_state(database: Database, job_id: str) -> tuple[int, float | None]:
    """How many trials have corrections, and when the last was made. Any correction changes one of the two."""
    with database.read() as sql:
        state = select(func.count(), func.max(corrections.c.changed_at)).where(corrections.c.job == job_id)
        count, latest = sql.execute(state).one()
    return count, latest


def _original(database: Database, job_id: str, position: int) -> Document:
    with database.read() as sql:
        row = sql.execute(select(trials).filter_by(job=job_id, position=position)).first()
    if row is None:
        raise NotFoundError(f"Job {job_id} has no trial number {position + 1}.")
    return jsonl.decode(artifacts.load(database, row.output).splitlines()[row.line])


def _stored(sql: Connection, job_id: str, position: int, original: Document) -> Review:
    row = sql.execute(select(corrections).filter_by(job=job_id, trial=position)).first()
    return _review(original, row) if row else Review(original)


def _review(original: Document, row: Row[Any]) -> Review:
    return stored_review(original, row.changes, author=row.author, at=row.changed_at)


def _write(sql: Connection, caller: Caller, job_id: str, position: int, review: Review) -> None:
    place = {"job": job_id, "trial": position}
    sql.execute(delete(corrections).filter_by(**place))
    if review.corrections:
        row = {"changes": _plain(review.corrections), "author": caller.name}
        sql.execute(insert(corrections).values(**place, **row, changed_at=Now()))
    index_again(sql, job_id, position, review)


def _event(row: Row[Any]) -> Event:
    return Event(**{field.name: getattr(row, field.name) for field in fields(Event)})


def _plain(stored: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(stored))
