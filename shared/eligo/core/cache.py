"""Folders in the cache: made once, checked before a process trusts them, and made again if they were damaged."""

import errno
import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path

from eligo.core.errors import EligoError
from eligo.core.locks import locked

_CHECKSUMS = "checksums.json"
_NOT_WRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOTDIR, errno.EEXIST, errno.ENOSPC)

# The folders that this process has found whole, and how their files stood then.
_trusted: dict[Path, dict[Path, object]] = {}
_generation = 0


def ensure(folder: Path, make: Callable[[Path], None], *, private: bool = False) -> Path:
    """The folder, filled by `make` unless it is whole already. Of several processes, one makes it."""
    if _is_whole(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700 if private else 0o777)
        with locked(folder.with_suffix(".lock")):
            if not _is_whole(folder):
                _make_anew(folder, make)
    except OSError as error:
        if error.errno not in _NOT_WRITABLE:
            raise
        raise EligoError(
            f"The cache folder {folder.parent} cannot be written ({error.strerror}). "
            "Mend that, or name another in ELIGO_CACHE_DIR."
        ) from None
    return folder


def generation() -> int:
    """A number that goes up when a trusted file changes or goes. What was loaded under an earlier one is unsafe."""
    global _generation
    for folder, stamps in list(_trusted.items()):
        if any(_stamp(file) != stamp for file, stamp in stamps.items()):
            _trusted.pop(folder, None)
            _generation += 1
    return _generation


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _make_anew(folder: Path, make: Callable[[Path], None]) -> None:
    partial = folder.with_suffix(".partial")
    for stale in (partial, folder):
        if stale.exists():
            shutil.rmtree(stale)
    partial.mkdir()
    try:
        make(partial)
        checksums = {file.name: digest_of(file) for file in partial.iterdir()}
        (partial / _CHECKSUMS).write_text(json.dumps(checksums))
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    _trusted[folder] = {folder / name: _stamp(folder / name) for name in checksums}


def _is_whole(folder: Path) -> bool:
    """A crash can zero a file and leave its size and time, so each process reads the content once."""
    generation()
    if folder in _trusted:
        return True
    try:
        checksums = json.loads((folder / _CHECKSUMS).read_bytes())
        stamps = {folder / name: _stamp(folder / name) for name in checksums}
        if any(digest_of(folder / name) != checksum for name, checksum in checksums.items()):
            return False
    except (OSError, ValueError):
        return False
    _trusted[folder] = stamps
    return True


def _stamp(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
