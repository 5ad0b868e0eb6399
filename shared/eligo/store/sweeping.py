"""Removing what was deleted, a little in each transaction: a large one would need as much disk again for SQLite's log.

A deletion first hides its job or lets go of its files, in one small transaction. What a kill then leaves is out of
sight, and `sweep_leftovers` finds it.
"""

from collections.abc import Callable, Sequence
from functools import partial

from sqlalchemy import Column, Connection, delete, exists, func, select, update

from eligo.store.artifacts import CHUNK_BYTES, LET_GO
from eligo.store.database import Database
from eligo.store.full_text import merge_some
from eligo.store.scheduling import DELETED
from eligo.store.tables import artifact_chunks, artifact_holds, artifacts, criterion_words, jobs, metadata

_ROWS = 500
_FILES = 100
_KEPT_FOR_ONE_DELETED = 20


def sweep_files(database: Database, holder: str) -> None:
    """Remove the files that `holder` has let go of, and that nobody else holds."""
    if any(_in_steps(database, partial(_end_some_holds, holder=LET_GO + holder))):
        database.give_space_back()


def sweep_job(database: Database, job_id: str) -> None:
    _in_steps(database, partial(_end_some_holds, holder=job_id))
    if database.engine.dialect.name == "sqlite":
        deleted = {
            column.table: sum(_in_steps(database, partial(_delete_some_rows, column=column, job_id=job_id)))
            for column in _columns_naming_a_job()
        }
        if deleted[criterion_words] and _is_worth_merging(database, deleted[criterion_words]):
            _in_steps(database, merge_some)
    database.freeing(lambda sql: sql.execute(delete(jobs).filter_by(id=job_id, state=DELETED)))
    database.give_space_back()


def sweep_leftovers(database: Database) -> None:
    held_by = artifact_holds.c.holder
    with database.read() as sql:
        job_ids = sql.scalars(select(jobs.c.id).filter_by(state=DELETED)).all()
        holders = sql.scalars(select(held_by).where(held_by.startswith(LET_GO)).distinct()).all()
    for job_id in job_ids:
        sweep_job(database, job_id)
    for holder in holders:
        sweep_files(database, holder.removeprefix(LET_GO))


def _in_steps(database: Database, remove_some: Callable[[Connection], int | None]) -> list[int]:
    """How much each transaction removed, up to the one that found nothing left."""
    return list(iter(partial(database.freeing, remove_some), None))


def _is_worth_merging(database: Database, deleted: int) -> bool:
    """Merging rewrites the whole full-text index. After a small deletion it is left to come with later writes."""
    with database.read() as sql:
        return sql.scalar(select(criterion_words.c.id).offset(deleted * _KEPT_FOR_ONE_DELETED).limit(1)) is None


def _columns_naming_a_job() -> list[Column[str]]:
    keys = (key for table in reversed(metadata.sorted_tables) for key in table.foreign_keys)
    return [key.parent for key in keys if key.references(jobs)]


def _delete_some_rows(sql: Connection, column: Column[str], job_id: str) -> int | None:
    some = f'SELECT rowid FROM "{column.table.name}" WHERE "{column.name}" = ? LIMIT {_ROWS}'
    return sql.exec_driver_sql(f'DELETE FROM "{column.table.name}" WHERE rowid IN ({some})', (job_id,)).rowcount or None


def _end_some_holds(sql: Connection, holder: str) -> int | None:
    """A hold ends only when its file is gone or is someone else's. Returns the number of chunks deleted."""
    digest, mine = artifact_holds.c.digest, artifact_holds.c.holder == holder
    digests = sql.scalars(select(digest).where(mine).limit(_FILES)).all()
    if not digests:
        return None
    among = artifacts.c.digest.in_(digests)
    sql.execute(select(artifacts.c.digest).where(among).order_by(artifacts.c.digest).with_for_update())
    shared = set(sql.scalars(select(digest).where(digest.in_(digests), ~mine)))
    alone = list(set(digests) - shared)
    sql.execute(update(artifacts).where(artifacts.c.digest.in_(alone)).values(complete=False))
    deleted = _delete_some_chunks(sql, alone)
    emptied = ~exists().where(artifact_chunks.c.digest == digest)
    sql.execute(delete(artifact_holds).where(mine, digest.in_(digests), digest.in_(shared) | emptied))
    sql.execute(delete(artifacts).where(among, ~exists().where(digest == artifacts.c.digest)))
    return deleted


def _delete_some_chunks(sql: Connection, digests: Sequence[str]) -> int:
    chunks = artifact_chunks.c
    sizes = select(chunks.digest, chunks.position, func.length(chunks.data)).where(chunks.digest.in_(digests))
    # The last first: they lie at the end of SQLite's file, which then shrinks without moving other pages.
    last_first = sizes.order_by(chunks.digest.desc(), chunks.position.desc()).limit(_FILES)
    deleted = size = 0
    for digest, position, length in sql.execute(last_first).all():
        if size < CHUNK_BYTES:
            sql.execute(delete(artifact_chunks).filter_by(digest=digest, position=position))
            deleted, size = deleted + 1, size + length
    return deleted
