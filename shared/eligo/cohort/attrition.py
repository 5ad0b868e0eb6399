"""How many patients each rule of a cohort leaves in a CDM. Only counts leave it, and nothing in it changes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy.engine import URL, make_url
from sqlalchemy.exc import ArgumentError

from eligo.cohort import sql
from eligo.core.errors import InputError

# Each index event with the number of rules that it fails and the first of them.
_FAILURES = """
SELECT q.person_id, count(r.id) AS failed, coalesce(min(r.id), {rules}) AS first_failed
FROM qualified_events q
LEFT JOIN (
    SELECT e.person_id, e.event_id, rule.id
    FROM qualified_events e CROSS JOIN generate_series(0, {rules} - 1) AS rule (id)
    EXCEPT SELECT person_id, event_id, inclusion_rule_id FROM inclusion_events
) r ON r.person_id = q.person_id AND r.event_id = q.event_id
GROUP BY q.person_id, q.event_id
"""
_FURTHEST = """
SELECT furthest, count(*) FROM (SELECT max(first_failed) AS furthest FROM failures GROUP BY person_id) p GROUP BY 1
"""
_REGAINED = """
SELECT first_failed, count(DISTINCT person_id) FROM failures f
WHERE failed = 1 AND NOT EXISTS (SELECT 1 FROM failures g WHERE g.person_id = f.person_id AND g.failed = 0)
GROUP BY 1
"""


@dataclass(frozen=True, slots=True)
class Row:
    """The patients `left` once this rule and those above it hold, and those `regained` if it alone is dropped.

    A count that is suppressed is a text: the range that it lies in.
    """

    rule: str
    left: int | str
    regained: int | str | None = None


class Database:
    """A CDM named by a `duckdb:///FILE` or `postgresql://…` URL."""

    def __init__(self, url: str, cdm_schema: str | None = None, vocabulary_schema: str | None = None) -> None:
        try:
            self._url: URL = make_url(url)
        except (ArgumentError, ValueError):
            raise InputError("The database must be duckdb:///FILE or postgresql://USER@HOST/DATABASE.") from None
        backend = self._url.get_backend_name()
        if backend not in ("duckdb", "postgresql", "postgres"):
            raise InputError(f"Attrition runs on DuckDB and PostgreSQL, not {backend}. `eligo cohort` writes its SQL.")
        self._duckdb = backend == "duckdb"
        try:
            self.target = sql.Target(
                dialect="duckdb" if self._duckdb else "postgresql",
                cdm_schema=cdm_schema or ("main" if self._duckdb else "public"),
                vocabulary_schema=vocabulary_schema,
            )
        except ValueError as error:
            raise InputError(str(error)) from None

    @contextmanager
    def session(self) -> Iterator[Any]:
        """A connection whose temporary tables go with it."""
        try:
            if self._duckdb:
                import duckdb as driver
            else:
                import psycopg as driver  # type: ignore[no-redef]
        except ImportError:
            extras = "cohort" if self._duckdb else "cohort,postgres"
            raise InputError(f'The database driver is missing. Run pip install ".[{extras}]" in a clone.') from None
        if self._duckdb and not Path(self._url.database or "").is_file():
            raise InputError(f"There is no DuckDB file {self._url.database!r}. An absolute path takes four slashes.")
        try:
            if self._duckdb:
                offline: dict[str, Any] = {"autoinstall_known_extensions": False}
                connection = driver.connect(str(self._url.database), read_only=True, config=offline)
            else:
                connection = driver.connect(
                    self._url.set(drivername="postgresql").render_as_string(hide_password=False)
                )
            with closing(connection):
                yield connection
        except driver.Error as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"The database answered: {cause} (CDM schema: {self.target.cdm_schema})") from None


def attrition(
    expression: dict[str, Any], database: Database, progress: Callable[[int, int], None] = lambda done, total: None
) -> list[Row]:
    """Exact counts. The first row is of those with an index event."""
    statements = sql.statements(expression, database.target)
    # What follows makes the cohort's rows, and would write to the database.
    last = next(number for number, statement in enumerate(statements) if "#inclusion_events" in statement)
    names = [str(rule.get("name") or "") for rule in expression.get("InclusionRules") or ()]
    with database.session() as connection:
        for number, statement in enumerate(statements[: last + 1]):
            progress(number, last + 1)
            connection.execute(sql.translated(statement, database.target.dialect))
        connection.execute(f"CREATE TEMP TABLE failures AS {_FAILURES.format(rules=len(names))}")
        furthest, regained = (dict(connection.execute(query).fetchall()) for query in (_FURTHEST, _REGAINED))
    return [
        Row(
            name,
            sum(n for reached, n in furthest.items() if reached > rule),
            regained.get(rule, 0) if rule >= 0 else None,
        )
        for rule, name in enumerate(["Has an index event", *names], start=-1)
    ]


def suppressed(rows: Sequence[Row], min_count: int) -> list[Row]:
    """Hide each count from 1 to below `min_count`, and each that differs by so little from the last one shown."""
    shown: list[Row] = []
    last: int | None = None
    for row in rows:
        assert isinstance(row.left, int)
        left: int | str = row.left
        if 0 < row.left < min_count:
            left = f"<{min_count}"
        elif last is not None and 0 < last - row.left < min_count:
            left = f"{last - min_count + 1}-{last - 1}"
        else:
            last = row.left
        regained = row.regained
        if isinstance(regained, int) and 0 < regained < min_count:
            regained = f"<{min_count}"
        shown.append(Row(row.rule, left, regained))
    # The last rule regains just those whom it removes, so with one of the last two counts it would give the other.
    if len(shown) > 1 and isinstance(shown[-1].regained, int) and shown[-1].regained:
        hidden = any(isinstance(row.left, str) for row in shown[-2:])
        shown[-1] = Row(shown[-1].rule, shown[-1].left, f"≥{min_count}" if hidden else shown[-1].regained)
    return shown
