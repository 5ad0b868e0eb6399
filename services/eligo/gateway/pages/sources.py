"""The part of a job's form that says where its documents come from."""

import json
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, BinaryIO, cast

from flask import request
from werkzeug.datastructures import MultiDict

from eligo.core.errors import InputError, NotFoundError
from eligo.formats.names import NCT_ID
from eligo.formats.options import ReadOptions
from eligo.gateway.backend import caller, database
from eligo.gateway.pages.controls import Control, controls_for
from eligo.gateway.pages.forms import Errors
from eligo.store import artifacts, datasets
from eligo.store.jobs import Job, get_job, succeeded_jobs
from eligo.store.paging import Paging
from eligo.store.submission import INLINE_FILE

PASTED = "Pasted text"
COLUMN_OPTIONS = ("id_column", "text_column")
Typed = MultiDict[str, str]

_ANY_WAY = ("text", "nct_ids", "file", "job")
_TRIAL_FILES = "Text, PDF or Word; a CSV, xlsx or Parquet table; a registry's JSON, JSONL or XML; or a zip of these."
_ANNOTATED_FILES = "Eligo's JSONL, brat (a zip, or .txt and .ann), CoNLL, or a Label Studio, doccano or Prodigy export."
_LABELLED_FILES = "A CSV, xlsx or JSONL table with the columns text, categories and trial, or Eligo's JSONL."
_TABLE = "A CSV or xlsx table."
_RECENT = Paging(limit=100)


@dataclass(frozen=True, slots=True, kw_only=True)
class SourceFields:
    """`ways` are the ways to give it that make sense, and `kinds` the kinds of earlier job that it can read."""

    title: str
    ways: tuple[str, ...] = _ANY_WAY
    formats: str = _TRIAL_FILES
    kinds: tuple[str, ...] = ("annotate",)
    name: str = ""

    def field(self, part: str) -> str:
        return f"{self.name}.{part}"

    def controls(self, columns: Sequence[str] = ()) -> list[Control]:
        """How its files are to be read. `columns` are those of its table, where a job has found them."""
        if not {"file", "job"} <= set(self.ways):
            return []
        choices = {option: [(name, name) for name in columns] for option in COLUMN_OPTIONS if columns}
        return list(controls_for(ReadOptions, choices, prefix=self.field("")))

    def earlier(self) -> list[Job]:
        """Those that hold something to read."""
        found = succeeded_jobs(database(), caller(), _RECENT, self.kinds)
        editable = self.ways == ("job",)
        return [job for job in found if editable or job.summary.get("criteria") or job.summary.get("labelled")]

    def kept(self, typed: Typed) -> Iterator[tuple[str, str]]:
        """The files that need not be chosen again, each as its reference and its name."""
        for reference in typed.getlist(self.field("kept")):
            with suppress(NotFoundError):
                yield reference, _job_file(reference)[0] if " " in reference else _upload(reference).name

    def read(self, typed: Typed, errors: Errors) -> dict[str, Any]:
        """The source for a request. Its files are stored, and `typed` then names them as kept."""
        source: dict[str, Any] = {}
        if (text := typed.get(self.field("text"), "")).strip():
            source["documents"] = [{"id": " ".join(typed.get("title", "").split()) or PASTED, "text": text}]
        if nct_ids := re.findall(r"[^\s,;]+", typed.get(self.field("nct_ids"), "").upper()):
            source["nct_ids"] = nct_ids
            if wrong := next((each for each in nct_ids if not NCT_ID.fullmatch(each)), None):
                errors[self.field("nct_ids")] = f"“{wrong[:40]}” is no NCT id, which is NCT and eight digits."
        with errors.at(self.field("file")):
            if uploads := self._store(typed):
                source["datasets"] = uploads
        if job := typed.get(self.field("job")):
            source |= {"job": job, "corrections": typed.get(self.field("corrections"))}
        ways = {"text": "documents", "file": "datasets", "nct_ids": "nct_ids", "job": "job"}
        given = [way for way, key in ways.items() if key in source]
        if given[1:] and given != ["file", "nct_ids"]:
            errors[self.field(given[-1])] = "Give one of these only, and clear the others."
        return source

    def fill(self, typed: Typed, job: Job) -> None:
        """Type in what a job was given."""
        stored = job.sources[self.name]
        for control in self.controls():
            typed[control.name] = control.written(stored["reading"].get(control.option))
        typed[self.field("job")] = stored["job"] or ""
        typed[self.field("corrections")] = "only" * (stored["corrections"] == "only")
        typed[self.field("nct_ids")] = " ".join(stored["nct_ids"])
        if "text" in self.ways and (text := _pasted(stored)):
            typed[self.field("text")] = text
        else:
            typed.setlist(self.field("kept"), [f"{job.id} {self.name} {at}" for at in range(len(stored["files"]))])

    def _store(self, typed: Typed) -> list[str]:
        """A new file takes the place of a kept one of its name."""
        files = [file for file in request.files.getlist(self.field("file")) if file]
        new_names, kept = {file.filename for file in files}, dict(self.kept(typed))
        expired = set(typed.getlist(self.field("kept"))) - kept.keys()
        uploads = [_copy(each) if " " in each else each for each, name in kept.items() if name not in new_names]
        uploads += [_add(file.filename or "upload", cast(BinaryIO, file.stream)) for file in files]
        typed.setlist(self.field("kept"), uploads)
        if expired:
            raise InputError("A file is no longer kept. Choose it again.")
        if lost := typed.getlist(self.field("file.lost")):
            raise InputError(f"Choose {', '.join(lost[:5])} again: files are not kept while you sign in.")
        return uploads


