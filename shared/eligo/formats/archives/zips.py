"""The members of a zip, one at a time.

`zipfile.ZipFile` builds an object for every member before it gives the first, which for the whole registry is hundreds
of megabytes, and is too late to refuse an archive. So the directory is walked here (PKWARE's APPNOTE, 4.3 and 4.5.3),
and `zipfile` does the unpacking and the checksums.
"""

import io
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO, cast

from eligo.core.errors import InputError

_END = struct.Struct("<4s6xHII2x")
_LOCATOR_64 = struct.Struct("<4s4xQ4x")
_END_64 = struct.Struct("<4s28xQQQ")
_CENTRAL = struct.Struct("<4s4xHH4xIIIHHH8xI")
_LOCAL = struct.Struct("<4s22xHH")
_LONGEST_COMMENT = 0xFFFF
_IN_EXTRA_FIELD = 0xFFFFFFFF
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    name: str
    size: int
    packed_size: int
    offset: int
    method: int
    flags: int
    checksum: int


class Zip:
    """Raises `zipfile.BadZipFile` on damage. Only one member may be read at a time."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._length = stream.seek(0, io.SEEK_END)
        tail_start = stream.seek(max(0, self._length - _END.size - _LONGEST_COMMENT))
        found = stream.read().rfind(b"PK\5\6")
        if found < 0:
            raise zipfile.BadZipFile("the list of its files is missing")
        end = tail_start + found
        _, stated, size, start = self._unpack(_END, end, b"PK\5\6")
        stream.seek(max(0, end - _LOCATOR_64.size))
        if stream.read(4) == b"PK\6\7":
            _, end_64 = self._unpack(_LOCATOR_64, end - _LOCATOR_64.size, b"PK\6\7")
            _, stated, size, start = self._unpack(_END_64, end_64, b"PK\6\6")
        # What the archive says of itself: good for refusing it early, and for nothing else.
        self.stated_members: int = stated
        self._directory = range(start, start + size)

    def __iter__(self) -> Iterator[Entry]:
        position = self._directory.start
        while position < self._directory.stop:
            _, flags, method, checksum, packed_size, size, *lengths, offset = self._unpack(
                _CENTRAL, position, b"PK\1\2"
            )
            name, extra = self._stream.read(lengths[0]), self._stream.read(lengths[1])
            position += _CENTRAL.size + sum(lengths)
            wide = _wide_numbers(extra)
            size, packed_size, offset = (
                next(wide, n) if n == _IN_EXTRA_FIELD else n for n in (size, packed_size, offset)
            )
            yield Entry(
                name=name.decode("utf-8" if flags & _UTF8_NAME else "cp437", errors="replace").replace("\\", "/"),
                size=size,
                packed_size=packed_size,
                offset=offset,
                method=method,
                flags=flags,
                checksum=checksum,
            )

    def open(self, entry: Entry, label: str) -> BinaryIO:
        """A member's content, which never runs past its stated size."""
        if entry.flags & _ENCRYPTED:
            raise InputError(f"{label}: is protected by a password. Unpack the zip and give the folder.")
        # zipfile sets no bound on what one block of bzip2 or LZMA unpacks to.
        if entry.method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{label}: is not packed with plain Deflate. Unpack the zip and give the folder.")
        _, name_length, extra_length = self._unpack(_LOCAL, entry.offset, b"PK\3\4")
        self._stream.seek(name_length + extra_length, io.SEEK_CUR)
        info = zipfile.ZipInfo(entry.name)
        info.compress_type, info.CRC = entry.method, entry.checksum
        info.file_size, info.compress_size = entry.size, min(entry.packed_size, self._length)
        return cast(BinaryIO, zipfile.ZipExtFile(self._stream, "r", info))

    def _unpack(self, layout: struct.Struct, position: int, signature: bytes) -> tuple[Any, ...]:
        self._stream.seek(min(position, self._length))
        content = self._stream.read(layout.size)
        if len(content) < layout.size or not content.startswith(signature):
            raise zipfile.BadZipFile("a header is not where it should be")
        return layout.unpack(content)


def _wide_numbers(extra: bytes) -> Iterator[int]:
    """The sizes and offset that did not fit in 32 bits."""
    position = 0
    while position + 4 <= len(extra):
        kind, length = struct.unpack_from("<HH", extra, position)
        content = extra[position + 4 : position + 4 + length]
        if kind == 1:
            yield from struct.unpack_from(f"<{len(content) // 8}Q", content)
        position += 4 + length
