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
from eligo.formats.archives.zips import member_name, open_member, open_zip


def members(
    name: str, path: Path, archives: ExitStack, limits: Limits
) -> Iterator[tuple[str, int, Callable[[], BinaryIO]]]:
    """Each file's name, its size and a way to open it, for as long as `archives` is open."""
    if path.is_dir():
        for inner_name, inner in folder_files(path):
            yield from members(inner_name, inner, archives, limits)
    elif _starts_with(path, b"PK"):
        refusal = InputError(f"{name}: holds more than the limit of {limits.archive_members:,} files.")
        archive = open_zip(archives.enter_context(open_file(path)), limits.archive_members, refusal)
        for entry in archives.enter_context(archive).filelist:
            if entry.file_size and not is_litter(member_name(entry)):
                inner_name = f"{name}/{member_name(entry)}"
                yield inner_name, entry.file_size, partial(open_member, archive, entry, inner_name)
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
