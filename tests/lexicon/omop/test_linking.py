import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Concept, Entity, Relation
from eligo.lexicon import wording
from eligo.lexicon.omop.abbreviations import defined_in
from eligo.lexicon.omop.linking import load_linker
from tests.lexicon.omop.made_up import ID

SERUM_CREATININE = ["Creatinine [Mass/volume] in Serum or Plasma", "Creatinine [Moles/volume] in Serum or Plasma"]


@pytest.fixture(scope="module")
def linker(vocabulary_file):
    return load_linker(vocabulary_file, None)


def linked(linker, *arguments, **options):
    return tuple(concept for concept in offered(linker, *arguments, **options) if concept.match != "suggested")


def offered(linker, text, mention=None, kind="Condition", qualifiers=()):
    """The concepts of the last `mention` in the text."""

    def entity(words, name, kind):
        start = text.rindex(words)
        return Entity(id=name, type=kind, spans=((start, start + len(words)),))

    entities = (entity(mention or text, "T", kind), *(entity(words, words, "Qualifier") for words in qualifiers))
    relations = tuple(Relation(type="Has_qualifier", source="T", target=words) for words in qualifiers)
    return linker.link(Document(id="a", text=text, entities=entities, relations=relations)).entities[0].concepts


def names(concepts):
    return [concept.name for concept in concepts]


@pytest.mark.parametrize(
    ("kind", "text", "name", "match"),
    [
        ("Condition", "ASTHMA", "Asthma", "name"),
        ("Condition", "anemia", "Anaemia", "name"),
        ("Condition", "seizures", "Seizure", "name"),
        ("Condition", "Crohn disease", "Crohn's disease", "name"),
        ("Condition", "cancer of the\n  breast", "Malignant tumor of breast", "synonym"),
        ("Condition", "type II diabetes", "Type 2 diabetes mellitus", "synonym"),
        ("Condition", "heart attack", "Myocardial infarction", "mapped"),
        ("Condition", "myocardial infarction (MI)", "Myocardial infarction", "name"),
        ("Condition", "ALL", "Acute lymphoblastic leukemia", "synonym"),
        ("Condition", "smoker", "Smoker", "name"),
        ("Condition", "severe uncontrolled asthma", "Asthma", "broader"),
        ("Drug", "Coumadin", "warfarin", "mapped"),
        ("Drug", "anticoagulant", "Anticoagulants", "class"),
        ("Drug", "glucose", "glucose", "name"),
        ("Measurement", "glucose", "Glucose [Mass/volume] in Serum or Plasma", "synonym"),
        ("Measurement", "urine creatinine", "Creatinine [Mass/volume] in Urine", "synonym"),
        ("Measurement", "HbA1c", "Hemoglobin A1c/Hemoglobin.total in Blood", "synonym"),
        ("Measurement", "absolute neutrophil count", "Neutrophils [#/volume] in Blood", "synonym"),
        ("Measurement", "total serum bilirubin level", "Bilirubin.total [Mass/volume] in Serum or Plasma", "synonym"),
        ("Measurement", "LDL-C", "Cholesterol in LDL [Mass/volume] in Serum or Plasma by Direct assay", "synonym"),
        ("Measurement", "INR", "INR in Platelet poor plasma by Coagulation assay", "synonym"),
        ("Measurement", "ECOG status", "ECOG performance status", "synonym"),
        ("Observation", "personal history of asthma", "History of event", "partial"),
    ],
)
def test_a_mention_gets_the_standard_concept_of_its_domain(linker, kind, text, name, match):
    assert [(c.id, c.name, c.match) for c in linked(linker, text, kind=kind)] == [(str(ID[name]), name, match)]


@pytest.mark.parametrize(
    "text", ["all", "warfarin", "orphan term", "right to left shunt", "portal hypertension", "non-severe asthma", "()"]
)
def test_what_only_looks_like_a_condition_gets_no_concept(linker, text):
    assert linked(linker, text) == ()


def test_a_blood_test_gets_each_of_its_codes(linker):
    assert names(linked(linker, "serum creatinine", kind="Measurement")) == SERUM_CREATININE


def test_a_term_that_maps_to_two_concepts_is_neither(linker):
    assert {(c.name, c.match) for c in linked(linker, "diabetic eye disease")} == {
        ("Diabetes mellitus", "partial"),
        ("Retinopathy", "partial"),
    }


@pytest.mark.parametrize("qualifiers", [("severe",), ()])
def test_the_pre_coordinated_term_comes_first_with_its_words(linker, qualifiers):
    concepts = linked(linker, "a severe cytopenia", "cytopenia", qualifiers=qualifiers)
    assert [(c.name, c.spans) for c in concepts] == [
        ("Severe cytopenia", ((2, 8), (9, 18))),
        ("Cytopenia", ((9, 18),)),
    ]


