"""Across trials over HTTP and on the pages, where every count opens exactly what it counted."""

import csv
import io
import re
from html import unescape

import pytest
from sqlalchemy import delete

from eligo import api
from eligo.core.settings import Settings
from eligo.store.tables import profiles


def trial(id, *lines, **registry):
    inclusion, exclusion = ("".join(f"* {line}\n" for line in some.split("; ")) for some in lines)
    return {"id": id, "text": f"Inclusion Criteria:\n{inclusion}Exclusion Criteria:\n{exclusion}", "registry": registry}


TRIALS = [
    trial("a", "HbA1c 7 to 9%; Type 2 diabetes; Signed informed consent", "Stroke within 6 months; Pregnant women"),
    trial("b<i>", "Age over 18 years; Asthma", "A1c > 9%; Stroke within 3 months", maximum_age="75 Years"),
    {"id": "none", "text": ""},
    trial("a", "HbA1c ≤ 53 mmol/mol; Signed informed consent", "Type 1 diabetes; Epilepsy", minimum_age="18 Years"),
]
DRAFT = trial("draft", "HbA1c ≤ 8%; Signed informed consent", "Stroke within 3 months")
COUNT = re.compile(r'<a class="count" href="([^"]*)">([\d,]+)')


@pytest.fixture
def run(http, work):
    def run(route, **body):
        answer = http.post(f"/v1/jobs/{route}", json=body)
        assert answer.status_code == 202, answer.text
        work(answer.json["id"])
        return answer.json["id"]

    return run


@pytest.fixture
def job(run):
    return run("annotate", documents=TRIALS)


def words(response):
    assert response.status_code == 200, response.text
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def check_counts(http, address):
    """Follows each count of a page, and gives them all."""
    counts = {(unescape(link), int(number)) for link, number in COUNT.findall(http.get(address).text)}
    for link, number in counts:
        opened = http.get(link).text
        mark = '<div class="evidence">' if "/categories/criteria" in link else '<li class="trial">'
        listed = opened.count(mark) or len(re.findall(r'href="[^"]*/trials/\d+[^"]*"', opened))
        assert (int(re.search(r"<strong>(\d+) (?:trial|criteri)", opened)[1]), listed) == (number, number), link
    return [number for _, number in counts]


def correct(http, job, position, number, **changes):
    answer = http.post(f"/v1/jobs/{job}/trials/{position + 1}/criteria/{number}", json=changes)
    assert answer.status_code == 200, answer.text


class TestOnEachDatabase:
    @pytest.fixture
    def settings(self, each_database):
        return Settings.from_environment()

    def test_every_count_of_an_annotate_job_opens_what_it_counted(self, http, job):
        correct(http, job, 0, 5, categories=("pregnancy", "gender"))
        correct(http, job, 1, 1, categories=("gender", "age"))
        assert "Gender 1 " in words(http.get(f"/jobs/{job}/prevalence"))
        for page in ("prevalence", "concepts", "thresholds?measure=A1c", "thresholds?measure=age&unit=mo"):
            assert max(check_counts(http, f"/jobs/{job}/{page}")) > 1
            assert "Not counted: 1 without criteria." in words(http.get(f"/jobs/{job}/{page}"))


def test_the_page_the_job_and_the_library_give_one_answer(http, job, run):
    expected = api.to_dict(api.thresholds(TRIALS, "glycated haemoglobin", unit="%"))
    assert [(each["low"], each["high"], each["trials"]) for each in expected["upper"]] == [
        (None, 9, ["a", "b<i>"]),
        (None, 7, ["a"]),
    ]
    for source in ({"job": job}, {"documents": TRIALS}):
        own = run("thresholds", measure="glycated haemoglobin", unit="%", **source)
        assert http.get(f"/v1/jobs/{own}/result").json == expected
    table = http.get(f"/v1/jobs/{own}/result?format=csv").data
    assert table == http.get(f"/jobs/{job}/thresholds/table?measure=a1c").data
    assert len(list(csv.DictReader(io.StringIO(table.decode())))) == 3
    assert "≤ 7 % 1" in words(http.get(f"/jobs/{own}"))
    assert "≤ 53 mmol/mol 1" in words(http.get(f"/jobs/{own}/thresholds?measure=A1C&unit=mmol/mol"))
    assert "No trial sets a limit" in words(http.get(f"/jobs/{job}/thresholds?measure=height"))

    things = run("prevalence", job=job, concepts=True)
    assert http.get(f"/v1/jobs/{things}/result").json == api.to_dict(api.concept_prevalence(TRIALS))
    assert http.get(f"/v1/jobs/{things}/result?format=csv").data == http.get(f"/jobs/{job}/concepts/table").data
    assert "stroke Condition 2 (66.7%)" in words(http.get(f"/jobs/{things}?text=CVA"))

    compared = run("compare", documents=[DRAFT], peers={"documents": TRIALS})
    assert http.get(f"/v1/jobs/{compared}/result").json == api.to_dict(api.compare(DRAFT, TRIALS))
    assert "of 3 with such a limit, 1 stricter , 0 the same, 2 looser" in words(http.get(f"/jobs/{compared}"))


