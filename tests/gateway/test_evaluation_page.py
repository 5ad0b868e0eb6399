"""Scores of meaning, from a job's request to its page."""

import pytest

from tests.gateway.test_pages import entity_id, result, words


@pytest.fixture
def evaluated(http, work):
    def run(gold, predicted):
        job = http.post("/v1/jobs/evaluate", json={"gold": gold, "predicted": predicted}).json["id"]
        work(job)
        return job

    return run


def test_a_job_against_itself_counts_what_was_reviewed_unless_asked_for_all(http, work, evaluated):
    trial = {"id": "a", "text": "Exclusion Criteria:\n* Asthma\n* Epilepsy\n* Gout"}
    job = http.post("/v1/jobs/annotate", json={"documents": [trial]}).json["id"]
    work(job)
    asthma = entity_id(result(http, job)[0], "Asthma")
    change = {"main": "disease", f"{asthma}.type": "Observation"}
    assert http.post(f"/jobs/{job}/trials/1/criteria/1", data=change).status_code == 303

    scoring = evaluated({"job": job}, {"job": job})
    reviewed, every = (words(http.get(f"/jobs/{scoring}{query}")) for query in ("", "?criteria=all"))
    assert "reviewed 1 of 3 criteria. Only those are scored." in reviewed
    assert ("References: 1." in reviewed, "References: 3." in every) == (True, True)


def test_rows_with_forms_are_a_gold(http, evaluated):
    row = {"id": "a", "section": "exclusion", "text": "Stroke or gout"}
    forms = 'not (has("Stroke") or has("gout"))', 'not (has("Stroke") and has("gout"))'
    scoring = evaluated(*({"documents": [row | {"form": form}]} for form in forms))
    assert http.get(f"/v1/jobs/{scoring}/result").json["meaning"]["forms"]["outcomes"]["admits"] == 1
    page = words(http.get(f"/jobs/{scoring}"))
    assert "Admits someone who fails 1 100.0%" in page
    assert f"predicted: {forms[1]}" in page
