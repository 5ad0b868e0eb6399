import json

import pytest

from eligo.client import Client, JobFailedError, ServiceError
from tests.running import HTTP, free_port
from tests.trials import trials


def test_upload_submit_iterate_and_delete(service, tmp_path):
    path = tmp_path / 'trials "2026" é.jsonl'
    documents = [*trials(2), {"id": "odd", "text": "Gout\u2028Asthma\x85"}]
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    job = service.submit("annotate", dataset=service.upload(path))
    assert [(d["id"], d["text"]) for d in service.results(job)] == [(d["id"], d["text"]) for d in documents]
    assert job in [listed["id"] for listed in service.list("jobs")]
    service.delete("jobs", job)
    with pytest.raises(ServiceError, match="There is no job") as refused:
        service.job(job)
    assert refused.value.status == 404


def test_the_workers_answer_a_small_request_in_one_call(service):
    answer = HTTP.post(f"{service.url}/v1/annotate?wait=60", json={"documents": trials(2)}, timeout=70).json()
    assert answer["documents"] == list(service.results(answer["job"]))


def test_waiting_raises_a_failed_job_s_cause(service, tmp_path):
    (tmp_path / "empty.txt").touch()
    job = service.submit("annotate", dataset=service.upload(tmp_path / "empty.txt"))
    with pytest.raises(JobFailedError, match=r"empty\.txt"):
        service.wait(job)


def test_waiting_can_time_out(service):
    job = service.submit("annotate", documents=trials(1000))
    with pytest.raises(TimeoutError):
        service.wait(job, timeout=0)
    assert service.cancel(job)["state"] == "cancelled"


def test_a_service_that_is_not_there_is_reported():
    with Client(f"http://127.0.0.1:{free_port()}") as client, pytest.raises(ServiceError, match="cannot be reached"):
        client.job("any")
