"""Matching the criteria's words with each database's own index: FTS5 in SQLite, and GIN on a tsvector in PostgreSQL.

The migration makes both. In SQLite, triggers keep `criterion_words_index` in step with `criterion_words`.
"""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, cast, column, func, select, table, text

from eligo.store.tables import criterion_words
from eligo.store.words import Phrase

_INDEX = table("criterion_words_index", column("rowid"), column("words"))
_PAGES_IN_A_MERGE = 200


def has_phrases(dialect: str, phrases: Sequence[Phrase]) -> ColumnElement[bool]:
    """A condition on `criterion_words`. A word holds no quote and no backslash, so none needs escaping."""
    if dialect == "sqlite":
        asked = " AND ".join(f'"{" ".join(phrase.words)}"{"*" * phrase.prefix}' for phrase in phrases)
        return criterion_words.c.id.in_(select(_INDEX.c.rowid).where(_INDEX.c.words.match(asked)))
    from sqlalchemy.dialects.postgresql import TSQUERY

    asked = " & ".join(" <-> ".join(f"'{word}'" for word in each.words) + ":*" * each.prefix for each in phrases)
    return criterion_words.c.words.bool_op("@@")(cast(asked, TSQUERY))


def merge_some(sql: Connection) -> int | None:
    """SQLite drops deleted words from its index only as it merges the index's parts. None once they are one."""
    before = sql.execute(select(func.total_changes())).scalar_one()
    merge = "INSERT INTO criterion_words_index (criterion_words_index, rank) VALUES ('merge', :pages)"
    sql.execute(text(merge), {"pages": -_PAGES_IN_A_MERGE})
    changes: int = sql.execute(select(func.total_changes())).scalar_one() - before
    return changes if changes > 1 else None
