"""The diff job, its page and its command. Readings are stated, so no model runs."""

import csv
import json
import re
from dataclasses import replace
from html import unescape
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from eligo.cli.main import main
from eligo.formats import jsonl
from tests.review.amendments.trials import trial

OLD = trial(
    """Inclusion Criteria:
1. Hemoglobin ≥ 10 g/dL | has("Hemoglobin", value=">= 10")
2. Asthma or gout | has("Asthma") and has("gout")
Exclusion Criteria:
3. Acne | not has("Acne")"""
)
NEW = trial(
    """Inclusion Criteria:
- Asthma or gout. | has("Asthma") and has("gout")
- Hemoglobin ≥ 9 g/dL | has("Hemoglobin", value=">= 9")
Exclusion Criteria:
- <b>Stroke</b> <script>\x1b[2J | not has("Stroke")"""
)
EITHER = 'has("Asthma") or has("gout")'
CHANGES = [("same", None), ("changed", "wider"), ("removed", "wider"), ("added", "narrower")]


@pytest.fixture(autouse=True)
def stated_readings(monkeypatch):
    def annotate(document, *_, **__):
        known = {own.text.strip(): own for own in (OLD, NEW)}.get(document.text.replace("\r", "").strip())
        return replace(known, id=document.id) if known else replace(document, status="error", error="Too long.")

    monkeypatch.setattr("eligo.jobs.annotation_steps.annotator_for", lambda *_: SimpleNamespace(annotate=annotate))


def given(**texts):
    return {"documents": [{"id": id, "text": getattr(own, "text", own)} for id, own in texts.items()]}


@pytest.fixture
def run(http, work):
    def run(kind, **body):
        response = http.post(f"/v1/jobs/{kind}", json=body)
        assert response.status_code == 202, response.text
        finish()
        return response.json["id"]

    def finish():
        for job in reversed(http.get("/v1/jobs").json["items"]):
            work(job["id"])

    run.finish = finish
    return run


@pytest.fixture
def reviewed(http, run):
    job = run("annotate", **given(a=OLD))
    for number, change in ((1, {"accept": True}), (2, {"form": EITHER})):
        assert http.post(f"/v1/jobs/{job}/trials/1/criteria/{number}", json=change).status_code == 200
    return job


def trials(http, job):
    return http.get(f"/v1/jobs/{job}/result").json["trials"]


def changes(found):
    return [(row["change"], row["effect"]) for row in found["criteria"]]


def accepted(http, job):
    return [own["form"] for own in http.get(f"/v1/jobs/{job}/trials/1").json["criteria"] if own["accepted"]]


def test_two_lone_trials_pair_whatever_their_ids(http, run):
    job = run("diff", old=given(first=OLD), new=given(second=NEW))
    (found,) = trials(http, job)
    assert (found["id"], found["old_id"], changes(found)) == ("second", "first", CHANGES)
    assert [found["criteria"][1][side] for side in ("old", "new")] == ["Hemoglobin ≥ 10 g/dL", "Hemoglobin ≥ 9 g/dL"]
    rows = csv.DictReader(http.get(f"/v1/jobs/{job}/result?format=csv").data.decode("utf-8-sig").splitlines())
    assert [(row["change"], row["effect"] or None) for row in rows] == CHANGES
    assert http.get(f"/v1/jobs/{run('prevalence', job=job)}").json["summary"]["documents"] == 1


def test_several_pair_by_id_and_one_that_fails_costs_no_other(http, run, monkeypatch):
    monkeypatch.setattr("eligo.jobs.diff.stages._TRIALS_IN_A_STEP", 2)
    job = run("diff", old=given(a=OLD, b=OLD, c=OLD, d=OLD), new=given(e=NEW, d="Broken", B=NEW, a=OLD))
    found = [(each["id"], each["number"], each["change"], each["error"]) for each in trials(http, job)]
    assert found == [
        ("e", 1, "added", None),
        ("d", 2, None, "The new version failed: Too long."),
        ("B", 3, "changed", None),
        ("a", 4, "same", None),
        ("c", None, "removed", None),
    ]
    assert "1 changed, 1 added, 1 removed, 1 failed, 1 same" in http.get(f"/jobs/{job}").text


