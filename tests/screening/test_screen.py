"""Doubt, ranking, and what the command and `eligo.api.screen` give."""

import csv
import json
import logging
import tempfile
from dataclasses import replace

import pytest
from click.testing import CliRunner

from eligo.api import screen
from eligo.cli.main import main
from eligo.formats import jsonl
from eligo.review.corrections import Edit
from eligo.review.reviewing import edited
from tests.cohort.cdm import criteria, trial
from tests.screening.trying import ON, fact, patients_of, required, results, tried

HEMOGLOBIN = '{M:Hemoglobin} ≥ 9 g/dL => has("Hemoglobin", value=">= 9")'
LOW = fact("Hb", 8, "g/dL")
TRIAL = trial(criteria([HEMOGLOBIN, "{C:Asthma}"], ["{C:Gout}"]))
TABLE = """Patient,Hb (g/L),Asthma,Gout,Zorblax,Weight (stone/fortnight)
low,85,yes,no,,
blank,,,,yes,3
<i>=close\x1b</i>,120,yes,,,
=fit,120,yes,no,,
"""
RANKED = [("=fit", "pass", 0), ("<i>=close\x1b</i>", "unknown", 1), ("blank", "unknown", 3), ("low", "fail", 0)]


def verdicts(document, *facts, **choices):
    return [own.verdict for own in tried(document, *facts, **choices).criteria]


def test_a_doubtful_reading_can_only_be_checked_until_somebody_accepts_it():
    doubtful = required(f"{HEMOGLOBIN} @ 0.79")
    (own,) = tried(doubtful, LOW).criteria
    assert own.because.startswith("Check this: it was read with a confidence of 0.79. As read, it fails")
    assert (own.verdict, verdicts(doubtful, fact("Hb", 12, "g/dL"))) == ("unknown", ["unknown"])
    assert verdicts(doubtful, LOW, min_confidence=0.79) == ["fail"]
    assert verdicts(edited(doubtful, Edit(criterion=0, accept=True)), LOW, min_confidence=1) == ["fail"]


def test_correcting_a_lead_in_does_not_vouch_for_its_items():
    listed = trial(criteria(["These: => item(1) or item(2) @ 0.3", f"  * {HEMOGLOBIN} @ 0.4", "  * {C:Asthma}"]))
    corrected = edited(listed, Edit(criterion=0, form="item(1) and item(2)"))
    assert tried(corrected, LOW).criteria[0].because.startswith("Check this: criterion 2 was read")
    assert verdicts(edited(corrected, Edit(criterion=1, accept=True)), LOW) == ["fail"]


def test_an_item_of_a_doubtful_lead_in_is_doubtful():
    lines = ["One of these: => True @ {}", "  * {{C:Asthma}}", "  * {{C:Gout}}"]
    doubtful, sure = (trial(criteria([line.format(confidence) for line in lines])) for confidence in (0.3, 0.9))
    assert [tried(document, fact("Asthma", "no")).verdict for document in (doubtful, sure)] == ["unknown", "fail"]


@pytest.mark.parametrize(("registry", "verdict"), [("ALL", "unknown"), ("FEMALE", "fail")])
def test_no_sex_is_turned_away_against_the_registry(registry, verdict):
    document = trial(criteria(['Women need contraception => female and ask("contraception")']), sex=registry)
    assert tried(document, fact("sex", "M")).verdict == verdict


def test_the_registry_speaks_where_the_text_is_silent():
    silent, stating = (
        trial(criteria([line]), minimum_age="18 Years") for line in ("{C:Asthma}", 'Age ≥ 12 years => age(">= 12")')
    )
    assert [(own.number, own.verdict) for own in tried(silent, fact("age", 15)).criteria] == [
        (0, "fail"),
        (1, "unknown"),
    ]
    assert verdicts(stating, fact("age", 15)) == ["pass"]
    assert "but the registry's is 18 Years" in screen(stating, [{"patient": "a", "age": 15}]).warnings[0]


