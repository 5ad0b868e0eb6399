"""From a user's MRCONSO and MRSTY to a stored lexicon. Rows stream through SQLite, so memory stays flat."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.lexicon.rrf import RrfFile, read_rows
from eligo.lexicon.stored import FORMAT_VERSION, StoredConcept, write_entries

Rows = Iterable[tuple[str, list[str]]]

# Positions in MRCONSO: language, term status, string type, preferred atom, the string, and the suppressible flag.
_LAT, _TS, _STT, _ISPREF, _STR, _SUPPRESS = 1, 2, 4, 6, 14, 16
_FIELDS = 18
_LANGUAGE = re.compile(r"[A-Z]{3}")
_CONCEPT_ID = re.compile(r"C\w{1,20}")
_TYPE_ID = re.compile(r"T[0-9]{3}")
_LONGEST_TERM = 200
_CONCEPTS_PER_REPORT = 20_000

_STAGING = """
PRAGMA journal_mode = OFF;
CREATE TABLE atoms (concept TEXT, rank INTEGER, term TEXT);
CREATE TABLE types (concept TEXT, type TEXT, PRIMARY KEY (concept, type)) WITHOUT ROWID;
"""


def import_umls(
    tables: Sequence[RrfFile], target: Path, limits: Limits, progress: Callable[[float], None] = lambda _share: None
) -> dict[str, Any]:
    """Write the English terms that are not suppressed to `target`, and return the card. `progress` runs from 0 to 1."""
    by_kind = {kind: [table for table in tables if table.kind == kind] for kind in ("MRCONSO", "MRSTY")}
    if missing := [f"{kind}.RRF" for kind, found in by_kind.items() if not found]:
        raise InputError(f"A UMLS lexicon needs both MRCONSO.RRF and MRSTY.RRF, and {missing[0]} was not found.")
    size = sum(table.size for table in by_kind["MRCONSO"])

    # An empty name makes a temporary file that goes with the process, however that ends.
    with closing(sqlite3.connect("")) as database:
        database.executescript(_STAGING)
        type_rows = read_rows(by_kind["MRSTY"], limits, lambda _done: progress(0))
        database.executemany("INSERT OR IGNORE INTO types VALUES (?, ?)", _types(type_rows))
        atom_rows = read_rows(by_kind["MRCONSO"], limits, lambda done: progress(0.6 * done / size))
        database.executemany("INSERT INTO atoms VALUES (?, ?, ?)", _atoms(atom_rows))
        (named,) = database.execute("SELECT count(DISTINCT concept) FROM atoms").fetchone()
        if not named:
            raise InputError("MRCONSO has no English term (LAT is ENG) that is not suppressed.")
        concepts, terms = write_entries(_entries(database, lambda done: progress(0.6 + 0.4 * done / named)), target)

    if not concepts:
        raise InputError("No concept of MRCONSO has a semantic type in MRSTY. Are the two from the same release?")
    untyped = f"{named - concepts:,} of {named:,} concepts have no semantic type in MRSTY and were left out."
    return {
        "source": "umls",
        "format_version": FORMAT_VERSION,
        "concepts": concepts,
        "terms": terms,
        "warnings": [untyped] if concepts < named else [],
    }


def _types(rows: Rows) -> Iterator[tuple[str, str]]:
    for place, fields in rows:
        type_id = fields[1].strip().upper() if len(fields) > 1 else ""
        if not _TYPE_ID.fullmatch(type_id):
            raise InputError(f"{place}: a row of MRSTY has a semantic type such as T047 in its second field.")
        yield _concept_id(fields, place), type_id


def _atoms(rows: Rows) -> Iterator[tuple[str, int, str]]:
    for place, fields in rows:
        if len(fields) <= _SUPPRESS or any(fields[_FIELDS:]):
            raise InputError(f"{place}: a row of MRCONSO has {_FIELDS} fields, and this one has {len(fields)}.")
        language, suppress = fields[_LAT].strip().upper(), fields[_SUPPRESS].strip().upper()
        if not _LANGUAGE.fullmatch(language) or suppress not in ("N", "", "O", "E", "Y"):
            raise InputError(f"{place}: LAT must be three letters, such as ENG, and SUPPRESS one of N, O, E and Y.")
        term = fields[_STR].strip()
        if language == "ENG" and suppress in ("N", "") and 0 < len(term) <= _LONGEST_TERM:
            # The concept's name is the atom that is preferred in all three ways.
            rank = 4 * (fields[_TS] != "P") + 2 * (fields[_STT] != "PF") + (fields[_ISPREF] != "Y")
            yield _concept_id(fields, place), rank, term


def _concept_id(fields: list[str], place: str) -> str:
    concept = fields[0].strip().upper()
    if not _CONCEPT_ID.fullmatch(concept):
        raise InputError(f"{place}: a row starts with a concept's id, such as C0004096, not with {fields[0][:40]!r}.")
    return concept


def _entries(database: sqlite3.Connection, report: Callable[[int], None]) -> Iterator[StoredConcept]:
    """Sorted, so that the same rows in any order make the same lexicon."""
    atoms = database.execute("SELECT concept, term FROM atoms ORDER BY concept, rank, term")
    for number, (concept, group) in enumerate(groupby(atoms, key=itemgetter(0))):
        if number % _CONCEPTS_PER_REPORT == 0:
            report(number)
        if types := database.execute("SELECT type FROM types WHERE concept = ? ORDER BY type", (concept,)).fetchall():
            yield StoredConcept(
                concept, tuple(row[0] for row in types), tuple(dict.fromkeys(term for _, term in group))
            )
