"""What the pages do with what they are sent. How they behave in a browser is in test_browser.py."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.core.settings import Settings
from eligo.documents.criterion import Criterion
from eligo.documents.entity import Entity
from eligo.gateway.pages.highlighting import lay_out
from eligo.jobs.registry import KINDS
from tests.gateway.forms import Form, words

TRIALS = [
    {"id": "a", "text": "Inclusion Criteria:\n* HbA1c 7 to 9%\n* Asthma\nExclusion Criteria:\n* Epilepsy"},
    {"id": "b", "text": "Exclusion Criteria:\n* HbA1c > 9%\n* Age under 18 years\n* 50% stenosis"},
    {"id": "c", "text": ""},
]


@pytest.fixture
def settings(each_database):
    return Settings.from_environment()


@pytest.fixture
def job(http, work):
    job = http.post("/v1/jobs/annotate", json={"documents": TRIALS}).json["id"]
    work(job)
    return job


def result(http, job, **arguments):
    return [json.loads(line) for line in http.get(f"/v1/jobs/{job}/result", query_string=arguments).data.splitlines()]


def entity_id(document, text):
    return next(entity["id"] for entity in document["entities"] if entity["text"] == text)


def test_corrections_stand_beside_the_output_feed_later_jobs_and_can_be_undone(http, job, work):
    original = result(http, job)
    asthma, epilepsy = (entity_id(original[0], text) for text in ("Asthma", "Epilepsy"))
    change = {"main": "allergy", "also": ["drug"], f"{asthma}.type": "Observation", f"{asthma}.concept": "ELIGO:gout"}
    assert http.post(f"/jobs/{job}/trials/1/criteria/2", data=change).status_code == 303
    http.post(f"/jobs/{job}/trials/1/criteria/3", data={"main": "disease", f"{epilepsy}.removed": "on"})

    [corrected] = result(http, job, corrections="only")
    entities = {entity["id"]: entity for entity in corrected["entities"]}
    assert [category["id"] for category in corrected["criteria"][1]["categories"]] == ["allergy", "drug"]
    assert (entities[asthma]["type"], entities[asthma]["concepts"][0]["id"]) == ("Observation", "ELIGO:gout")
    assert epilepsy not in entities
    assert corrected["criteria"][2]["logic"] != original[0]["criteria"][2]["logic"]
    assert result(http, job) == original
    assert "1 criterion" in words(http.get(f"/jobs/{job}/criteria?category=allergy"))

    scoring = http.post("/v1/jobs/evaluate", json={"gold": {"job": job}, "predicted": {"job": job}}).json["id"]
    counting = http.post("/v1/jobs/prevalence", json={"job": job}).json["id"]
    for later in (scoring, counting):
        work(later)
    assert http.get(f"/v1/jobs/{scoring}/result").json["matches"]["spurious"]["count"] == 1
    assert "Allergy 1" in words(http.get(f"/jobs/{counting}"))

    for line in (2, 3):
        http.post(f"/jobs/{job}/trials/1/criteria/{line}", data={"undo": ""})
    assert (result(http, job, corrections="only"), result(http, job, corrections="apply")) == ([], original)


def test_wrong_addresses_and_corrections_are_refused(http, job):
    asthma = entity_id(result(http, job)[0], "Asthma")
    for wrong in ({"main": "nonsense"}, {f"{asthma}.role": "maybe"}, {f"{asthma}.concept": "1; DROP"}):
        assert http.post(f"/jobs/{job}/trials/1/criteria/2", data={"main": "disease"} | wrong).status_code == 422
    for path in ("trials/4", "trials/1/criteria/4", "trials/99999999999", "instances"):
        assert http.get(f"/jobs/{job}/{path}").status_code == 404
    assert "holds no criteria" in words(http.get(f"/jobs/{job}/trials/3?order=category"))
    assert http.get(f"/jobs/{job}/criteria?page=99999999999999999999").location == f"/jobs/{job}/criteria"


@pytest.mark.parametrize("each_database", ["SQLite"], indirect=True)
class TestWithoutJobs:
    def test_the_status_page_says_that_no_worker_serves_a_queue(self, http):
        assert "No worker serves the heavy queue. Start one with eligo worker --queues heavy" in words(http.get("/"))

    @pytest.mark.parametrize("kind", KINDS)
    def test_every_kind_has_a_form(self, http, kind):
        assert words(http.get(f"/new/{kind}")).endswith("Start")

    def test_a_refused_form_keeps_what_was_typed(self, http):
        refused = http.post("/new/cluster", data={"input.text": "\nMy <b>trial", "threshold": "2"})
        assert refused.status_code == 422
        assert ">\n\nMy &lt;b&gt;trial</textarea>" in refused.text
        assert list(Form(http, refused).errors) == ["threshold"]


@given(st.data())
def test_each_entity_is_drawn_under_exactly_its_characters(data):
    text = "🏠 " + " ".join(data.draw(st.lists(st.text("ab🏠", min_size=1, max_size=3), min_size=1, max_size=6)))
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=5, unique=True).map(sorted)
    entities = [
        Entity(id=f"T{number}", type="Drug", spans=tuple(zip(cuts[::2], cuts[1::2], strict=False)))
        for number, cuts in enumerate(data.draw(st.lists(edges, max_size=5)))
    ]
    pieces = lay_out(text, Criterion(start=0, end=len(text)), entities)
    assert "".join(piece.text for piece in pieces) == text
    for entity in entities:
        drawn = (p.text for p in pieces if any(s and s.entity is entity and not s.gap for s in p.lanes))
        assert "".join(drawn) == "".join(text[start:end] for start, end in entity.spans)
