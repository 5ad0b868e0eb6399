"""`/v1/jobs`."""

from collections import defaultdict
from typing import Any

from flask import Response, request, url_for
from flask_smorest import Blueprint
from marshmallow import Schema, fields, validate

from eligo.gateway.api.bodies import read_body
from eligo.gateway.api.examples import request_body
from eligo.gateway.api.requests import fields_of, request_schema
from eligo.gateway.api.schemas import JobFilterSchema, JobSchema, page_schema, page_view
from eligo.gateway.api.waiting import WaitSchema, awaited
from eligo.gateway.attachments import attachment
from eligo.gateway.backend import backend, caller, database
from eligo.gateway.submitting import submit_job
from eligo.jobs.registry import KINDS, formats_of, kind_for_route, kind_named
from eligo.store import jobs
from eligo.store.paging import Paging
from eligo.store.results import render_result
from eligo.store.views import job_view

Json = dict[str, Any]

blueprint = Blueprint("jobs", __name__, url_prefix="/v1/jobs", description="Start jobs, follow them, fetch results.")


class IdempotencySchema(Schema):
    key = fields.String(
        data_key="Idempotency-Key",
        validate=validate.Length(1, 255),
        metadata={"description": "Sending the same request with the same key again gives the same job."},
    )


def _add_submit_route(route: str, kind_names: list[str]) -> None:
    body = request_body(kind_names)

    @blueprint.post(f"/{route}", endpoint=f"submit_{route}")
    @blueprint.doc(summary=" Or: ".join(kind_named(name).summary for name in kind_names), requestBody=body)
    @blueprint.arguments(IdempotencySchema, location="headers", as_kwargs=True)
    @blueprint.arguments(WaitSchema, location="query", as_kwargs=True)
    @blueprint.response(202, JobSchema)
    def submit(wait: float, key: str | None = None) -> tuple[Json, dict[str, str]]:
        given = read_body()
        kind_name = kind_for_route(route, given.get("task"))
        job_id = submit_job(kind_name, request_schema(kind_name)().load(given), key)
        return job_view(awaited(job_id, wait)), {"Location": url_for(".get_job", job_id=job_id)}


def _job(job_id: str) -> Json:
    return job_view(jobs.get_job(database(), caller(), job_id))


def _kinds_by_route() -> dict[str, list[str]]:
    routes = defaultdict(list)
    for name in KINDS:
        routes[kind_named(name).route].append(name)
    return routes


for _route, _kind_names in _kinds_by_route().items():
    _add_submit_route(_route, _kind_names)


@blueprint.get("")
@blueprint.arguments(JobFilterSchema, location="query", as_kwargs=True)
@blueprint.response(200, page_schema(JobSchema))
def list_jobs(limit: int, offset: int, **filters: str) -> Json:
    """List jobs, newest first."""
    paging = Paging(limit, offset)
    return page_view(jobs.list_jobs(database(), caller(), paging, **filters), paging, job_view)


@blueprint.get("/<job_id>")
@blueprint.arguments(WaitSchema, location="query", as_kwargs=True)
@blueprint.response(200, JobSchema)
def get_job(job_id: str, wait: float) -> Json:
    """A job's state and progress."""
    return job_view(awaited(job_id, wait))


def _result_documentation() -> Json:
    formats = [(name, result_format) for kind in KINDS for name, result_format in formats_of(kind).items()]
    arguments: dict[str, fields.Field[Any]] = {
        "format": fields.String(
            validate=validate.OneOf(sorted({name for name, _ in formats})),
            metadata={"description": "One of the job's `formats`."},
        )
    }
    for view in filter(None, (kind_named(kind).view for kind in KINDS)):
        arguments |= fields_of(view)
    content: Json = {result_format.media_type.partition(";")[0]: {} for _, result_format in formats}
    return {
        "parameters": [{"in": "query", "schema": WaitSchema.from_dict(arguments, name="ResultArguments")}],
        "responses": {
            "200": {
                "description": "The result, streamed. In `jsonl`, each line is an AnnotatedDocument.",
                "content": content,
            }
        },
    }


@blueprint.get("/<job_id>/result")
@blueprint.doc(**_result_documentation())
@blueprint.arguments(WaitSchema, location="query", as_kwargs=True)
def get_result(job_id: str, wait: float) -> Response:
    """The result of a job that has succeeded; 409 for any other."""
    job, view = awaited(job_id, wait), {name: value for name, value in request.args.items() if name != "wait"}
    result_format, chunks = render_result(database(), job, view.pop("format", None), view)
    return attachment(chunks, result_format.media_type, f"{job.id}.{result_format.extension}")


@blueprint.post("/<job_id>/cancel")
@blueprint.response(200, JobSchema)
def cancel_job(job_id: str) -> Json:
    """Stop a job, and the jobs that wait for it."""
    jobs.cancel_job(database(), caller(), job_id)
    return _job(job_id)


@blueprint.post("/<job_id>/retry")
@blueprint.arguments(WaitSchema, location="query", as_kwargs=True)
@blueprint.response(202, JobSchema)
def retry_job(job_id: str, wait: float) -> Json:
    """Go on with a failed or cancelled job from its finished steps and checkpoints."""
    backend().publisher.publish(jobs.retry_job(database(), caller(), job_id))
    return job_view(awaited(job_id, wait))


@blueprint.delete("/<job_id>")
@blueprint.response(204)
def delete_job(job_id: str) -> None:
    """Remove a job with its input and result, stopping it if need be."""
    jobs.delete_job(database(), caller(), job_id)
