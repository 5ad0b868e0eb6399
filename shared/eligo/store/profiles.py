"""Each trial's profile, kept with an annotate job so that the pages count across trials without reading them whole."""

import zlib
from collections.abc import Iterator
from typing import Any

import msgspec
from sqlalchemy import func, select

from eligo.comparing.profiles import VERSION, Profile, measured, profile_of
from eligo.documents.document import Document
from eligo.store.database import Database
from eligo.store.tables import profiles, trials

_DECODER = msgspec.json.Decoder(Profile)
_BATCH = 500


def profile_row(job_id: str, position: int, document: Document) -> dict[str, Any]:
    whole = profile_of(document, position)
    part, content = (zlib.compress(msgspec.json.encode(each), level=1) for each in (measured(whole), whole))
    return {"job": job_id, "trial": position, "version": VERSION, "measured": part, "content": content}


def stored_profiles(database: Database, job_id: str, *, limits_only: bool = False) -> Iterator[Profile] | None:
    """With people's corrections. None for a job that an earlier release annotated."""
    column = profiles.c.measured if limits_only else profiles.c.content
    own = profiles.c.job == job_id, profiles.c.version == VERSION
    with database.read() as sql:
        positions = sql.scalars(select(profiles.c.trial).where(*own).order_by(profiles.c.trial)).all()
        if len(positions) != sql.scalar(select(func.count()).where(trials.c.job == job_id, trials.c.status == "ok")):
            return None

    def batch(first: int) -> list[bytes]:
        some = profiles.c.trial.between(positions[first], positions[first : first + _BATCH][-1])
        with database.read() as sql:
            return list(sql.scalars(select(column).where(*own, some).order_by(profiles.c.trial)))

    return (_DECODER.decode(zlib.decompress(row)) for first in range(0, len(positions), _BATCH) for row in batch(first))
