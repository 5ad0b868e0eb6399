"""A cohort job's result: everything as JSON, the account as text or CSV, and the cohorts as ATLAS JSON or SQL."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec

from eligo.cohort import reporting, sql
from eligo.cohort.account import Cohort, CohortReport
from eligo.core.errors import InputError
from eligo.jobs.cohort.options import CohortView
from eligo.jobs.contract import JobResult, ResultFormat


def _report(job: JobResult) -> CohortReport:
    outputs = list(job.outputs("build"))
    parts = [msgspec.json.decode(output, type=CohortReport) for output in outputs]
    # One that was made before readings had a confidence sent none to review for it.
    choices = parts[0].choices if b'"review_below":' in outputs[0] else replace(parts[0].choices, review_below=0)
    return replace(parts[0], choices=choices, cohorts=tuple(cohort for part in parts for cohort in part.cohorts))


def _defined(job: JobResult, view: CohortView) -> list[tuple[int, Cohort]]:
    chosen = reporting.numbered(_report(job).cohorts, view.cohort)
    if not (defined := [(number, cohort) for number, cohort in chosen if cohort.expression]):
        raise InputError(f"{chosen[0][1].name} has no cohort. {chosen[0][1].refusal}")
    return defined


def _json(job: JobResult, view: CohortView) -> Iterator[bytes]:
    yield msgspec.json.encode(_report(job)) + b"\n"


def _text(job: JobResult, view: CohortView) -> Iterator[bytes]:
    yield "".join(f"{line}\n" for line in reporting.as_text(_report(job))).encode()


def _atlas(job: JobResult, view: CohortView) -> Iterator[bytes]:
    defined = _defined(job, view)
    if len(defined) > 1:
        listed = "; ".join(f"{number}: {cohort.name}" for number, cohort in defined[:20])
        raise InputError(f"An ATLAS file holds one cohort. Choose one with the cohort option. {listed}")
    yield msgspec.json.format(msgspec.json.encode(defined[0][1].expression)) + b"\n"


def _sql(job: JobResult, view: CohortView) -> Iterator[bytes]:
    sql.require_extra()
    for number, cohort in _defined(job, view):
        assert cohort.expression
        target = replace(view, cohort_id=view.cohort_id + (0 if view.cohort else number - 1))
        # A trial's id is the user's text, so not even a comment names it.
        yield f"-- Cohort {number}\n{sql.script(cohort.expression, target)}\n\n".encode()


FORMATS = {
    "json": ResultFormat("application/json", "json", _json),
    "text": ResultFormat("text/plain; charset=utf-8", "txt", _text),
    "csv": ResultFormat("text/csv; charset=utf-8", "csv", lambda job, _: reporting.as_csv(_report(job))),
    "atlas": ResultFormat("application/json", "json", _atlas, lambda _, summary: summary["cohorts"] == 1),
    "sql": ResultFormat("application/sql", "sql", _sql, lambda _, summary: summary["cohorts"] > 0),
}
