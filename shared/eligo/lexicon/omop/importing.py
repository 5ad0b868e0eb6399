"""From an Athena download to a vocabulary file. Rows stream through SQLite, so memory stays bounded."""

import hashlib
import json
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from eligo.core.errors import InputError
from eligo.core.limits import DEFAULT_LIMITS, Limits
from eligo.lexicon.omop.athena import AthenaFile, open_tables
from eligo.lexicon.omop.similar import index_phrases
from eligo.lexicon.omop.terms import TermOrigin, terms_of
from eligo.lexicon.omop.vocabulary import APPLICATION_ID, FORMAT_VERSION, LINKED_DOMAINS, SCHEMA

Rows = Iterable[tuple[int, tuple[str, ...]]]

# Shares of the progress bar: the rest is the sorts that build the indexes.
_READING_PERCENT = 25
_TERMS_PERCENT = 35
_BATCH = 20_000

_STAGING = """
CREATE TABLE staging.concept (
    id INTEGER, name TEXT, domain TEXT, vocabulary TEXT, class TEXT, standard TEXT, code TEXT, invalid TEXT
);
CREATE TABLE staging.synonym (id INTEGER, name TEXT);
CREATE TABLE staging.mapping (source INTEGER, target INTEGER, to_value INTEGER);
CREATE TABLE staging.route (source INTEGER, target INTEGER, origin INTEGER, domain TEXT, vocabulary TEXT);
CREATE TABLE staging.term (key TEXT, concept INTEGER, origin INTEGER, capitals INTEGER);
"""
# `route` says, for each concept of the download, which concepts its terms lead to.
_ROUTES = f"""
INSERT OR IGNORE INTO main.concept
    SELECT id, name, domain, vocabulary, class, standard, code FROM staging.concept
    WHERE standard = 'S' AND invalid = '' ORDER BY id, name = '';
INSERT OR IGNORE INTO maps_to
    SELECT source, target FROM mapping JOIN main.concept ON id = target WHERE NOT to_value ORDER BY source, target;
INSERT OR IGNORE INTO main.concept
    SELECT id, name, domain, vocabulary, class, standard, code FROM staging.concept
    WHERE standard = 'C' AND invalid = '' AND domain = 'Drug' AND id NOT IN (SELECT source FROM maps_to);
CREATE INDEX units ON concept (id) WHERE domain = 'Unit';
INSERT INTO route
    SELECT id, id, iif(standard = 'S', {TermOrigin.NAME}, {TermOrigin.CLASS}), domain, vocabulary FROM main.concept
    WHERE domain IN {LINKED_DOMAINS};
INSERT INTO route
    SELECT source, target,
        iif((SELECT count(*) FROM maps_to AS other WHERE other.source = maps_to.source) > 1
            OR source IN (SELECT source FROM mapping WHERE to_value), {TermOrigin.PARTIAL}, {TermOrigin.MAPPED}),
        domain, ''
    FROM maps_to CROSS JOIN main.concept ON id = target
    WHERE domain IN {LINKED_DOMAINS} AND source NOT IN (SELECT id FROM main.concept);
CREATE INDEX staging.route_by_source ON route (source);
"""
_NAMES = f"""
SELECT name, target, origin, route.domain, route.vocabulary FROM staging.concept CROSS JOIN route ON source = id
UNION ALL
SELECT name, target, max(origin, {TermOrigin.SYNONYM}), domain, vocabulary FROM synonym CROSS JOIN route ON source = id
"""


def is_athena(files: Sequence[tuple[str, Path]], limits: Limits = DEFAULT_LIMITS) -> bool:
    """Whether the files, folders and zips hold a table of an OMOP vocabulary."""
    with open_tables(files, limits) as tables:
        return bool(tables)


def import_athena(
    files: Sequence[tuple[str, Path]],
    target: Path,
    progress: Callable[[int, int], None] = lambda done, total: None,
    limits: Limits = DEFAULT_LIMITS,
) -> dict[str, Any]:
    """Write the vocabulary to `target` and return its card. `progress` gets a percentage and 100."""
    with open_tables(files, limits) as tables, tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if not any(table.kind == "CONCEPT" for table in tables):
            raise InputError("An OMOP vocabulary needs CONCEPT.csv, with Athena's header line. None was found.")
        draft = Path(scratch, "vocabulary")
        with closing(sqlite3.connect(draft)) as database:
            _prepare(database, Path(scratch, "staging"))
            release = _stage(database, tables, progress)
            database.executescript(_ROUTES)
            _index_terms(database, progress)
            index_phrases(database)
            card = _card(database, tables, release)
            database.commit()
            card["version"] = f"omop-{_digest(database)}"
            database.execute("INSERT INTO card VALUES (?)", (json.dumps(card),))
            database.commit()
        shutil.move(draft, target)
    progress(100, 100)
    return card


def _prepare(database: sqlite3.Connection, staging: Path) -> None:
    database.execute("ATTACH ? AS staging", (str(staging),))
    # A failed import is thrown away whole, so nothing needs a journal.
    for schema in ("main", "staging"):
        for setting in ("journal_mode = OFF", "synchronous = OFF", "cache_size = -32000"):
            database.execute(f"PRAGMA {schema}.{setting}")
    database.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION}")
    database.executescript(SCHEMA + _STAGING)


