"""Opening a vocabulary of format 1, whose keys were spelt another way and which had no index for suggestions.

That format kept the keys of synonyms but not their text, so each old word is put into today's spelling.
"""

import re
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from eligo.core.cache import ensure
from eligo.lexicon import wording
from eligo.lexicon.omop.similar import index_phrases
from eligo.lexicon.omop.terms import TermOrigin, terms_of

_FILE = "vocabulary.sqlite"
_NAMES = f"""
SELECT name, id, iif(standard = 'S', {TermOrigin.NAME}, {TermOrigin.CLASS}), domain, vocabulary FROM concept
WHERE id IN (SELECT concept FROM old_term)
"""
# Format 1 took only the "s" off "rashes" and "diagnoses".
_HALF_PLURAL = re.compile(r"(?:sh|ch|x|gnos|thes|alys)e$")


def migrated(path: Path, version: str) -> Path:
    """A copy in format 2, made once, beside the file. What was stored stays as it is."""

    def make(folder: Path) -> None:
        shutil.copyfile(path, folder / _FILE)
        with closing(sqlite3.connect(folder / _FILE)) as database:
            _respell(database)
            index_phrases(database)
            database.execute("PRAGMA user_version = 2")
            database.commit()

    return ensure(path.parent / f"{re.sub(r'[^a-z0-9-]', '', version)}-2", make) / _FILE


def _respell(database: sqlite3.Connection) -> None:
    database.executescript(
        "PRAGMA journal_mode = OFF; CREATE TEMP TABLE old_term AS SELECT * FROM term; DELETE FROM term;"
        "CREATE TEMP TABLE new_term AS SELECT * FROM term"
    )
    lost = _lost_spellings(name for (name,) in database.execute("SELECT name FROM concept"))

    def respelt(key: str) -> str:
        whole = (lost.get(word, f"{word}s" if _HALF_PLURAL.search(word) else word) for word in key.split())
        return wording.key(" ".join(whole))

    database.create_function("respelt", 1, respelt, deterministic=True)
    database.execute("INSERT INTO new_term SELECT respelt(key), concept, origin, capitals FROM old_term")
    database.executemany("INSERT INTO new_term VALUES (?, ?, ?, ?)", terms_of(database.execute(_NAMES)))
    database.execute("INSERT OR IGNORE INTO term SELECT * FROM new_term ORDER BY key, concept")


def _lost_spellings(names: Iterable[str]) -> dict[str, str]:
    """Format 1 wrote every "ae" and "oe" as "e", even in "aerosol". The concepts' names show what such words were."""
    written = {word for name in names for word in wording.tokens(name)}
    lost = {}
    for word in sorted(written):
        if (old := re.sub(r"[ao]e(?=[a-z])", "e", word)) != word and old not in written:
            lost[old] = lost[old.removesuffix("s")] = word
    return lost
