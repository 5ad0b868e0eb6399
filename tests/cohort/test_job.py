"""The job through the real command line and real workers."""

import csv
import json
import re
import sys
import typing
from contextlib import closing

import duckdb
import pytest
from click.testing import CliRunner

from eligo.cli.main import main
from eligo.cli.running.local import LocalService
from eligo.cohort import sql
from eligo.core.settings import Settings
from eligo.formats import jsonl
from tests.cohort.cdm import Patient, criteria, fill, trial
from tests.lexicon.omop.made_up import ID, write_athena

PLAIN = ["Age 18 years or older", "Type 2 diabetes mellitus"]


def eligo(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def cohort(tmp_path):
    """`eligo cohort` on a trial with two arms that is annotated already."""
    assert eligo("lexicon", "import", write_athena(tmp_path / "athena"), "--name", "omop", "-j1").exit_code == 0
    marked = "Inclusion Criteria:\n\nCohort A:\n\n* {C:Asthma}\n\nCohort B:\n\n* {C:Wheezing}\n* {C:Epilepsy}"
    (tmp_path / "trial.jsonl").write_bytes(jsonl.encode(trial(marked)))
    return lambda *options, source="trial.jsonl": eligo(
        "cohort", tmp_path / source, "--vocabulary", "omop", "-j1", *options
    )


def test_every_format_of_the_result(cohort):
    assert "Cohort 2: trial, Cohort B\n1 translated, 1 chart review" in cohort().stdout
    rows = list(csv.DictReader(cohort("--format", "csv").stdout.lstrip("\ufeff").splitlines()))
    assert [(row["text"], row["status"]) for row in rows] == [
        ("Asthma", "translated"),
        ("Wheezing", "review"),
        ("Epilepsy", "translated"),
    ]
    assert "Choose one" in cohort("--format", "atlas").stderr
    atlas = cohort("--format", "atlas", "--cohort", 2, "--index-from", "2020-01-31")
    assert json.loads(atlas.stdout)["PrimaryCriteria"]["CriteriaList"] == [
        {"VisitOccurrence": {"OccurrenceStartDate": {"Op": "gte", "Value": "2020-01-31"}}}
    ]
    assert "1 of 3 criteria are translated in part or not at all" in atlas.stderr
    script = cohort("--format", "sql", "--dialect", "duckdb", "--cdm-schema", "main", "--cohort-table", "cohort").stdout
    with duckdb.connect() as connection:
        fill(connection, [Patient().having("Epilepsy"), Patient().having("Asthma"), Patient()])
        connection.execute(script)
        assert sorted(row[:2] for row in connection.execute("SELECT * FROM cohort").fetchall()) == [(1, 1), (2, 0)]


def test_a_second_table_of_concept_overrides_is_not_passed_over(cohort, tmp_path):
    (tmp_path / "site.csv").write_text(f"text,concept_id\nwheezing,{ID['Asthma']}\n")
    with closing(LocalService(Settings.from_environment())) as local:
        tables = {"datasets": [local.upload(tmp_path / "site.csv")] * 2}
        trials = local.upload(tmp_path / "trial.jsonl")
        job = local.submit("cohort", dataset=trials, vocabulary="omop", concept_overrides=tables)
        local.work(job, processes=1)
        assert "one table, not 2" in local.job(job)["error"]


def test_both_kinds_of_override_reach_the_job(cohort, tmp_path):
    (tmp_path / "site.csv").write_text(f"text,concept_id\nwheezing,{ID['Asthma']}\n")
    (tmp_path / "edits.csv").write_text("trial,criterion,rule\nTRIAL,3,off\n")
    options = ("--concept-overrides", tmp_path / "site.csv", "--overrides", tmp_path / "edits.csv")
    account = json.loads(cohort("--format", "json", *options).stdout)["cohorts"][1]["account"]
    assert [entry["status"] for entry in account] == ["translated", "off"]
    (tmp_path / "edits.csv").write_text("trial,criterion,rule\nother,3,off\n")
    assert "edits.csv, line 2: the input has no trial 'other'" in cohort(*options).stderr


def test_what_cannot_be_done_is_refused(cohort, tmp_path, monkeypatch):
    (tmp_path / "empty.jsonl").write_bytes(jsonl.encode(trial("Please contact site for information. => True")))
    refused = cohort(source="empty.jsonl")
    assert (refused.exit_code, "REFUSED" in refused.stdout) == (1, True)
    assert cohort("--index-from", "2021-01-01", "--index-to", "2020-01-01").exit_code == 2
    assert cohort("--cdm-schema", "a b").exit_code == 2
    assert "is no event of this vocabulary" in cohort("--index-concept", 8507).stderr
    monkeypatch.setitem(sys.modules, "circe", None)
    assert 'pip install ".[cohort]"' in cohort().stderr


def test_plain_text_goes_through_the_real_model_and_real_workers(service, tmp_path):
    (tmp_path / "trial.txt").write_text(criteria(PLAIN))
    server = ("--server", service.url)
    assert eligo("lexicon", "import", write_athena(tmp_path / "athena"), "--name", "made-up", *server).exit_code == 0
    result = eligo("cohort", tmp_path / "trial.txt", "--vocabulary", "made-up", "--format", "json", *server)
    account = json.loads(result.stdout)["cohorts"][0]["account"]
    assert [(entry["text"], 0 <= entry["confidence"] <= 1) for entry in account] == [(line, True) for line in PLAIN]


def test_bigquery_is_written_for_a_ratio_to_a_limit(build):
    (made,) = build(
        criteria(
            [
                '{M:ALT} ≤ 2.5 x ULN within 3 days => has("ALT", value="<= 2.5 ULN", within=3)',
                '{M:Hemoglobin} > 9 g/dL within 1 day => has("Hemoglobin", value="> 9", within=1)',
            ]
        ),
        values="latest",
    )
    assert "NULLIF(C.range_high, 0)), 6) > 2.5000" in sql.script(made.expression, sql.Target(dialect="bigquery"))


def test_the_dialects_are_circepys():
    from circe.sqlrender import get_supported_dialects

    assert list(typing.get_args(sql.Dialect)) == get_supported_dialects()


@pytest.mark.parametrize("dialect", ["oracle", "sql server"])
def test_translating_by_shape_gives_what_circepy_gives(build, dialect):
    from circe.sqlrender import translate

    def tokens(text):
        return re.findall(r"\w+|\S", re.sub(r"--.*", "", text))

    (made,) = build(
        criteria(exclusion=['{M:ALT} > 2.5 x ULN within 30 days => not has("ALT", value="> 2.5 ULN", within=30)'])
    )
    rule = next(text for text in sql.statements(made.expression, sql.Target()) if "INTO #Inclusion_0" in text)
    assert tokens(sql.translated(rule, dialect)) == tokens(translate(rule, dialect, session_id="eligo000"))
