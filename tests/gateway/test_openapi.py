"""schemathesis makes requests from our own OpenAPI description. None may get a 500 or an undescribed answer."""

import schemathesis
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from eligo.store import jobs

CHECKS = [not_a_server_error, content_type_conformance, response_schema_conformance]


def test_no_request_breaks_any_operation(app, monkeypatch):
    # No job ends without a worker, so `?wait=60` would get the same answer a minute later.
    wait_for_job = jobs.wait_for_job
    monkeypatch.setattr(jobs, "wait_for_job", lambda database, caller, job, _: wait_for_job(database, caller, job, 0))
    # /readyz rightly answers 503, since no worker runs here.
    api = schemathesis.openapi.from_wsgi("/openapi.json", app).exclude(path="/readyz")
    operations = [found.ok() for found in api.get_all_operations()]
    assert len(operations) >= 25
    for operation in operations:

        @hypothesis_settings(max_examples=12, suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy() | operation.as_strategy(generation_mode=GenerationMode.NEGATIVE))
        def check(case):
            case.call_and_validate(checks=CHECKS)

        check()
