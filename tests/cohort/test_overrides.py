from dataclasses import replace

import pytest

from eligo.cohort.building import CohortBuilder
from eligo.cohort.choices import CohortChoices
from eligo.cohort.overrides import Override, read_overrides
from eligo.core.errors import InputError
from eligo.documents.entity import Concept
from eligo.lexicon.omop.linking import load_linker
from eligo.review.corrections import Edit, EntityCorrection
from eligo.review.reviewing import edited
from tests.cohort.cdm import Patient, Record, criteria, lab, members, trial
from tests.lexicon.omop.made_up import ID

TRIAL = criteria(
    [
        '{S:Age} ≥ 18 years => age(">= 18")',
        "{C:Sugar disease}",
        ('{M:AST} and {M:ALT} ≤ 3 x ULN => has("AST", value="<= 3 ULN") and has("ALT", value="<= 3 ULN")'),
        '{M:Hemoglobin} ≥ 9 g/dL => has("Hemoglobin", value=">= 9")',
    ],
    [
        ('{C:Stroke} or {C:angina} within 6 months => not (has("Stroke", within=180) or has("angina", within=180))'),
        ('{Q:Uncontrolled} {C:hypertension} => not has("hypertension", only=["Uncontrolled"]) @ 0.6'),
        "{C:Asthma}",
        "The falling sickness => True",
    ],
)


@pytest.fixture
def table(tmp_path):
    def read(text):
        (tmp_path / "overrides.csv").write_text(text)
        return list(read_overrides(tmp_path / "overrides.csv", "overrides.csv"))

    return read


def test_each_kind_of_override_changes_who_is_selected(build, table):
    overrides = table(
        "criterion,words,concept,threshold,role,window,rule\n"
        f"1,,,21-65,,,\n2,,{ID['Diabetes mellitus']},,,,\n3,ALT,,<= 5,,,\n4,,,> 100 g/L,,,\n"
        "5,stroke,,,,1 year,\n5,angina,,,allowed,,\n6,,,,,,on\n7,,,,,,off\n"
        f"8,falling sickness,{ID['Epilepsy']},,forbidden,,\nsex,,,,,,off\n"
    )
    (cohort,) = build(TRIAL, *overrides, registry={"sex": "MALE"})
    fit = Patient().having("Type 2 diabetes")
    passing = {
        "21": fit.but(age=21),
        "ALT 5": fit.having(lab("Alanine", 200, high=40)),
        "10.1 g/dL": fit.having(lab("Hemoglobin [", 10.1, "g/dL")),
        "old stroke": fit.having(Record("Cerebrovascular", 366)),
        "angina and asthma": fit.having("Angina", "Asthma"),
    }
    failing = {
        "20": fit.but(age=20),
        "66": fit.but(age=66),
        "no diabetes": Patient(),
        "ALT over 5": fit.having(lab("Alanine", 201, high=40)),
        "AST over 3": fit.having(lab("Aspartate", 121, high=40)),
        "10 g/dL": fit.having(lab("Hemoglobin [", 10, "g/dL")),
        "stroke": fit.having(Record("Cerebrovascular", 365)),
        "hypertension": fit.having("Hypertensive"),
        "epilepsy": fit.having("Epilepsy"),
    }
    assert members(cohort.expression, passing | failing) == set(passing)
    assert all(entry.notes[0].kind == "override" for entry in cohort.account)
    statuses = [entry.status for entry in cohort.account]
    assert statuses == ["translated"] * 5 + ["partial", "off", "translated", "off"]
    assert cohort.account[5].effect == "narrows"


def test_a_role_settles_an_unknown_section_and_turns_a_rule_round(build):
    (unknown,) = build(
        '* {C:Asthma} or {C:epilepsy} => unsure(has("Asthma") or has("epilepsy")) @ 0.4\n* {C:Angina}',
        Override(criterion="1", role="required"),
    )
    assert unknown.account[0].test == f"Asthma [{ID['Asthma']}] up to index (the default) OR " + (
        f"Epilepsy [{ID['Epilepsy']}] up to index (the default)"
    )
    (turned,) = build(TRIAL, Override(criterion="7", role="required"))
    assert turned.account[6].test.startswith("Asthma")


def test_an_entity_that_a_person_corrected_counts_as_an_override(vocabulary_file):
    document = trial(criteria(exclusion=["{C?:Wheezing}"]))
    chosen = (Concept(id=str(ID["Asthma"]), name="", vocabulary=""),)
    document = replace(document, entities=(replace(document.entities[0], concepts=chosen, corrected=("concepts",)),))
    (found,) = CohortBuilder(load_linker(vocabulary_file), CohortChoices()).build(document)[0].account
    assert (found.status, found.notes[0].kind, found.flagged) == ("translated", "override", False)


