"""The second promise: what the release stored opens whole, means what it meant, and can be built on."""

import csv
import json
from datetime import date, timedelta

import duckdb
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from click.testing import CliRunner

from eligo.cli.main import main
from eligo.store.database import REVISION
from eligo.store.tables import is_described, metadata
from tests.cohort.cdm import TABLES
from tools.record_release import inputs

on_each_database = pytest.mark.parametrize("database_kind", ["SQLite", "PostgreSQL"])

# The diabetes trial as it was corrected and overridden. Everyone has diabetes too.
PATIENTS = {
    "plain": {},
    "child": {"age": 12},
    "hemoglobin between the written limit and the override": {"hemoglobin": 10},
    "stroke between the written window and the override": {"Stroke": 270},
    "old stroke": {"Stroke": 800},
    "asthma, allowed by a correction": {"Asthma": 10},
    "epilepsy": {"Epilepsy": 10},
    "anemia, removed by a correction": {"Anemia": 10},
    "warfarin, corrected to another concept": {"warfarin": 10},
    "that other concept": {"apixaban": 10},
    "gout, turned off by an override": {"Gout": 10},
}
ELIGIBLE = {
    "plain",
    "old stroke",
    "asthma, allowed by a correction",
    "anemia, removed by a correction",
    "warfarin, corrected to another concept",
    "gout, turned off by an override",
}


