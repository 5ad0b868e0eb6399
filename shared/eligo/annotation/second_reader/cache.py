"""This machine's copies of the model's answers, so that a criterion is asked once and always reads the same."""

import logging
import sqlite3
import time
from contextlib import closing, suppress

from eligo.core.settings import Settings

log = logging.getLogger(__name__)

_KEPT_DAYS = 30
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS answers (request TEXT PRIMARY KEY, answer TEXT NOT NULL, at REAL NOT NULL);
    CREATE INDEX IF NOT EXISTS answers_at ON answers (at);
"""
_DAMAGED = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


class AnswerCache:
    """Answers quote their criteria, so they last no longer than jobs do. A cache that fails only costs requests."""

    def __init__(self, settings: Settings) -> None:
        self._path = settings.cache / "second-reader" / "answers-1.sqlite"
        self._seconds = min(settings.retention_days or _KEPT_DAYS, _KEPT_DAYS) * 86_400

    def get(self, request: str) -> str | None:
        return self._exchange(request, None)

    def put(self, request: str, answer: str) -> str:
        """Gives the answer that stands, which is another process's if that came first."""
        first = self._exchange(request, answer)
        return answer if first is None else first

    def _exchange(self, request: str, answer: str | None) -> str | None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with closing(sqlite3.connect(self._path, timeout=30, isolation_level=None)) as sql:
                sql.executescript(_SCHEMA)
                sql.execute("DELETE FROM answers WHERE at < ?", (time.time() - self._seconds,))
                if answer is not None:
                    sql.execute("INSERT OR IGNORE INTO answers VALUES (?, ?, ?)", (request, answer, time.time()))
                row = sql.execute("SELECT answer FROM answers WHERE request = ?", (request,)).fetchone()
        except (OSError, sqlite3.Error) as error:
            log.warning("The second reader's cache cannot be used: %s", error)
            if getattr(error, "sqlite_errorcode", None) in _DAMAGED:
                with suppress(OSError):
                    self._path.unlink()
            return None
        return None if row is None else str(row[0])
