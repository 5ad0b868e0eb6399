"""Linking through the table of things, suggestions, and vocabularies of the first format."""

import sqlite3
from contextlib import closing

import pytest

from eligo.documents.criterion import Criterion
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.documents.logic import Logic
from eligo.lexicon import things, wording
from eligo.lexicon.omop.abbreviations import defined_in
from eligo.lexicon.omop.athena import COLUMNS
from eligo.lexicon.omop.importing import import_athena
from eligo.lexicon.omop.linking import load_linker
from eligo.lexicon.omop.units import Units
from eligo.lexicon.words import key_of
from tests.lexicon.omop.test_linking import linked, names, offered

EGFR = "Glomerular filtration rate [Volume Rate/Area] in Serum, Plasma or Blood by Creatinine-based formula/1.73 sq M"
CLEARANCE = "Creatinine renal clearance in 12 hour Urine and Serum"
CONCEPTS = {
    ("Condition", "SNOMED", "S"): [
        "Disease", "Secondary malignant neoplastic disease", "Human immunodeficiency virus infection", "Asthma",
        "Hepatic impairment", "Moderate hepatic impairment", "Severe hepatic impairment", "Skin rash", "Aerosol burn",
        "Retinal artery occlusion", "Retinal vein occlusion", "Renal artery occlusion", "Not wheezy", "Wheezy chest",
        "Occlusion of artery", "Retinal tear", "Malignant neoplasm of skin",
    ],
    ("Observation", "SNOMED", "S"): ["Nursing", "Breastfeeding", "Allergy to aspirin", "Allergy to drug"],
    ("Procedure", "SNOMED", "S"): ["Renal dialysis", "Hospitalisation", "Continuous renal replacement therapy"],
    ("Measurement", "LOINC", "S"): [
        EGFR, "Systolic blood pressure", "Creatinine renal clearance predicted by Cockcroft-Gault formula",
        CLEARANCE, "Performance status",
    ],
    ("Measurement", "SNOMED", "S"): ["New York Heart Association Classification"],
    ("Drug", "RxNorm", "S"): ["ibuprofen", "naproxen", "metformin"],
    ("Drug", "ATC", "C"): ["Corticosteroids", "CORTICOSTEROIDS FOR SYSTEMIC USE", "Glucocorticoids"],
}  # fmt: skip


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("naming")
    rows = [(name, *kind) for kind, listed in CONCEPTS.items() for name in listed]
    lines = [f"{n}\t{name}\t{domain}\t{source}\tx\t{s}\t{n}\t" for n, (name, domain, source, s) in enumerate(rows, 1)]
    (folder / "CONCEPT.csv").write_text("\n".join(["\t".join(COLUMNS["CONCEPT"]), *lines]))
    import_athena([("download", folder)], folder / "vocabulary")
    return folder / "vocabulary"


@pytest.fixture(scope="module")
def linker(file):
    return load_linker(file)


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("Condition", "nursing", ["Breastfeeding"]),
        ("Condition", "metastatic disease", ["Secondary malignant neoplastic disease"]),
        ("Condition", "HIV-1 infection", ["Human immunodeficiency virus infection"]),
        ("Condition", "severe disease", []),
        ("Condition", "aspirin hypersensitivity", ["Allergy to aspirin"]),
        ("Condition", "allergy to acetylsalicylic acid", ["Allergy to aspirin"]),
        ("Procedure", "dialysis", ["Renal dialysis"]),
        ("Measurement", "systolic BP", ["Systolic blood pressure"]),
        ("Measurement", "CrCl", [CLEARANCE, "Creatinine renal clearance predicted by Cockcroft-Gault formula"]),
        ("Measurement", "eGFR", [EGFR]),
        ("Measurement", "NYHA", ["New York Heart Association Classification"]),
        ("Drug", "corticosteroids", ["CORTICOSTEROIDS FOR SYSTEMIC USE", "Glucocorticoids", "Corticosteroids"]),
        ("Drug", "systemic steroids", ["CORTICOSTEROIDS FOR SYSTEMIC USE"]),
        ("Drug", "Glucophage", ["metformin"]),
    ],
)
def test_the_table_says_which_concept_trials_mean(linker, kind, text, expected):
    assert names(linked(linker, text, kind=kind)) == expected


def test_a_class_that_the_vocabulary_lacks_is_its_ingredients(linker):
    found = linked(linker, "NSAIDs", kind="Drug")
    assert [(c.name, c.match) for c in found] == [("ibuprofen", "ingredient"), ("naproxen", "ingredient")]


def test_a_condition_is_not_the_test_for_it(linker):
    assert {concept.match for concept in linked(linker, "eGFR")} == {"ambiguous"}


def test_an_allergy_that_has_no_concept_is_a_drug_allergy(linker):
    assert [(c.name, c.match) for c in linked(linker, "allergy to metformin")] == [("Allergy to drug", "broader")]


def test_a_thing_without_a_concept_gets_the_one_above_it_unless_it_is_a_test(linker):
    found = linked(linker, "non-melanoma skin cancer")
    assert [(c.name, c.match) for c in found] == [("Malignant neoplasm of skin", "broader")]
    assert linked(linker, "ECOG", kind="Measurement") == ()


