"""A form for each job kind. `?again=` fills it in as an earlier job was given."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from eligo.gateway.backend import caller, database
from eligo.gateway.pages.browsing import KIND_NAMES, origin, see_job
from eligo.gateway.pages.controls import Control, controls_for
from eligo.gateway.pages.forms import WHOLE_FORM, Errors, start_once, started_already
from eligo.gateway.pages.sources import COLUMN_OPTIONS, PASTED, SourceFields, Typed, discard_uploads, source_fields
from eligo.gateway.pages.wording import in_page_words
from eligo.jobs.contract import JobKind
from eligo.jobs.registry import kind_named
from eligo.jobs.request import Naming
from eligo.store.catalog import OwnedResource, list_resources
from eligo.store.jobs import Job, get_job, keep_typed, resources_of, typed_for
from eligo.store.paging import Paging

blueprint = Blueprint("page_new", __name__, url_prefix="/new")

Card = Mapping[str, Any]

# What an option can take from its shelf, by the option's name or by the kind's name and the option's.
_FITTING: Mapping[str, Callable[[Card], bool]] = {
    "category_model": lambda card: card.get("task") == "categories",
    "base_model": lambda card: card.get("task") == "entities",
    "cohort.model": lambda card: card.get("task") == "entities",
    "vocabulary": lambda card: card.get("source") == "omop",
    "lexicon": lambda card: card.get("source") != "omop",
}
# Options that are too often wanted to be folded away.
_IN_VIEW = {"thresholds": ("measure",), "prevalence": ("concepts",)}
_RECENT = Paging(limit=100)
_PASTED_IN_A_TITLE = 40


@blueprint.get("/<kind_name>")
@blueprint.get("/")
def form(kind_name: str = "annotate") -> str:
    typed, errors = MultiDict(request.args), Errors()
    if job := _again(kind_name, typed):
        _fill(typed, job)
        if job.error:
            errors[_blamed_field(job)] = in_page_words(job.error)
    return _form(kind_name, typed, errors, filled=job is not None)


@blueprint.post("/<kind_name>")
def start(kind_name: str) -> ResponseReturnValue:
    request.max_content_length = database().settings.limits.upload_bytes
    kind, typed, errors = _kind(kind_name), MultiDict(request.form), Errors()
    if job_id := started_already(kind_name):
        return see_job(job_id)
    controls, earlier = _controls(kind_name), _again(kind_name, typed)
    shown = {control.option for control in controls}
    body = {name: value for name, value in earlier.options.items() if name not in shown} if earlier else {}
    body |= errors.read(controls)
    errors.check(body, kind.options)
    body |= {"title": _pasted_title(kind, typed)} | errors.read(controls_for(Naming))
    body |= _read_sources(kind_name, typed, errors)
    if not errors:
        with errors.at(WHOLE_FORM):
            job_id = start_once(kind_name, body)
            keep_typed(database(), job_id, {"title": typed.get("title", "")})
            discard_uploads(typed)
            return see_job(job_id)
    return _form(kind_name, typed, errors, filled=True), 422


def _kind(kind_name: str) -> JobKind:
    if kind_name not in KIND_NAMES:
        abort(404, "There is no such kind of job.")
    return kind_named(kind_name)


def _sources(kind_name: str) -> list[SourceFields]:
    kind = _kind(kind_name)
    return [source_fields(kind_name, name) for name in (*kind.sources, *kind.optional_sources)]


def _form(kind_name: str, typed: Typed, errors: Errors, *, filled: bool) -> str:
    kind, job = _kind(kind_name), _again(kind_name, typed)
    columns = {job.fault["source"]: job.fault["columns"]} if job and job.fault else {}
    controls = _controls(kind_name, next(iter(columns.values()), []))
    in_view = [each for each in controls if each.required or each.option in _IN_VIEW.get(kind_name, ())]
    return render_template(
        "new_job.html",
        kind_name=kind_name,
        kind=kind,
        sources=_sources(kind_name),
        columns=columns,
        in_view=[*in_view, *controls_for(Naming)],
        folded=[each for each in controls if each not in in_view],
        typed=typed,
        filled=filled,
        errors=errors,
    )


def _controls(kind_name: str, columns: list[str] | None = None) -> list[Control]:
    kind = _kind(kind_name)
    choices = {"label_column": [(name, name) for name in columns]} if columns else {}
    for option, shelf in kind.resources.items():
        fits = _FITTING.get(f"{kind_name}.{option}") or _FITTING.get(option, bool)
        stored = list_resources(database(), caller(), shelf, _RECENT).items
        choices[option] = [(each.id, _described(each)) for each in stored if fits(each.card)]
    return list(controls_for(kind.options, choices))


def _described(resource: OwnedResource) -> str:
    return " · ".join(filter(None, (resource.name, resource.card.get("task"), origin(resource))))


def _read_sources(kind_name: str, typed: Typed, errors: Errors) -> dict[str, Any]:
    """A later source's columns are the first's, unless it is given its own."""
    body: dict[str, Any] = {}
    first_columns: dict[str, Any] | None = None
    for fields in _sources(kind_name):
        source, reading = fields.read(typed, errors), errors.read(controls := fields.controls())
        if first_columns is None:
            first_columns = {name: reading[name] for name in COLUMN_OPTIONS if name in reading and "datasets" in source}
        if source:
            source |= (first_columns if controls and "datasets" in source else {}) | reading
            body |= source if fields.name == "input" else {fields.name: source}
        elif fields.name in _kind(kind_name).sources:
            way = "file" if fields.field("file") in errors else fields.ways[0]
            errors.setdefault(fields.field(way), "Nothing was given.")
    return body


def _pasted_title(kind: JobKind, typed: Typed) -> str | None:
    """Pasted texts are told apart by their first line that is no heading."""
    text = next(filter(None, (typed.get(f"{name}.text", "").strip() for name in kind.sources)), "")
    lines = (line for line in text[:2000].splitlines() if not re.search(r"(?i)criteria\W*$|:\s*$", line))
    first = next(filter(None, (re.sub(r"^\W+|^\d+[.)]\s", "", line) for line in lines)), "")
    return f"{PASTED}: {first[:_PASTED_IN_A_TITLE]}{'…' * (len(first) > _PASTED_IN_A_TITLE)}" if first else None


def _again(kind_name: str, typed: Typed) -> Job | None:
    job = get_job(database(), caller(), typed["again"]) if typed.get("again") else None
    if job and job.kind != kind_name:
        abort(404, "That job is of another kind.")
    return job


def _fill(typed: Typed, job: Job) -> None:
    """A model that the job named by its name is chosen by its id."""
    given = resources_of(database(), job.id)
    for control in _controls(job.kind):
        value = job.options.get(control.option)
        if control.option in kind_named(job.kind).resources:
            value = next((each.id for each in given if value in (each.id, each.name)), None)
        if value != control.default or control.widget == "checkbox":
            typed[control.name] = control.written(value)
    typed["title"] = (typed_for(database(), job.id) or {}).get("title", "")
    for fields in _sources(job.kind):
        if fields.name in job.sources:
            fields.fill(typed, job)


def _blamed_field(job: Job) -> str:
    if not job.fault:
        return WHOLE_FORM
    fields = source_fields(job.kind, job.fault["source"])
    if job.fault["field"] == "labels":
        return "label_column"
    if job.fault["field"] and fields.controls():
        return fields.field("text_column" if job.fault["field"] == "text" else "id_column")
    way = "file" if job.sources[fields.name]["files"] else "nct_ids"
    return fields.field(way) if way in fields.ways else WHOLE_FORM
