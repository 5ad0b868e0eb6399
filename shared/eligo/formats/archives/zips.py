"""Zip files, within the limits. `zipfile` holds about half a kilobyte for each member for as long as one is open."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, cast

from eligo.core.errors import InputError
from eligo.formats.source import SourceFile

_ENCRYPTED = 0x1
_DIRECTORY_ENTRY = b"PK\1\2"
_MOST_BYTES_FOR_AN_ENTRY = 512


class _Counting:
    """`zipfile` reads the list of members in one piece. Too long a list is refused here, before it is built."""

    def __init__(self, stream: BinaryIO, most: int, refusal: InputError) -> None:
        self._stream = stream
        self._most = most
        self._refusal = refusal
        self.is_listing = True

    def read(self, size: int = -1) -> bytes:
        if self.is_listing and size > max(self._most * _MOST_BYTES_FOR_AN_ENTRY, 2**20):
            raise self._refusal
        content = self._stream.read(size)
        if self.is_listing and content.startswith(_DIRECTORY_ENTRY) and content.count(_DIRECTORY_ENTRY) > self._most:
            raise self._refusal
        return content

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def open_zip(stream: BinaryIO, most_members: int, refusal: InputError) -> zipfile.ZipFile:
    """Raises `refusal` if there are more members, and `zipfile.BadZipFile` on damage."""
    counting = _Counting(stream, most_members, refusal)
    try:
        archive = zipfile.ZipFile(cast(BinaryIO, counting))
    except (ValueError, NotImplementedError, OSError) as error:
        raise zipfile.BadZipFile(str(error)) from None
    counting.is_listing = False
    return archive


def member_name(member: zipfile.ZipInfo) -> str:
    return member.filename.replace("\\", "/")


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, label: str) -> BinaryIO:
    """A member's content, which never runs past its stated size."""
    if member.flag_bits & _ENCRYPTED:
        raise InputError(f"{label}: is protected by a password. Unpack the zip and give the folder.")
    # zipfile sets no bound on what one block of bzip2 or LZMA unpacks to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{label}: is not packed with plain Deflate. Unpack the zip and give the folder.")
    try:
        return cast(BinaryIO, archive.open(member))
    except (ValueError, NotImplementedError, OSError, OverflowError) as error:
        raise zipfile.BadZipFile(str(error)) from None


@contextmanager
def random_access(source: SourceFile) -> Iterator[BinaryIO]:
    """A step back in a packed stream unpacks it from the start again, so a file within an archive is copied first."""
    if not source.depth:
        yield source.stream
        return
    with tempfile.TemporaryFile() as copy:
        source.stream.seek(0)
        shutil.copyfileobj(source.stream, copy)
        copy.seek(0)
        yield copy
