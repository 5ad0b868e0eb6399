from collections import Counter, defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.documents.entity import Concept, Entity
from eligo.lexicon.things import convert, find, find_code, get, is_credible, is_kind_of, kinds_of, level, thing_of
from eligo.lexicon.things.ontologies import LOOSE, links
from eligo.lexicon.things.spelling import keys_of, spelt
from eligo.lexicon.things.table import FOLDER, read_things, table

THINGS = table().values()


def test_no_two_things_share_an_id_or_a_spelling():
    ids = Counter(thing.id for file in FOLDER.glob("*.txt") for thing in read_things(file.read_text(encoding="utf-8")))
    assert [name for name, count in ids.items() if count > 1] == []
    owners = defaultdict(set)
    for thing in THINGS:
        for key in keys_of(thing):
            owners[thing.type, key].add(thing.name)
    assert {key: names for key, names in owners.items() if len(names) > 1} == {}


def test_every_parent_exists():
    linked = {concept.lstrip(LOOSE) for each in links().values() for concept in (each.same, *each.parents) if concept}
    named = linked | {parent for thing in THINGS for parent in thing.parents}
    assert named - table().keys() - links().keys() == set()


def test_each_of_a_things_units_converts_to_its_usual_one():
    assert [(t.name, unit) for t in THINGS for unit in t.units if convert(5, unit, t.units[0], t) is None] == []


@pytest.mark.parametrize(
    ("text", "entity_type", "name"),
    [
        ("Haemoglobin levels", "Measurement", "hemoglobin"),
        ("serum total bilirubin (TBIL)", "Measurement", "total bilirubin"),
        ("A1c", None, "HbA1c"),
        (
            "Eastern Cooperative Oncology Group (ECOG) performance status score",
            "Measurement",
            "ECOG performance status",
        ),
        ("NYHA functional class", "Measurement", "NYHA class"),
        ("systolic BP", "Measurement", "systolic blood pressure"),
        ("mean sitting SBP", "Measurement", "systolic blood pressure"),
        ("mean blood pressure", "Measurement", "mean arterial pressure"),
        ("potassium", "Measurement", "serum potassium"),
        ("testosterone", "Drug", "testosterone"),
        ("testosterone", "Measurement", "serum testosterone"),
        ("eGFR", "Measurement", "estimated glomerular filtration rate"),
        ("EGFR", "Measurement", "epidermal growth factor receptor"),
        ("nursing", "Condition", "breastfeeding"),
        ("HIV-1 infection", "Condition", "HIV infection"),
        ("CNS metastasis", "Condition", "central nervous system metastases"),
        ("hepatic disorders", "Condition", "liver disease"),
        ("diabetes mellitus type II", "Condition", "type 2 diabetes mellitus"),
        ("ALL", "Condition", "acute lymphoblastic leukemia"),
        ("SGLT-2 inhibitors", "Drug", "SGLT2 inhibitor"),
        ("anti-coagulant therapy", "Procedure", "anticoagulant"),
        ("lipid-lowering therapies", "Procedure", "lipid-lowering drug"),
        ("metformin hydrochloride", "Drug", "metformin"),
        ("hospitalisation", None, "hospitalization"),
        ("Fabry disease", "Condition", "Fabry Disease"),
    ],
)
def test_a_thing_is_found_by_any_spelling(text, entity_type, name):
    assert find(text, entity_type).name == name


@pytest.mark.parametrize(
    ("text", "entity_type"),
    [
        ("all", "Condition"),
        ("disease", "Condition"),
        ("treatment", "Procedure"),
        ("asthma", "Drug"),
        ("endocrine", "Condition"),
        ("urine creatinine", "Measurement"),
        ("blood weight", "Measurement"),
        ("diabetes (insulin-treated)", "Condition"),
        ("non-asthma", "Condition"),
        ("", None),
    ],
)
def test_other_words_name_nothing(text, entity_type):
    assert find(text, entity_type) is None


