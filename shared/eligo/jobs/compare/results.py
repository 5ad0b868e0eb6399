"""A comparison as JSON, and as one table."""

from collections.abc import Iterator

import msgspec

from eligo.comparing.drafts import Comparison
from eligo.comparing.tables import as_csv
from eligo.jobs.contract import JobResult, ResultFormat


def _csv(job: JobResult, view: None) -> Iterator[bytes]:
    return as_csv(msgspec.json.decode(next(job.outputs("count")), type=Comparison))


FORMATS = {
    "json": ResultFormat("application/json", "json", lambda job, _: job.outputs("count")),
    "csv": ResultFormat("text/csv", "csv", _csv),
}
