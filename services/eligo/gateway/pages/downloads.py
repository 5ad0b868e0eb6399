"""A job's result as a file that is named after its trial, or else after the job."""

import re
from collections.abc import Iterator

from flask import Blueprint, Response, request
from werkzeug.utils import secure_filename

from eligo.gateway.attachments import attachment
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.reports import cohort_report
from eligo.gateway.pages.sources import PASTED
from eligo.jobs.contract import ResultFormat
from eligo.jobs.registry import formats_of
from eligo.store.jobs import Job, get_job
from eligo.store.results import render_result
from eligo.store.search import trial_ids

blueprint = Blueprint("page_downloads", __name__, url_prefix="/jobs/<job_id>")

_EXTENSIONS = re.compile(r"(?:\.[a-z]{2,7})+\b", re.IGNORECASE)
_LONGEST_STEM = 80


@blueprint.get("/download")
def download(job_id: str) -> Response:
    job, view = get_job(database(), caller(), job_id), {name: value for name, value in request.args.items() if value}
    format_name = view.pop("format", None) or next(iter(formats_of(job.kind)))
    result_format, chunks = render_result(database(), job, format_name, view)
    what = [job.kind.replace("annotate", "annotated"), format_name.removesuffix(result_format.extension)]
    return named_file(chunks, result_format, _trial_of(job, view.get("cohort")) or job.title or job.id, *what)


def named_file(chunks: Iterator[bytes], result_format: ResultFormat, after: str, *what: str) -> Response:
    return attachment(chunks, result_format.media_type, file_name(after, *what, extension=result_format.extension))


def file_name(after: str, *what: str, extension: str) -> str:
    """Such as `NCT00000102-cohort-atlas.json`."""
    parts = (secure_filename(part)[:_LONGEST_STEM].strip("-") for part in (_EXTENSIONS.sub("", after), *what))
    return f"{'-'.join(filter(None, parts))}.{extension}"


def _trial_of(job: Job, cohort: str | None) -> str | None:
    names = []
    if job.kind == "annotate" and job.summary.get("documents") == 1:
        names = list(trial_ids(database(), job.id, [0]).values())
    elif job.kind == "cohort":
        every = enumerate(cohort_report(job).cohorts, start=1)
        names = [each.name for number, each in every if cohort in (None, str(number))]
    return names[0] if len(names) == 1 and names[0] != PASTED else None
