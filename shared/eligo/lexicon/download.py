"""The files of a vocabulary's download, whether it is given loose, as a folder or as a zip."""

import gzip
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.formats.archives.packing import folder_files, is_litter, open_file
from eligo.formats.archives.zips import Zip


def members(
    name: str, path: Path, archives: ExitStack, limits: Limits
) -> Iterator[tuple[str, int, Callable[[], BinaryIO]]]:
    """Each file's name, its size and a way to open it, for as long as `archives` is open."""
    if path.is_dir():
        for inner_name, inner in folder_files(path):
            yield from members(inner_name, inner, archives, limits)
    elif _starts_with(path, b"PK"):
        archive = Zip(archives.enter_context(open_file(path)))
        for number, entry in enumerate(archive, 1):
            if number > limits.archive_members:
                raise InputError(f"{name}: holds more than the limit of {limits.archive_members:,} files.")
            if entry.size and not is_litter(entry.name):
                yield f"{name}/{entry.name}", entry.size, partial(archive.open, entry, f"{name}/{entry.name}")
    else:
        yield name, path.stat().st_size, partial(open_file, path)


def _starts_with(path: Path, mark: bytes) -> bool:
    with open_file(path) as file:
        return file.read(len(mark)) == mark


@contextmanager
def damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError(f"{name}: the archive is damaged or was cut short.") from None