@pytest.mark.parametrize("qualifiers", [("severe",), ()])
def test_a_denied_qualifier_is_not_taken_in(linker, qualifiers):
    assert names(linked(linker, "non-severe cytopenia", "cytopenia", qualifiers=qualifiers)) == ["Cytopenia"]


def test_an_abbreviation_means_what_the_trial_says(linker):
    assert names(linked(linker, "Mitral stenosis (MS).\nSurgery for MS", "MS")) == ["Mitral stenosis"]
    assert names(linked(linker, "MS (multiple sclerosis); relapse of MS", "MS")) == ["Multiple sclerosis"]
    assert {c.match for c in linked(linker, "MS")} == {"ambiguous"}
    assert {c.match for c in linked(linker, "Mesenteric ischemia (MI), or MI", "MI")} == {"ambiguous"}


@pytest.mark.parametrize(
    ("text", "defined"),
    [
        ("prior acute coronary syndrome (ACS)", {"ACS": "acute coronary syndrome"}),
        ("history of hepatocellular carcinoma \\[HCC\\]", {"HCC": "hepatocellular carcinoma"}),
        ("any proton pump\n inhibitors (PPIs, by mouth)", {"PPI": "proton pump inhibitors"}),
        ("non-small cell lung cancer (NSCLC)", {"NSCLC": "non-small cell lung cancer"}),
        ("heart failure (NYHA III) or anemia (WHO)", {}),
    ],
)
def test_definitions_of_abbreviations(text, defined):
    assert defined_in(text) == defined


def test_the_open_lexicons_ids_are_replaced(linker):
    entity = Entity(
        type="Condition", spans=((0, 4),), concepts=(Concept(id="D006073", name="Gout", vocabulary="MeSH"),)
    )
    document = linker.link(Document(id="a", text="gout", entities=(entity,)))
    assert document.entities[0].concepts == ()
    assert document.versions["vocabulary"] == linker.version


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ((), []),
        (((str(ID["Heart attack"]), ""),), ["Myocardial infarction"]),
        ((("D004827", "Epilepsy"), ("77", "Asthma")), ["Epilepsy"]),
    ],
)
def test_concepts_that_a_person_chose_are_kept(linker, chosen, expected):
    concepts = tuple(Concept(id=concept_id, name=name, vocabulary="") for concept_id, name in chosen)
    entity = Entity(type="Condition", spans=((0, 6),), concepts=concepts, corrected=("concepts",))
    (found,) = linker.link(Document(id="a", text="asthma", entities=(entity,))).entities
    assert [(c.name, c.match) for c in found.concepts] == [(name, "override") for name in expected]


def with_overrides(vocabulary_file, tmp_path, table):
    (tmp_path / "site.csv").write_text(table)
    return load_linker(vocabulary_file, tmp_path / "site.csv")


def test_a_sites_overrides_win(vocabulary_file, tmp_path, linker):
    site = with_overrides(
        vocabulary_file,
        tmp_path,
        "Our mappings\n\nText;Concept ID;Type;Domain\n"
        f"Cytopenias;{ID['Anaemia']};;\nblood thinner;{ID['Coumadin']};drug;\nblood thinner;{ID['apixaban']};Drug;\n"
        "asthma;0;;\nfrailty;2000000001;;Condition\n",
    )
    assert [(c.name, c.match) for c in linked(site, "severe cytopenia", "cytopenia")] == [("Anaemia", "override")]
    assert names(linked(site, "blood thinners", kind="Drug")) == ["warfarin", "apixaban"]
    assert linked(site, "blood thinners") == linked(site, "asthma") == ()
    assert [(c.id, c.domain) for c in linked(site, "frailty")] == [("2000000001", "Condition")]
    assert site.version != linker.version


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("gout,77,", "line 2: 77 is no standard concept"),
        ("gout,,", "is not a concept id"),
        ("gout,2000000001,", "needs its domain"),
        ("gout,1001,Disease", "the type 'Disease'"),
        (",1001,", "the mention is empty"),
    ],
)
def test_a_wrong_override_is_refused(vocabulary_file, tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        with_overrides(vocabulary_file, tmp_path, f"text,concept_id,type\n{row}\n")


def test_a_sign_after_a_word_is_kept_apart_from_a_hyphen():
    assert wording.key("HER2+") == wording.key("HER2-positive") != wording.key("HER2-") == wording.key("HER2 negative")


@given(st.text(alphabet="MSImi severcytopna()[],-\\\n+İß", min_size=1, max_size=60))
def test_any_text_can_be_linked(linker, text):
    assert all(concept.spans == ((0, len(text)),) for concept in linked(linker, text))
