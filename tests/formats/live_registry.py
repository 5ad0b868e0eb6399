"""Against ClinicalTrials.gov itself. The file's name keeps it out of every run that does not name it, CI's too."""

from eligo.core.settings import Settings
from eligo.formats.registry_api import fetch_documents


def test_a_trial_is_fetched_and_an_unknown_id_fails_alone():
    known, unknown = fetch_documents(["NCT02227940", "NCT99999999"], Settings().registry_url)
    assert (known.id, known.status, known.registry["minimum_age"]) == ("NCT02227940", "ok", "18 Years")
    assert "Exclusion Criteria" in known.text
    assert unknown.error == "NCT99999999: not found in ClinicalTrials.gov."
