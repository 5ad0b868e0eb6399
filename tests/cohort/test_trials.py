"""Trials of our own with their forms, run as SQL on patients on each side of every boundary."""

import json
from datetime import timedelta

import pytest

from eligo.cohort.building import CohortBuilder
from eligo.cohort.choices import CohortChoices
from eligo.lexicon.omop.linking import load_linker
from tests.cohort.cdm import INDEX, Patient, Record, criteria, lab, members, trial
from tests.lexicon.omop.made_up import ID

ANYONE = Patient()
POSITIVE, NEGATIVE = 9191, 9189


def check(cohort, passing, failing):
    assert not passing.keys() & failing.keys()
    assert members(cohort.expression, passing | failing) == set(passing)


def test_diabetes_ages_ranges_descendants_and_windows(build):
    (cohort,) = build(
        criteria(
            [
                '{S:Age} 18 to 75 years => age("[18, 75]")',
                "Diagnosed with {C:diabetes}",
                '{M:HbA1c} > 7% and ≤ 10% => has("HbA1c", value="(7, 10]")',
            ],
            [
                (
                    "{C:Myocardial infarction} or {C:stroke} within 6 months before screening => "
                    'not (has("Myocardial infarction", within=180) or has("stroke", within=180))'
                )
            ],
        )
    )
    fit = ANYONE.having(Record("Type 2 diabetes", 2000))
    check(
        cohort,
        {
            "18": fit.but(age=18),
            "75": fit.but(age=75),
            "diagnosed before observation began": fit.but(observed=100),
            "7.1%": fit.having(lab("Hemoglobin A1c", 7.1, "%")),
            "10%": fit.having(lab("Hemoglobin A1c", 10, "%")),
            "64 mmol/mol": fit.having(lab("Hemoglobin A1c", 64, "mmol/mol")),
            "11% too long ago": fit.having(lab("Hemoglobin A1c", 11, "%", ago=366)),
            "infarct 181 days ago": fit.having(Record("Myocardial infarction", 181)),
            "stroke tomorrow": fit.having(Record("Cerebrovascular accident", -1)),
        },
        {
            "17": fit.but(age=17),
            "76": fit.but(age=76),
            "no diabetes": ANYONE,
            "diabetes tomorrow": ANYONE.having(Record("Diabetes mellitus", -1)),
            "no visit": fit.but(visits=()),
            "7%": fit.having(lab("Hemoglobin A1c", 7, "%")),
            "10.1%": fit.having(lab("Hemoglobin A1c", 10.1, "%", ago=365)),
            "52 mmol/mol": fit.having(lab("Hemoglobin A1c", 52, "mmol/mol")),
            "infarct 180 days ago": fit.having(Record("Myocardial infarction", 180)),
            "stroke today": fit.having(Record("Cerebrovascular accident", 0)),
        },
    )
    assert {entry.status for entry in cohort.account} == {"translated"}


def test_blood_counts_in_every_unit(build):
    (cohort,) = build(
        criteria(
            [
                '{M:Platelets} ≥ 100,000/mm3 => has("Platelets", value=">= 100000")',
                '{M:ANC} > 1.5 x 10^9/L => has("ANC", value="> 1.5e9")',
                '{M:Hemoglobin} ≥ 9 g/dL => has("Hemoglobin", value=">= 9")',
            ],
            ['{M:Serum creatinine} > 1.5 mg/dL => not has("Serum creatinine", value="> 1.5")'],
        )
    )
    sides = [
        ("Platelets", "10*3/uL", 100, 99),
        ("Platelets", "10*9/L", 100, 99),
        ("Platelets", "/uL", 100_000, 99_999),
        ("Neutrophils", "10*3/uL", 1.51, 1.5),
        ("Neutrophils", "/uL", 1501, 1500),
        ("Hemoglobin [", "g/dL", 9, 8.9),
        ("Hemoglobin [", "g/L", 90, 89),
        ("Hemoglobin [", "mmol/L", 5.6, 5.5),
        ("Creatinine [Mass/volume] in Serum", "mg/dL", 1.5, 1.6),
        ("Creatinine [Moles", "umol/L", 132, 133),
    ]
    passing = {f"{name} {good} {unit}": ANYONE.having(lab(name, good, unit)) for name, unit, good, _ in sides}
    passing["creatinine in urine"] = ANYONE.having(lab("Creatinine [Mass/volume] in Urine", 90, "mg/dL"))
    check(
        cohort, passing, {f"{name} {bad} {unit}": ANYONE.having(lab(name, bad, unit)) for name, unit, _, bad in sides}
    )


