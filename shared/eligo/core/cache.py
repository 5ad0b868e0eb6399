"""Folders in the cache: made once, checked before a process trusts them, and made again if they were damaged."""

import errno
import hashlib
import json
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from eligo.core.errors import EligoError
from eligo.core.locks import locked
from eligo.core.records import Record

Value = TypeVar("Value")

_CHECKSUMS = "checksums.json"
_NOTE = "checked.note"
_NOTE_SECONDS = 24 * 3600
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_NOT_WRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOTDIR, errno.EEXIST, errno.ENOSPC)


class _Stamp(Record, frozen=True):
    inode: int
    size: int
    modified_ns: int
    # Unlike the other time, this cannot be set back.
    changed_ns: int


# The folders that this process has found whole, and how their files stood then.
_trusted: dict[Path, dict[Path, _Stamp | None]] = {}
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


def kept(folder: Path, make: Callable[[], Value], shape: type[Value]) -> Value:
    """What `make` gives, from a folder that is named after all that it depends on."""

    def write(into: Path) -> None:
        (into / "value.msgpack").write_bytes(msgspec.msgpack.encode(make()))

    try:
        return msgspec.msgpack.decode((ensure(folder, write) / "value.msgpack").read_bytes(), type=shape)
    except (EligoError, OSError, msgspec.DecodeError):  # A cache that cannot be used only costs time.
        return make()


def noted(note: Path, files: Iterable[Path], find: Callable[[], str]) -> str:
    """What `find` says of the files' content. It is asked again only if one changes, after a restart, or after a day.

    A crash can zero a file and leave its size and times, and so can a failing disk.
    """
    stamps = [_stamp(file) for file in files]

    def signed(finding: str) -> str:
        signature = hashlib.sha256(repr((finding, stamps, _BOOT_ID.read_text())).encode()).hexdigest()
        return f"{signature} {finding}"

    with suppress(OSError, ValueError):
        written, text = note.stat().st_mtime_ns, note.read_text()
        # The clock of files ticks slowly, and a second change within one tick leaves no mark.
        is_later = all(stamp and stamp.changed_ns < written for stamp in stamps)
        if is_later and time.time() - written / 1e9 < _NOTE_SECONDS and text == signed(text.partition(" ")[2]):
            return text.partition(" ")[2]
    finding = find()
    with suppress(OSError):
        note.write_text(signed(finding))
    return finding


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
    noted(folder / _NOTE, _trusted[folder], lambda: json.dumps(checksums))


def _is_whole(folder: Path) -> bool:
    generation()
    if folder in _trusted:
        return True
    try:
        checksums = json.loads((folder / _CHECKSUMS).read_bytes())
        stamps = {folder / name: _stamp(folder / name) for name in checksums}
        found = noted(folder / _NOTE, stamps, lambda: json.dumps({file.name: digest_of(file) for file in stamps}))
        if json.loads(found) != checksums:
            return False
    except (OSError, ValueError):
        return False
    _trusted[folder] = stamps
    return True


def _stamp(file: Path) -> _Stamp | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
