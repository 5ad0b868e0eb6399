"""A job's own page, which is its result once it has one, and the buttons that act on a job."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from eligo.core.errors import ConflictError, NotFoundError
from eligo.gateway.backend import backend, caller, database
from eligo.gateway.pages import amendments, clusters, corpus, evaluation, reports, schemes
from eligo.gateway.pages.browsing import see_job
from eligo.gateway.pages.comparing import categories, comparison, thresholds
from eligo.jobs.request import LONGEST_TITLE
from eligo.store import activity, jobs

blueprint = Blueprint("page_jobs", __name__, url_prefix="/jobs/<job_id>")

RESULT_PAGES: Mapping[str, Callable[[jobs.Job], ResponseReturnValue]] = {
    "annotate": corpus.show,
    "cluster": clusters.show,
    "scheme": schemes.show,
    "prevalence": categories.result,
    "thresholds": thresholds.result,
    "compare": comparison.result,
    "train_categories": reports.training,
    "evaluate": evaluation.show,
    "cohort": reports.cohorts,
    "diff": amendments.show,
}


@blueprint.get("")
def show(job_id: str) -> ResponseReturnValue:
    job = jobs.get_job(database(), caller(), job_id)
    if job.state == "succeeded":
        return RESULT_PAGES.get(job.kind, reports.card)(job)
    return render_template(
        "job.html", job=job, queues=activity.queue_loads(database(), activity.live_workers(database()))
    )


@blueprint.post("/cancel")
def cancel(job_id: str) -> ResponseReturnValue:
    with suppress(ConflictError):  # It has ended meanwhile, as its page will say.
        jobs.cancel_job(database(), caller(), job_id)
    return see_job(job_id)


@blueprint.post("/retry")
def retry(job_id: str) -> ResponseReturnValue:
    try:
        backend().publisher.publish(jobs.retry_job(database(), caller(), job_id))
    except ConflictError:
        if jobs.get_job(database(), caller(), job_id).state in ("failed", "cancelled"):
            raise
    return see_job(job_id)


@blueprint.post("/rename")
def rename(job_id: str) -> ResponseReturnValue:
    if title := " ".join(request.form.get("title", "").split())[:LONGEST_TITLE]:
        jobs.rename_job(database(), caller(), job_id, title)
    return see_job(job_id)


@blueprint.post("/delete")
def delete(job_id: str) -> ResponseReturnValue:
    with suppress(NotFoundError):  # A second click finds it gone.
        jobs.delete_job(database(), caller(), job_id)
    return redirect(url_for("page_status.status"), 303)
