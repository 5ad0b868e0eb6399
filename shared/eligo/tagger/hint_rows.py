"""Each hint word's row, from a file in small parts. A dict of them all takes longer to build than a trial to tag."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from msgspec import Raw, msgpack

_FILE = "hint_rows.msgpack"
_PARTS = 8192
_PART = msgpack.Decoder(dict[str, int])


def rows_of(words: Sequence[str]) -> dict[str, int]:
    """Row 0 is for every other word."""
    return {word: row for row, word in enumerate(words, start=1)}


def write_hint_rows(words: Sequence[str], folder: Path) -> None:
    parts: list[dict[str, int]] = [{} for _ in range(_PARTS)]
    for word, row in rows_of(words).items():
        parts[_part_of(word)][word] = row
    (folder / _FILE).write_bytes(msgpack.encode(parts))


class StoredHintRows:
    def __init__(self, folder: Path) -> None:
        self._parts = msgpack.decode((folder / _FILE).read_bytes(), type=list[Raw])

    def get(self, word: str, default: int) -> int:
        return _PART.decode(self._parts[_part_of(word)]).get(word, default)


def _part_of(word: str) -> int:
    return zlib.crc32(word.encode()) % _PARTS