def _stage(database: sqlite3.Connection, tables: list[AthenaFile], progress: Callable[[int, int], None]) -> str | None:
    """Copy the rows that matter into the staging tables, and return the name of Athena's release."""
    total, finished, release = sum(table.size for table in tables), 0, None

    def report(position: int) -> None:
        progress(_READING_PERCENT * (finished + position) // total, 100)

    for table in tables:
        rows = table.rows(report)
        if table.kind == "CONCEPT":
            database.executemany("INSERT INTO staging.concept VALUES (?, ?, ?, ?, ?, ?, ?, ?)", _concepts(table, rows))
        elif table.kind == "CONCEPT_SYNONYM":
            synonyms = ((_concept_id(cell, table, line), name) for line, (cell, name) in rows)
            database.executemany("INSERT INTO synonym VALUES (?, ?)", synonyms)
        elif table.kind == "CONCEPT_RELATIONSHIP":
            database.executemany("INSERT INTO mapping VALUES (?, ?, ?)", _mappings(table, rows))
        else:
            release = {vocabulary: version for _, (vocabulary, version) in rows}.get("None")
        finished += table.size
    return release


def _concepts(table: AthenaFile, rows: Rows) -> Iterator[tuple[int | str, ...]]:
    for line, row in rows:
        cell, name, domain, vocabulary, concept_class, standard, code, invalid = map(str.strip, row)
        concept_id = _concept_id(cell, table, line)
        yield concept_id, name, domain.title(), vocabulary, concept_class, standard.upper(), code, _reason(invalid)


def _mappings(table: AthenaFile, rows: Rows) -> Iterator[tuple[int, int, bool]]:
    for line, (source, target, written, invalid) in rows:
        relationship = written.strip().lower()
        if relationship in ("maps to", "maps to value") and source != target and not _reason(invalid):
            yield _concept_id(source, table, line), _concept_id(target, table, line), relationship != "maps to"


def _reason(cell: str) -> str:
    """Exports from a database spell an empty `invalid_reason` as NULL, NA or \\N; a reason is one letter."""
    reason = cell.strip()
    return reason if len(reason) == 1 and reason.isalpha() else ""


def _concept_id(cell: str, table: AthenaFile, line: int) -> int:
    digits = cell.strip().removesuffix(".0")
    if not (digits.isdecimal() and len(digits) <= 18):
        raise InputError(f"{table.name}, line {line}: the concept id {cell[:40]!r} is not a whole number.")
    return int(digits)


def _index_terms(database: sqlite3.Connection, progress: Callable[[int, int], None]) -> None:
    total, done = _count(database, "staging.concept") + _count(database, "synonym"), 0
    names = database.execute(_NAMES)
    while batch := list(islice(names, _BATCH)):
        database.executemany("INSERT INTO staging.term VALUES (?, ?, ?, ?)", terms_of(batch))
        done = min(done + len(batch), total)
        progress(_READING_PERCENT + _TERMS_PERCENT * done // total, 100)
    database.execute("INSERT OR IGNORE INTO main.term SELECT * FROM staging.term ORDER BY key, concept")


def _card(database: sqlite3.Connection, tables: list[AthenaFile], release: str | None) -> dict[str, Any]:
    domains = dict(database.execute("SELECT domain, count(*) FROM main.concept GROUP BY domain ORDER BY domain"))
    if not domains:
        raise InputError("CONCEPT.csv holds no valid standard concept (standard_concept S).")
    kinds = {table.kind for table in tables}
    losses = {
        "CONCEPT_SYNONYM": "concepts are found by their names alone",
        "CONCEPT_RELATIONSHIP": "brand names and other non-standard terms lead nowhere",
    }
    missing = [f"{kind}.csv is missing: {loss}." for kind, loss in losses.items() if kind not in kinds]
    return {
        "source": "omop",
        "format_version": FORMAT_VERSION,
        "release": release,
        "concepts": sum(domains.values()),
        "terms": _count(database, "main.term"),
        "mappings": _count(database, "maps_to"),
        "domains": domains,
        "warnings": [*missing, *_nameless(database)],
    }


def _nameless(database: sqlite3.Connection) -> Iterator[str]:
    """Athena may not hand out CPT4's names. Its tool fetches them, and adds the named rows to CONCEPT.csv."""
    query = "SELECT vocabulary, count(*) FROM main.concept WHERE name = '' GROUP BY vocabulary"
    advice = " Run the download's cpt.sh or cpt.bat, which needs a UMLS key, and import again."
    for vocabulary, count in database.execute(query):
        warning = f"{vocabulary} concepts that have no name, and so cannot be found by it: {count:,}."
        yield warning + (advice if vocabulary == "CPT4" else "")


def _count(database: sqlite3.Connection, table: str) -> int:
    return int(database.execute(f"SELECT count(*) FROM {table}").fetchone()[0])


def _digest(database: sqlite3.Connection) -> str:
    """The same for the same content, however it was packed or ordered."""
    digest = hashlib.sha256()
    for table, order in (("main.concept", "1"), ("maps_to", "1, 2"), ("main.term", "1, 2, 3, 4")):
        rows = database.execute(f"SELECT * FROM {table} ORDER BY {order}")
        while batch := rows.fetchmany(_BATCH):
            digest.update(msgspec.json.encode(batch))
    return digest.hexdigest()[:12]
