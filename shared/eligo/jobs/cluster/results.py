"""A cluster job's result. The worker has written every format, so the gateway never holds a tree."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from eligo.jobs.contract import JobResult, ResultFormat


@dataclass(frozen=True, slots=True, kw_only=True)
class Saved:
    """The digests of what the `cut` step saved: the stored tree, its sentence vectors, and a file for each format."""

    tree: str
    vectors: str | None
    formats: dict[str, str]


def saved_by(job: JobResult) -> Saved:
    return msgspec.json.decode(next(job.outputs("cut")), type=Saved)


def _file(name: str, media_type: str, extension: str) -> ResultFormat:
    def render(job: JobResult, view: None) -> Iterator[bytes]:
        yield job.load(saved_by(job).formats[name])

    return ResultFormat(media_type, extension, render)


FORMATS = {
    "json": _file("json", "application/json", "json"),
    "sheet": _file("sheet", "text/csv", "csv"),
    "criteria": _file("criteria", "text/csv", "csv"),
    "linkage": _file("linkage", "text/plain", "txt"),
}
