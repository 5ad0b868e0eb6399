"""Jobs, datasets and resources as the JSON that users see, over HTTP and from a local run alike."""

from datetime import UTC, datetime
from typing import Any

from eligo.jobs.registry import formats_of
from eligo.store.catalog import OwnedResource
from eligo.store.datasets import Dataset
from eligo.store.jobs import Job


def job_view(job: Job) -> dict[str, Any]:
    return {
        "id": job.id,
        "owner": job.owner,
        "kind": job.kind,
        "title": job.title,
        "state": job.state,
        "progress": {"done": job.done, "total": job.total},
        "error": job.error,
        "summary": job.summary,
        "options": job.options,
        "formats": list(formats_of(job.kind)),
        "created_at": timestamp(job.created_at),
        "started_at": timestamp(job.started_at),
        "finished_at": timestamp(job.finished_at),
    }


def dataset_view(dataset: Dataset) -> dict[str, Any]:
    return {
        "id": dataset.id,
        "owner": dataset.owner,
        "name": dataset.name,
        "size": dataset.size,
        "created_at": timestamp(dataset.created_at),
    }


def resource_view(resource: OwnedResource) -> dict[str, Any]:
    return {"id": resource.id, "owner": resource.owner, "name": resource.name, "card": resource.card}


def timestamp(seconds: float | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
