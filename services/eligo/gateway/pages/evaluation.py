"""An evaluate job's tables, and the instances behind any of their counts."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from flask import Blueprint, render_template, request

from eligo.evaluation.rendering import tables
from eligo.evaluation.rendering.excerpts import excerpt
from eligo.evaluation.rendering.meaning_tables import meaning_tables
from eligo.evaluation.report import EvaluationReport, Instance, decode
from eligo.gateway.backend import database
from eligo.gateway.pages.browsing import Pager, succeeded_job
from eligo.store.database import Database
from eligo.store.jobs import Job
from eligo.store.results import StoredResult

blueprint = Blueprint("page_evaluation", __name__, url_prefix="/jobs/<job_id>")

_FORMS_SHOWN = 30
FILTERS: Mapping[str, Callable[[Instance, str], bool]] = {
    "pattern": lambda instance, name: name in instance.patterns,
    "kind": lambda instance, kind: instance.kind == kind,
    "typed": lambda instance, how: instance.correct is (how == "right"),
    "type": lambda instance, name: getattr(instance.reference or instance.prediction, "type", None) == name,
    "predicted": lambda instance, name: getattr(instance.prediction, "type", None) == name,
    "unexplained": lambda instance, _: not instance.patterns and not instance.agrees,
}


def show(job: Job) -> str:
    whole = _report(database(), job.id)
    report = asked_report(job)
    meaning = meaning_tables(report, _FORMS_SHOWN)
    return render_template("evaluation.html", job=job, whole=whole, report=report, tables=tables, meaning=meaning)


def asked_report(job: Job) -> EvaluationReport:
    """What nobody has reviewed agrees with itself, so it is counted only on request."""
    report = _report(database(), job.id)
    return report if request.args.get("criteria") == "all" else report.reviewed_only or report


@blueprint.get("/instances")
def instances(job_id: str) -> str:
    job, pager = succeeded_job(job_id, "evaluate"), Pager.asked(40)
    asked = {name: request.args[name] for name in FILTERS if request.args.get(name)}
    every = asked_report(job).instances
    found = [instance for instance in every if all(FILTERS[name](instance, value) for name, value in asked.items())]
    return render_template(
        "instances.html",
        job=job,
        asked=asked,
        instances=found[pager.slice],
        total=len(found),
        pager=pager,
        excerpt=excerpt,
    )


@lru_cache(2)
def _report(store: Database, job_id: str) -> EvaluationReport:
    return decode(next(StoredResult(store, job_id, "evaluate").outputs("start")))