@pytest.mark.parametrize("each_database", ["SQLite", "PostgreSQL"], indirect=True)
def test_reviews_carry_over_once_and_can_be_undone(each_database, http, run, reviewed):
    job = run("diff", old={"job": reviewed}, new=given(a=NEW))
    new = http.get(f"/v1/jobs/{job}").json["summary"]["new_job"]
    assert (accepted(http, new), trials(http, job)[0]["reviews"]) == ([EITHER], 1)
    run("diff", old={"job": reviewed}, new={"job": new})
    assert [entry["action"] for entry in http.get(f"/v1/jobs/{new}/corrections").json["items"]] == ["carried over"]
    assert http.post(f"/v1/jobs/{new}/corrections/1/undo").status_code == 200
    run("diff", old={"job": reviewed}, new={"job": new}, carry_reviews=False)
    assert (accepted(http, new), len(accepted(http, reviewed))) == ([], 2)


def test_a_request_that_is_sent_again_or_refused_makes_no_more_jobs(http, reviewed):
    body = {"old": {"job": reviewed}, "new": given(a=NEW)}
    assert http.post("/v1/jobs/diff", json=body | {"split": "never"}).status_code == 422
    first, again = (http.post("/v1/jobs/diff", json=body, headers={"Idempotency-Key": "k"}).json for _ in range(2))
    assert (first["id"], http.get("/v1/jobs").json["total"]) == (again["id"], 3)


def test_the_page_marks_the_words_and_leads_to_the_editor(http, run, reviewed):
    assert f"/new/diff?old.job={reviewed}" in http.get(f"/jobs/{reviewed}/trials").text
    started = http.post("/new/diff", data={"old.job": reviewed, "new.text": NEW.text, "carry_reviews": "on"})
    run.finish()
    page = http.get(started.location).text
    for part in ("≥ <del>10</del> g/dL", "≥ <ins>9</ins> g/dL", "≥ 10 → ≥ 9 g/dL: wider", "carried over: 1"):
        assert part in page
    assert "<script>\x1b" not in page
    assert [own.count("= same") for own in (page, http.get(f"{started.location}?show=all").text)] == [0, 1]
    queue, editor = (re.search(rf'href="([^"]*/{part}[^"]*)"', page)[1] for part in ("review", "criteria"))
    assert "Hemoglobin" in http.get(editor).text
    assert http.get(unescape(queue), follow_redirects=True).status_code == 200


def eligo(*arguments):
    return CliRunner().invoke(main, ["diff", *map(str, arguments), "-q"], catch_exceptions=False)


def test_the_command_takes_files_and_jobs(http, reviewed, tmp_path):
    old, new = tmp_path / "old.jsonl", tmp_path / "new.txt"
    old.write_bytes(http.get(f"/v1/jobs/{reviewed}/result?corrections=apply").data)
    new.write_text(NEW.text)
    table = eligo(old, new).stdout
    assert table.startswith("a → new: 1 changed, 1 added, 1 removed, 1 same\n  Reviews carried over: 1\n")
    assert ("Changed, inclusion criterion 2 (was 1)" in table, "\x1b" in table) == (True, False)
    first = jsonl.decode(eligo(old, new, "--format", "jsonl").stdout).criteria[0]
    assert (first.form, first.confidence, first.reader) == (EITHER, 1, "person")

    result = eligo(reviewed, new, "--format", "json")
    assert changes(json.loads(result.stdout)["trials"][0]) == CHANGES
    assert accepted(http, re.search(r"new version is job (\S+)\.", result.stderr)[1]) == [EITHER]

    new.write_text("Broken")
    assert (eligo(old, new).exit_code, eligo("-", "-").exit_code) == (1, 2)
