"""The tables. A change here needs a migration in `migrations/versions` and a new `database.REVISION`.

Times are seconds since 1970 by the database's clock, so that hosts need not agree on the time.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement


def storable(value: Any) -> Any:
    """No database takes a lone surrogate, and PostgreSQL takes no NUL."""
    return value.encode(errors="replace").decode().replace("\0", "\ufffd") if isinstance(value, str) else value


def tsvector(words: Iterable[str]) -> str:
    return " ".join([f"'{word}':{position}" for position, word in enumerate(words, start=1)])


class AnyText(TypeDecorator[str]):
    """Text from outside."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> Any:
        return storable(value)


class WordsColumn(TypeDecorator[list[str]]):
    """A text's words in their order, as each database's full-text search takes them. They are never read back."""

    impl = Text
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> Any:
        if dialect.name != "postgresql":
            return dialect.type_descriptor(Text())
        from sqlalchemy.dialects.postgresql import TSVECTOR

        return dialect.type_descriptor(TSVECTOR())

    def process_bind_param(self, value: list[str] | None, dialect: Dialect) -> str:
        return tsvector(value or ()) if dialect.name == "postgresql" else " ".join(value or ())


class Now(FunctionElement[float]):
    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _now_in_sqlite(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _now_in_postgresql(*_: Any, **__: Any) -> str:
    return "date_part('epoch', clock_timestamp())"


def is_described(name: str | None, *_: Any) -> bool:
    """Whether a table or index is among these. Each database has a full-text index of its own kind: see `full_text`."""
    return not (name or "").startswith("criterion_words_index")


metadata = MetaData()

artifacts = Table(
    "artifacts",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("complete", Boolean, nullable=False),
)

artifact_chunks = Table(
    "artifact_chunks",
    metadata,
    Column("digest", ForeignKey("artifacts.digest", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# An artifact lasts while a job, dataset or resource holds it.
artifact_holds = Table(
    "artifact_holds",
    metadata,
    Column("holder", Text, primary_key=True),
    Column("purpose", Text, primary_key=True),
    Column("digest", ForeignKey("artifacts.digest"), primary_key=True, index=True),
)

datasets = Table(
    "datasets",
    metadata,
    Column("id", AnyText, primary_key=True),
    Column("owner", AnyText, nullable=False),
    Column("name", AnyText, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("artifact", Text, nullable=False),
    Column("ready", Boolean, nullable=False),
    Column("created_at", Double, nullable=False),
)

resources = Table(
    "resources",
    metadata,
    Column("id", AnyText, primary_key=True),
    Column("owner", AnyText, nullable=False),
    Column("shelf", Text, nullable=False),
    Column("name", AnyText, nullable=False),
    Column("card", JSON, nullable=False),
    Column("artifact", Text, nullable=False),
    Column("created_at", Double, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", AnyText, primary_key=True),
    Column("owner", AnyText, nullable=False),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False, index=True),
    Column("queue", Text, nullable=False),
    Column("options", JSON, nullable=False),
    Column("sources", JSON, nullable=False),
    Column("resources", JSON, nullable=False),
    Column("idempotency_key", AnyText),
    Column("request_digest", Text, nullable=False),
    Column("done", BigInteger, nullable=False),
    Column("total", BigInteger, nullable=False),
    Column("summary", JSON, nullable=False),
    Column("error", AnyText),
    Column("created_at", Double, nullable=False, index=True),
    Column("started_at", Double),
    Column("finished_at", Double),
    Column("title", AnyText, nullable=False, server_default=""),
    # How long its ended runs took, and when the present one began. The wait before a retry is in neither.
    Column("seconds", Double, nullable=False, server_default="0"),
    Column("running_since", Double),
    # A `jobs.Fault`, and what was typed on the job's form or page.
    Column("fault", JSON),
    Column("typed", JSON),
    UniqueConstraint("owner", "idempotency_key", name="one_job_for_a_key"),
)

job_needs = Table(
    "job_needs",
    metadata,
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("needs", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True, index=True),
)

# planned → queued (in the broker) → running (leased) → done
steps = Table(
    "steps",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False),
    Column("stage", Text, nullable=False),
    Column("payload", JSON, nullable=False),
    Column("phase", Integer, nullable=False),
    # Set on the parts of a divided step to the id of the whole, whose place in the order of outputs they take.
    Column("part_of", BigInteger),
    Column("queue", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("weight", BigInteger, nullable=False),
    Column("done", BigInteger, nullable=False),
    Column("attempt", Integer, nullable=False),
    # Attempts lost since the last checkpoint, and those of them in which the step's own process died.
    Column("strikes", Integer, nullable=False),
    Column("deaths", Integer, nullable=False, server_default="0"),
    Column("worker", Text),
    Column("sent_at", Double),
    Column("claimed_at", Double, index=True),
    Column("lease_until", Double),
    Column("checkpoint", Text),
    Column("output", Text),
    Index("steps_of_a_job", "job", "state", "phase", "id"),
    Index("steps_in_a_state", "state", "queue"),
    # A message may outlive its step, and must never find another under the same id.
    sqlite_autoincrement=True,
)

# The next four repeat what the pages search and count of an annotate job, with its corrections applied.
trials = Table(
    "trials",
    metadata,
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("id", AnyText, nullable=False),
    Column("status", Text, nullable=False),
    Column("criteria", Integer, nullable=False),
    # Where the whole document is: a step's output, and the line of it.
    Column("output", Text, nullable=False),
    Column("line", Integer, nullable=False),
)

criteria = Table(
    "criteria",
    metadata,
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("trial", Integer, primary_key=True),
    Column("criterion", Integer, primary_key=True),
    Column("section", AnyText, nullable=False),
    Column("text", AnyText, nullable=False),
    Column("category", AnyText, nullable=False),
    Column("entity_type", AnyText, nullable=False),
    Column("concept", AnyText, nullable=False),
    # What was stored before criteria had a confidence has no rule here, and -1.
    Column("rule", AnyText, nullable=False, server_default=""),
    Column("confidence", Double, nullable=False, server_default="-1"),
    Column("accepted", Boolean, nullable=False, server_default=false()),
    # An item nested under it needs a look, which accepting it would skip.
    Column("held", Boolean, nullable=False, server_default=false()),
    Index("criteria_to_review", "job", "accepted", "confidence", "trial", "criterion"),
)

criterion_words = Table(
    "criterion_words",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False),
    Column("trial", Integer, nullable=False),
    Column("criterion", Integer, nullable=False),
    Column("words", WordsColumn, nullable=False),
    Index("words_of_a_trial", "job", "trial", "criterion"),
)

profiles = Table(
    "profiles",
    metadata,
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("trial", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("measured", LargeBinary, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

corrections = Table(
    "corrections",
    metadata,
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("trial", Integer, primary_key=True),
    Column("changes", JSON, nullable=False),
    Column("author", AnyText, nullable=False),
    Column("changed_at", Double, nullable=False),
)

# Who did what to a job's corrections. Putting `old` back in the place of `new` undoes it.
reviews = Table(
    "reviews",
    metadata,
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("trial", Integer, nullable=False),
    Column("start", Integer, nullable=False),
    Column("text", AnyText, nullable=False),
    Column("action", Text, nullable=False),
    Column("old", JSON, nullable=False),
    Column("new", JSON, nullable=False),
    Column("author", AnyText, nullable=False),
    Column("made_at", Double, nullable=False),
    Column("undone_by", AnyText),
)

# The cohort job last made on a trial's page, and the digest of the document that it was given.
trial_cohorts = Table(
    "trial_cohorts",
    metadata,
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("trial", Integer, primary_key=True),
    Column("cohort", Text, nullable=False),
    Column("vocabulary", AnyText, nullable=False),
    Column("digest", Text, nullable=False),
)

# `due_at` is null until the job has ended, and again once the call has been made or given up.
callbacks = Table(
    "callbacks",
    metadata,
    Column("job", ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("url", AnyText, nullable=False),
    Column("secret", AnyText, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due_at", Double, index=True),
)

# A key's name is the owner of what it makes.
api_keys = Table(
    "api_keys",
    metadata,
    Column("name", AnyText, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("admin", Boolean, nullable=False),
    Column("revoked", Boolean, nullable=False),
    Column("created_at", Double, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("key_digest", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
)

workers = Table(
    "workers",
    metadata,
    Column("name", Text, primary_key=True),
    Column("queues", JSON, nullable=False),
    Column("slots", Integer, nullable=False),
    Column("seen_at", Double, nullable=False),
)
