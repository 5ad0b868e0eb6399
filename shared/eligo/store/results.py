"""Reading what a job has left, and writing it in one of its kind's formats."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from sqlalchemy import func, select

from eligo.core.errors import ConflictError, InputError
from eligo.documents.document import Document
from eligo.jobs.annotation_outputs import corrected_documents
from eligo.jobs.contract import ResultFormat, WithCorrections
from eligo.jobs.registry import formats_of, kind_named
from eligo.jobs.request import parse_options
from eligo.store import artifacts
from eligo.store.corrections import corrections_of
from eligo.store.database import Database
from eligo.store.jobs import Job
from eligo.store.tables import steps


class StoredResult:
    def __init__(self, database: Database, job_id: str, kind: str) -> None:
        self.id = job_id
        self.kind = kind
        self._database = database

    def outputs(self, stage: str) -> Iterator[bytes]:
        query = (
            select(steps.c.output)
            .where(steps.c.job == self.id, steps.c.stage == stage, steps.c.output.is_not(None))
            .order_by(func.coalesce(steps.c.part_of, steps.c.id), steps.c.id)
        )
        with self._database.read() as sql:
            digests = sql.scalars(query).all()
        return map(self.load, digests)

    def load(self, digest: str) -> bytes:
        return artifacts.load(self._database, digest)

    def annotated(self, corrections: WithCorrections) -> Iterator[Document]:
        stored = {} if corrections == "ignore" else corrections_of(self._database, self.id)
        return corrected_documents(self, stored, only=corrections == "only")


def render_result(
    database: Database, job: Job, format_name: str | None, view: Mapping[str, Any]
) -> tuple[ResultFormat, Iterator[bytes]]:
    """Whatever is wrong with the request is raised here, before a byte is sent."""
    formats = formats_of(job.kind)
    chosen = formats.get(format_name or next(iter(formats)))
    if chosen is None:
        raise InputError(f"This job's result comes as {', '.join(formats)}; not as {format_name!r}.")
    if job.state != "succeeded":
        raise ConflictError(f"Job {job.id} has no result: its state is {job.state}. {job.error or ''}".rstrip())
    view_type = kind_named(job.kind).view
    if view and view_type is None:
        raise InputError(f"This job's result takes no argument {', '.join(map(repr, view))}.")
    arguments = view_type and parse_options(view, view_type, strict=False)
    chunks = chosen.render(StoredResult(database, job.id, job.kind), arguments)
    return chosen, chain([next(chunks, b"")], chunks)
