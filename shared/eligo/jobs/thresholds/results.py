"""Thresholds as JSON, and as one table."""

from collections.abc import Iterator

import msgspec

from eligo.comparing.tables import as_csv
from eligo.comparing.thresholds import Thresholds
from eligo.jobs.contract import JobResult, ResultFormat


def _csv(job: JobResult, view: None) -> Iterator[bytes]:
    return as_csv(msgspec.json.decode(next(job.outputs("count")), type=Thresholds))


FORMATS = {
    "json": ResultFormat("application/json", "json", lambda job, _: job.outputs("count")),
    "csv": ResultFormat("text/csv", "csv", _csv),
}
