"""A scheme as JSON, as a sheet to edit, and as the labelled dataset that it yields."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import msgspec

from eligo.categories.examples import Example
from eligo.categories.schemes.scheme import Scheme
from eligo.categories.schemes.sheet import scheme_sheet
from eligo.core.errors import InputError
from eligo.formats.tables import write_csv
from eligo.jobs.contract import JobResult, Payload, ResultFormat


def scheme_of(job: JobResult) -> Scheme:
    return Scheme.decode(next(job.outputs("start")))


def card_of(scheme: Scheme) -> dict[str, Any]:
    sizes = scheme.sizes()
    return {
        "format_version": scheme.format_version,
        "lexicon": scheme.lexicon,
        "criteria": len(scheme.criteria),
        "labelled": sizes.total(),
        "categories": [{**asdict(category), "criteria": sizes[category.id]} for category in scheme.categories],
    }


def _labelled(job: JobResult) -> Iterator[Example]:
    if (scheme := scheme_of(job)).tree is None:
        raise InputError("This scheme was not made from clusters, so it holds no criteria. Export it as json or sheet.")
    return scheme.labelled()


def _json(job: JobResult, view: None) -> Iterator[bytes]:
    yield msgspec.json.encode(card_of(scheme_of(job))) + b"\n"


def _csv(job: JobResult, view: None) -> Iterator[bytes]:
    return write_csv(("trial", "text", "categories"), ((e.trial, e.text, e.categories[0]) for e in _labelled(job)))


def _jsonl(job: JobResult, view: None) -> Iterator[bytes]:
    for example in _labelled(job):
        yield (
            msgspec.json.encode({"trial": example.trial, "text": example.text, "categories": example.categories})
            + b"\n"
        )


def _labels_any(options: Payload, summary: Payload) -> bool:
    return bool(summary["labelled"])


FORMATS = {
    "json": ResultFormat("application/json", "json", _json),
    "sheet": ResultFormat("text/csv", "csv", lambda job, _: scheme_sheet(scheme_of(job))),
    "csv": ResultFormat("text/csv", "csv", _csv, _labels_any),
    "jsonl": ResultFormat("application/x-ndjson", "jsonl", _jsonl, _labels_any),
}
