import hashlib
import io
import json
import threading
import tracemalloc
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from eligo.core.limits import Limits
from eligo.core.settings import Settings
from eligo.store import tables
from tests.trials import trials

BODY = {"documents": [{"id": "a", "text": "Inclusion Criteria:\n* Asthma"}]}


@pytest.fixture
def settings(each_database, monkeypatch):
    monkeypatch.setenv("ELIGO_MAX_BODY_BYTES", "400000")
    monkeypatch.setenv("ELIGO_MAX_BACKLOG", "4")
    return Settings.from_environment()


def submit(http, body=BODY, **options):
    response = http.post("/v1/jobs/annotate", json=body, **options)
    assert response.status_code == 202, response.json
    return response.json["id"]


def result(http, job):
    return [json.loads(line) for line in http.get(f"/v1/jobs/{job}/result").data.splitlines()]


def refusal(response):
    assert set(response.json) == {"error"}
    assert set(response.json["error"]) == {"code", "message", "details"}
    return response.status_code, response.json["error"]["message"]


def test_a_job_from_acceptance_to_result(http, work):
    accepted = http.post("/v1/jobs/annotate", json=BODY)
    job, location = accepted.json["id"], accepted.headers["Location"]
    assert (accepted.status_code, accepted.json["state"], location) == (202, "queued", f"/v1/jobs/{job}")
    assert refusal(http.get(f"{location}/result"))[0] == 409
    work(job)
    state = http.get(location).json
    assert (state["state"], state["progress"], state["error"]) == ("succeeded", {"done": 1, "total": 1}, None)
    [document] = result(http, job)
    assert [(c["section"], c["text"]) for c in document["criteria"]] == [("inclusion", "Asthma")]
    assert [term["semantic_type"] for term in document["criteria"][0]["terms"]] == ["T047"]
    assert "Asthma" in http.get(f"{location}/result?format=csv").text
    assert refusal(http.get(f"{location}/result?format=pdf"))[0] == 422
    assert refusal(http.post(f"{location}/cancel"))[0] == 409


def test_an_upload_as_a_form_and_as_the_body_read_alike(http, work):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("trials.jsonl", '{"id": "a", "text": "Gout"}\n{broken\n{"id": "b", "text": ""}\n')
    as_form = http.post("/v1/datasets", data={"file": (io.BytesIO(archive.getvalue()), "in.zip")})
    as_body = http.post("/v1/datasets?name=in.zip", data=archive.getvalue())
    jobs = [submit(http, {"dataset": upload.json["id"]}) for upload in (as_form, as_body)]
    assert http.delete(as_form.headers["Location"]).status_code == 204
    for job in jobs:
        work(job)
    first, second = (result(http, job) for job in jobs)
    assert first == second
    assert [document["status"] for document in first] == ["ok", "error", "empty"]
    assert "trials.jsonl" in first[1]["error"]
    assert "2" in first[1]["error"]


def test_a_job_waits_for_the_job_that_it_names(http, work):
    first = submit(http)
    second = submit(http, {"job": first, "split": "lines"})
    work(second)
    assert http.get(f"/v1/jobs/{second}").json["state"] == "queued"
    assert refusal(http.delete(f"/v1/jobs/{first}"))[0] == 409
    work(first)
    work(second)
    assert len(result(http, second)[0]["criteria"]) == 2


def test_cancelling_fails_those_that_wait_and_a_retry_goes_on(http, work):
    first = submit(http)
    second = submit(http, {"job": first})
    assert http.post(f"/v1/jobs/{first}/cancel").json["state"] == "cancelled"
    assert http.get(f"/v1/jobs/{second}").json["error"] == f"Its input, job {first}, ended as cancelled."
    assert refusal(http.post(f"/v1/jobs/{second}/retry"))[0] == 409
    for job in (first, second):
        assert http.post(f"/v1/jobs/{job}/retry").status_code == 202
    for job in (first, second):
        work(job)
    assert result(http, second) == result(http, first)