def test_limits_of_normal_with_a_wider_one_for_some(build):
    (cohort,) = build(
        criteria(
            [
                (
                    "{M:AST} and {M:ALT} ≤ 3 x ULN (≤ 5 x ULN if {C:liver metastases}) => "
                    '(has("AST", value="<= 5 ULN") and has("ALT", value="<= 5 ULN")) if has("liver metastases") '
                    'else (has("AST", value="<= 3 ULN") and has("ALT", value="<= 3 ULN"))'
                ),
                '{M:Potassium} ≥ LLN => has("Potassium", value=">= 1 LLN")',
            ],
            [
                (
                    "{M:Total bilirubin} > 3 x ULN, unless due to {C:Gilbert's syndrome} => "
                    'not has("Total bilirubin", value="> 3 ULN", but=["due to Gilbert\'s syndrome"])'
                )
            ],
        )
    )
    spread = ANYONE.having("Secondary malignant neoplasm of liver")
    check(
        cohort,
        {
            "ALT 3": ANYONE.having(lab("Alanine", 120, high=40)),
            "ALT 5 with metastases": spread.having(lab("Alanine", 200, high=40)),
            "bilirubin 4 with Gilbert's": ANYONE.having(lab("Bilirubin", 4, high=1), "Gilbert"),
            "potassium at its limit": ANYONE.having(lab("Potassium", 3.5, low=3.5, high=5)),
            "bilirubin 3, more in floating point": ANYONE.having(lab("Bilirubin", 2.1, high=0.7)),
        },
        {
            "ALT over 3": ANYONE.having(lab("Alanine", 121, high=40)),
            "AST over 3": ANYONE.having(lab("Alanine", 20, high=40), lab("Aspartate", 91, high=30)),
            "ALT over 5 with metastases": spread.having(lab("Alanine", 201, high=40)),
            "potassium low": ANYONE.having(lab("Potassium", 3.4, low=3.5, high=5)),
            "bilirubin over 3": ANYONE.having(lab("Bilirubin", 2.11, high=0.7)),
        },
    )


def test_washouts_and_drugs_that_last_into_a_window(build):
    (cohort,) = build(
        criteria(
            [
                'At least 4 weeks since prior {P:radiotherapy} => not has("radiotherapy", within=28)',
                ('At least 14 days since the last dose of {D:methotrexate} => not has("methotrexate", within=14)'),
            ],
            [
                '{D:Prednisone} within 30 days before enrollment => not has("Prednisone", within=30)',
                'Current use of {D:anticoagulants} => not has("anticoagulants", only=["Current"])',
            ],
        )
    )
    check(
        cohort,
        {
            "never treated": ANYONE,
            "irradiated 28 days ago": ANYONE.having(Record("Radiotherapy", 28)),
            "methotrexate until 14 days ago": ANYONE.having(Record("methotrexate", 200, until=14)),
            "prednisone until 31 days ago": ANYONE.having(Record("prednisone", 200, until=31)),
            "prednisone from tomorrow": ANYONE.having(Record("prednisone", -1, until=-20)),
            "warfarin until 91 days ago": ANYONE.having(Record("warfarin", 900, until=91)),
        },
        {
            "irradiated 27 days ago": ANYONE.having(Record("Radiotherapy", 27)),
            "methotrexate until 13 days ago": ANYONE.having(Record("methotrexate", 200, until=13)),
            "prednisone until 30 days ago": ANYONE.having(Record("prednisone", 200, until=30)),
            "warfarin until 90 days ago": ANYONE.having(Record("warfarin", 900, until=90)),
            "on apixaban": ANYONE.having(Record("apixaban", 900, until=-30)),
        },
    )


