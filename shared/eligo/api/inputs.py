"""What the functions take: trials in any shape, and a vocabulary by its name."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from os import PathLike
from typing import Any

from eligo.api.annotating import Trial, annotate, read
from eligo.core.errors import InputError
from eligo.core.settings import Settings
from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.jobs.annotate.options import KIND
from eligo.lexicon.omop.linking import Linker, load_linker
from eligo.lexicon.omop.overrides import accepted_on
from eligo.store.access import OPERATOR
from eligo.store.catalog import get_resource
from eligo.store.copies import cached_copy
from eligo.store.database import open_database

Trials = Trial | PathLike[str] | Iterable[Trial]
_FILE_NAME = re.compile(r"\S+\.(?:jsonl?|ndjson|csv|tsv|txt|xml|xlsx|docx|pdf|zip|gz)", re.IGNORECASE)


def annotated(trials: Trials, **options: Any) -> Iterator[Document]:
    """A document that has its logic keeps it, and so keeps what people corrected and accepted."""
    for number, trial in enumerate(_several(trials), start=1):
        if isinstance(trial, Document) and any(criterion.logic for criterion in trial.criteria):
            yield trial
        elif isinstance(trial, Mapping) and "tagger" in (trial.get("versions") or ()):
            yield jsonl.decode(json.dumps(trial))
        elif isinstance(trial, str):
            yield annotate({"id": number, "text": trial}, **options)
        else:
            yield annotate({"id": number, **trial} if isinstance(trial, Mapping) else trial, edits=True, **options)


def linker_named(vocabulary: str) -> Linker:
    with closing(open_database(Settings.from_environment())) as database:
        resource = get_resource(database, OPERATOR, KIND.resources["vocabulary"], vocabulary)
        return load_linker(cached_copy(database, resource.artifact), accepted=accepted_on(resource.card))


def _several(trials: Trials) -> Iterable[Trial]:
    if isinstance(trials, PathLike):
        return read(trials)
    if isinstance(trials, str) and _FILE_NAME.fullmatch(trials):
        raise InputError(f"A string is a trial's text. For the file, give Path({trials!r}).")
    if hasattr(trials, "columns"):  # Going through a data frame gives the names of its columns.
        raise InputError('Trials cannot be a data frame. Give its column of texts, or `.to_dict("records")`.')
    return [trials] if isinstance(trials, str | Document | Mapping) else trials
