"""What the pages share: reaching a job, paging, and the words for things."""

import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, get_args
from urllib.parse import urlencode

from flask import Flask, abort, g, request, url_for
from markupsafe import Markup
from werkzeug import Response
from werkzeug.utils import redirect

from eligo.categories.builtin import CATEGORIES, NONE
from eligo.cohort.sql import Dialect, Target
from eligo.core.errors import ConflictError, NotFoundError
from eligo.documents import phrasing
from eligo.documents.cleaning import clean_text
from eligo.documents.criterion import DOUBTFUL_BELOW
from eligo.formats.writing import WRITERS
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.unread import unread_of
from eligo.gateway.pages.wording import in_page_words
from eligo.jobs.registry import formats_of
from eligo.lexicon.semantic_types import name_of
from eligo.store.access import OPERATOR
from eligo.store.catalog import OwnedResource
from eligo.store.jobs import Job, get_job, resources_of
from eligo.store.paging import Paging
from eligo.store.results import StoredResult
from eligo.store.search import count_criteria
from eligo.store.words import highlighted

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
_LONGEST_HIT = 600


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

    def last(self, total: int) -> int:
        """The last page's number. A request for a later one is sent there."""
        if self.number > (last := max(1, (total + self.size - 1) // self.size)):
            abort(redirect(with_arguments(page=last if last > 1 else None)))
        return last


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
    """As it was typed into the scheme behind this page's job, else as the paper has it."""
    if "category_names" not in g:
        g.category_names = _typed_names((request.view_args or {}).get("job_id", ""))
    if name := g.category_names.get(category_id):
        return str(name)
    if category_id in CATEGORIES:
        return CATEGORIES[category_id].name
    return "Not a criterion" if category_id == NONE else category_id


def _typed_names(job_id: str, *, with_inputs: bool = True) -> dict[str, str]:
    """Those of the model that a job made or was given, and of the models of the jobs that it read."""
    names: dict[str, str] = {}
    with suppress(NotFoundError):
        job = get_job(database(), caller(), job_id)
        if job.kind == "train_categories":
            return dict(json.loads(next(result_of(job).outputs("finish"), b"{}")).get("names", {}))
        for source in job.sources.values():
            names |= _typed_names(source["job"], with_inputs=False) if source["job"] and with_inputs else {}
        for resource in resources_of(database(), job.id):
            names |= resource.card.get("names", {})
    return names


def found_in(text: str, query: str) -> Markup:
    """A criterion with what a search asks for marked. Of a long one, the stretch from shortly before the first mark."""
    pieces, shown = list(highlighted(text, query)), Markup()
    if pieces[1:] and len(text) > _LONGEST_HIT < 2 * len(pieces[0][0]):
        pieces[0] = f"… {pieces[0][0][-_LONGEST_HIT // 4 :].partition(' ')[2]}", False
    room = _LONGEST_HIT
    for piece, marked in pieces:
        shown += Markup("<mark>{}</mark>").format(piece[:room]) if marked else piece[:room]
        if (room := room - len(piece)) < 0:
            return shown + " …"
    return shown


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def origin(thing: Job | OwnedResource) -> str:
    """What tells apart two of one name. Where there are no keys, there are no owners."""
    owner = "" if thing.owner == caller().name == OPERATOR.name else f"by {thing.owner}"
    return " · ".join(filter(None, (moment(thing.created_at), owner, thing.id)))


def span_of_time(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(seconds, 0):.0f} s"


def add_template_words(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        CATEGORIES=CATEGORIES,
        category_name=category_name,
        DIALECTS=get_args(Dialect),
        SQL_TARGET=Target(),
        DOUBTFUL_BELOW=DOUBTFUL_BELOW,
        KIND_NAMES=KIND_NAMES,
        WRITERS=WRITERS,
        formats_of=formats_of,
        new_token=secrets.token_hex,
        unread_of=unread_of,
        count_criteria=lambda job: count_criteria(database(), job.id),
        phrasing=phrasing,
        with_arguments=with_arguments,
    )
    app.jinja_env.filters.update(
        clean_text=clean_text,
        category_name=category_name,
        semantic_type_name=name_of,
        span_of_time=span_of_time,
        moment=moment,
        origin=origin,
        found_in=found_in,
        counted=phrasing.counted,
        in_page_words=in_page_words,
        figure="{:,}".format,
        percent=lambda share: "n/a" if share is None else f"{share:.1%}",
        decimal=lambda score: "n/a" if score is None else f"{score:.3f}",
    )