def test_exceptions_allowances_and_negation_under_either_heading(build):
    (cohort,) = build(
        criteria(
            [
                'No history of {C:epilepsy} => not has("epilepsy")',
                'Patients with {C:asthma} are excluded => not has("asthma")',
                "Prior {P:chemotherapy} is allowed => True",
            ],
            [
                (
                    "History of {C:cancer} other than {C:basal cell carcinoma} => "
                    'not has("cancer", but=["basal cell carcinoma"])'
                ),
                "Must not have a {V:pacemaker}",
            ],
        )
    )
    check(
        cohort,
        {name: ANYONE.having(name) for name in ("Chemotherapy", "Basal cell carcinoma")} | {"nothing": ANYONE},
        {name: ANYONE.having(name) for name in ("Epilepsy", "Asthma", "Malignant tumor of breast", "Cardiac pacemaker")}
        | {"both cancers": ANYONE.having("Basal cell carcinoma", "Malignant neoplastic disease")},
    )
    assert [entry.status for entry in cohort.account] == ["translated"] * 2 + ["no_rule"] + ["translated"] * 2


def test_criteria_for_some_people_constrain_only_them(build):
    (cohort,) = build(
        criteria(
            [
                (
                    "{M:Hemoglobin} ≥ 13 g/dL for {S:men} and ≥ 12 g/dL for {S:women} => "
                    'has("Hemoglobin", value=">= 13") if male else has("Hemoglobin", value=">= 12")'
                ),
                (
                    "{S:Women} must have a negative {M:pregnancy test} => "
                    'has("pregnancy test", only=["negative"]) if female else True'
                ),
                (
                    "Patients with {C:diabetes} must have {M:HbA1c} < 8% => "
                    'has("HbA1c", value="< 8") if has("diabetes") else True'
                ),
            ]
        )
    )
    woman, man = ANYONE, ANYONE.but(sex="MALE")
    check(
        cohort,
        {
            "woman 12": woman.having(lab("Hemoglobin [", 12, "g/dL")),
            "man 13": man.having(lab("Hemoglobin [", 13, "g/dL")),
            "woman, negative": woman.having(Record("Pregnancy test", answer=NEGATIVE)),
            "man, positive": man.having(Record("Pregnancy test", answer=POSITIVE)),
            "diabetes, 7.9": man.having("Type 1 diabetes", lab("Hemoglobin A1c", 7.9, "%")),
            "no diabetes, 9": man.having(lab("Hemoglobin A1c", 9, "%")),
        },
        {
            "woman 11.9": woman.having(lab("Hemoglobin [", 11.9, "g/dL")),
            "man 12.9": man.having(lab("Hemoglobin [", 12.9, "g/dL")),
            "woman, positive": woman.having(Record("Pregnancy test", answer=POSITIVE)),
            "diabetes, 8": man.having("Type 1 diabetes", lab("Hemoglobin A1c", 8, "%")),
        },
    )


def test_two_of_three_and_a_nested_list_of_exclusions(build):
    (cohort,) = build(
        criteria(
            [
                "{C:Atrial fibrillation}",
                "At least two of the following: => at_least(2, item(1), item(2), item(3))",
                "    * {C:Hypertension}",
                "    * {C:Heart failure}",
                '    * {S:Age} ≥ 75 years => age(">= 75")',
            ],
            ["Any of the following: => item(1) and item(2)", "    * {P:Dialysis}", "    * {C:Mitral stenosis}"],
        )
    )
    one = ANYONE.having("Atrial fibrillation", "Hypertensive disorder")
    check(
        cohort,
        {"and 75": one.but(age=75), "and heart failure": one.having("Congestive heart failure")},
        {
            "and 74": one.but(age=74),
            "the same twice": one.having(Record("Hypertensive disorder", 50)),
            "dialysis": one.but(age=80).having("Dialysis"),
            "stenosis": one.but(age=80).having("Mitral stenosis"),
        },
    )
    assert [rule["name"].split()[0] for rule in cohort.expression["InclusionRules"]] == ["1:", "2:", "7", "8"]