@pytest.mark.parametrize(
    ("line", "row", "test"),
    [
        ('{C:Asthma} => unsure(not has("Asthma")) @ 0.3', {"rule": "on"}, "no Asthma"),
        ('{C:Asthma} within 30 days => not has("Asthma", within=30)', {"window": "ever"}, "] up to index"),
        ("{C:Asthma}", {"window": "0"}, "] on the index date"),
        (
            '{C:Stroke} within 2 days of onset => not has("Stroke", only=["within 2 days of onset"])',
            {"window": "1 week"},
            "in the 7 days to index",
        ),
        (
            'Brittle {C:asthma} => not has("asthma", only=["Brittle"])',
            {"words": "brittle asthma", "concept": str(ID["Epilepsy"])},
            "no Epilepsy",
        ),
        (
            'Pump output < 40% => not ask("Pump output < 40%")',
            {"words": "pump output", "concept": str(ID["Left ventricular ejection fraction"])},
            "] < 40 % in",
        ),
        ('{M:Hemoglobin} < 9 g/dL => not has("Hemoglobin", value="< 9")', {"threshold": "< 8"}, "] < 8 g/dL in"),
        (
            '{M:Blood pressure} > 160/100 mmHg => not has("Blood pressure", value="> 160")',
            {"threshold": "> 170"},
            f"no Systolic blood pressure [{ID['Systolic blood pressure']}] > 170",
        ),
    ],
)
def test_a_row_gives_a_whole_rule_that_is_trusted(build, line, row, test):
    (found,) = build(criteria(exclusion=[line]), Override(criterion="1", **row))[0].account
    assert (found.status, found.flagged, found.confidence) == ("translated", False, 1)
    assert test in found.test


@pytest.mark.parametrize(("row", "status"), [({"rule": "on"}, "translated"), ({"threshold": ">= 21"}, "review")])
def test_only_turning_a_lead_in_on_accepts_its_items(build, row, status):
    lines = ['Age ≥ 18 years with: => age(">= 18") and item(1) @ 0.3', "    * {C:Asthma} @ 0.4"]
    (cohort,) = build(criteria(lines), Override(criterion="1", **row))
    assert [entry.status for entry in cohort.account] == ["translated", status]


def test_a_second_row_keeps_what_the_first_gave_an_entity(build):
    rows = [Override(criterion="1", concept=str(ID["Asthma"])), Override(criterion="1", role="required")]
    assert build(criteria(exclusion=["{C:Wheezing}"]), *rows)[0].account[0].test.startswith("Asthma")


def test_a_window_does_not_make_a_plain_bar_of_a_qualified_one(build):
    assert build(TRIAL, Override(criterion="6", window="90"))[0].account[5].status == "review"


def test_the_table_and_the_page_give_a_role_the_same_meaning(vocabulary_file):
    document = trial(
        criteria(['{C:Asthma} or {C:epilepsy} with or without {C:anemia} => has("Asthma") or has("epilepsy")'])
    )
    builder = CohortBuilder(load_linker(vocabulary_file), CohortChoices())
    on_the_page = edited(document, Edit(criterion=0, entities=(EntityCorrection(id="T3", role="required"),)))
    (by_table,) = builder.build(document, [Override(criterion="1", words="anemia", role="required")])
    assert by_table.account[0].test == builder.build(on_the_page)[0].account[0].test
    patients = {"both": Patient().having("Asthma", "Anaemia"), "one": Patient().having("Anaemia")}
    assert members(by_table.expression, patients) == {"both"}


def test_a_table_as_a_spreadsheet_saves_it_reads_the_same(table):
    (saved,) = table("\ufeffCorrections;;\r\n;;\r\nCriterion;Role;Window\r\n3.0; Forbidden ;90\r\n")
    assert (saved.criterion, saved.changes) == ("3", {"role": "forbidden", "window": "90"})


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("9,,,,,,off", "has only 8 criteria"),
        ("first,,,,,,off", "its number in the account"),
        ("1,,,,,,", "changes nothing"),
        ("1,,,,,,maybe", "the rule must be on or off"),
        ("5,gout,,,allowed,,", "“gout” occurs 0 times"),
        ("5,stroke,,,,,off", "the whole criterion"),
        ("5,,1001,,,,", "which one thing"),
        ("2,,77,,,,", "77 is no standard concept"),
        ("4,,,high,,,", "not one threshold"),
        ("4,,,> 9 furlongs,,,", "not one threshold"),
        ("5,,,,,a while,", "not a window"),
        ("8,,,,forbidden,,", "no entity was found"),
        ("8,falling sickness,1001,,,,", "give its `role` too"),
        ("age,,,> 3,,,", "can only be turned off"),
    ],
)
def test_an_override_that_does_not_fit_is_an_error(build, table, row, message):
    with pytest.raises(InputError, match=f"overrides.csv, line 2: .*{message}"):
        build(TRIAL, *table(f"criterion,words,concept,threshold,role,window,rule\n{row}\n"))