def test_a_patient_needs_only_one_arm():
    document = trial(criteria(["{C:Asthma}", "{C:Gout}"]))
    arms = tuple(replace(own, arm=f"Cohort {name}") for own, name in zip(document.criteria, "AB", strict=True))
    result = tried(replace(document, criteria=arms), fact("Asthma", "no"), fact("Gout"))
    assert (result.verdict, result.arm, result.arms) == ("pass", "Cohort B", {"Cohort A": "fail", "Cohort B": "pass"})


def test_trials_are_ranked_for_a_patient_as_they_are_judged_for_a_trial(monkeypatch):
    monkeypatch.setattr("eligo.screening.screener._PAIRS_AT_ONCE", 6)
    trials = [replace(own, id=str(at)) for at, own in enumerate((required("{C:Gout}"), TRIAL, required("{C:Asthma}")))]
    by_patient, by_trial = (results(trials, patients_of(TABLE), by=by) for by in ("patient", "trial"))
    assert [each.trial for each in by_patient if "close" in each.patient] == ["2", "0", "1"]
    assert sorted(map(repr, by_patient)) == sorted(map(repr, by_trial))
    assert [each.patient for each in results(trials, patients_of(TABLE), by="trial", top=1)][1] == "=fit"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "trial.jsonl").write_bytes(jsonl.encode(TRIAL))
    (tmp_path / "patients.csv").write_text(TABLE)
    return tmp_path / "trial.jsonl", tmp_path / "patients.csv"


@pytest.fixture
def eligo(files):
    arguments = ["screen", str(files[0]), "--patients", str(files[1]), "--on", str(ON)]
    return lambda *more, **given: CliRunner().invoke(
        main, [*arguments, *map(str, more)], catch_exceptions=False, **given
    )


def test_the_command_and_the_function_give_the_same(eligo, files):
    result = eligo("--format", "json")
    found = json.loads(result.stdout)["results"]
    assert [(each["patient"], each["verdict"], each["to_check"]) for each in found] == RANKED
    assert found[3]["criteria"][0] == {"number": 1, "verdict": "fail", "because": "Hb 85 g/L, below 9 g/dL."}
    assert result.stderr == "Names that matched nothing: Zorblax\nUnits that are not known: stone/fortnight\n"
    for patients in (files[1], csv.DictReader(TABLE.splitlines())):
        screening = screen(files[0], patients, on=ON)
        assert [(each.patient, each.verdict, each.to_check) for each in screening.results] == RANKED
        assert screening.unmatched.names == ("Zorblax",)


def test_patients_text_stays_text_in_every_format(eligo, tmp_path):
    table = eligo().stdout
    assert (table.startswith("trial: 1 pass, 2 unknown, 1 fail"), "\x1b" in table) == (True, False)
    rows = list(csv.DictReader(eligo("--format", "csv").stdout.removeprefix("\ufeff").splitlines()))
    assert (rows[0]["patient"], rows[3]["because"]) == ("'=fit", "1: Hb 85 g/L, below 9 g/dL.")
    assert len(eligo("--format", "csv", "--details").stdout.splitlines()) == 1 + 4 * 3
    eligo("--output", tmp_path / "list.html")
    page = (tmp_path / "list.html").read_text()
    assert ("<i>" in page, page.count("☐ pass"), "Ask: Gout?" in page) == (False, 4 * 3, True)


def test_a_trial_that_failed_passes_nobody_and_is_reported(eligo, files):
    files[0].write_bytes(jsonl.encode(TRIAL) + b"{broken\n")
    result = eligo("--format", "json")
    assert [each["verdict"] for each in json.loads(result.stdout)["results"][4:]] == ["unknown"] * 4
    assert (result.exit_code, "1 of 2 trials could not be applied" in result.stderr) == (1, True)


def test_patients_are_neither_stored_nor_logged(eligo, files, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("ELIGO_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "no such folder"))
    caplog.set_level(logging.DEBUG)
    assert eligo().exit_code == 0
    assert ([path for path in tmp_path.rglob("*") if path not in files], caplog.text) == ([], "")


def test_more_facts_can_come_from_standard_input(eligo):
    assert eligo("--patients", "-", input="patient,Gout\nblank,yes").stdout.startswith(
        "trial: 1 pass, 1 unknown, 2 fail"
    )