def test_scores_alternatives_and_blood_pressure(build):
    (cohort,) = build(
        criteria(
            [
                '{M:ECOG performance status} 0-1 => has("ECOG performance status", value="[0, 1]")',
                '{M:LVEF} ≥ 50% => has("LVEF", value=">= 50")',
            ],
            [
                ('{M:BMI} < 18.5 or > 40 kg/m2 => not (has("BMI", value="< 18.5") or has("BMI", value="> 40"))'),
                (
                    "{M:Blood pressure} > 160/100 mmHg => "
                    'not (has("Blood pressure", value="> 160") or has("Blood pressure", value="> 100"))'
                ),
                '{M:Weight} less than 50 kg => not has("Weight", value="< 50")',
            ],
        )
    )
    sides = [
        ("ECOG", None, 1, 2),
        ("Left ventricular", "%", 50, 49),
        ("Body mass", "kg/m2", 18.5, 18.4),
        ("Body mass", "kg/m2", 40, 40.1),
        ("Systolic", "mm[Hg]", 160, 161),
        ("Diastolic", "mm[Hg]", 100, 101),
        ("Body weight", "[lb_us]", 111, 110),
    ]
    check(
        cohort,
        {f"{name} {good}": ANYONE.having(lab(name, good, unit)) for name, unit, good, _ in sides},
        {f"{name} {bad}": ANYONE.having(lab(name, bad, unit)) for name, unit, _, bad in sides},
    )


def test_durations_counts_and_what_passes(build):
    (cohort,) = build(
        criteria(
            [
                '{C:Epilepsy} for at least 1 year => has("Epilepsy", only=["for at least 1 year"])',
                (
                    "At least 2 episodes of {C:seizure} in the past 3 months => "
                    'has("seizure", within=90, only=["At least 2 episodes"])'
                ),
            ],
            ['{C:Pregnant} or {O:breastfeeding} => not (has("Pregnant") or has("breastfeeding"))'],
        )
    )
    two = ANYONE.having(Record("Seizure", 90), Record("Seizure", 5))
    fit = two.having(Record("Epilepsy", 365))
    check(
        cohort,
        {"a year and two": fit, "pregnant long ago": fit.having(Record("Pregnancy", 91))},
        {
            "364 days": two.having(Record("Epilepsy", 364)),
            "one too early": ANYONE.having(Record("Epilepsy", 400), Record("Seizure", 91), Record("Seizure", 5)),
            "one recorded twice": ANYONE.having(Record("Epilepsy", 400), Record("Seizure", 5), Record("Seizure", 5)),
            "pregnant": fit.having(Record("Pregnancy", 90)),
            "breastfeeding": fit.having("Breastfeeding"),
        },
    )


def test_pre_coordinated_terms_and_parts_that_cannot_be_coded(build):
    marked = criteria(
        [
            ('{C:Rheumatoid arthritis} or {C:Still disease} => has("Rheumatoid arthritis") or has("Still disease")'),
            '{C:Anemia} and {C:koilonychia} => has("Anemia") and has("koilonychia")',
        ],
        [
            (
                "{Q:Moderate} or {Q:severe} {C:hepatic impairment} => "
                'not has("hepatic impairment", only=["Moderate or severe"])'
            ),
            '{Q:Uncontrolled} {C:hypertension} => not has("hypertension", only=["Uncontrolled"])',
            '{C:Angina} or {C:Kounis syndrome} => not (has("Angina") or has("Kounis syndrome"))',
        ],
    )
    fit = ANYONE.having("Anaemia")
    failing = {name: fit.having(name) for name in ("Moderate hepatic", "Severe hepatic", "Angina")} | {"well": ANYONE}
    passing = {"no arthritis": fit, "mild": fit.having("Hepatic impairment")}
    hypertensive = {"hypertensive": fit.having("Hypertensive disorder")}
    check(build(marked)[0], passing | hypertensive, failing)
    check(build(marked, approximations="keep")[0], passing, failing | hypertensive)


def test_each_arm_has_a_cohort_and_the_registry_fills_in_age_and_sex(build):
    first, second = build(
        "Inclusion Criteria:\n\n* {S:Age} ≥ 21 years => age('>= 21')\n\nCohort A:\n\n* {C:Asthma}\n\n"
        "Cohort B:\n\n* {C:Crohn's disease}\n\nExclusion Criteria:\n\n* {O:Smoker}",
        registry={"minimum_age": "25 Years", "maximum_age": "60 Years", "sex": "MALE"},
    )
    wheezy = ANYONE.but(sex="MALE").having("Asthma")
    patients = {
        "asthma, 21": wheezy.but(age=21),
        "asthma, 60": wheezy.but(age=60),
        "asthma, 61": wheezy.but(age=61),
        "asthma, 20": wheezy.but(age=20),
        "woman": wheezy.but(sex="FEMALE"),
        "smoker": wheezy.having("Smoker", "Crohn"),
        "Crohn": ANYONE.but(sex="MALE").having("Crohn"),
    }
    assert members(first.expression, patients) == {"asthma, 21", "asthma, 60"}
    assert members(second.expression, patients) == {"Crohn"}


