"""Annotating a source as parallel steps, for every job kind that needs annotated documents.

A kind plans `plan_annotation(...)` as a phase, imports `annotate` into its `stages` module, and reads the outcome with
`annotation_outputs.annotated_documents`. Its `lexicon`, `model`, `category_model` and `vocabulary` resources and its
`concept_overrides` source are used, where it has them.
"""

import json
import signal
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from eligo.annotation.annotator import Annotator, SplitMode, annotator_for
from eligo.annotation.components import ROLES_FOR_OPTION, ComponentFiles, files_for
from eligo.core.errors import InputError, OutOfTime
from eligo.core.settings import Settings
from eligo.documents.document import Document
from eligo.formats import jsonl
from eligo.jobs.annotation_outputs import STAGE, about, why_unread
from eligo.jobs.contract import Context, Outcome, Payload, Step

# Two or three seconds of work: long enough to dwarf the ledger's cost, short enough to share and to redo.
CHUNK_CHARACTERS = 40_000
_CHARACTERS_FOR_A_DOCUMENT = 40
_DEATHS_TO_DIVIDE = 2
_DEATHS_TO_FAIL_ALONE = 4


def plan_annotation(
    context: Context,
    documents: Iterable[Document],
    *,
    split: SplitMode = "auto",
    reuse: bool = False,
    edits: bool = False,
) -> list[Step]:
    """With `reuse`, a document that Eligo has annotated before passes through as it is.

    With that or `edits`, what was changed in a brat export is corrected.
    """
    _files(context)  # A model of the wrong kind is refused before the input is read.
    settings = {"split": split, "reuse": reuse, "edits": reuse or edits}
    steps, first = [], 0
    for chunk in _chunks(documents):
        digest = context.save(b"".join(map(jsonl.encode, chunk)))
        steps.append(Step(STAGE, {"chunk": digest, "first": first, **settings}, weight=len(chunk)))
        first += len(chunk)
    return steps


def annotate(context: Context, options: Any, payload: Payload) -> Outcome:
    lines = context.load(payload["chunk"]).splitlines()
    if "only" in payload:
        lines = [lines[payload["only"]]]
    documents = [jsonl.decode(line) for line in lines]
    # Loading comes first: a model that crashes the process must fail the job, not each of its documents.
    needed = not all(_is_reused(document, payload) for document in documents)
    annotator = annotator_for(_files(context), context.settings) if needed else None
    if len(lines) > 1 and context.deaths >= _DEATHS_TO_DIVIDE:
        return _divided(payload, len(lines))
    if annotator and context.deaths >= _DEATHS_TO_FAIL_ALONE:
        cause = f"Its process died {context.deaths} times on this document, by a crash or by running out of time."
        documents = [annotator.failed(documents[0], cause)]
    elif annotator:
        seconds = context.settings.limits.chunk_seconds
        try:
            with _cpu_time_limit(seconds):
                done = list(_annotated(context, annotator, documents, payload))
        except OutOfTime:
            if len(lines) > 1:
                return _divided(payload, len(lines))
            cause = f"It ran out of time: it takes over {seconds:,} s, the limit in ELIGO_MAX_CHUNK_SECONDS."
            done = [annotator.failed(documents[0], cause)]
        documents = done
    placed = dict(enumerate(documents, payload["first"] + payload.get("only", 0)))
    searchable = placed if context.kind == "annotate" else {}
    return Outcome(output=b"".join(map(jsonl.encode, documents)), searchable=searchable, summary=_summary(placed))


def _summary(documents: Mapping[int, Document]) -> dict[str, Any]:
    """`first_unread` and `first_warnings` have a document's number from 1, and what is to be said of it."""
    statuses = Counter(document.status for document in documents.values())
    unread = [[place + 1, why_unread(each)] for place, each in documents.items() if each.status != "ok"]
    warned = [[place + 1, about(each, each.warnings[0])] for place, each in documents.items() if each.warnings]
    lists = {"first_unread": unread, "first_warnings": warned}
    return {
        "documents": len(documents),
        "empty": statuses["empty"],
        "errors": statuses["error"],
        "criteria": sum(len(document.criteria) for document in documents.values()),
        "warned": len(warned),
        **{name: listed for name, listed in lists.items() if listed},
    }


def concept_overrides(context: Context) -> Path | None:
    if not context.has("concept_overrides"):
        return None
    with context.files("concept_overrides") as uploads:
        if len(uploads) > 1:
            raise InputError(f"Give the concept overrides as one table, not {len(uploads)}.")
        return uploads[0][1]


def warm_up(settings: Settings) -> None:
    """Load the bundled lexicon and tagger, so that the first job does not wait for them."""
    alone = replace(settings, second_reader_url="", second_reader_model="")
    annotator_for(ComponentFiles(), alone).annotate(Document(id="warm-up", text="Adults with uncontroled asthma"))


def _annotated(
    context: Context, annotator: Annotator, documents: Iterable[Document], payload: Payload
) -> Iterator[Document]:
    """The second reader's answers are the step's checkpoint, since another machine may have to run it again."""
    answers = json.loads(earlier.read_bytes()) if (earlier := context.checkpoint()) else {}
    for document in documents:
        known = len(answers)
        if _is_reused(document, payload):
            yield document
        elif document.standoff is None:
            yield annotator.annotate(document, payload["split"], answers)
        else:
            from eligo.review.exported import read_back

            annotated = annotator.annotate(document, payload["split"], answers)
            yield read_back(document, annotated, edits=payload.get("edits", False))
        if len(answers) > known:
            context.save_checkpoint(json.dumps(answers).encode())


def _divided(payload: Payload, documents: int) -> Outcome:
    return Outcome(instead=[Step(STAGE, {**payload, "only": index}, weight=1) for index in range(documents)])


@contextmanager
def _cpu_time_limit(seconds: int) -> Iterator[None]:
    """The kernel ends the process, even inside a library that never returns. That counts as any other death.

    A process that nobody would replace handles the signal instead, by raising `OutOfTime`.
    """
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _is_reused(document: Document, payload: Payload) -> bool:
    return bool(payload["reuse"]) and "tagger" in document.versions


def _files(context: Context) -> ComponentFiles:
    resources = {option: resource for option in ROLES_FOR_OPTION if (resource := context.resource(option))}
    stored = {option: (resource.card, context.path(resource.artifact)) for option, resource in resources.items()}
    files = structs.replace(files_for(stored), concept_overrides=concept_overrides(context))
    if files.concept_overrides and files.vocabulary is None:
        raise InputError("Concept overrides need a vocabulary to look their concepts up in.")
    return files


def _chunks(documents: Iterable[Document]) -> Iterator[list[Document]]:
    chunk: list[Document] = []
    size = 0
    for document in documents:
        chunk.append(document)
        size += len(document.text) + _CHARACTERS_FOR_A_DOCUMENT
        if size >= CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
