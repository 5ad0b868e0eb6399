"""Files in the database: compressed, in chunks, named by their SHA-256. Workers therefore share no disk.

Storing is two moves, so that no transaction is long: `hold` the digest in the transaction that gives it a holder,
then `fill` it chunk by chunk.
"""

import hashlib
import io
import tempfile
import zlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection, delete, func, select, update

from eligo.core.errors import NotFoundError
from eligo.store.database import Database, upsert
from eligo.store.tables import artifact_chunks, artifact_holds, artifacts

CHUNK_BYTES = 1 << 20
# Before a holder's name, on the holds that it has ended and that are still to be swept.
LET_GO = "let go by "


def opened(content: bytes | Path) -> BinaryIO:
    return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)


def digest_of(stream: BinaryIO) -> str:
    stream.seek(0)
    digest = hashlib.sha256()
    while chunk := stream.read(CHUNK_BYTES):
        digest.update(chunk)
    return digest.hexdigest()


def hold(sql: Connection, digest: str, holder: str, purpose: str = "") -> None:
    # The idle update locks the row, which a sweep waits for.
    new = upsert(sql, artifacts).values(digest=digest, complete=False)
    sql.execute(new.on_conflict_do_update(index_elements=["digest"], set_={"complete": artifacts.c.complete}))
    held = upsert(sql, artifact_holds).values(holder=holder, purpose=purpose, digest=digest)
    sql.execute(held.on_conflict_do_nothing())


def fill(database: Database, digest: str, stream: BinaryIO) -> None:
    """Store a held artifact's content, unless it is there already."""
    with database.read() as sql:
        if sql.scalar(select(artifacts.c.complete).where(artifacts.c.digest == digest)):
            return
    stream.seek(0)
    database.keep_reserve()
    for position in count():
        chunk = stream.read(CHUNK_BYTES)
        row = {"digest": digest, "position": position, "data": zlib.compress(chunk, 3)}
        with database.write() as sql:
            sql.execute(upsert(sql, artifact_chunks).on_conflict_do_nothing(), row)
            if len(chunk) < CHUNK_BYTES:
                # If the holder was deleted meanwhile, a sweep has taken some of the chunks.
                whole = select(func.count()).where(artifact_chunks.c.digest == digest).scalar_subquery() > position
                sql.execute(update(artifacts).where(artifacts.c.digest == digest).values(complete=whole))
                return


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
            data = sql.scalar(select(artifact_chunks.c.data).filter_by(digest=digest, position=position))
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