def test_either_sex_a_double_negative_and_a_relative(build):
    (cohort,) = build(
        criteria(
            ["{S:Male} or {S:female} => male or female", "Taking {D:metformin}"],
            [
                'Absence of {C:type 2 diabetes} => has("type 2 diabetes")',
                'Family history of {C:breast cancer} => not ask("Family history of breast cancer")',
                'Planned {P:dialysis} => not ask("Planned dialysis")',
            ],
        )
    )
    fit = ANYONE.having("Type 2 diabetes", Record("metformin 500", 40, until=-10))
    check(
        cohort,
        {"no sex recorded": fit.but(sex=None), "her own": fit.having("Malignant tumor of breast", "Dialysis")},
        {
            "type 1": ANYONE.having("Type 1 diabetes", "metformin"),
            "stopped": ANYONE.having("Type 2 diabetes", Record("metformin", 400, until=91)),
        },
    )


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({}, {"well", "new", "inpatient"}),
        ({"index_event": "first"}, {"well", "new", "inpatient", "fell ill"}),
        ({"index_event": "any", "look_back": 30}, {"well", "new", "inpatient", "fell ill", "once ill"}),
        ({"look_back": 499}, {"well", "new", "inpatient", "once ill"}),
        ({"look_back": 500, "prior_observation": 31}, {"well", "inpatient"}),
        ({"index_to": INDEX - timedelta(100)}, {"fell ill"}),
        ({"index_from": INDEX - timedelta(99), "index_to": INDEX - timedelta(1)}, {"inpatient"}),
        ({"index_concept": 9201}, {"inpatient"}),
    ],
)
def test_the_index_event_and_the_look_back(build, choices, expected):
    patients = {
        "well": ANYONE,
        "new": ANYONE.but(observed=30),
        "inpatient": ANYONE.having(Record("Inpatient Visit", 99, until=95)),
        "fell ill": ANYONE.but(visits=(100, 0)).having("Asthma"),
        "once ill": ANYONE.having(Record("Asthma", 500)),
    }
    assert members(build(criteria(exclusion=["{C:Asthma}"]), **choices)[0].expression, patients) == expected


def test_a_sites_concept_set_keeps_its_exclusions_and_its_concepts_without_descendants(vocabulary_file, tmp_path):
    def item(name, **flags):
        return {"concept": {"CONCEPT_ID": ID[name]}, "includeDescendants": True, **flags}

    items = [item("Malignant neoplastic disease"), item("Basal cell carcinoma", isExcluded=True)]
    items.append(item("Diabetes mellitus", includeDescendants=False))
    (tmp_path / "set.json").write_text(json.dumps({"name": "ailments", "expression": {"items": items}}))
    builder = CohortBuilder(load_linker(vocabulary_file, tmp_path / "set.json"), CohortChoices())
    check(
        builder.build(trial(criteria(exclusion=["{C:Ailments}"])))[0],
        {name: ANYONE.having(name) for name in ("Basal cell carcinoma", "Type 2 diabetes")},
        {name: ANYONE.having(name) for name in ("Malignant tumor of breast", "Diabetes mellitus")},
    )


def test_more_rules_than_a_double_has_bits(build):
    (cohort,) = build(criteria(["{C:Asthma}", *['{S:Age} ≥ 18 years => age(">= 18")'] * 56, "{C:Epilepsy}"]))
    lacking = {name: ANYONE.having(name) for name in ("Asthma", "Epilepsy")}
    check(cohort, {"both": ANYONE.having("Asthma", "Epilepsy")}, lacking)


def test_users_text_stays_out_of_the_sql(build):
    (cohort,) = build(criteria(["{C:O'Brien's granuloma'); DROP TABLE person; --}"]))
    assert "DROP TABLE person" in cohort.expression["ConceptSets"][0]["name"]
    check(cohort, {"has it": ANYONE.having("O'Brien")}, {"has not": ANYONE})
