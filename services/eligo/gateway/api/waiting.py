"""`?wait=`: a route holds its answer until the job has ended, or refuses the argument."""

import threading

from flask import Response, abort, after_this_request, request
from marshmallow import Schema, fields, validate

from eligo.gateway.backend import caller, database
from eligo.store import jobs

# Each long poll holds a thread. Past this many, a poll returns early, and other requests still get through.
MOST_WAITING = 48
_waiting = threading.BoundedSemaphore(MOST_WAITING)
_SHORT_WAIT_SECONDS = 0.2
_ROUTES_THAT_WAIT = ("annotate.", "jobs.submit_", "jobs.get_job", "jobs.get_result", "jobs.retry_job")


def wait_field(default: float) -> fields.Float:
    description = "Hold the answer for up to this many seconds, until the job has ended."
    return fields.Float(load_default=default, validate=validate.Range(0, 60), metadata={"description": description})


class WaitSchema(Schema):
    wait = wait_field(0)


def awaited(job_id: str, seconds: float) -> jobs.Job:
    if _waiting.acquire(blocking=False):
        try:
            return jobs.wait_for_job(database(), caller(), job_id, seconds)
        finally:
            _waiting.release()
    job = jobs.wait_for_job(database(), caller(), job_id, min(seconds, _SHORT_WAIT_SECONDS))
    if seconds > _SHORT_WAIT_SECONDS and not job.finished:
        after_this_request(_say_refused)
    return job


def refuse_idle_wait() -> None:
    """Runs before every request."""
    waits = (request.endpoint or "").startswith(_ROUTES_THAT_WAIT)
    if "wait" in request.args and request.blueprint and not request.blueprint.startswith("page_") and not waits:
        abort(422, "This route has nothing to wait for. Those that start a job, or get one or its result, take ?wait=.")


def _say_refused(response: Response) -> Response:
    response.headers.update({"Eligo-Wait": "refused", "Retry-After": "1"})
    return response
