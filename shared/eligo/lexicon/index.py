"""Exact look-up of terms in a SQLite file, so that memory does not grow with the lexicon."""

import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from eligo.core.records import Record
from eligo.lexicon.stored import StoredConcept
from eligo.lexicon.words import capitals_of, key_of

INDEX_VERSION = 2
MOST_WORDS = 12
_FILE = "terms.sqlite"
_REPORT_EVERY = 100_000
_CACHE_KILOBYTES = 24_000
_SIEVE_BYTES_FOR_A_KEY = 3


class Sense(NamedTuple):
    """One thing that a term can mean. `capitals` is set if only an abbreviation so written means it."""

    concept: str
    name: str
    types: tuple[str, ...]
    capitals: str = ""


class IndexHit(Record, frozen=True):
    """A key's senses, best first, and whether a longer term begins with its words."""

    senses: tuple[Sense, ...]
    continues: bool


_NOTHING = IndexHit((), False)


def build_index(entries: Iterable[StoredConcept], folder: Path, progress: Callable[[str], None]) -> None:
    with closing(sqlite3.connect(folder / _FILE)) as database:
        database.executescript(
            """PRAGMA journal_mode = OFF;
               CREATE TEMP TABLE senses (key TEXT, sense TEXT);
               CREATE TABLE terms (key TEXT PRIMARY KEY, senses TEXT) WITHOUT ROWID;"""
        )
        database.executemany("INSERT INTO senses VALUES (?, ?)", _rows(entries, progress))
        progress("Sorting the lexicon's terms")
        database.execute("INSERT INTO terms SELECT key, group_concat(sense, char(10)) FROM senses GROUP BY key")
        database.commit()


def _rows(entries: Iterable[StoredConcept], progress: Callable[[str], None]) -> Iterator[tuple[str, str]]:
    for number, entry in enumerate(entries, 1):
        if number % _REPORT_EVERY == 0:
            progress(f"Indexing the lexicon: {number:,} concepts")
        seen: set[tuple[str, str]] = set()
        for position, term in enumerate(entry.terms):
            # An inverted name would match across a list: "Hypertension, Pulmonary" in "hypertension, pulmonary edema".
            if ", " in term:
                continue
            key, capitals = key_of(term), capitals_of(term)
            if key and key.count(" ") < MOST_WORDS and (key, capitals) not in seen:
                seen.add((key, capitals))
                # Senses sort by this rank: names before synonyms, then in the order of the file.
                rank = f"{min(position, 1)}{number:09}"
                yield key, "\t".join((rank, entry.id, entry.terms[0], ",".join(entry.types), capitals))


def _place_in(sieve: bytes | bytearray, key: str) -> tuple[int, int]:
    checksum = zlib.crc32(key.encode())
    return (checksum >> 3) % len(sieve), 1 << (checksum & 7)


class Index:
    """Most words in a row begin no term. A `sieve`, as `make_sieve` gives it, says so of nearly all without a query."""

    def __init__(self, folder: Path) -> None:
        self.sieve = b"\xff"  # Lets every key through.
        address = f"{(folder / _FILE).resolve().as_uri()}?immutable=1"
        self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._database.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        self._lock = threading.Lock()

    def find(self, key: str) -> IndexHit:
        byte, bit = _place_in(self.sieve, key)
        if not self.sieve[byte] & bit:
            return _NOTHING
        # "!" is the character after the space, so the range holds the key and the terms that go on from it.
        query = "SELECT key, senses FROM terms WHERE key >= ? AND key < ? LIMIT 2"
        with self._lock:
            rows = self._database.execute(query, (key, f"{key}!")).fetchall()
        if not rows or rows[0][0] != key:
            return IndexHit((), bool(rows))
        senses = []
        for line in sorted(rows[0][1].split("\n")):
            _, concept, name, types, capitals = line.split("\t")
            senses.append(Sense(concept, name, tuple(types.split(",")), capitals))
        return IndexHit(tuple(senses), len(rows) > 1)

    def make_sieve(self) -> bytes:
        """A bit is set for each key and for each of its beginnings."""
        (count,) = self._database.execute("SELECT count(*) FROM terms").fetchone()
        sieve = bytearray(_SIEVE_BYTES_FOR_A_KEY * count + 1)
        for (key,) in self._database.execute("SELECT key FROM terms"):
            while key:
                byte, bit = _place_in(sieve, key)
                sieve[byte] |= bit
                key = key.rpartition(" ")[0]
        return bytes(sieve)

    def shortest_keys(self, at_least: int, limit: int) -> Iterator[str]:
        """Keys of `at_least` characters, those of the fewest words first."""
        query = """SELECT key FROM terms WHERE length(key) >= ?
                   ORDER BY length(key) - length(replace(key, ' ', '')), length(key), key LIMIT ?"""
        return (key for (key,) in self._database.execute(query, (at_least, limit)))

    def close(self) -> None:
        self._database.close()
