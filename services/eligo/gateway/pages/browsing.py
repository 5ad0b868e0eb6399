"""What the pages share: reaching a job, paging, and the words for things."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, get_args
from urllib.parse import urlencode

from flask import Flask, abort, request, url_for
from werkzeug import Response
from werkzeug.utils import redirect

from eligo.categories.builtin import CATEGORIES, NONE
from eligo.cohort.sql import Dialect, Target
from eligo.core.errors import ConflictError
from eligo.documents import phrasing
from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import DOUBTFUL_BELOW
from eligo.gateway.backend import caller, database
from eligo.jobs.registry import formats_of
from eligo.lexicon.semantic_types import name_of
from eligo.store.jobs import Job, get_job
from eligo.store.paging import Paging
from eligo.store.results import StoredResult

KIND_NAMES = {
    "annotate": "Annotate",
    "cluster": "Cluster",
    "scheme": "Name categories",
    "prevalence": "Prevalence",
    "thresholds": "Thresholds",
    "compare": "Compare a draft",
    "train_categories": "Train categories",
    "train_entities": "Train entities",
    "evaluate": "Evaluate",
    "cohort": "Cohort",
    "diff": "Amendment",
    "lexicon": "Import a lexicon",
}
_LAST_PAGE = 1_000_000


@dataclass(frozen=True, slots=True)
class Pager:
    number: int
    size: int

    @classmethod
    def asked(cls, size: int) -> "Pager":
        return cls(min(max(request.args.get("page", 1, type=int), 1), _LAST_PAGE), size)

    @property
    def paging(self) -> Paging:
        return Paging(self.size, (self.number - 1) * self.size)

    @property
    def slice(self) -> slice:
        return slice(self.paging.offset, self.paging.offset + self.size)


def succeeded_job(job_id: str, kind: str) -> Job:
    job = get_job(database(), caller(), job_id)
    if job.kind != kind:
        abort(404, f"Job {job_id} has no such page.")
    if job.state != "succeeded":
        raise ConflictError(f"Job {job_id} has no result: its state is {job.state}.")
    return job


def result_of(job: Job) -> StoredResult:
    return StoredResult(database(), job.id, job.kind)


def see_job(job_id: str) -> Response:
    return redirect(url_for("page_jobs.show", job_id=job_id), 303)


def with_arguments(**changes: Any) -> str:
    """This page's address with some query arguments changed, back on its first page unless `page` is one of them."""
    arguments = {name: value for name, value in (request.args.to_dict() | {"page": None} | changes).items() if value}
    return f"{request.script_root}{request.path}?{urlencode(arguments)}"


def category_name(category_id: str) -> str:
    if category_id in CATEGORIES:
        return CATEGORIES[category_id].name
    return "Not a criterion" if category_id == NONE else category_id


def span_of_time(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(seconds, 0):.0f} s"


def add_template_words(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        DIALECTS=get_args(Dialect),
        SQL_TARGET=Target(),
        DOUBTFUL_BELOW=DOUBTFUL_BELOW,
        KIND_NAMES=KIND_NAMES,
        formats_of=formats_of,
        now=time.time,
        phrasing=phrasing,
        with_arguments=with_arguments,
    )
    app.jinja_env.filters.update(
        clean_text=clean_text,
        category_name=category_name,
        semantic_type_name=name_of,
        span_of_time=span_of_time,
        moment=lambda seconds: f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC",
        figure="{:,}".format,
        percent=lambda share: "n/a" if share is None else f"{share:.1%}",
        decimal=lambda score: "n/a" if score is None else f"{score:.3f}",
    )
