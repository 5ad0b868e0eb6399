"""API keys and sign-in sessions. Being long and random, they need no slow hash: their SHA-256 is stored."""

import hashlib
import re
import secrets
from dataclasses import dataclass

from sqlalchemy import delete, exists, func, insert, select, update

from eligo.core.errors import ConflictError, InputError, NotFoundError
from eligo.store.access import OPERATOR, Caller
from eligo.store.database import Database, upsert
from eligo.store.tables import Now, api_keys, jobs, metadata, sessions

SESSION_SECONDS = 12 * 3600
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._@-]{0,63}")
_OWNED = [table for table in metadata.sorted_tables if "owner" in table.c]


@dataclass(frozen=True, slots=True, kw_only=True)
class Key:
    name: str
    digest: str
    admin: bool
    revoked: bool
    created_at: float

    @property
    def caller(self) -> Caller:
        return Caller(self.name, self.admin)


def create_key(database: Database, name: str, *, admin: bool) -> str:
    """The key, which cannot be had again. A revoked key's name may be used again, and the new key inherits its jobs."""
    if not _NAME.fullmatch(name) or name == OPERATOR.name:
        raise InputError(f"A key's name is up to 64 letters, digits and . _ @ -, and is not {OPERATOR.name!r}.")
    key = f"eligo_{secrets.token_urlsafe(32)}"
    row = {"digest": _digest(key), "admin": admin, "revoked": False, "created_at": Now()}
    with database.write() as sql:
        new = upsert(sql.dialect.name, api_keys).values(name=name, **row)
        made = new.on_conflict_do_update(index_elements=["name"], set_=row, where=api_keys.c.revoked)
        if sql.scalar(made.returning(api_keys.c.name)) is None:
            raise ConflictError(f"There is a key named {name!r}. Revoke it first to replace it.")
    return key


def revoke_key(database: Database, name: str) -> None:
    with database.write() as sql:
        if not sql.execute(update(api_keys).filter_by(name=name).values(revoked=True)).rowcount:
            raise NotFoundError(f"There is no key named {name!r}.")


def list_keys(database: Database) -> list[Key]:
    with database.read() as sql:
        return [Key(**row) for row in sql.execute(select(api_keys).order_by(api_keys.c.name)).mappings()]


def keys_were_made(database: Database) -> bool:
    """Revoked keys count: revoking the last one must not open the door."""
    with database.read() as sql:
        return bool(sql.scalar(select(exists(api_keys.select()))))


def count_keyless(database: Database) -> int:
    """How many jobs, datasets, models, lexicons and schemes were made without a key. Only admin keys see them."""
    with database.read() as sql:
        return sum(sql.execute(select(func.count()).where(t.c.owner == OPERATOR.name)).scalar_one() for t in _OWNED)


def adopt_keyless(database: Database, name: str) -> int:
    """Give a key all that was made without one. Returns how many things that was."""
    with database.write() as sql:
        if not sql.scalar(select(exists().where(api_keys.c.name == name, ~api_keys.c.revoked))):
            raise NotFoundError(f"There is no valid key named {name!r}.")
        taken = select(jobs.c.idempotency_key).filter_by(owner=name).correlate(None)
        clashing = update(jobs).where(jobs.c.owner == OPERATOR.name, jobs.c.idempotency_key.in_(taken))
        sql.execute(clashing.values(idempotency_key=None))
        return sum(sql.execute(update(t).filter_by(owner=OPERATOR.name).values(owner=name)).rowcount for t in _OWNED)


def key_matching(database: Database, presented: str) -> Key | None:
    return _valid_key(database, _digest(presented))


def begin_session(database: Database, key: Key) -> str:
    """A token for a browser to keep in place of the key. It dies with the key, or after `SESSION_SECONDS`."""
    token = secrets.token_urlsafe(32)
    with database.write() as sql:
        sql.execute(delete(sessions).where(sessions.c.expires_at < Now()))
        sql.execute(
            insert(sessions).values(digest=_digest(token), key_digest=key.digest, expires_at=Now() + SESSION_SECONDS)
        )
    return token


def end_session(database: Database, token: str) -> None:
    with database.write() as sql:
        sql.execute(delete(sessions).filter_by(digest=_digest(token)))


def key_of_session(database: Database, token: str) -> Key | None:
    current = sessions.c.digest == _digest(token), sessions.c.expires_at > Now()
    return _valid_key(database, select(sessions.c.key_digest).where(*current).scalar_subquery())


def _valid_key(database: Database, digest: object) -> Key | None:
    with database.read() as sql:
        row = sql.execute(select(api_keys).filter_by(revoked=False, digest=digest)).mappings().first()
    return Key(**row) if row else None


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
