"""Accepting a job: everything that it names is looked up and held in the transaction that records it."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import msgspec
from sqlalchemy import Connection, insert, select, update
from sqlalchemy.exc import IntegrityError

from eligo.core.errors import BacklogError, ConflictError, InputError, NotFoundError
from eligo.core.records import Record
from eligo.jobs.contract import Resource, Step, WithCorrections
from eligo.jobs.request import LONGEST_TITLE, JobRequest, Source
from eligo.store import artifacts
from eligo.store.access import Caller
from eligo.store.catalog import find_resource
from eligo.store.database import Database, new_id
from eligo.store.datasets import Dataset, add_dataset, delete_dataset, find_dataset
from eligo.store.jobs import check_backlog, lock_own_job
from eligo.store.scheduling import DELETED, LOCAL, UNFINISHED, Dispatch, plan, start_if_free
from eligo.store.tables import Now, callbacks, job_needs, jobs

# A job with no more input than this goes on the interactive queue. The largest trial seen is 19 kB.
SMALL_BYTES = 40_000
_BYTES_FOR_A_TRIAL = 4_000
_LONGEST_NAME = 80
# What the documents within a request are stored as.
INLINE_FILE = "documents.jsonl"


class StoredSource(Record, frozen=True, kw_only=True):
    """A source as the ledger keeps it. `files` are pairs of name and digest."""

    files: tuple[tuple[str, str], ...] = ()
    job: str | None = None
    corrections: WithCorrections = "apply"
    nct_ids: tuple[str, ...] = ()
    reading: dict[str, Any]
    small: bool


def submit(
    database: Database, caller: Caller, request: JobRequest, *, key: str | None = None, local: bool = False
) -> tuple[str, list[Dispatch]]:
    """The job's id and the steps to publish. The same idempotency `key` and request give the same job."""
    if earlier := _job_for_key(database, caller, request, key):
        return earlier, []
    inline = {
        name: add_dataset(database, caller, INLINE_FILE, io.BytesIO(source.documents.jsonl))
        for name, source in request.sources.items()
        if source.documents is not None
    }
    try:
        with database.write() as sql:
            if not local:
                check_backlog(sql, caller.name, database.settings.limits.backlog)
            job_id = _record(sql, caller, request, inline, key, local)
            return job_id, start_if_free(sql, job_id)
    except NotFoundError as error:
        raise InputError(str(error)) from None
    except (IntegrityError, BacklogError):
        if earlier := _job_for_key(database, caller, request, key):
            return earlier, []
        raise
    finally:
        for dataset in inline.values():
            delete_dataset(database, caller, dataset.id)


def job_with_key(database: Database, caller: Caller, key: str) -> str | None:
    with database.read() as sql:
        found = select(jobs.c.id).filter_by(owner=caller.name, idempotency_key=key).where(jobs.c.state != DELETED)
        job_id: str | None = sql.scalar(found)
    return job_id


def _job_for_key(database: Database, caller: Caller, request: JobRequest, key: str | None) -> str | None:
    if key is None:
        return None
    with database.read() as sql:
        job = sql.execute(select(jobs).filter_by(owner=caller.name, idempotency_key=key)).first()
    if job and job.state == DELETED:
        with database.write() as sql:
            sql.execute(update(jobs).filter_by(id=job.id).values(idempotency_key=None))
        return None
    if job and job.request_digest != request.digest:
        raise ConflictError(f"This Idempotency-Key was used for another request, job {job.id}.")
    return job.id if job else None


def _record(
    sql: Connection, caller: Caller, request: JobRequest, inline: dict[str, Dataset], key: str | None, local: bool
) -> str:
    job_id = new_id("job")
    # Oldest first, the order in which an ending job locks those that wait for it.
    named = jobs.c.id.in_([source.job for source in request.sources.values()])
    sql.execute(select(jobs.c.id).where(named).order_by(jobs.c.created_at).with_for_update(key_share=True))
    sources = {name: _resolve(sql, caller, source, inline.get(name)) for name, source in request.sources.items()}
    resources = {
        option: find_resource(sql, caller, shelf, request.options[option])
        for option, shelf in request.kind.resources.items()
        if request.options[option] is not None
    }
    by_size = "interactive" if all(source.small for source in sources.values()) else "bulk"
    new = insert(jobs).values(
        id=job_id,
        owner=caller.name,
        title=request.title or _title(sql, request, sources, resources.values()),
        kind=request.kind_name,
        state="queued",
        queue=LOCAL if local else request.kind.queue or by_size,
        options=request.options,
        sources=msgspec.to_builtins(sources),
        resources=msgspec.to_builtins(resources),
        idempotency_key=key,
        request_digest=request.digest,
        done=0,
        total=0,
        summary={},
        created_at=Now(),
    )
    job = sql.execute(new.returning(jobs)).one()
    files = {digest for source in sources.values() for _, digest in source.files}
    for digest in sorted(files | {resource.artifact for resource in resources.values()}):
        artifacts.hold(sql, digest, job_id)
    for needed in {source.job for source in sources.values() if source.job}:
        sql.execute(insert(job_needs).values(job=job_id, needs=needed))
    if request.callback:
        sql.execute(insert(callbacks).values(job=job_id, attempts=0, **asdict(request.callback)))
    plan(sql, job, [Step("start")], phase=0)
    return job_id


def _title(
    sql: Connection, request: JobRequest, sources: Mapping[str, StoredSource], resources: Iterable[Resource]
) -> str:
    """A job is called after its main sources or, without any, after the scheme that it changes or learns from."""
    titles = []
    for name in request.kind.sources or sources.keys() & {"input"}:
        stored, inline = sources[name], request.sources[name].documents
        if stored.job:
            titles.append(sql.execute(select(jobs.c.title).filter_by(id=stored.job)).scalar_one())
        elif inline:
            titles.append(_first_of([inline.first_id or "A trial"], inline.jsonl.count(b"\n")))
        else:
            names = [*(file for file, _ in stored.files), *map(str.upper, stored.nct_ids)]
            titles.append(_first_of(names, len(names)))
    titles = titles or [resource.name for resource in resources if resource.shelf == "scheme"]
    return " ".join(" / ".join(dict.fromkeys(titles)).split())[:LONGEST_TITLE]


def _first_of(names: Sequence[str], count: int) -> str:
    shown = [name[:_LONGEST_NAME] for name in names[: 2 if count == 2 else 1]]
    return " and ".join(shown) + (f" and {count - 1:,} more" if count > len(shown) else "")


def _resolve(sql: Connection, caller: Caller, source: Source, inline: Dataset | None) -> StoredSource:
    reading = msgspec.to_builtins(source.reading)
    if source.job is not None:
        job = lock_own_job(sql, caller, source.job)
        # A local job has only its own command to finish it, so nothing waits for one.
        if job.state != "succeeded" and (job.state not in UNFINISHED or job.queue == LOCAL):
            raise InputError(f"Job {job.id} has no result to use: its state is {job.state}.")
        return StoredSource(
            job=job.id, corrections=source.corrections, reading=reading, small=job.queue == "interactive"
        )
    datasets = [inline] if inline else [find_dataset(sql, caller, dataset_id) for dataset_id in source.datasets]
    size = sum(dataset.size for dataset in datasets) + _BYTES_FOR_A_TRIAL * len(source.nct_ids)
    files = tuple((dataset.name, dataset.artifact) for dataset in datasets)
    return StoredSource(files=files, nct_ids=source.nct_ids, reading=reading, small=size <= SMALL_BYTES)