def test_deleting_leaves_nothing_but_what_others_hold(http, work, database):
    def rows():
        with database.read() as sql:
            return sum(sql.scalar(select(func.count()).select_from(t)) for t in tables.metadata.sorted_tables)

    twins = [submit(http), submit(http)]
    for job in twins:
        work(job)
    assert http.delete(f"/v1/jobs/{twins[0]}").status_code == 204
    assert refusal(http.get(f"/v1/jobs/{twins[0]}"))[0] == 404
    assert result(http, twins[1])[0]["id"] == "a"
    http.delete(f"/v1/jobs/{twins[1]}")
    assert rows() == 0


def test_an_idempotency_key_gives_one_job_even_to_requests_at_once(app, http):
    ids, headers = [], {"Idempotency-Key": "k"}
    threads = [threading.Thread(target=lambda: ids.append(submit(app.test_client(), headers=headers))) for _ in "abcd"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert ids == [ids[0]] * 4
    assert http.get("/v1/jobs").json["total"] == 1
    assert refusal(http.post("/v1/jobs/annotate", json=BODY | {"split": "lines"}, headers=headers))[0] == 409


def test_jobs_are_listed_newest_first_in_pages(http):
    jobs = [submit(http) for _ in range(3)]
    http.post(f"/v1/jobs/{jobs[0]}/cancel")
    page = http.get("/v1/jobs?limit=2&offset=1").json
    assert ([job["id"] for job in page["items"]], page["total"]) == ([jobs[1], jobs[0]], 3)
    assert [job["id"] for job in http.get("/v1/jobs?state=cancelled").json["items"]] == [jobs[0]]


def test_a_long_poll_answers_when_the_job_ends(app, http):
    job = submit(http)
    assert http.get(f"/v1/jobs/{job}?wait=0.05").json["state"] == "queued"
    later = threading.Timer(0.2, app.test_client().post, [f"/v1/jobs/{job}/cancel"])
    later.start()
    assert http.get(f"/v1/jobs/{job}?wait=60").json["state"] == "cancelled"
    later.join()


def test_only_a_small_job_goes_to_the_interactive_queue(http):
    submit(http)
    submit(http, {"documents": trials(200)})
    submit(http, {"documents": trials(201)})
    metrics = http.get("/metrics").text
    assert 'eligo_queue_backlog{queue="interactive"} 1.0' in metrics
    assert 'eligo_queue_backlog{queue="bulk"} 2.0' in metrics


def test_past_the_backlog_a_job_is_refused_until_one_ends(http, settings):
    assert settings.limits == Limits(body_bytes=400_000, backlog=4)
    jobs = [submit(http) for _ in range(4)]
    refused = http.post("/v1/jobs/annotate", json=BODY)
    assert (refusal(refused)[0], refused.headers["Retry-After"]) == (429, "10")
    http.post(f"/v1/jobs/{jobs[0]}/cancel")
    submit(http)


def test_requests_at_once_and_retries_do_not_pass_the_backlog(app, http):
    stopped = submit(http)
    http.post(f"/v1/jobs/{stopped}/cancel")
    together = threading.Barrier(30)

    def send(_):
        together.wait()
        return app.test_client().post("/v1/jobs/annotate", json={"nct_ids": ["NCT00000001"]}).status_code

    with ThreadPoolExecutor(30) as pool:
        assert sorted(pool.map(send, range(30))) == [202] * 4 + [429] * 26
    assert refusal(http.post(f"/v1/jobs/{stopped}/retry"))[0] == 429


@pytest.mark.parametrize("each_database", ["SQLite"], indirect=True)
@pytest.mark.parametrize(
    ("field", "item", "status"), [("documents", "{}", 202), ("documents", "1", 422), ("nct_ids", "1", 422)]
)
def test_a_body_of_tiny_items_costs_little_more_than_its_bytes(http, field, item, status):
    submit(http)
    body = f'{{"{field}": [{",".join([item] * 100_000)}]}}'
    tracemalloc.start()
    try:
        assert http.post("/v1/jobs/annotate", data=body).status_code == status
        assert tracemalloc.get_traced_memory()[1] < 4 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("each_database", ["SQLite"], indirect=True)
def test_a_body_is_the_same_request_however_it_is_laid_out(http, work, database):
    body = {"split": "lines", "documents": [{"text": "≥ 18\u2028\x85\r\n🏠", "id": "é"}, {"id": "b", "text": "Gout"}]}
    loose = json.dumps(body, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    sent = [loose.encode(), loose.encode("utf-16"), json.dumps(body, sort_keys=True)]
    [job] = {http.post("/v1/jobs/annotate", data=data, headers={"Idempotency-Key": "k"}).json["id"] for data in sent}
    work(job)
    assert [{"text": d["text"], "id": d["id"]} for d in result(http, job)] == body["documents"]
    with database.read() as sql:
        stored = sql.scalar(select(tables.jobs.c.request_digest))
    assert stored == hashlib.sha256(json.dumps(["annotate", body], sort_keys=True).encode()).hexdigest()


def test_a_file_of_the_wrong_kind_fails_the_job_with_the_cause(http, work):
    job = submit(http, {"dataset": http.post("/v1/datasets?name=empty.csv", data=b"").json["id"]})
    work(job)
    state = http.get(f"/v1/jobs/{job}").json
    assert state["state"] == "failed"
    assert "empty.csv" in state["error"]


def test_a_bad_document_in_the_body_costs_no_other(http, work):
    job = submit(http, {"documents": [{"id": "a", "text": 5}, {"id": 7, "text": "Gout"}]})
    work(job)
    assert [(document["id"], document["status"]) for document in result(http, job)] == [("a", "error"), ("7", "ok")]


def test_odd_characters_are_only_text(http, work):
    text = "Age \0 ≥ 18 🏠\u2028'; DROP TABLE jobs; --"
    job = submit(http, {"documents": [{"id": "\0<b>", "text": text}, {"id": "lone", "text": "\ud800"}]})
    work(job)
    assert [(d["text"], d["status"]) for d in result(http, job)] == [(text, "ok"), ("", "error")]
    assert refusal(http.get("/v1/jobs/%00"))[0] == 404
    for page, argument in (("thresholds", "measure"), ("criteria", "concept"), ("trials", "id")):
        assert http.get(f"/jobs/{job}/{page}?{argument}=%00").status_code == 200


@pytest.mark.parametrize("each_database", ["SQLite"], indirect=True)
@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ('{"documents": "a\n"}', 400, "control character at: line 1 column 17"),
        ("[]", 400, "must be a JSON object"),
        ("[" * 100_000, 400, "nested too deeply"),
        ('{"documents": "' + "x" * 400_000 + '"}', 413, "400,000 bytes"),
        ("{}", 422, "no input"),
        ('{"documents": []}', 422, "no documents"),
        ('{"documents": ["asthma"]}', 422, "documents.0: Not a valid mapping"),
        ('{"dataset": "nothing"}', 422, "no dataset 'nothing'"),
        ('{"dataset": "a", "job": "b"}', 422, "one way"),
        ('{"nct_ids": ["../x"]}', 422, "nct_ids.0"),
        (json.dumps(BODY | {"split": "words"}), 422, "split: Must be one of: auto, lines"),
        (json.dumps(BODY | {"spilt": "lines"}), 422, "spilt: Unknown field"),
        (json.dumps(BODY | {"lexicon": "/etc/passwd"}), 422, "no lexicon '/etc/passwd'"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_request_is_refused_with_its_cause(http, body, status, message):
    got_status, got_message = refusal(http.post("/v1/jobs/annotate", data=body))
    assert got_status == status
    assert message in got_message
    assert http.get("/v1/jobs").json["total"] == http.get("/v1/datasets").json["total"] == 0


def test_what_does_not_exist_is_404(http):
    asked = [http.get("/v1/jobs/x"), http.get("/v1/jobs/x/result"), http.post("/v1/jobs/x/cancel")]
    asked += [http.delete("/v1/jobs/x"), http.get("/v1/datasets/x"), http.get("/v1/models/x"), http.get("/v2")]
    assert [refusal(response)[0] for response in asked] == [404] * 7
