"""This machine's copies of the catalog's models and lexicons. Some are licensed, so none outlasts its original."""

import shutil
from contextlib import suppress
from pathlib import Path

from sqlalchemy import select, union

from eligo.core.cache import ensure
from eligo.store import artifacts
from eligo.store.database import Database
from eligo.store.scheduling import UNFINISHED
from eligo.store.tables import artifact_holds, jobs, resources


def cached_copy(database: Database, digest: str) -> Path:
    """The file, in a folder of its own where whatever is made from it may be kept too."""

    def fetch(folder: Path) -> None:
        artifacts.copy_to(database, digest, folder)

    return ensure(database.settings.catalog_cache / digest, fetch, private=True) / digest


def drop_deleted_copies(database: Database) -> None:
    """Remove the copies of what has left the catalog, but for those that an unfinished job holds."""
    entries = list(database.settings.catalog_cache.glob("*"))
    if not entries:
        return
    digests = {entry.stem for entry in entries}
    listed = select(resources.c.artifact).where(resources.c.artifact.in_(digests))
    in_use = select(artifact_holds.c.digest).join(jobs, jobs.c.id == artifact_holds.c.holder)
    in_use = in_use.where(artifact_holds.c.digest.in_(digests), jobs.c.state.in_(UNFINISHED))
    with database.read() as sql:
        wanted = set(sql.scalars(union(listed, in_use)))
    for entry in entries:
        if entry.stem not in wanted:
            _remove(entry)


def drop_shared_copy(cache: Path, digest: str) -> None:
    """The first release kept the copies and indexes of all databases together."""
    for entry in (cache / "catalog" / digest, *cache.glob(f"lexicons/{digest[:24]}-*")):
        _remove(entry)


def _remove(entry: Path) -> None:
    shutil.rmtree(entry, ignore_errors=True)
    with suppress(OSError):  # Another process was first, or the cache is read-only.
        entry.unlink()
