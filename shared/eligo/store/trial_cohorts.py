"""The cohort that was last made on a trial's page."""

import hashlib
from dataclasses import dataclass, replace

import msgspec
from sqlalchemy import delete, insert, select

from eligo.review.reviewing import Review
from eligo.store.access import Caller
from eligo.store.database import Database
from eligo.store.jobs import lock_own_job
from eligo.store.tables import trial_cohorts


@dataclass(frozen=True, slots=True)
class TrialCohort:
    """`cohort` and `vocabulary` are ids, of things that may have been deleted since."""

    cohort: str
    vocabulary: str
    digest: str

    def is_stale(self, review: Review) -> bool:
        return self.digest != _digest(review)


def remember_cohort(
    database: Database, caller: Caller, job_id: str, position: int, review: Review, *, cohort: str, vocabulary: str
) -> None:
    place = {"job": job_id, "trial": position}
    with database.write() as sql:
        lock_own_job(sql, caller, job_id)
        sql.execute(delete(trial_cohorts).filter_by(**place))
        sql.execute(insert(trial_cohorts).values(**place, cohort=cohort, vocabulary=vocabulary, digest=_digest(review)))


def cohort_of(database: Database, job_id: str, position: int) -> TrialCohort | None:
    with database.read() as sql:
        row = sql.execute(select(trial_cohorts).filter_by(job=job_id, trial=position)).first()
    return TrialCohort(row.cohort, row.vocabulary, row.digest) if row else None


def _digest(review: Review) -> str:
    unsigned = [replace(own, author="", at=0) for own in review.corrections.criteria]
    return hashlib.sha256(msgspec.json.encode(unsigned)).hexdigest()
