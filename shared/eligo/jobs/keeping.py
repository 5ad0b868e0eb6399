"""A job keeps what it counts, so that its counts open the same trials whatever becomes of its input."""

from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

import msgspec

from eligo.comparing.profiles import VERSION, Profile
from eligo.core.errors import ConflictError
from eligo.jobs.contract import Context, JobResult

Record = TypeVar("Record")
_RECORDS_IN_A_FILE = 500


def kept_profiles(job: JobResult) -> Iterator[Profile]:
    return kept(job, "keep_profiles", list[Profile])


def keep(context: Context, records: Iterator[object]) -> bytes:
    """Stores them, and gives the step's output."""
    files = []
    while some := list(islice(records, _RECORDS_IN_A_FILE)):
        files.append(context.save(msgspec.json.encode(some)))
    return msgspec.json.encode({"version": VERSION, "files": files})


def kept(job: JobResult, stage: str, shape: type[list[Record]]) -> Iterator[Record]:
    listed = msgspec.json.decode(next(job.outputs(stage), b"{}"))
    if listed.get("version") != VERSION:
        raise ConflictError(f"Another release counted job {job.id}. Download its result, or count again.")
    return (record for digest in listed["files"] for record in msgspec.json.decode(job.load(digest), type=shape))
