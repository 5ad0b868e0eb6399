"""Connecting to SQLite or PostgreSQL, and bringing the tables up to date."""

import logging
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import OperationalError as SQLiteError
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, OperationalError

from eligo.core.errors import EligoError, InputError
from eligo.core.locks import locked
from eligo.core.settings import Settings
from eligo.store.reserve import LOG_BYTES, DiskFullError, Reserve, is_disk_full
from eligo.store.tables import artifact_holds, storable

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

log = logging.getLogger(__name__)
Answer = TypeVar("Answer")

REVISION = "0008"
_MIGRATION_LOCK = 0xE1160
_BUSY_SECONDS = 30


class Database:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        url = _url(settings)
        self.engine = _sqlite(url) if url.get_backend_name() == "sqlite" else _postgresql(url)
        event.listen(self.engine, "before_cursor_execute", _with_storable_text, retval=True)
        self._writer = self.engine.execution_options(writing=True)
        self._reserve = Reserve(str(url.database)) if url.get_backend_name() == "sqlite" else None

    def read(self) -> Connection:
        return self.engine.connect()

    def write(self) -> AbstractContextManager[Connection]:
        """A transaction. Keep it short: on SQLite it stops every other writer."""
        return self._writer.begin()

    def freeing(self, work: Callable[[Connection], Answer]) -> Answer:
        """Do `work` in a transaction that leads to free space, and so may spend the reserve if the disk is full."""

        def transaction() -> Answer:
            with self.write() as sql:
                return work(sql)

        return self._even_on_a_full_disk(transaction)

    def keep_reserve(self) -> None:
        """Comes before storing a file: none may take the room that deleting needs."""
        if self._reserve and not self._reserve.keep():
            raise DiskFullError

    def give_space_back(self) -> None:
        if self._reserve:
            self._empty_log()
            self._reserve.keep()

    def close(self) -> None:
        self.engine.dispose()

    def migrate(self) -> None:
        """Make the tables, or bring them up to date. Any number of processes may do so at once."""
        with self._migration_lock():
            revision = self._even_on_a_full_disk(self._revision)
            if revision == REVISION:
                return
            if revision and revision > REVISION:
                raise EligoError(f"A later Eligo wrote this database (schema {revision}). Upgrade Eligo to open it.")
            self._upgrade()

    def _revision(self) -> str | None:
        with self.read() as sql:
            # By a table of our own, since another program's `alembic_version` may be on the search path.
            known = inspect(sql).has_table(artifact_holds.name)
            return sql.scalar(text("SELECT version_num FROM alembic_version")) if known else None

    def _upgrade(self) -> None:
        from alembic import command, config  # Slow to import, and seldom needed.

        alembic = config.Config()
        alembic.set_main_option("script_location", "eligo.store:migrations")
        with self.write() as sql:
            if sql.dialect.name == "postgresql":
                sql.execute(text("SET LOCAL lock_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0"))
                sql.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
                alembic.attributes["schema"] = _schema_of_ledger(sql)
            alembic.attributes["connection"] = sql
            command.upgrade(alembic, "head")

    @contextmanager
    def _migration_lock(self) -> Iterator[None]:
        # SQLite does not wait for its own lock while a new file is being switched to write-ahead logging.
        if self.engine.dialect.name == "sqlite":
            with locked(Path(f"{self.engine.url.database}.lock")):
                yield
        else:
            yield

    def _even_on_a_full_disk(self, action: Callable[[], Answer]) -> Answer:
        try:
            return action()
        except OperationalError as error:
            if not (self._reserve and is_disk_full(error)):
                raise
        self._reserve.spend()
        self._empty_log()
        return action()

    def _empty_log(self) -> None:
        """This holds up writers while it waits for readers, so it soon gives up. A later write then does it."""
        with closing(self.engine.raw_connection()) as connection:
            cursor = connection.cursor()
            cursor.execute("PRAGMA busy_timeout = 1000")
            with suppress(SQLiteError):
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            cursor.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")


def open_database(settings: Settings) -> Database:
    database = Database(settings)
    try:
        database.migrate()
    except BaseException:
        database.close()
        raise
    return database


def new_id(prefix: str) -> str:
    return f"{prefix}-{secrets.token_hex(8)}"


def upsert(dialect: str, table: Table) -> "sqlite.Insert | postgresql.Insert":
    """An insert that takes `on_conflict_…` clauses."""
    if dialect == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.data / "eligo.db"))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        raise InputError("ELIGO_DATABASE_URL is not a URL such as postgresql://user:password@host/eligo.") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError("ELIGO_DATABASE_URL must name a PostgreSQL database or an SQLite file.")
    return url


def _with_storable_text(_: Any, __: Any, statement: str, values: Any, ___: Any, many: bool) -> tuple[str, Any]:
    """Text that a query compares or gives to a function has no column's type to clean it."""
    if many or not values:
        return statement, values
    if isinstance(values, dict):
        return statement, {name: storable(value) for name, value in values.items()}
    return statement, tuple(map(storable, values))


def _postgresql(url: URL) -> Engine:
    """Nothing outlasts a transaction, since a pooler may hand the next one to another server process."""
    # A vanished server must not keep its clients.
    patience = {"connect_timeout": "3", "tcp_user_timeout": "15000"}
    try:
        engine = create_engine(
            url.set(query=patience | dict(url.query)),
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"prepare_threshold": None, "autocommit": True},
        )
    except ImportError:
        raise EligoError('PostgreSQL needs the postgres extra: pip install ".[postgres]" in a clone.') from None

    @event.listens_for(engine, "begin")
    def begin(sql: Connection) -> None:
        # A frozen process must not keep its row locks. The driver's own BEGIN would be one more round trip.
        limits = "SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL lock_timeout = '15s'"
        sql.exec_driver_sql(f"BEGIN; {limits}", execution_options={"stream_results": False, "yield_per": None})

    return engine


def _schema_of_ledger(sql: Connection) -> str:
    """The schema on the search path that holds the tables, else the one that new tables go to."""
    homes = text(
        "SELECT nspname, pg_table_is_visible(c.oid) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace "
        "WHERE relname = :table"
    )
    found = sql.execute(homes, {"table": artifact_holds.name}).all()
    if visible := [schema for schema, is_visible in found if is_visible]:
        return str(visible[0])
    if (schema := sql.scalar(text("SELECT current_schema()"))) is None:
        raise EligoError("No schema on the database's search_path exists. Create one for Eligo's tables.")
    for other, _ in found:
        log.warning("A new ledger is made in schema %s. The one in %s is not on the search_path.", schema, other)
    return str(schema)


def _sqlite(url: URL) -> Engine:
    Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": _BUSY_SECONDS, "isolation_level": None})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        if not connection.execute("PRAGMA page_count").fetchone()[0]:
            connection.execute("PRAGMA auto_vacuum = FULL")  # Deleting a job gives its space back.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")
        connection.execute("PRAGMA foreign_keys = ON")

    @event.listens_for(engine, "begin")
    def begin(sql: Connection) -> None:
        # A transaction that reads first and asks for the write lock later fails at once, instead of waiting.
        sql.exec_driver_sql("BEGIN IMMEDIATE" if sql.get_execution_options().get("writing") else "BEGIN")

    return engine
