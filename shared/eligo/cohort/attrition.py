"""How many patients each rule of a cohort leaves in a CDM. Only counts leave it, and nothing in it changes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sqlalchemy.engine import URL, make_url
from sqlalchemy.exc import ArgumentError

from eligo.cohort import sql
from eligo.cohort.atlas import SetMember, concepts_in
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
_KNOWN = "SELECT concept_id FROM {schema}.concept WHERE concept_id IN ({ids})"
_BELOW = """
SELECT ancestor_concept_id, count(nullif(descendant_concept_id, ancestor_concept_id))
FROM {schema}.concept_ancestor WHERE ancestor_concept_id IN ({ids}) GROUP BY 1
"""
_HIERARCHY = "SELECT 1 FROM {schema}.concept_ancestor WHERE ancestor_concept_id <> descendant_concept_id LIMIT 1"


@dataclass(frozen=True, slots=True)
class AttritionRow:
    """The patients `left` once this rule and those above it hold, and those `regained` if it alone is dropped.

    A count that is suppressed is a text: the range that it lies in. `warning` says why the counts may be wrong.
    """

    rule: str
    left: int | str
    regained: int | str | None = None
    warning: str | None = None


class Cdm:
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
    expression: dict[str, Any], database: Cdm, progress: Callable[[int, int], None] = lambda done, total: None
) -> list[AttritionRow]:
    """Exact counts. The first row is of those with an index event."""
    statements = sql.statements(expression, database.target)
    # What follows makes the cohort's rows, and would write to the database.
    last = next(number for number, statement in enumerate(statements) if "#inclusion_events" in statement)
    rules = expression.get("InclusionRules") or ()
    names = ["Has an index event", *(str(rule.get("name") or "") for rule in rules)]
    used = [concepts_in(part, expression) for part in (expression["PrimaryCriteria"], *rules)]
    with database.session() as connection:
        for number, statement in enumerate(statements[: last + 1]):
            progress(number, last + 1)
            connection.execute(sql.translated(statement, database.target.dialect))
        connection.execute(f"CREATE TEMP TABLE failures AS {_FAILURES.format(rules=len(rules))}")
        furthest, regained = (dict(connection.execute(query).fetchall()) for query in (_FURTHEST, _REGAINED))
        warnings = _warnings(connection, used, database.target.vocabulary_schema or database.target.cdm_schema)
    left = (sum(people for reached, people in furthest.items() if reached >= rule) for rule in range(len(names)))
    without = (None, *(regained.get(rule, 0) for rule in range(len(rules))))
    return [AttritionRow(*cells) for cells in zip(names, left, without, warnings, strict=True)]


def _warnings(connection: Any, used: Sequence[Sequence[SetMember]], schema: str) -> list[str | None]:
    """For each rule, what the CDM's vocabulary lacks of its concepts. circe's SQL would pass over that in silence."""
    ids = ", ".join(str(member.id) for members in used for member in members) or "NULL"
    known = {row[0] for row in connection.execute(_KNOWN.format(schema=schema, ids=ids)).fetchall()}
    below = dict(connection.execute(_BELOW.format(schema=schema, ids=ids)).fetchall())
    has_hierarchy = connection.execute(_HIERARCHY.format(schema=schema)).fetchone()

    def is_bare(member: SetMember) -> bool:
        """Every standard concept is its own descendant, and a class is nothing without others."""
        return member.id not in below or not has_hierarchy or (member.is_class and not below[member.id])

    def warning(members: Sequence[SetMember]) -> str | None:
        lacking = {
            "lacks": [m for m in members if m.id not in known],
            "has no descendants for": [m for m in members if m.id in known and m.with_descendants and is_bare(m)],
        }
        said = [f"{verb} {_listed(found)}" for verb, found in lacking.items() if found]
        return f"The CDM's vocabulary {', and '.join(said)}, so records may be missed." if said else None

    return list(map(warning, used))


def _listed(members: Sequence[SetMember]) -> str:
    names = list(dict.fromkeys(f"{member.name} [{member.id}]" for member in members))
    return "; ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)


def suppressed(rows: Sequence[AttritionRow], min_count: int) -> list[AttritionRow]:
    """Hide each count from 1 to below `min_count`, and each that differs by so little from the last one shown."""
    shown: list[AttritionRow] = []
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
        shown.append(replace(row, left=left, regained=regained))
    # The last rule regains just those whom it removes, so with one of the last two counts it would give the other.
    if len(shown) > 1 and isinstance(shown[-1].regained, int) and shown[-1].regained:
        hidden = any(isinstance(row.left, str) for row in shown[-2:])
        shown[-1] = replace(shown[-1], regained=f"≥{min_count}" if hidden else shown[-1].regained)
    return shown
