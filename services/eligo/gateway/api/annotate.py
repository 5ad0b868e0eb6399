"""`/v1/annotate`: an annotate job and its result in one call."""

import json
from collections.abc import Iterator

from flask import Response, jsonify, url_for
from flask_smorest import Blueprint
from marshmallow import Schema

from eligo.core.errors import ConflictError, InputError
from eligo.gateway.api.bodies import read_body
from eligo.gateway.api.documents import DOCUMENT
from eligo.gateway.api.examples import request_body
from eligo.gateway.api.jobs import IdempotencySchema
from eligo.gateway.api.requests import request_schema
from eligo.gateway.api.schemas import JobSchema
from eligo.gateway.api.waiting import awaited, wait_field
from eligo.gateway.backend import database
from eligo.gateway.submitting import submit_job
from eligo.store.results import render_result
from eligo.store.views import job_view

blueprint = Blueprint("annotate", __name__, url_prefix="/v1", description="Annotate a few trials in one call.")

_SECONDS = 20
_ANSWER = {
    "type": "object",
    "properties": {"job": {"type": "string"}, "documents": {"type": "array", "items": DOCUMENT}},
    "required": ["job", "documents"],
}


class PatienceSchema(Schema):
    wait = wait_field(_SECONDS)


@blueprint.post("/annotate")
@blueprint.doc(
    requestBody=request_body(["annotate"]),
    responses={
        "200": {"description": "The documents, in order.", "content": {"application/json": {"schema": _ANSWER}}}
    },
)
@blueprint.arguments(IdempotencySchema, location="headers", as_kwargs=True)
@blueprint.arguments(PatienceSchema, location="query", as_kwargs=True)
@blueprint.alt_response(202, schema=JobSchema, description="The job, which has not ended yet.", success=True)
def annotate(wait: float, key: str | None = None) -> tuple[Response, int, dict[str, str]]:
    """The annotated documents or, if the workers take too long, their job."""
    job = awaited(submit_job("annotate", request_schema("annotate")().load(read_body()), key), wait)
    location = {"Location": url_for("jobs.get_job", job_id=job.id)}
    if not job.finished:
        return jsonify(JobSchema().dump(job_view(job))), 202, location
    if job.state != "succeeded":
        refusal = InputError if job.state == "failed" else ConflictError
        raise refusal(f"Job {job.id} has no result: its state is {job.state}. {job.error or ''}".rstrip())
    _, lines = render_result(database(), job, "jsonl", {})
    return Response(_as_one_object(job.id, lines), mimetype="application/json"), 200, location


def _as_one_object(job_id: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Each chunk is whole lines, and JSON has no line end within a value."""
    yield f'{{"job":{json.dumps(job_id)},"documents":['.encode()
    for position, chunk in enumerate(filter(None, chunks)):
        yield b"," * bool(position) + chunk.rstrip(b"\n").replace(b"\n", b",")
    yield b"]}\n"
