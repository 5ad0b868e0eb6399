"""What these pages share: a job's trials, and the page that a count opens."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple, TypeVar, cast

from flask import abort, render_template, request

from eligo.comparing.evidence import PARTS, Evidence, by_trial
from eligo.comparing.profiles import Profile, profiles_of
from eligo.core.errors import NotFoundError
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.browsing import Pager, succeeded_job
from eligo.jobs.keeping import kept_profiles
from eligo.store.corrections import correction_state
from eligo.store.database import Database
from eligo.store.jobs import Job, get_job
from eligo.store.profiles import stored_profiles
from eligo.store.results import StoredResult

Count = TypeVar("Count")
_COUNTS_KEPT = 4
_PART_WORDS = {
    "outright": "for every candidate and with no qualifier",
    "conditional": "only for some candidates, or as one of several ways to pass",
    "doubtful": "by readings that all need a look",
}


class _Source(NamedTuple):
    store: Database
    job: str
    kind: str
    limits_only: bool
    corrections: object


def counting_job(job_id: str, kind: str) -> Job:
    """An annotate job, which is counted as it stands, or a job of this kind, which kept what it counted."""
    own = get_job(database(), caller(), job_id).kind
    return succeeded_job(job_id, own if own == "annotate" else kind)


def counted(job: Job, count: Callable[[Iterable[Profile]], Count], *, limits_only: bool = False) -> Count:
    """`count` of the job's trials. It is worked out again only once somebody has corrected one of them."""
    source = _Source(database(), job.id, job.kind, limits_only, correction_state(database(), job.id))
    return cast(Count, _counted(source, count))


@lru_cache(_COUNTS_KEPT)
def _counted(source: _Source, count: Callable[[Iterable[Profile]], object]) -> object:
    result = StoredResult(source.store, source.job, source.kind)
    if source.kind != "annotate":
        return count(kept_profiles(result))
    stored = stored_profiles(source.store, source.job, limits_only=source.limits_only)
    return count(stored or profiles_of(result.annotated("apply")))


def trials_page(
    job: Job, title: str, evidence: Iterable[Evidence], *, back: str, source: str = "input", of_criteria: bool = False
) -> str:
    """The argument `only` names a part of the count."""
    if (part := request.args.get("only") or None) not in (None, *PARTS):
        abort(404, "There is no such count.")
    return render_template(
        "counted.html",
        job=job,
        title=title,
        part=part and _PART_WORDS[part],
        trials=by_trial(evidence, part),
        of_criteria=of_criteria,
        back=back,
        annotated=_annotated_in(job, source),
        pager=Pager.asked(50),
    )


def _annotated_in(job: Job, source: str) -> str | None:
    """The job that has a page for each of the trials, at the same position."""
    if job.kind == "annotate":
        return job.id
    if (given := job.sources[source])["job"] is None or given["corrections"] == "only":
        return None
    try:
        earlier = get_job(database(), caller(), given["job"])
    except NotFoundError:
        return None
    return earlier.id if earlier.kind == "annotate" else None
