import json

import duckdb
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import make_url

from eligo.cli.main import main
from eligo.cohort.attrition import AttritionRow, Cdm, attrition, suppressed
from tests.cohort.cdm import Patient, Record, criteria, fill, lab
from tests.lexicon.omop.made_up import ID

TRIAL = criteria(["{C:Asthma}", '{M:ALT} ≤ 3 x ULN => has("ALT", value="<= 3 ULN")'], ["{C:Epilepsy} [/red]"])
WHEEZY = Patient().having("Asthma")
PATIENTS = [
    *[WHEEZY.having(lab("Alanine", 2.1, high=0.7))] * 20,
    *[Patient()] * 12,
    *[Patient().having("Epilepsy")] * 3,
    *[WHEEZY.having(lab("Alanine", 121, high=40))] * 2,
    *[WHEEZY.having("Epilepsy")] * 15,
    WHEEZY.but(visits=()),
]
EXACT = [(52, None), (37, 12), (35, 2), (20, 15)]


@pytest.fixture
def expression(build):
    return build(TRIAL)[0].expression


def duckdb_url(path, patients):
    with duckdb.connect(path) as connection:
        fill(connection, patients)
    return f"duckdb:///{path}"


def counts(rows):
    return [(row.left, row.regained) for row in rows]


def run(tmp_path, definition, url, *options):
    (tmp_path / "cohort.json").write_text(json.dumps(definition))
    return CliRunner().invoke(main, ["attrition", str(tmp_path / "cohort.json"), "--database", url, *options])


def test_duckdb_may_download_no_extension(tmp_path):
    with Cdm(duckdb_url(tmp_path / "cdm.duckdb", [])).session() as connection:
        assert connection.execute("SELECT current_setting('autoinstall_known_extensions')").fetchone() == (False,)


def test_duckdb_is_counted_and_left_unchanged(expression, tmp_path):
    url = duckdb_url(tmp_path / "cdm.duckdb", PATIENTS)
    before = (tmp_path / "cdm.duckdb").read_bytes()
    assert counts(attrition(expression, Cdm(url))) == EXACT
    assert (tmp_path / "cdm.duckdb").read_bytes() == before

    shown = json.loads(run(tmp_path, expression, url, "--format", "json").stdout)["cohorts"][0]["rules"]
    assert [(row["left"], row["regained"]) for row in shown] == [(52, None), (37, 12), ("27-36", "<11"), (20, "≥11")]
    assert "Epilepsy [/red]" in run(tmp_path, expression, url).stdout


def test_postgresql_gives_the_same_counts(expression, postgres_url):
    import psycopg

    with psycopg.connect(make_url(postgres_url).set(drivername="postgresql").render_as_string(False)) as connection:
        connection.execute("CREATE SCHEMA site; SET search_path TO site")
        fill(connection, PATIENTS)
    assert counts(attrition(expression, Cdm(postgres_url, "site"))) == EXACT


@pytest.mark.parametrize(
    ("damage", "warned", "words"),
    [
        ("SELECT 1", [], ""),
        ("DELETE FROM concept_ancestor", [1, 2], "has no descendants for Diabetes mellitus"),
        ("DELETE FROM concept_ancestor WHERE ancestor_concept_id <> descendant_concept_id", [1, 2], "no descendants"),
        (
            f"DELETE FROM concept_ancestor WHERE descendant_concept_id IN ({ID['warfarin']}, {ID['apixaban']})",
            [2],
            "Anti",
        ),
        (f"DELETE FROM concept WHERE concept_id = {ID['Diabetes mellitus']}", [1], "lacks Diabetes mellitus"),
    ],
)
def test_a_rule_whose_concepts_the_cdm_lacks_gets_a_warning(build, tmp_path, damage, warned, words):
    url = duckdb_url(tmp_path / "cdm.duckdb", PATIENTS[:1])
    with duckdb.connect(tmp_path / "cdm.duckdb") as connection:
        connection.execute(damage)
    (cohort,) = build(criteria(["{C:Diabetes}"], ["{D:Anticoagulants}"]))
    result = run(tmp_path, cohort.expression, url, "--format", "json")
    rows = json.loads(result.stdout)["cohorts"][0]["rules"]
    assert [number for number, row in enumerate(rows) if row["warning"]] == warned
    assert (result.stderr.count("Warning:"), words in result.stderr) == (len(warned), True)


def test_someone_with_several_index_events_counts_once(build, tmp_path):
    patients = [
        Patient(visits=(100, 50, 0)).having(Record("Asthma", 200), "Epilepsy"),
        Patient(visits=(100, 0)).having("Asthma", "Epilepsy"),
    ]
    (cohort,) = build(criteria(["{C:Asthma}"], ["{C:Epilepsy}"]), index_event="any")
    database = Cdm(duckdb_url(tmp_path / "cdm.duckdb", patients))
    assert counts(attrition(cohort.expression, database)) == [(2, None), (2, 1), (1, 1)]


@given(st.lists(st.integers(0, 40), min_size=1, max_size=8))
def test_no_small_count_is_shown_or_follows_from_two_that_are(lefts):
    rows = suppressed([AttritionRow("", left) for left in sorted(lefts, reverse=True)], 11)
    shown = [0, *(row.left for row in rows if isinstance(row.left, int))]
    assert not [(a, b) for a in shown for b in shown if 0 < a - b < 11]


@pytest.mark.parametrize(
    ("url", "options", "message"),
    [
        ("cdm.duckdb", [], "must be duckdb:///FILE"),
        ("sqlite:///cdm.db", [], "runs on DuckDB and PostgreSQL"),
        ("duckdb:///missing.duckdb", [], "no DuckDB file"),
        (None, ["--cdm-schema", "elsewhere"], "The database answered"),
        (None, ["--cdm-schema", "main; DROP TABLE person"], "not a plain SQL name"),
        (None, ["--cohort", "2"], "There is no cohort 2"),
    ],
)
def test_a_wrong_database_gets_a_message(expression, tmp_path, url, options, message):
    result = run(tmp_path, expression, url or duckdb_url(tmp_path / "cdm.duckdb", []), *options)
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("definition", "message"),
    [([], "is neither"), ({"format_version": 2}, "format version 2"), ({"PrimaryCriteria": 3}, "circepy cannot use")],
)
def test_a_wrong_definition_gets_a_message(tmp_path, definition, message):
    result = run(tmp_path, definition, "duckdb:///cdm.duckdb")
    assert (result.exit_code, message in result.stderr) == (1, True)