_ANNOTATED = SourceFields(title="Annotated trials", ways=("file", "job"), formats=_ANNOTATED_FILES)
_LABELLED = SourceFields(
    title="Labelled criteria", ways=("file", "job"), formats=_LABELLED_FILES, kinds=("annotate", "cluster", "scheme")
)
# By a source's name or, where a kind takes it differently, by the kind's name and the source's.
_SOURCES: Mapping[str, SourceFields] = {
    "input": SourceFields(title="Trials"),
    "cluster.input": SourceFields(title="Trials", kinds=("annotate", "cluster")),
    "compare.input": SourceFields(title="The draft"),
    "scheme.input": SourceFields(title="Clusters", ways=("job",), kinds=("cluster", "scheme")),
    "train_categories.input": _LABELLED,
    "train_entities.input": _ANNOTATED,
    "lexicon.input": SourceFields(
        title="The download",
        ways=("file",),
        formats="The UMLS's MRCONSO.RRF and MRSTY.RRF, or an Athena download's CSV files; or their zip.",
    ),
    "peers": SourceFields(title="Its peers", ways=("nct_ids", "file", "job")),
    "old": SourceFields(title="The old version"),
    "new": SourceFields(title="The new version"),
    "gold": replace(_ANNOTATED, title="Gold standard"),
    "predicted": replace(_ANNOTATED, title="Predictions"),
    "baseline": replace(_ANNOTATED, title="A second system, to compare with"),
    "test": replace(_LABELLED, title="Test set"),
    "unlabelled": SourceFields(title="Unlabelled trials", ways=("file", "job")),
    "base_files": SourceFields(title="An encoder to start from", ways=("file",), formats="A zip of its folder."),
    "sheet": SourceFields(title="An edited sheet", ways=("file",), formats=_TABLE),
    "overrides": SourceFields(title="Overrides", ways=("file",), formats=_TABLE),
    "concept_overrides": SourceFields(title="Concept overrides", ways=("file",), formats=_TABLE),
}


def source_fields(kind_name: str, name: str) -> SourceFields:
    return replace(_SOURCES.get(f"{kind_name}.{name}") or _SOURCES[name], name=name)


def discard_uploads(typed: Typed) -> None:
    """Once a job holds them."""
    for upload in (value for field, value in typed.items(multi=True) if field.endswith(".kept")):
        with suppress(NotFoundError):
            datasets.delete_dataset(database(), caller(), _upload(upload).id)


def _add(name: str, stream: BinaryIO) -> str:
    return datasets.add_dataset(database(), caller(), name, stream, prefix=datasets.FOR_A_FORM).id


def _upload(reference: str) -> datasets.Dataset:
    if not reference.startswith(datasets.FOR_A_FORM):
        raise NotFoundError("That is no file of a form.")
    with database().read() as sql:
        return datasets.find_dataset(sql, caller(), reference)


def _job_file(reference: str) -> Sequence[str]:
    """The name and digest, for a job's id, a source's name and a position, with spaces between."""
    try:
        job_id, source, position = reference.split(" ")
        return cast(Sequence[str], get_job(database(), caller(), job_id).sources[source]["files"][int(position)])
    except (LookupError, ValueError):
        raise NotFoundError("The job has no such file.") from None


def _copy(reference: str) -> str:
    name, digest = _job_file(reference)
    with (
        tempfile.TemporaryDirectory() as folder,
        artifacts.copy_to(database(), digest, Path(folder)).open("rb") as file,
    ):
        return _add(name, file)


def _pasted(stored: Mapping[str, Any]) -> str | None:
    if not stored["small"] or [name for name, _ in stored["files"]] != [INLINE_FILE]:
        return None
    with suppress(ValueError):
        match json.loads(artifacts.load(database(), stored["files"][0][1])):
            case {"id": _, "text": str(text), **others} if not others:
                return text
    return None
