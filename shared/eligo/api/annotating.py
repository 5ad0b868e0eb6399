"""Reading and annotating without a job."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec

from eligo.annotation.annotator import Annotator, SplitMode, annotator_for
from eligo.annotation.components import files_for
from eligo.core.errors import InputError
from eligo.core.settings import Settings
from eligo.documents.document import Document
from eligo.formats.options import ReadOptions
from eligo.formats.reading import read_path
from eligo.formats.registries.fields import section_named
from eligo.jobs.annotate.options import KIND
from eligo.review.exported import read_back
from eligo.store.access import OPERATOR
from eligo.store.catalog import get_resource
from eligo.store.copies import cached_copy, drop_deleted_copies
from eligo.store.database import open_database

Trial = str | Document | Mapping[str, Any]


def read(
    path: str | PathLike[str], *, id_column: str | None = None, text_column: str | None = None
) -> Iterator[Document]:
    """The documents of any file or folder that `eligo annotate` takes, streamed."""
    options = ReadOptions(id_column=id_column, text_column=text_column)
    return read_path(Path(path), options, limits=Settings.from_environment().limits)


def annotate(
    trial: Trial,
    *,
    split: SplitMode = "auto",
    model: str | None = None,
    lexicon: str | None = None,
    vocabulary: str | None = None,
    edits: bool = False,
    section: Literal["inclusion", "exclusion"] | None = None,
) -> Document:
    """Annotate a text, a `Document`, or a dict with `id`, `text` and perhaps `section`, as `eligo annotate` does."""
    names = {"model": model, "lexicon": lexicon, "vocabulary": vocabulary}
    return next(annotate_all([trial], split=split, edits=edits, section=section, **names))


def annotate_all(
    trials: Iterable[Trial],
    *,
    split: SplitMode = "auto",
    model: str | None = None,
    lexicon: str | None = None,
    vocabulary: str | None = None,
    edits: bool = False,
    section: Literal["inclusion", "exclusion"] | None = None,
) -> Iterator[Document]:
    """One document for each trial, lazily and in order. A bare text's id is its position, from 1."""
    if isinstance(trials, str | Mapping):
        raise InputError("annotate_all takes several trials. For one, call annotate.")
    if hasattr(trials, "columns"):  # Going through a data frame gives the names of its columns.
        raise InputError('annotate_all takes no data frame. Give its column of texts, or `.to_dict("records")`.')
    if split not in get_args(SplitMode):
        raise InputError(f"split is 'auto' or 'lines', not {split!r}.")
    if section not in (None, "inclusion", "exclusion"):
        raise InputError(f"section is 'inclusion' or 'exclusion', not {section!r}.")
    annotator = _annotator({"model": model, "lexicon": lexicon, "vocabulary": vocabulary})
    given = (_document(trial, number) for number, trial in enumerate(trials, start=1))
    documents = (replace(document, section=document.section or section) for document in given)
    return (read_back(document, annotator.annotate(document, split), edits=edits) for document in documents)


def to_dict(document: object) -> dict[str, Any]:
    """A document, or any other result, as Eligo's JSON has it."""
    return dict(json.loads(msgspec.json.encode(document)))


def _document(trial: Trial, number: int) -> Document:
    if isinstance(trial, Document):
        return trial
    if isinstance(trial, str):
        return Document(id=str(number), text=trial)
    fields = trial if isinstance(trial, Mapping) else {}
    id = str(number if fields.get("id") is None else fields["id"])
    if isinstance(fields.get("text"), str):
        section = section_named(str(fields.get("section")))
        return Document(id=id, text=fields["text"], registry=fields.get("registry") or {}, section=section)
    return Document(id=id, text="", status="error", error=f"Trial {number} is not a text, and has no `text`.")


def _annotator(names: Mapping[str, str | None]) -> Annotator:
    settings = Settings.from_environment()
    if not any(names.values()):
        return annotator_for(files_for({}), settings)
    database = open_database(settings)
    try:
        drop_deleted_copies(database)
        found = {o: get_resource(database, OPERATOR, KIND.resources[o], name) for o, name in names.items() if name}
        stored = {o: (r.card, cached_copy(database, r.artifact)) for o, r in found.items()}
    finally:
        database.close()
    return annotator_for(files_for(stored), settings)
