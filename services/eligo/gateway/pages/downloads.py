"""A job's result as a file that is named after its trial, or else after the job."""

from flask import Blueprint, Response, abort, request

from eligo.formats.writing import WRITERS
from eligo.gateway.attachments import attachment, file_name
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.browsing import succeeded_job
from eligo.gateway.pages.corpus import asked_query
from eligo.gateway.pages.reports import cohort_report
from eligo.gateway.pages.sources import PASTED
from eligo.jobs.annotation_outputs import review_of
from eligo.jobs.registry import formats_of
from eligo.store.corrections import corrections_of, model_output
from eligo.store.jobs import Job, get_job
from eligo.store.results import render_result
from eligo.store.search import Query, matching_places, trial_ids

blueprint = Blueprint("page_downloads", __name__, url_prefix="/jobs/<job_id>")


@blueprint.get("/download")
def download(job_id: str) -> Response:
    job, view = get_job(database(), caller(), job_id), {name: value for name, value in request.args.items() if value}
    format_name = view.pop("format", None) or next(iter(formats_of(job.kind)))
    result_format, chunks = render_result(database(), job, format_name, view)
    after, what = _trial_of(job, view.get("cohort")) or job.title or job.id, job.kind.replace("annotate", "annotated")
    name = file_name(after, what, format_name, extension=result_format.extension)
    return attachment(chunks, result_format.media_type, name)


@blueprint.get("/criteria/download")
def matching(job_id: str) -> Response:
    """A table has the matching criteria alone. The other formats hold whole trials, so they have those with a match."""
    job, store, format_name = succeeded_job(job_id, "annotate"), database(), request.args.get("format", "csv")
    query, writer = asked_query(job), WRITERS.get(format_name) or abort(404, "There is no such format.")
    places, stored = matching_places(store, query), corrections_of(store, job.id)
    documents = (review_of(model_output(store, job.id, trial), stored.get(trial)).document for trial in places)
    chunks = writer.write_chosen(documents, places.values()) if writer.write_chosen else writer.write(documents)
    trial = trial_ids(store, job.id, [query.trial - 1]).get(query.trial - 1)
    what = "annotated" if query == Query(job=job.id, trial=query.trial) else "found"
    name = file_name(trial or job.title or job.id, what, format_name, extension=writer.extension)
    return attachment(chunks, writer.media_type, name)


def _trial_of(job: Job, cohort: str | None) -> str | None:
    names = []
    if job.kind == "annotate" and job.summary.get("documents") == 1:
        names = list(trial_ids(database(), job.id, [0]).values())
    elif job.kind == "cohort":
        every = enumerate(cohort_report(job).cohorts, start=1)
        names = [each.name for number, each in every if cohort in (None, str(number))]
    return names[0] if len(names) == 1 and names[0] != PASTED else None
