"""The `Context` that a running step is given."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from sqlalchemy import Row, select

from eligo.core.errors import ColumnError, InputError
from eligo.documents.document import Document
from eligo.formats.options import ReadOptions
from eligo.formats.reading import read_all
from eligo.formats.source import printable
from eligo.jobs.annotation_outputs import reviews_of
from eligo.jobs.contract import JobResult, Resource, Shelf
from eligo.store import artifacts
from eligo.store.access import Caller
from eligo.store.claims import Claim, record_checkpoint, report_progress, save_file
from eligo.store.copies import cached_copy
from eligo.store.corrections import Revising, corrections_of, revising
from eligo.store.database import Database, new_id
from eligo.store.jobs import Fault
from eligo.store.results import StoredResult
from eligo.store.scheduling import DELETED
from eligo.store.submission import StoredSource
from eligo.store.tables import jobs

if TYPE_CHECKING:
    from eligo.review.reviewing import Review

_PROGRESS_SECONDS = 0.5
_MOST_COLUMNS = 200
_LONGEST_COLUMN = 200


class SourceError(InputError):
    """What was raised while one of the job's sources was being read."""

    def __init__(self, error: InputError, source: str) -> None:
        super().__init__(str(error))
        field, names = (error.field, error.columns[:_MOST_COLUMNS]) if isinstance(error, ColumnError) else ("", ())
        columns = [printable(name.strip()[:_LONGEST_COLUMN]) for name in names if name.strip()]
        self.fault: Fault = {"source": source, "field": field, "columns": columns}


@contextmanager
def _blaming(source: str) -> Iterator[None]:
    try:
        yield
    except SourceError:
        raise
    except InputError as error:
        raise SourceError(error, source) from None


class StepContext(StoredResult):
    """Models and lexicons are cached on the worker. A job's own files go to `scratch`, which lasts for one step."""

    def __init__(self, database: Database, claim: Claim, step: Row[Any], scratch: Path) -> None:
        """`step` has its job's columns too."""
        super().__init__(database, claim.job, step.kind)
        self.settings = database.settings
        self.deaths: int = step.deaths
        self.published: list[Resource] = []
        self._claim = claim
        self._owner: str = step.owner
        self._scratch = scratch
        self._sources = msgspec.convert(step.sources, dict[str, StoredSource])
        self._resources = msgspec.convert(step.resources, dict[str, Resource])
        self._checkpoint: str | None = step.checkpoint
        self._next_report = 0.0

    def has(self, source: str) -> bool:
        return source in self._sources

    def documents(self, source: str = "input") -> Iterator[Document]:
        stored = self._sources[source]
        if earlier := self.earlier(source):
            documents = earlier.annotated(stored.corrections)
            if (first := next(documents, None)) is None:
                wanted = "corrected trials" if stored.corrections == "only" else "annotated documents"
                raise InputError(f"Job {earlier.id} ({earlier.kind}) holds no {wanted}.")
            yield from chain([first], documents)
            return
        with _blaming(source):
            if stored.files:
                files = ((name, self.path(digest)) for name, digest in stored.files)
                yield from read_all(files, self.reading(source), limits=self.settings.limits)
            if stored.nct_ids:
                from eligo.formats.registry_api import fetch_documents

                yield from fetch_documents(stored.nct_ids, self.settings.registry_url, limits=self.settings.limits)

    def reviews(self, source: str = "input") -> Iterator[tuple[int, "Review"]]:
        earlier, how = self.earlier(source), self._sources[source].corrections
        assert earlier
        stored = {} if how == "ignore" else corrections_of(self._database, earlier.id)
        return reviews_of(earlier, stored, only=how == "only")

    def revising(self, source: str, position: int) -> AbstractContextManager[Revising]:
        """That the job's owner may see the source was settled when the job was accepted."""
        return revising(self._database, Caller(self._owner, admin=True), self._sources[source].job or "", position)

    def reading(self, source: str = "input") -> ReadOptions:
        return msgspec.convert(self._sources[source].reading, ReadOptions)

    @contextmanager
    def files(self, source: str = "input") -> Iterator[Sequence[tuple[str, Path]]]:
        with _blaming(source):
            if not self._sources[source].files:
                raise InputError("This job reads uploaded files, not a job's result or NCT ids.")
            yield [(name, self.path(digest)) for name, digest in self._sources[source].files]

    def earlier(self, source: str = "input") -> JobResult | None:
        if not self.has(source) or (job_id := self._sources[source].job) is None:
            return None
        with self._database.read() as sql:
            kind = sql.scalar(select(jobs.c.kind).where(jobs.c.id == job_id, jobs.c.state != DELETED))
        if kind is None:
            raise InputError(f"Its input, job {job_id}, has been deleted.")
        return StoredResult(self._database, job_id, kind)

    def resource(self, option: str) -> Resource | None:
        return self._resources.get(option)

    def save(self, content: bytes | Path, purpose: str = "") -> str:
        with artifacts.opened(content) as stream:
            return save_file(self._database, self._claim, stream, purpose)

    def path(self, digest: str) -> Path:
        if any(resource.artifact == digest for resource in (*self._resources.values(), *self.published)):
            return cached_copy(self._database, digest)
        return artifacts.copy_to(self._database, digest, self._scratch)

    def publish(self, shelf: Shelf, content: bytes | Path, card: Mapping[str, Any], name: str | None = None) -> str:
        resource_id, digest = new_id(shelf), self.save(content)
        plain_card = msgspec.json.decode(msgspec.json.encode(card))  # NaN, which is not JSON, becomes null.
        self.published.append(
            Resource(id=resource_id, shelf=shelf, name=name or resource_id, card=plain_card, artifact=digest)
        )
        return resource_id

    def progress(self, done: int, total: int | None = None) -> None:
        if time.monotonic() >= self._next_report:
            report_progress(self._database, self._claim, done, total)
            self._next_report = time.monotonic() + _PROGRESS_SECONDS

    def checkpoint(self) -> Path | None:
        return self.path(self._checkpoint) if self._checkpoint else None

    def save_checkpoint(self, content: bytes | Path) -> None:
        self._checkpoint = self.save(content, self._claim.checkpoint_purpose)
        record_checkpoint(self._database, self._claim, self._checkpoint)
