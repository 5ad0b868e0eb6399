"""Files in the database: compressed, in chunks, named by their SHA-256. Workers therefore share no disk.

Storing is two moves, so that no transaction is long: `hold` the digest in the transaction that gives it a holder,
then `fill` it, about a megabyte of compressed chunks at a time.
"""

import hashlib
import io
import tempfile
import zlib
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection, Executable, Table, bindparam, delete, func, select, update

from eligo.core.errors import NotFoundError
from eligo.store.database import Database, upsert
from eligo.store.tables import artifact_chunks, artifact_holds, artifacts

CHUNK_BYTES = 1 << 20
# Before a holder's name, on the holds that it has ended and that are still to be swept.
LET_GO = "let go by "

_OURS = artifacts.c.digest == bindparam("wanted")
_CHUNKS = artifact_chunks.c.digest == bindparam("wanted")
_IS_COMPLETE = select(artifacts.c.complete).where(_OURS).with_for_update(key_share=True)
# If the holder was deleted meanwhile, a sweep has taken some of the chunks.
_ALL_THERE = select(func.count()).where(_CHUNKS).scalar_subquery() > bindparam("last")
_COMPLETE = update(artifacts).where(_OURS).values(complete=_ALL_THERE)
_CHUNK = select(artifact_chunks.c.data).where(_CHUNKS, artifact_chunks.c.position == bindparam("position"))


def opened(content: bytes | Path) -> BinaryIO:
    return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)


def digest_of(stream: BinaryIO) -> str:
    stream.seek(0)
    digest = hashlib.sha256()
    while chunk := stream.read(CHUNK_BYTES):
        digest.update(chunk)
    return digest.hexdigest()


def hold(sql: Connection, digest: str, holder: str, purpose: str = "") -> bool:
    """Returns whether the content is there already."""
    complete: bool = sql.execute(_locking_insert(sql.dialect.name), {"digest": digest, "complete": False}).scalar_one()
    sql.execute(
        _insert_if_new(sql.dialect.name, artifact_holds), {"holder": holder, "purpose": purpose, "digest": digest}
    )
    return complete


def fill(
    database: Database, digest: str, stream: BinaryIO, holding: Callable[[Connection], bool] | None = None
) -> None:
    """Store an artifact's content, unless it is there already.

    Either it is held, or `holding` calls `hold` in each transaction. A small file then takes only one.
    """
    database.keep_reserve()
    for batch, is_last in _compressed(stream):
        with database.write() as sql:
            if holding(sql) if holding else sql.scalar(_IS_COMPLETE, {"wanted": digest}):
                return
            for position, data in batch.items():
                row = {"digest": digest, "position": position, "data": data}
                sql.execute(_insert_if_new(sql.dialect.name, artifact_chunks), row)
            if is_last:
                sql.execute(_COMPLETE, {"wanted": digest, "last": max(batch)})


def _compressed(stream: BinaryIO) -> Iterator[tuple[dict[int, bytes], bool]]:
    """Batches of chunks by their positions, each with whether it is the last. The last chunk is never full."""
    stream.seek(0)
    batch = {}
    for position in count():
        chunk = stream.read(CHUNK_BYTES)
        batch[position] = zlib.compress(chunk, 3)
        if len(chunk) < CHUNK_BYTES:
            break
        if sum(map(len, batch.values())) >= CHUNK_BYTES // 2:
            yield batch, False
            batch = {}
    yield batch, True


@cache
def _locking_insert(dialect: str) -> Executable:
    """The idle update locks the row, which a sweep waits for."""
    idle = {"complete": artifacts.c.complete}
    new = upsert(dialect, artifacts).on_conflict_do_update(index_elements=["digest"], set_=idle)
    return new.returning(artifacts.c.complete)


@cache
def _insert_if_new(dialect: str, table: Table) -> Executable:
    return upsert(dialect, table).on_conflict_do_nothing()


def let_go(sql: Connection, holder: str, purpose: str | None = None, *, keeping: str = "") -> None:
    """End a holder's holds (those of one purpose, if given), for `sweeping.sweep_files` to follow the commit."""
    held = delete(artifact_holds).where(artifact_holds.c.holder == holder, artifact_holds.c.digest != keeping)
    if purpose is not None:
        held = held.where(artifact_holds.c.purpose == purpose)
    for digest in sorted(set(sql.scalars(held.returning(artifact_holds.c.digest)))):
        hold(sql, digest, LET_GO + holder)


def chunks(database: Database, digest: str) -> Iterator[bytes]:
    for position in count():
        with database.read() as sql:
            data = sql.scalar(_CHUNK, {"wanted": digest, "position": position})
        if data is None:
            raise NotFoundError("A stored file was deleted while it was being read.")
        chunk = zlib.decompress(data)
        yield chunk
        if len(chunk) < CHUNK_BYTES:
            return


def load(database: Database, digest: str) -> bytes:
    return b"".join(chunks(database, digest))


def copy_to(database: Database, digest: str, folder: Path) -> Path:
    """The artifact as a file in `folder`, fetched if it is not there yet. The file is whole or absent."""
    path = folder / digest
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            partial = Path(scratch, digest)
            with partial.open("wb") as file:
                file.writelines(chunks(database, digest))
            partial.replace(path)
    return path