def test_a_job_opens_its_counts_even_after_its_input_is_deleted(http, job, run):
    jobs = [
        run("thresholds", job=job),
        run("prevalence", job=job, concepts=True),
        run("compare", documents=[DRAFT], peers={"job": job}),
        run("prevalence", job=job),
        run("prevalence", documents=TRIALS, labels="all"),
    ]
    opened = f"/jobs/{jobs[2]}/peers?criterion=1&test=1&standing=1&stand=looser"
    assert f'<a href="/jobs/{job}/trials/2">b&lt;i&gt;</a>' in http.get(opened).text
    assert http.delete(f"/v1/jobs/{job}").status_code == 204
    assert "b<i> Criterion 3: A1c > 9%" in words(http.get(opened))
    assert job not in http.get(opened).text
    for own in jobs:
        assert max(check_counts(http, f"/jobs/{own}")) > 1


def test_a_correction_reaches_the_pages_and_later_jobs(http, job, run):
    limit = f"/jobs/{job}/thresholds/trials?measure=HbA1c&side=upper&limit=(,9.0]%25"
    assert "2 trials" in words(http.get(limit))
    assert "epilepsy" in words(http.get(f"/jobs/{job}/concepts"))
    correct(http, job, 1, 3, form='not has("A1c", value="< 9")')
    correct(http, job, 3, 4, form="True")

    assert "1 trial a " in words(http.get(limit))
    assert "≥ 9 % 1" in words(http.get(f"/jobs/{job}/thresholds?measure=HbA1c"))
    assert "No trial names such a thing" in words(http.get(f"/jobs/{job}/concepts?text=epilepsy"))
    lower = {
        how: [each["low"] for each in http.get(f"/v1/jobs/{later}/result").json["lower"]]
        for how in ("apply", "ignore")
        for later in [run("thresholds", job=job, measure="HbA1c", corrections=how)]
    }
    assert lower == {"apply": [7, 9], "ignore": [7]}


def test_a_job_without_stored_profiles_is_counted_from_its_documents(http, job, run, database):
    older = run("annotate", documents=TRIALS)
    with database.write() as sql:
        sql.execute(delete(profiles).filter_by(job=older))
    for each in (job, older):
        correct(http, each, 1, 3, form='not has("A1c", value="< 9")')
    for table in ("thresholds/table?measure=HbA1c", "concepts/table"):
        assert http.get(f"/jobs/{older}/{table}").text == http.get(f"/jobs/{job}/{table}").text


def test_wrong_addresses_and_drafts_are_refused(http, job, run):
    compared, categories = run("compare", documents=[DRAFT], peers={"job": job}), run("prevalence", job=job)
    for wrong in ("", "criterion=9", "criterion=x", "test=0", "criterion=1&test=1&standing=7", "criterion=1&only=x"):
        assert http.get(f"/jobs/{compared}/peers?{wrong}").status_code == 404
    for wrong in (f"{job}/peers", f"{job}/concepts/trials", f"{compared}/thresholds", f"{categories}/concepts"):
        assert http.get(f"/jobs/{wrong}").status_code == 404
    assert "such as % or mmol/mol" in http.get(f"/jobs/{job}/thresholds?measure=A1c&unit=kg").text
    assert "must be one trial" in http.get(f"/v1/jobs/{run('compare', job=job, peers={'job': job})}").json["error"]


def test_a_draft_is_pasted_into_the_form_and_told_that_it_has_no_section(http, job, work):
    started = http.post("/new/compare", data={"input.text": "HbA1c ≤ 8%", "peers.job": job})
    assert started.status_code == 303, started.text
    work(started.location.rpartition("/")[2])
    page = words(http.get(started.location))
    assert "among 3 peers" in page
    assert "No role could be given" in page