def test_a_qualifier_picks_one_of_a_things_classes_and_the_thing_keeps_them_all(linker):
    found = linked(linker, "systemic steroids", "steroids", "Drug", ["systemic"])
    assert [c.name for c in found if len(c.spans) == 2] == ["CORTICOSTEROIDS FOR SYSTEMIC USE"]
    assert len([c for c in found if len(c.spans) == 1]) == 3


@pytest.mark.parametrize(("before", "count"), [("current continuous", 1), ("other than continuous", 0)])
def test_a_qualifier_is_also_tried_without_the_words_that_only_narrow_it(linker, before, count):
    found = linked(linker, f"{before} renal replacement therapy", "renal replacement therapy", "Procedure", [before])
    assert names(found) == ["Continuous renal replacement therapy"] * count


def test_a_list_of_abbreviations_defines_none_of_them():
    assert defined_in("planned coronary intervention (PCI, CABG); heart failure (HF, any class)") == {
        "HF": "heart failure"
    }


def test_each_alternative_of_a_leafs_qualifier_is_coordinated(linker):
    text = "moderate or severe hepatic impairment"
    logic = Logic(op="has", entity="T", qualifiers=((0, 18),))
    document = Document(
        id="a",
        text=text,
        criteria=(Criterion(start=0, end=len(text), text=text, logic=logic),),
        entities=(Entity(id="T", type="Condition", spans=((19, 37),), criterion=0),),
    )
    assert [(c.name, c.spans[0]) for c in linker.link(document).entities[0].concepts] == [
        ("Moderate hepatic impairment", (0, 8)),
        ("Severe hepatic impairment", (12, 18)),
        ("Hepatic impairment", (19, 37)),
    ]


def test_what_matches_nothing_gets_five_ranked_suggestions(linker):
    found = offered(linker, "retinal arterial oclusion")
    assert [concept.match for concept in found] == ["suggested"] * 5
    assert found[0].name == "Retinal artery occlusion"
    assert [concept.score for concept in found] == sorted((concept.score for concept in found), reverse=True)


def test_a_suggestion_is_no_match(linker):
    entity = Entity(type="Condition", spans=((0, 6),), text="wheezy", concepts=offered(linker, "wheezy"))
    assert entity.concepts
    assert entity.matched_concepts == ()


def test_a_denial_is_not_suggested_first(linker):
    assert names(offered(linker, "wheezy")) == ["Wheezy chest", "Not wheezy"]


@pytest.mark.parametrize(("text", "expected"), [("asthma", ["Asthma"]), ("disease", []), ("zzzz", [])])
def test_nothing_is_suggested_for_what_matches_or_names_nothing(linker, text, expected):
    assert names(offered(linker, text)) == expected


def test_a_search_gives_the_match_and_then_its_like(linker):
    found = linker.search("hepatic impairment", "Condition", 2)
    assert [(c.name, c.match) for c in found] == [
        ("Hepatic impairment", "name"),
        ("Severe hepatic impairment", "suggested"),
    ]
    assert [thing.name for thing in things.search("pembroliz", "Drug")] == ["pembrolizumab"]
    assert things.search("hemoglobn", "Measurement")[0].name == "hemoglobin"


@pytest.mark.parametrize(
    ("one", "other"), [("hospitalisation", "hospitalization"), ("sulphate", "sulfate"), ("rashes", "rash")]
)
def test_the_lexicon_and_the_vocabulary_spell_alike(one, other):
    assert wording.key(one) == wording.key(other) == key_of(one) == key_of(other)


def test_a_vocabulary_of_the_first_format_is_respelt_in_a_copy(file, tmp_path):
    old = tmp_path / "old"
    old.write_bytes(file.read_bytes())
    synonyms = {
        "hospitalisation urgent": "Hospitalisation",
        "itchy rashe": "Skin rash",
        "erosol injury": "Aerosol burn",
    }
    with closing(sqlite3.connect(old)) as database:
        database.executescript("DROP TABLE phrase; DROP TABLE stem; DELETE FROM term; PRAGMA user_version = 1")
        database.executemany("INSERT INTO term SELECT ?, id, 1, 0 FROM concept WHERE name = ?", synonyms.items())
        database.commit()
    stored = old.read_bytes()
    linker = load_linker(old)
    assert names(linked(linker, "urgent hospitalization", kind="Procedure")) == ["Hospitalisation"]
    assert names(linked(linker, "itchy rash")) == names(linked(linker, "skin rashes")) == ["Skin rash"]
    assert names(linked(linker, "aerosol injuries")) == ["Aerosol burn"]
    assert names(offered(linker, "aerosol")) == ["Aerosol burn"]
    assert old.read_bytes() == stored


def test_a_threshold_is_given_in_the_units_that_cdms_hold():
    def scales(unit, threshold, name):
        found = Units([]).scales(unit, threshold, things.find(name))
        return {each.id: threshold * scale.factor + scale.offset for scale in found for each in scale.units}

    assert scales("mL/min/{1.73_m2}", 30, "eGFR") == {8795: 30, 720870: 30, 9117: 30}
    assert scales("/uL", 100_000, "platelets")[44777588] == pytest.approx(100)
    assert scales("%", 7, "HbA1c") == {8554: 7, 9579: pytest.approx(53, abs=0.1)}
    assert scales("{drinks}", 3, "alcohol intake") == {}
