"""`POST /v1/annotate`, and `?wait=` on every route. Real workers answer in tests/service/test_client.py."""

import threading

import jsonschema_rs
import pytest

from eligo.gateway.api import waiting
from eligo.store import jobs

BODY = {"documents": [{"id": "a", "text": "Asthma", "section": "exclusion"}, {"id": "b", "text": "Asthma"}]}


@pytest.fixture
def worked_while_waiting(monkeypatch, work):
    """The job is done in the time that a request waits, and only if it waits."""
    wait_for_job = jobs.wait_for_job

    def working(database, caller, job_id, seconds):
        if seconds >= 1:
            work(job_id)
        return wait_for_job(database, caller, job_id, seconds)

    monkeypatch.setattr(jobs, "wait_for_job", working)


def test_a_small_request_is_answered_in_one_call(http, worked_while_waiting):
    answer = http.post("/v1/annotate", json=BODY)
    assert (answer.status_code, answer.headers["Location"]) == (200, f"/v1/jobs/{answer.json['job']}")
    barred, bare = answer.json["documents"]
    assert ([entity["role"] for entity in barred["entities"]], barred["warnings"]) == (["forbidden"], [])
    assert "No role could be given" in bare["warnings"][0]
    documents = http.post("/v1/annotate", json=BODY | {"section": "inclusion"}).json["documents"]
    assert [document["entities"][0]["role"] for document in documents] == ["forbidden", "required"]


def test_without_a_worker_the_answer_is_the_job(http, work):
    key = {"Idempotency-Key": "once"}
    body = {"documents": [{"id": "a", "text": "Asthma"}]}
    answer = http.post("/v1/annotate?wait=0.05", json=body, headers=key)
    assert (answer.status_code, answer.json["state"]) == (202, "queued")
    work(answer.json["id"])
    assert http.post("/v1/annotate", json=body, headers=key).json["job"] == answer.json["id"]


def test_a_job_that_fails_gives_its_cause(http, worked_while_waiting):
    dataset = http.post("/v1/datasets?name=trials.csv", data="a,b\n1,2\n").json["id"]
    answer = http.post("/v1/annotate", json={"dataset": dataset, "text_column": "nowhere"})
    assert (answer.status_code, "nowhere" in answer.json["error"]["message"]) == (422, True)


def test_openapi_describes_each_field_of_the_document(http, worked_while_waiting):
    text = "Inclusion Criteria:\n* Women aged 18 to 65\n* HbA1c < 9%\nExclusion Criteria:\n* Stroke within 6 months"
    [document] = http.post("/v1/annotate", json={"documents": [{"id": "a", "text": text}]}).json["documents"]
    described = http.get("/openapi.json").json
    assert list(described["components"]["schemas"]["AnnotatedDocument"]["properties"]) == list(document)
    schema = {"$ref": "#/components/schemas/AnnotatedDocument", "components": as_json_schema(described["components"])}
    jsonschema_rs.validate(schema, document)
    document["criteria"][0]["logic"]["op"] = "xor"
    assert not jsonschema_rs.is_valid(schema, document)


def as_json_schema(part):
    """OpenAPI 3.0's `nullable`, in the words of JSON Schema."""
    if not isinstance(part, dict):
        return [as_json_schema(each) for each in part] if isinstance(part, list) else part
    inner = {name: as_json_schema(value) for name, value in part.items() if name != "nullable"}
    return {"anyOf": [inner, {"type": "null"}]} if part.get("nullable") else inner


def test_each_route_that_takes_wait_honours_it(http, worked_while_waiting):
    def queued():
        return http.post("/v1/jobs/annotate", json={"documents": [{"id": "a", "text": "Asthma"}]}).json["id"]

    assert http.post("/v1/jobs/thresholds?wait=5", json=BODY).json["state"] == "succeeded"
    assert http.get(f"/v1/jobs/{queued()}?wait=5").json["state"] == "succeeded"
    job = queued()
    assert http.get(f"/v1/jobs/{job}/result").status_code == 409
    http.post(f"/v1/jobs/{job}/cancel")
    assert http.post(f"/v1/jobs/{job}/retry?wait=5").json["state"] == "succeeded"
    assert http.get(f"/v1/jobs/{queued()}/result?wait=5&format=rules-csv").status_code == 200


def test_every_other_route_refuses_it_and_so_does_each_for_a_wrong_number(http):
    for path, operations in http.get("/openapi.json").json["paths"].items():
        address = path.format(**dict.fromkeys(arguments_in(path), 1))
        for method, operation in operations.items():
            if method != "parameters":
                waits = any(each.get("name") == "wait" for each in operation.get("parameters", ()))
                answer = http.open(f"{address}?wait={61 if waits else 1}", method=method)
                assert (answer.status_code, "wait" in answer.json["error"]["message"]) == (422, True), (method, path)


def arguments_in(path):
    return [part.strip("{}") for part in path.split("/") if part.startswith("{")]


def test_a_gateway_with_no_thread_to_spare_says_that_it_did_not_wait(http, monkeypatch):
    monkeypatch.setattr(waiting, "_waiting", threading.BoundedSemaphore(0))
    answer = http.post("/v1/annotate?wait=60", json={"documents": [{"id": "a", "text": "Asthma"}]})
    assert (answer.status_code, answer.headers["Eligo-Wait"]) == (202, "refused")
