"""Room on an SQLite ledger's disk that is kept for deleting, since SQLite must write to its log before it frees a page.

The room is a file, so that no other program can take it either.
"""

import errno
import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from sqlalchemy.exc import OperationalError

# The size at which SQLite moves its log into the database.
LOG_BYTES = 4 << 20
# For a whole log to be moved in, and then for the next deletion's.
RESERVE_BYTES = 2 * LOG_BYTES
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)


class DiskFullError(OSError):
    def __init__(self) -> None:
        super().__init__(errno.ENOSPC, "The database's disk is full.")


def is_disk_full(error: BaseException) -> bool:
    """Whether the error says that the database has no room."""
    if isinstance(error, OperationalError):
        return getattr(error.orig, "sqlite_errorcode", None) in _NO_ROOM or "No space left" in str(error.orig)
    return isinstance(error, DiskFullError)


class Reserve:
    def __init__(self, database_file: str) -> None:
        self._path = Path(f"{database_file}.reserve")

    def keep(self) -> bool:
        """Set the room aside, unless that is done or would fill the disk. Returns whether it is there."""
        with suppress(FileNotFoundError):
            if self._path.stat().st_size == RESERVE_BYTES:
                return True
        if shutil.disk_usage(self._path.parent).free < RESERVE_BYTES + LOG_BYTES:
            return False
        # Not emptied first, as another process may be doing the same. Random, as some disks compress.
        with os.fdopen(os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o644), "wb") as file:
            file.write(os.urandom(1 << 20) * (RESERVE_BYTES >> 20))
        return True

    def spend(self) -> None:
        self._path.unlink(missing_ok=True)
