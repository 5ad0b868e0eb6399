import pytest

from eligo.documents.entity import Entity


def described(lexicon, text, entity_type, *parts):
    spans = tuple((text.index(part), text.index(part) + len(part)) for part in parts or [text])
    _, (entity,) = lexicon.annotate(text, [Entity(id="T1", type=entity_type, spans=spans)])
    return entity


@pytest.mark.parametrize(
    ("entity_type", "semantic_type"),
    [
        ("Condition", "T047"),
        ("Drug", "T121"),
        ("Procedure", "T061"),
        ("Measurement", "T059"),
        ("Device", "T074"),
        ("Temporal", "T079"),
        ("Value", "T081"),
        ("A_type_of_a_custom_model", "T071"),
    ],
)
def test_an_entity_that_the_lexicon_misses_has_the_type_of_its_kind(bundled, entity_type, semantic_type):
    entity = described(bundled, "zqxv", entity_type)
    assert (entity.semantic_type, entity.concepts) == (semantic_type, ())


@pytest.mark.parametrize(
    ("text", "entity_type", "semantic_type", "concept"),
    [
        ("breast cancer", "Condition", "T191", "ELIGO:breast-cancer MONDO:0007254 DOID:1612"),
        ("potassium", "Measurement", "T059", "ELIGO:serum-potassium MESH:D011188"),
        ("potassium", "Drug", "T121", "MESH:D011188"),
        ("HbA1c level", "Measurement", "T059", "ELIGO:hba1c MESH:D006442"),
        ("IIEF score", "Measurement", "T170", "ELIGO:international-index-of-erectile-function"),
        ("MRI", "Procedure", "T060", "ELIGO:magnetic-resonance-imaging MESH:D008279"),
    ],
)
def test_a_known_entity_has_its_thing_and_then_the_open_ids(bundled, text, entity_type, semantic_type, concept):
    entity = described(bundled, text, entity_type)
    assert entity.semantic_type == semantic_type
    assert [(found.id, found.score) for found in entity.concepts] == [(each, 1) for each in concept.split()]


@pytest.mark.parametrize(
    ("text", "name", "match"),
    [
        ("nursing", "breastfeeding", "synonym"),
        ("metastatic disease", "metastatic disease", "name"),
        ("HIV-1 infection", "HIV infection", "synonym"),
        ("central nervous system metastases", "central nervous system metastases", "name"),
        ("severe uncontrolled COPD", "chronic obstructive pulmonary disease", "broader"),
    ],
)
def test_a_thing_displaces_the_other_senses_of_its_words(bundled, text, name, match):
    first, *others = described(bundled, text, "Condition").concepts
    assert (first.name, first.match) == (name, match)
    assert not {"Nursing", "Disease", "Infections", "Neoplasm Metastasis"} & {other.name for other in others}


def test_a_discontinuous_entity_is_looked_up_whole(bundled):
    entity = described(bundled, "liver or kidney failure", "Condition", "liver", "failure")
    assert [(c.name, c.vocabulary) for c in entity.concepts] == [("liver failure", "ELIGO"), ("Liver Failure", "MESH")]


def test_a_term_inside_gives_a_broader_concept_with_a_lower_score(bundled):
    entity = described(bundled, "brittle asthma", "Condition")
    assert [(concept.name, concept.score) for concept in entity.concepts] == [("Asthma", round(6 / 14, 3))]


@pytest.mark.parametrize(
    ("text", "entity_type"),
    [
        ("non-asthma", "Condition"),
        ("asthma", "Drug"),
        ("zqxv disease", "Condition"),
        ("testosterone blocker", "Drug"),
        ("zqxv scores", "Measurement"),
        ("18 years", "Value"),
    ],
)
def test_no_concept_is_better_than_a_wrong_one(bundled, text, entity_type):
    assert described(bundled, text, entity_type).concepts == ()


def test_quickumls_gets_an_unmatched_mention(imported):
    (concept,) = described(imported, "pulmonary hypertensio", "Condition").concepts
    assert (concept.id, concept.vocabulary) == ("C9000010", "UMLS")
    assert 0.9 <= concept.score < 1


def test_entities_do_not_change_the_terms(bundled):
    text = "potassium or zqxv"
    assert bundled.annotate(text, [Entity(type="Drug", spans=((0, 9),))])[0] == bundled.annotate(text)[0]
