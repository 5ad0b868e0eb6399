"""People's corrections to an annotate job. The model's output is never changed: they are applied as it is read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import msgspec
from sqlalchemy import Connection, delete, func, insert, select

from eligo.core.errors import NotFoundError
from eligo.documents.corrections import Corrections
from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.jobs.annotated import annotated_documents
from eligo.jobs.contract import Result, WithCorrections
from eligo.meaning.corrections import corrected
from eligo.store import artifacts
from eligo.store.access import Caller
from eligo.store.database import Database
from eligo.store.indexing import index_again
from eligo.store.jobs import lock_own_job
from eligo.store.tables import Now, corrections, trials


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    position: int
    original: Document
    corrections: Corrections
    corrected: Document


def load_trial(database: Database, job_id: str, position: int) -> Trial:
    with database.read() as sql:
        row = sql.execute(select(trials).filter_by(job=job_id, position=position)).first()
        changes = _stored(sql, job_id, position)
    if row is None:
        raise NotFoundError(f"Job {job_id} has no trial number {position + 1}.")
    original = jsonl.decode(artifacts.load(database, row.output).splitlines()[row.line])
    return Trial(position=position, original=original, corrections=changes, corrected=corrected(original, changes))


def correct(
    database: Database, caller: Caller, job_id: str, trial: Trial, change: Callable[[Corrections], Corrections]
) -> None:
    """`change` gets the corrections as they stand now, so that two people at work on one trial lose nothing."""
    place = {"job": job_id, "trial": trial.position}
    with database.write() as sql:
        lock_own_job(sql, caller, job_id)
        changes = change(_stored(sql, job_id, trial.position))
        sql.execute(delete(corrections).filter_by(**place))
        if changes:
            row = {"changes": msgspec.json.decode(msgspec.json.encode(changes)), "author": caller.name}
            sql.execute(insert(corrections).values(**place, **row, changed_at=Now()))
        index_again(sql, job_id, trial.position, corrected(trial.original, changes))


def corrected_documents(database: Database, result: Result, how: WithCorrections) -> Iterator[Document]:
    with database.read() as sql:
        rows = sql.execute(select(corrections).filter_by(job=result.id)).all() if how != "ignore" else ()
    changes = {row.trial: _decoded(row.changes) for row in rows}
    for position, document in enumerate(annotated_documents(result)):
        if position in changes:
            yield corrected(document, changes[position])
        elif how != "only":
            yield document


def correction_state(database: Database, job_id: str) -> tuple[int, float | None]:
    """How many trials have corrections, and when the last was made. Any correction changes one of the two."""
    with database.read() as sql:
        state = select(func.count(), func.max(corrections.c.changed_at)).where(corrections.c.job == job_id)
        count, latest = sql.execute(state).one()
    return count, latest


def _stored(sql: Connection, job_id: str, position: int) -> Corrections:
    return _decoded(sql.scalar(select(corrections.c.changes).filter_by(job=job_id, trial=position)) or {})


def _decoded(changes: object) -> Corrections:
    return msgspec.convert(changes, Corrections, str_keys=True)
