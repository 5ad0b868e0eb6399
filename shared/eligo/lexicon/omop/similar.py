"""The phrases of a vocabulary that are most like some words. The index stays on disk, and a search reads little of it.

Phrases that share the beginnings or ends of rare words are picked from the index. Those are then compared by their
character trigrams, each word counting by how rare it is.
"""

import math
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np

from eligo.lexicon.omop.terms import TermOrigin

_SCHEMA = """
CREATE TABLE phrase (number INTEGER PRIMARY KEY, key TEXT);
CREATE TABLE stem (domain TEXT, stem TEXT, rarity REAL, phrases BLOB, UNIQUE (domain, stem));
"""
_PHRASES = f"""
SELECT DISTINCT domain, length(key) - length(replace(key, ' ', '')) + 1 AS words, key
FROM main.term JOIN main.concept ON id = term.concept WHERE NOT capitals AND origin != {TermOrigin.PARTIAL}
ORDER BY 1, 2, 3
"""
# A phrase's number holds its count of words above this many bits, so that picking needs nothing but the numbers.
_SEQUENCE_BITS, _MOST_WORDS = 27, 31
_BEGINNING, _END = 5, 6
# Of the phrases that have a stem, the index lists only the shortest.
_MOST_LISTED = 20_000
_COMPARED = 60
_UNSEEN_RARITY = 8.0
_DENIALS = frozenset({"no", "not", "non", "without", "negative", "never", "absent"})
_DENIED_FACTOR = 0.7


def index_phrases(database: sqlite3.Connection) -> None:
    """Add the index to a vocabulary whose terms are written. Memory holds one domain's lists at a time."""
    database.executescript(_SCHEMA)
    rows = enumerate(database.execute(_PHRASES))
    for domain, phrases in groupby(rows, lambda row: row[1][0]):
        numbered = ((min(words, _MOST_WORDS) << _SEQUENCE_BITS | place, key) for place, (_, words, key) in phrases)
        _index_domain(database, domain, numbered)


def _index_domain(database: sqlite3.Connection, domain: str, phrases: Iterable[tuple[int, str]]) -> None:
    having: dict[str, array[int]] = defaultdict(lambda: array("I"))

    def listed() -> Iterator[tuple[int, str]]:
        for number, key in phrases:
            for stem in _stems(key):
                having[stem].append(number)
            yield number, key

    total = database.executemany("INSERT INTO phrase VALUES (?, ?)", listed()).rowcount
    stems = (
        (domain, stem, math.log(1 + total / len(numbers)), np.array(numbers[:_MOST_LISTED], "<u4").tobytes())
        for stem, numbers in sorted(having.items())
    )
    database.executemany("INSERT INTO stem VALUES (?, ?, ?, ?)", stems)


class PhraseIndex:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._rarity = lru_cache(50_000)(self._read_rarity)

    def like(self, key: str, domain: str) -> list[tuple[str, float]]:
        """Keys of the domain with their similarity to this one, from 0 to 1, the likest first."""
        ours, denials = self._trigrams(key, domain), _DENIALS.intersection(key.split())
        found = []
        for other in self._picked(key, domain):
            theirs = self._trigrams(other, domain)
            cosine = sum(weight * theirs[gram] for gram, weight in ours.items() if gram in theirs)
            agrees = bool(denials) != _DENIALS.isdisjoint(other.split())
            found.append((other, cosine if agrees else cosine * _DENIED_FACTOR))
        return sorted(found, key=lambda pair: (-pair[1], pair[0]))

    def _picked(self, key: str, domain: str) -> list[str]:
        query = "SELECT rarity, phrases FROM stem WHERE domain = ? AND stem = ?"
        rows = [row for stem in sorted(_stems(key)) for row in self._database.execute(query, (domain, stem))]
        if not rows:
            return []
        lists = [np.frombuffer(blob, "<u4") for _, blob in rows]
        numbers, places = np.unique(np.concatenate(lists), return_inverse=True)
        shared = np.bincount(places, np.repeat([rarity for rarity, _ in rows], [len(each) for each in lists]))
        scores = shared / np.sqrt(numbers >> _SEQUENCE_BITS)
        best = numbers[np.argsort(-scores, kind="stable")[:_COMPARED]].tolist()
        query = f"SELECT key FROM phrase WHERE number IN ({', '.join('?' * len(best))})"
        return [phrase for (phrase,) in self._database.execute(query, best)]

    def _trigrams(self, key: str, domain: str) -> dict[str, float]:
        """A vector of length 1."""
        weights: dict[str, float] = defaultdict(float)
        for word in key.split():
            weight, padded = self._rarity(word[:_BEGINNING], domain) / len(word) ** 0.25, f" {word} "
            for start in range(len(word)):
                weights[padded[start : start + 3]] += weight
        length = math.hypot(*weights.values())
        return {gram: weight / length for gram, weight in weights.items()}

    def _read_rarity(self, stem: str, domain: str) -> float:
        row = self._database.execute("SELECT rarity FROM stem WHERE domain = ? AND stem = ?", (domain, stem)).fetchone()
        return float(row[0]) if row else _UNSEEN_RARITY


def _stems(key: str) -> set[str]:
    words = key.split()
    return {word[:_BEGINNING] for word in words} | {f"-{word[-_END:]}" for word in words if len(word) > _END}