def lost(old, new, path=""):
    """Where `new` lacks or changes something of `old`. It may have more fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        kept = old.keys() - {"format_version"}
        return [place for key in kept for place in lost(old[key], new.get(key, ...), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for n, pair in enumerate(zip(old, new, strict=True)) for place in lost(*pair, f"{path}[{n}]")]
    return [] if old == new else [f"{path}: {old!r} became {new!r}"]


def parsed(format_name, text):
    """None for the formats that are there for people to read."""
    if format_name in ("json", "atlas"):
        return json.loads(text)
    if format_name == "jsonl":
        return [json.loads(line) for line in text.splitlines()]
    if format_name in ("csv", "entities-csv", "sheet", "criteria", "linkage"):
        return list(csv.DictReader(text.splitlines(keepends=True)))
    return None


def documents(site, job_id, **view):
    return parsed("jsonl", site.result(job_id, "jsonl", **view))


def annotated(site, text, **options):
    job = site.run("annotate", {"documents": [{"id": "new", "text": text}], **options})
    return documents(site, job["id"])[0]


def leaves(logic, sign=True):
    """Each thing that a tree asks about, with whether having it helps a candidate to pass."""
    if logic["op"] == "has":
        return [(logic["entity"], sign)]
    return [leaf for child in logic["children"] for leaf in leaves(child, sign != (logic["op"] == "not"))]


@pytest.fixture(scope="module")
def cdm(tmp_path_factory):
    path, today = tmp_path_factory.mktemp("cdm") / "cdm.duckdb", date(2024, 6, 15)
    known = {name: (domain, n) for domain, concepts in inputs.CONCEPTS.items() for n, name in concepts.items()}
    with duckdb.connect(path) as connection:

        def add(table, *cells):
            cells += (None,) * (TABLES[table].count(",") + 1 - len(cells))
            connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(cells))})", cells)

        connection.begin()
        for table, columns in TABLES.items():
            connection.execute(f"CREATE TABLE {table} ({columns})")
        for _, concept in known.values():
            add("concept", concept)
            add("concept_ancestor", concept, concept)
        for person, facts in enumerate(PATIENTS.values()):
            facts = {"age": 50, "hemoglobin": 13, "Diabetes mellitus": 100} | facts
            add("person", person, 0, today.year - facts.pop("age"))
            add("observation_period", person, date(2000, 1, 1), date(2025, 1, 1))
            add("visit_occurrence", person, person, 9202, None, today, today)
            add("measurement", person, person, 301, None, today, facts.pop("hemoglobin"), 8713)
            for name, ago in facts.items():
                (domain, concept), day = known[name], today - timedelta(ago)
                table = "drug_exposure" if domain == "Drug" else "condition_occurrence"
                add(table, 1000 * person + concept, person, concept, None, day, day)
        connection.commit()
    return path


def selected(site, job_id, cdm):
    script = site.result(job_id, "sql", cohort=1, dialect="duckdb", cdm_schema="main", cohort_table="cohort")
    with duckdb.connect(cdm, config={"threads": 1}) as connection:
        connection.execute(script)
        return {list(PATIENTS)[person] for (person,) in connection.execute("SELECT subject_id FROM cohort").fetchall()}


@on_each_database
def test_the_ledger_is_migrated_to_todays_tables(site):
    with site.database.read() as sql:
        context = MigrationContext.configure(sql, opts={"include_name": is_described})
        assert (context.get_current_revision(), compare_metadata(context, metadata)) == (REVISION, [])


@on_each_database
def test_every_job_keeps_its_state_results_and_page(site, recorded):
    site.use_key(recorded["keys"]["ops"])
    for label, then in recorded["jobs"].items():
        job_id, view = then["job"]["id"], {"cohort": 1} if then["route"] == "cohort" else {}
        job = site.get(f"/v1/jobs/{job_id}").json
        assert lost(then["job"] | {"formats": job["formats"]}, job, label) == []
        for name, old in then["results"].items():
            new = site.result(job_id, name, **view)
            assert new.strip()
            assert lost(parsed(name, old), parsed(name, new), f"{label} as {name}") == []
        assert site.http.get(f"/jobs/{job_id}", follow_redirects=True).status_code == 200
    for shelf, items in recorded["shelves"].items():
        assert lost(items, site.get(f"/v1/{shelf}").json["items"], shelf) == []


@on_each_database
def test_keys_keep_their_reach(site, recorded):
    def status(key, label):
        site.use_key(recorded["keys"][key])
        return site.http.get(f"/v1/jobs/{recorded['jobs'][label]['job']['id']}").status_code

    assert [status("ops", "annotate"), status("ops", "before keys"), status("research", "annotate")] == [200] * 3
    assert [status("research", "before keys"), status("retired", "annotate")] == [404, 401]


@on_each_database
def test_each_kind_of_correction_still_applies(site, recorded):
    job_id = recorded["jobs"]["annotate"]["job"]["id"]
    [trial] = documents(site, job_id, corrections="only")
    entities = {entity["text"]: entity for entity in trial["entities"]}
    assert [category["id"] for category in trial["criteria"][1]["categories"]] == ["allergy", "drug"]
    assert (entities["Asthma"]["role"], entities["Asthma"]["corrected"]) == ("allowed", ["role"])
    assert (entities["Gout"]["type"], entities["Gout"]["role"]) == ("Observation", "forbidden")
    assert [concept["id"] for concept in entities["Warfarin"]["concepts"]] == ["203"]
    assert "anemia" not in entities
    assert leaves(trial["criteria"][4]["logic"]) == []
    assert leaves(trial["criteria"][5]["logic"]) == [(entities["Epilepsy"]["id"], False)]

    for page in ("trials", "trials/1", *(f"trials/1/criteria/{number}" for number in range(1, 9)), "prevalence"):
        site.get(f"/jobs/{job_id}/{page}")
    assert "Diabetes mellitus" in site.get(f"/jobs/{job_id}/criteria", category="allergy").text
    assert "g/dL" in site.get(f"/jobs/{job_id}/thresholds", measure="hemoglobin").text


def test_a_stored_reading_is_not_shown_as_a_sure_one(site, recorded):
    job_id = recorded["jobs"]["annotate"]["job"]["id"]
    rows = parsed("csv", site.result(job_id, "csv", corrections="only").lstrip("\ufeff"))
    assert {row["check"] for row in rows} == {"true"}
    assert "needs a look" in site.get(f"/jobs/{job_id}/trials/2").text
    counted = json.loads(site.result(site.run("thresholds", {"job": job_id, "measure": "hemoglobin"})["id"], "json"))
    assert counted["doubtful"] == counted["trials"] == 2


@on_each_database
def test_a_new_correction_stands_beside_the_old_ones(site, recorded):
    job_id = recorded["jobs"]["annotate"]["job"]["id"]
    [before] = documents(site, job_id, corrections="only")
    assert site.http.post(f"/jobs/{job_id}/trials/1/criteria/1", data={"main": "drug"}).status_code == 303
    [after] = documents(site, job_id, corrections="only")
    assert after["criteria"][0]["categories"][0]["id"] == "drug"
    assert (after["criteria"][1:], after["entities"]) == (before["criteria"][1:], before["entities"])


@on_each_database
def test_unfinished_jobs_go_on(site, recorded):
    assert site.http.post(f"/v1/jobs/{recorded['unfinished']['cancelled']}/retry").status_code < 300
    for job_id in recorded["unfinished"].values():
        assert site.finish(job_id)["state"] == "succeeded"
        assert [len(trial["criteria"]) for trial in documents(site, job_id)] == [4]


def test_the_stored_cohort_selects_the_same_people(site, recorded, cdm):
    assert selected(site, recorded["jobs"]["cohort"]["job"]["id"], cdm) == ELIGIBLE


def test_a_cohort_made_again_from_stored_corrections_and_overrides_selects_the_same_people(site, recorded, cdm):
    assert selected(site, site.run("cohort", recorded["jobs"]["cohort"]["body"])["id"], cdm) == ELIGIBLE


def test_attrition_counts_a_cohort_file_that_the_release_wrote(recorded, cdm):
    command = [
        "attrition",
        "-",
        "--database",
        f"duckdb:///{cdm}",
        "--cohort",
        "1",
        "--min-count",
        "1",
        "--format",
        "csv",
    ]
    result = CliRunner().invoke(main, command, input=recorded["jobs"]["cohort"]["results"]["json"])
    rows = parsed("csv", result.stdout.lstrip("\ufeff"))
    assert list(rows[0])[:5] == ["trial", "arm", "rule", "left", "regained"]
    assert [int(rows[0]["left"]), int(rows[-1]["left"])] == [len(PATIENTS), len(ELIGIBLE)]


@pytest.mark.parametrize("label", ["cluster", "cluster sentences"])
def test_a_tree_is_cut_again(site, recorded, label):
    then = recorded["jobs"][label]
    job = site.run("cluster", {"job": then["job"]["id"], "clusters": 3})
    assert lost(parsed("csv", then["results"]["criteria"]), parsed("csv", site.result(job["id"], "criteria"))) == []


def test_a_scheme_is_edited_and_trained_from(site):
    site.run("scheme", {"scheme": "ours", "merge": {"First": ["one"]}})
    model = site.run("train", {"task": "categories", "scheme": "ours", "folds": 0})["summary"]["model"]
    assert set(site.get(f"/v1/models/{model}").json["card"]["categories"]) == {"first", "two", "none"}


@pytest.mark.parametrize("model", ["svm", "tree", "bayes_net", "naive_bayes", "nnge", "ib1"])
def test_a_category_model_decides_as_it_did(site, recorded, model):
    then = json.loads(recorded["jobs"][f"use {model}"]["results"]["jsonl"])
    now = annotated(site, inputs.NEW_LINES, split="lines", model=model)
    assert [criterion["categories"][0]["id"] for criterion in now["criteria"]] == ["disease", "lab", "drug"]
    assert now["versions"]["categories"] == then["versions"]["categories"]


def test_a_lexicon_and_a_vocabulary_are_looked_up(site):
    trial = annotated(site, "Inclusion Criteria:\n* Asthma", lexicon="umls", vocabulary="omop")
    assert [term["concept"] for term in trial["criteria"][0]["terms"]] == ["C9000001"]
    assert [entity["concepts"][0]["id"] for entity in trial["entities"]] == ["103"]


def test_an_entity_model_still_annotates_and_its_criteria_get_logic(site):
    text = "Inclusion Criteria:\n* albumin above 3\nExclusion Criteria:\n* gout or stroke"
    trial = annotated(site, text, model="tiny")
    names = {entity["id"]: entity["text"] for entity in trial["entities"]}
    assert [(entity["text"], entity["type"]) for entity in trial["entities"]] == [
        ("albumin", "Measurement"),
        ("above 3", "Value"),
        ("gout", "Condition"),
        ("stroke", "Condition"),
    ]
    assert [(names[each["source"]], names[each["target"]]) for each in trial["relations"]] == [("albumin", "above 3")]
    asked = [[(names[entity], sign) for entity, sign in leaves(each["logic"])] for each in trial["criteria"]]
    assert asked == [[("albumin", True)], [("gout", False), ("stroke", False)]]
    assert [each["role"] for each in trial["entities"] if each["type"] == "Condition"] == ["forbidden"] * 2


def test_an_entity_model_is_trained_further(site, recorded):
    pytest.importorskip("torch")
    then = recorded["jobs"]["train entities"]
    job = site.run(
        "train", then["body"] | {"base_files": None, "base_model": "tiny", "epochs": 1, "learning_rate": 1e-4}
    )
    card = json.loads(site.result(job["id"], "json"))
    assert card.keys() >= json.loads(then["results"]["json"]).keys()
    assert card["dev"]["entities"]["f1"] == 1
