"""An imported OMOP vocabulary: one SQLite file, opened read-only, that is never loaded into memory."""

import json
import sqlite3
import weakref
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from eligo.core.errors import InputError
from eligo.lexicon.omop.migration import migrated
from eligo.lexicon.omop.similar import PhraseIndex
from eligo.lexicon.omop.terms import TermOrigin

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"ElOm")

# The domains that fit each type of entity. A later one is tried only if the earlier ones have nothing.
DOMAINS: Mapping[str, Sequence[str]] = {
    "Condition": ("Condition", "Observation"),
    "Drug": ("Drug",),
    "Procedure": ("Procedure", "Measurement", "Observation"),
    "Measurement": ("Measurement", "Observation"),
    "Observation": ("Observation", "Condition", "Measurement"),
    "Device": ("Device",),
    "Visit": ("Visit",),
    "Person": ("Gender", "Race", "Ethnicity"),
}
# Concepts of other domains (units, places, metadata) are kept, but no entity is looked up among them.
LINKED_DOMAINS = tuple(dict.fromkeys(domain for domains in DOMAINS.values() for domain in domains))

SCHEMA = """
CREATE TABLE card (json TEXT NOT NULL);
CREATE TABLE concept (
    id INTEGER PRIMARY KEY, name TEXT, domain TEXT, vocabulary TEXT, class TEXT, standard TEXT, code TEXT
);
CREATE TABLE maps_to (source INTEGER, target INTEGER, PRIMARY KEY (source, target)) WITHOUT ROWID;
CREATE TABLE term (
    key TEXT, concept INTEGER, origin INTEGER, capitals INTEGER, PRIMARY KEY (key, concept, origin, capitals)
) WITHOUT ROWID;
"""


@dataclass(frozen=True, slots=True)
class OmopConcept:
    id: int
    name: str
    domain: str
    vocabulary: str
    concept_class: str = ""
    standard: str = "S"
    code: str = ""


@dataclass(frozen=True, slots=True)
class TermRoute:
    """A term's way to a concept. With `capitals`, the term is an abbreviation and must be written as one."""

    concept: OmopConcept
    origin: TermOrigin
    capitals: bool


class Vocabulary:
    """Look-ups in the file that `importing.import_athena` wrote. Open it in the process that uses it."""

    def __init__(self, path: Path) -> None:
        refusal = "That is not an OMOP vocabulary. Import an Athena download with `eligo lexicon import`."
        try:
            self._open(path)
            if self._one("PRAGMA application_id") != APPLICATION_ID:
                raise InputError(refusal)
            if (version := self._one("PRAGMA user_version")) > FORMAT_VERSION:
                raise InputError(
                    f"The vocabulary has format version {version}, and this Eligo reads up to {FORMAT_VERSION}. "
                    "Upgrade Eligo, or import the download again."
                )
            self.card: dict[str, Any] = json.loads(self._one("SELECT json FROM card"))
        except sqlite3.DatabaseError:
            raise InputError(refusal) from None
        if version == 1:
            self._open(migrated(path, self.version))
        self.phrases = PhraseIndex(self._database)

    @property
    def version(self) -> str:
        return str(self.card["version"])

    def entries(self, key: str) -> list[TermRoute]:
        """Every way from a `wording.key` to a concept."""
        rows = self._database.execute(
            "SELECT concept.*, origin, capitals FROM term JOIN concept ON id = term.concept WHERE key = ?", (key,)
        )
        return [TermRoute(OmopConcept(*row[:-2]), TermOrigin(row[-2]), bool(row[-1])) for row in rows]

    def standard(self, concept_id: int) -> list[OmopConcept]:
        """The concept itself if records can be searched by it, else those that it "Maps to"."""
        if not 0 < concept_id < 2**63:
            return []
        queries = (
            "SELECT * FROM concept WHERE id = ?",
            "SELECT concept.* FROM maps_to JOIN concept ON id = target WHERE source = ?",
        )
        for query in queries:
            if found := [OmopConcept(*row) for row in self._database.execute(query, (concept_id,))]:
                return found
        return []

    def coded(self, codes: Collection[tuple[str, str]]) -> dict[tuple[str, str], OmopConcept]:
        """The standard concepts of (vocabulary, code) pairs. Codes have no index, so ask for all in one call."""
        query = "SELECT * FROM concept WHERE code IN (SELECT value FROM json_each(?))"
        found = (OmopConcept(*row) for row in self._database.execute(query, (json.dumps([c for _, c in codes]),)))
        return {key: concept for concept in found if (key := (concept.vocabulary, concept.code)) in codes}

    def units(self) -> list[OmopConcept]:
        """The standard units, whose codes are UCUM's."""
        return [OmopConcept(*row) for row in self._database.execute("SELECT * FROM concept WHERE domain = 'Unit'")]

    def _open(self, path: Path) -> None:
        uri = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
        self._database = sqlite3.connect(uri, uri=True, check_same_thread=False)
        weakref.finalize(self, self._database.close)

    def _one(self, query: str) -> Any:
        return self._database.execute(query).fetchone()[0]
