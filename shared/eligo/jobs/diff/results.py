"""A diff job's result: the differences as JSON, text or CSV, and the new version with the reviews that still hold."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from eligo.jobs.contract import JobResult, ResultFormat
from eligo.review.amendments import report, writing
from eligo.review.amendments.report import TrialDifferences


@dataclass(frozen=True, slots=True, kw_only=True)
class Compared:
    """What a `compare` step leaves. `documents` is the digest of the new version's JSONL."""

    format_version: int = report.FORMAT_VERSION
    trials: tuple[TrialDifferences, ...]
    documents: str


def trials_of(job: JobResult) -> Iterator[TrialDifferences]:
    return (trial for part in _parts(job) for trial in part.trials)


def _parts(job: JobResult) -> Iterator[Compared]:
    return (msgspec.json.decode(output, type=Compared) for output in job.outputs("compare"))


FORMATS = {
    "json": ResultFormat("application/json", "json", lambda job, _: writing.as_json(trials_of(job))),
    "table": ResultFormat("text/plain; charset=utf-8", "txt", lambda job, _: writing.as_text(trials_of(job))),
    "csv": ResultFormat("text/csv; charset=utf-8", "csv", lambda job, _: writing.as_csv(trials_of(job))),
    "jsonl": ResultFormat("application/x-ndjson", "jsonl", lambda job, _: (job.load(p.documents) for p in _parts(job))),
}