@pytest.mark.parametrize(
    ("narrow", "general", "expected"),
    [
        ("apixaban", "anticoagulants", True),
        ("ibuprofen", "NSAIDs", True),
        ("pembrolizumab", "checkpoint inhibitors", True),
        ("prednisone", "systemic corticosteroids", True),
        ("fluticasone", "systemic corticosteroids", False),
        ("breast cancer", "malignancy", True),
        ("malignancy", "breast cancer", False),
        ("AIDS", "HIV", True),
        ("prediabetes", "diabetes", False),
        ("pulmonary hypertension", "hypertension", False),
        ("angiosarcoma", "cancer", True),
        ("lipoma", "cancer", False),
        ("Fabry disease", "lysosomal storage disease", True),
        ("intracranial hypertension", "hypertension", False),
        ("osthol", "anticoagulants", False),
        ("dihydrotachysterol", "corticosteroids", False),
        ("brinzolamide", "antibiotics", False),
        ("cefuroxime", "antibiotics", True),
    ],
)
def test_kinds(narrow, general, expected):
    assert is_kind_of(find(narrow), find(general)) is expected


def test_a_class_lists_its_ingredients():
    assert {"warfarin", "apixaban", "enoxaparin"} <= {thing.name for thing in kinds_of(find("anticoagulant"))}


@pytest.mark.parametrize(
    ("code", "has", "lacks"),
    [
        ("E11.9", "type 2 diabetes", "type 1 diabetes"),
        ("e1122", "chronic kidney disease", "diabetic retinopathy"),
        ("C50.911", "cancer", "lung cancer"),
        ("D05.10", "neoplasm", "cancer"),
        ("I25.110", "unstable angina", "myocardial infarction"),
        ("G50.0", "trigeminal neuralgia", "cancer"),
    ],
)
def test_a_code_gives_what_its_bearer_has(code, has, lacks):
    assert [any(is_kind_of(thing, find(name)) for thing in find_code(code)) for name in (has, lacks)] == [True, False]


@pytest.mark.parametrize(
    ("number", "unit", "target", "name", "expected"),
    [
        (90, "g/L", "g/dL", None, 9),
        (1.5e9, "/L", "10*3/uL", None, 1.5),
        (100, "10*9.{cellls}/L", "/mm3", None, 100_000),
        (100.4, "[degF]", "Cel", None, 38),
        (60, "mL/min/1.73.m2", "mL/min", None, 60),
        (2, "10*-3.[iU]/L", "u[IU]/mL", None, 2),
        (1, "mg/dL", "umol/L", "creatinine", 88.4),
        (7, "mmol/L", "mg/dL", "glucose", 126.1),
        (7, "%", "mmol/mol", "HbA1c", 53),
        (5, "meq/L", "mg/dL", "calcium", 10.02),
        (30, "mg/g", "mg/mmol", "UACR", 3.394),
        (1, "mg/dL", "umol/L", None, None),
        (7, "%", "mmol/mol", "LVEF", None),
        (1, "kg", "cm", "weight", None),
        (1, "furlong", "m", None, None),
    ],
)
def test_conversions(number, unit, target, name, expected):
    assert convert(number, unit, target, name and find(name)) == (expected and pytest.approx(expected, rel=1e-3))


def test_a_slip_of_the_unit_is_not_credible():
    assert [is_credible(2.5, unit, find("albumin")) for unit in ("g/dL", "mg/dL")] == [True, False]


@pytest.mark.parametrize(
    ("scale", "written", "number"),
    [("NYHA", "iii", 3), ("NYHA", "3", 3), ("NYHA", "5", None), ("Child-Pugh", "B", 2), ("Child-Pugh", "2", None)],
)
def test_levels(scale, written, number):
    assert level(find(scale), written) == number


def test_an_entity_has_its_thing_whatever_gave_its_concepts():
    def named(text, **more):
        found = thing_of(Entity(type="Condition", spans=((0, len(text)),), text=text, **more))
        return found and (found.thing.name, found.exact)

    omop = (Concept(id="1", name="Asthma", vocabulary="SNOMED", match="name"),)
    assert named("asthmatic", concepts=omop) == ("asthma", True)
    assert named("severe asthma") == ("asthma", False)
    assert named("gout", concepts=omop, corrected=("concepts",)) == ("asthma", True)
    assert named("gout", corrected=("concepts",)) is None


@given(st.text(alphabet='HIVbA1c ()[]-+"İß.', max_size=30))
def test_any_text_can_be_looked_up(text):
    thing = spelt(text)
    assert thing is None or get(thing.id) is thing
    assert all(get(found.id) for found in find_code(text))
