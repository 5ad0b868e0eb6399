"""A form for each job kind."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any, BinaryIO, cast

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from eligo.core.errors import EligoError, InputError
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.browsing import KIND_NAMES, see_job
from eligo.gateway.pages.controls import Control, controls_for
from eligo.gateway.submitting import submit_job
from eligo.jobs.contract import JobKind
from eligo.jobs.registry import kind_named
from eligo.store import catalog, datasets
from eligo.store.jobs import list_jobs
from eligo.store.paging import Paging

blueprint = Blueprint("page_new", __name__, url_prefix="/new")

# What each source is called, and which of the ways to give one make sense for it.
SOURCES = {
    "input": ("Trials", ("text", "nct_ids", "file", "job")),
    "peers": ("Its peers", ("nct_ids", "file", "job")),
    "gold": ("Gold standard", ("file", "job")),
    "predicted": ("Predictions", ("file", "job")),
    "baseline": ("A second system, to compare with", ("file", "job")),
    "old": ("The old version", ("text", "nct_ids", "file", "job")),
    "new": ("The new version", ("text", "nct_ids", "file", "job")),
    "test": ("Test set", ("file", "job")),
    "unlabelled": ("Unlabelled trials", ("file", "job")),
    "base_files": ("An encoder to start from, as a zip of its folder", ("file",)),
    "sheet": ("An edited sheet", ("file",)),
    "overrides": ("Overrides", ("file",)),
    "concept_overrides": ("Concept overrides", ("file",)),
}
_INPUTS = {
    "compare": ("The draft", ("text", "nct_ids", "file", "job")),
    "scheme": ("Clusters", ("job",)),
    "train_categories": ("Labelled criteria", ("file", "job")),
    "train_entities": ("Annotated trials", ("file", "job")),
    "lexicon": ("MRCONSO and MRSTY, or an Athena download", ("file",)),
}
_RECENT = Paging(limit=100)


@blueprint.get("/<kind_name>")
@blueprint.get("/")
def form(kind_name: str = "annotate") -> str:
    return _form(kind_name, request.args)


@blueprint.post("/<kind_name>")
def start(kind_name: str) -> ResponseReturnValue:
    request.max_content_length = database().settings.limits.upload_bytes
    kind = _kind(kind_name)
    try:
        with ExitStack() as uploads:
            body = {control.name: control.read(request.form) for control in _controls(kind)}
            for name in (*kind.sources, *kind.optional_sources):
                source = _source(name, uploads)
                if not source and name in kind.sources:
                    raise InputError(f"{_sources(kind_name)[name][0]}: nothing was given.")
                body |= source if name == "input" else {name: source or None}
            return see_job(submit_job(kind_name, body))
    except EligoError as error:
        return _form(kind_name, request.form, str(error)), 422


def _kind(kind_name: str) -> JobKind:
    if kind_name not in KIND_NAMES:
        abort(404, "There is no such kind of job.")
    return kind_named(kind_name)


def _sources(kind_name: str) -> dict[str, tuple[str, tuple[str, ...]]]:
    return SOURCES | {"input": _INPUTS.get(kind_name, SOURCES["input"])}


def _form(kind_name: str, typed: Any, error: str | None = None) -> str:
    kind = _kind(kind_name)
    return render_template(
        "new_job.html",
        kind_name=kind_name,
        kind=kind,
        sources=_sources(kind_name),
        controls=list(_controls(kind)),
        earlier=list_jobs(database(), caller(), _RECENT, state="succeeded").items,
        typed=typed,
        error=error,
    )


def _controls(kind: JobKind) -> Iterator[Control]:
    choices: dict[str, Sequence[tuple[str, str]]] = {
        option: [(each.id, each.name) for each in catalog.list_resources(database(), caller(), shelf, _RECENT).items]
        for option, shelf in kind.resources.items()
    }
    return controls_for(kind.options, choices)


def _source(name: str, uploads: ExitStack) -> dict[str, Any]:
    typed = {field: request.form.get(f"{name}.{field}", "") for field in _TYPED}
    source: dict[str, Any] = {field: typed[field] for field in ("job", "id_column", "text_column") if typed[field]}
    if typed["corrections"] and typed["job"]:
        source["corrections"] = typed["corrections"]
    if typed["text"].strip():
        source["documents"] = [{"id": "Pasted text", "text": typed["text"]}]
    if nct_ids := re.findall(r"[^\s,;]+", typed["nct_ids"].upper()):
        source["nct_ids"] = nct_ids
    for file in filter(None, request.files.getlist(f"{name}.file")):
        dataset = datasets.add_dataset(database(), caller(), file.filename or "upload", cast(BinaryIO, file.stream))
        uploads.callback(datasets.delete_dataset, database(), caller(), dataset.id)
        source.setdefault("datasets", []).append(dataset.id)
    return source


_TYPED = ("text", "nct_ids", "job", "corrections", "id_column", "text_column")
