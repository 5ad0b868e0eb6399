"""The words of every criterion, in a full-text index."""

import sqlalchemy as sa
from alembic import op

from eligo.store.tables import WordsColumn
from eligo.store.words import words_of

revision = "0008"
down_revision = "0007"

_SQLITE = (
    "CREATE VIRTUAL TABLE criterion_words_index USING fts5"
    "(words, content=criterion_words, content_rowid=id, columnsize=0, tokenize=\"ascii tokenchars '%+<>.,'\")",
    "INSERT INTO criterion_words_index (criterion_words_index) VALUES ('rebuild')",
    "CREATE TRIGGER words_added AFTER INSERT ON criterion_words BEGIN "
    "INSERT INTO criterion_words_index (rowid, words) VALUES (new.id, new.words); END",
    "CREATE TRIGGER words_deleted AFTER DELETE ON criterion_words BEGIN "
    "INSERT INTO criterion_words_index (criterion_words_index, rowid, words) VALUES ('delete', old.id, old.words); END",
)
_POSTGRESQL = ("CREATE INDEX criterion_words_index ON criterion_words USING gin (words)",)
_PLACE = ("job", "trial", "criterion")
_BATCH = 5000


def upgrade() -> None:
    words = op.create_table(
        "criterion_words",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("job", sa.Text(), sa.ForeignKey("jobs.id", ondelete="CASCADE"), nullable=False),
        sa.Column("trial", sa.Integer(), nullable=False),
        sa.Column("criterion", sa.Integer(), nullable=False),
        sa.Column("words", WordsColumn(), nullable=False),
    )
    op.create_index("words_of_a_trial", "criterion_words", ["job", "trial", "criterion"])

    sql, criteria = op.get_bind(), sa.table("criteria", *map(sa.column, (*_PLACE, "text")))
    place = [criteria.c[name] for name in _PLACE]
    some = sa.select(criteria).order_by(*place).limit(_BATCH)
    rows = sql.execute(some).all()
    while rows:
        new = [dict(zip(_PLACE, row, strict=False), words=words_of(row.text)) for row in rows]
        sql.execute(words.insert(), new)
        rows = sql.execute(some.where(sa.tuple_(*place) > tuple(rows[-1][:3]))).all()
    for statement in _SQLITE if sql.dialect.name == "sqlite" else _POSTGRESQL:
        op.execute(statement)
