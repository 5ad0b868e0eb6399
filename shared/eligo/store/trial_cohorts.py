"""The cohort that was last made on a trial's page."""

from dataclasses import asdict, dataclass

from sqlalchemy import delete, insert, select

from eligo.store.access import Caller
from eligo.store.database import Database
from eligo.store.jobs import lock_own_job
from eligo.store.tables import trial_cohorts


@dataclass(frozen=True, slots=True)
class TrialCohort:
    """`cohort` and `vocabulary` are ids, of things that may have been deleted since. `digest` is the review's then."""

    cohort: str
    vocabulary: str
    digest: str


def remember_cohort(database: Database, caller: Caller, job_id: str, position: int, made: TrialCohort) -> None:
    place = {"job": job_id, "trial": position}
    with database.write() as sql:
        lock_own_job(sql, caller, job_id)
        sql.execute(delete(trial_cohorts).filter_by(**place))
        sql.execute(insert(trial_cohorts).values(**place, **asdict(made)))


def cohort_of(database: Database, job_id: str, position: int) -> TrialCohort | None:
    with database.read() as sql:
        row = sql.execute(select(trial_cohorts).filter_by(job=job_id, trial=position)).first()
    return TrialCohort(row.cohort, row.vocabulary, row.digest) if row else None
