"""Accepting a job, from the API or from a page's form."""

import hashlib
import logging
from collections.abc import Mapping
from typing import Any

from eligo.core.logs import logging_for
from eligo.gateway.backend import backend, caller, database
from eligo.gateway.callbacks import allowed_url
from eligo.jobs.diff.options import annotation_like
from eligo.jobs.request import JobRequest, parse_request
from eligo.store.jobs import get_job
from eligo.store.submission import submit

log = logging.getLogger(__name__)


def submit_job(kind_name: str, body: Mapping[str, Any], idempotency_key: str | None = None) -> str:
    job_request = parse_request(kind_name, body)
    if job_request.callback:
        allowed_url(job_request.callback.url, database().settings)
    if kind_name == "diff":
        job_request = _with_new_version(job_request, body, idempotency_key)
    job_id, dispatches = submit(database(), caller(), job_request, key=idempotency_key)
    backend().publisher.publish(dispatches)
    with logging_for(job_id):
        log.info("Accepted from %s: %s.", caller().name, kind_name)
    return job_id


def _with_new_version(diff: JobRequest, body: Mapping[str, Any], key: str | None) -> JobRequest:
    """Only an annotate job can be reviewed, so the new version of a job becomes one."""
    old, new = diff.sources["old"].job, diff.sources["new"].job
    if old is None or new or not diff.options["carry_reviews"]:
        return diff
    like = annotation_like(get_job(database(), caller(), old).options, diff.options)
    new = submit_job("annotate", {**body["new"], **like}, key and hashlib.sha256(key.encode()).hexdigest())
    return parse_request("diff", {**body, "new": {"job": new}})
