"""Each hint word's row, from a file in small parts. A dict of them all takes longer to build than a trial to tag."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from msgspec import msgpack

_FILE = "hint_rows.msgpack"
_PARTS = 8192
# A part holds each word between two bytes that UTF-8 never has, and then its row in digits.
_BEFORE, _AFTER = b"\xfe", b"\xff"


def rows_of(words: Sequence[str]) -> dict[str, int]:
    """Row 0 is for every other word."""
    return {word: row for row, word in enumerate(words, start=1)}


def write_hint_rows(words: Sequence[str], folder: Path) -> None:
    parts = [b""] * _PARTS
    for word, row in rows_of(words).items():
        spelt = word.encode()
        parts[zlib.crc32(spelt) % _PARTS] += _BEFORE + spelt + _AFTER + b"%d" % row
    (folder / _FILE).write_bytes(msgpack.encode(parts))


class StoredHintRows:
    def __init__(self, folder: Path) -> None:
        self._parts = msgpack.decode((folder / _FILE).read_bytes(), type=list[bytes])

    def get(self, word: str, default: int) -> int:
        spelt = word.encode()
        _, found, rest = self._parts[zlib.crc32(spelt) % _PARTS].partition(_BEFORE + spelt + _AFTER)
        return int(rest.partition(_BEFORE)[0]) if found else default
