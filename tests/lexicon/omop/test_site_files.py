"""Usagi's mappings, ATLAS's concept sets and accepted suggestions as a site's overrides."""

import json
import zipfile

import openpyxl
import pytest

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Entity
from eligo.lexicon.omop.linking import load_linker
from eligo.lexicon.omop.overrides import Accepted
from tests.lexicon.omop.made_up import ID
from tests.lexicon.omop.test_linking import linked, names

GLUCOSE = "Glucose [Mass/volume] in Serum or Plasma"
CANCER, SKIN = "Malignant neoplastic disease", "Basal cell carcinoma"
USAGI = f"""sourceCode,sourceName,sourceFrequency,matchScore,mappingStatus,equivalence,\
conceptId,conceptName,domainId,mappingType
1,Sugar,9,0.9,APPROVED,EQUAL,{ID[GLUCOSE]},x,Measurement,MAPS_TO
2,Wheeze,9,0.4,UNCHECKED,UNREVIEWED,{ID["Asthma"]},x,Condition,MAPS_TO
3,Fits,9,0.4,APPROVED,WIDER,{ID["Epilepsy"]},x,Condition,MAPS_TO
4,Old wheeze,9,1,APPROVED,EQUAL,{ID["History of event"]},x,Observation,MAPS_TO
4,Old wheeze,9,1,APPROVED,EQUAL,{ID["Asthma"]},x,Condition,MAPS_TO_VALUE
5,Asthma,9,0,APPROVED,EQUAL,0,Unmapped,,MAPS_TO
"""
EXPRESSION = {
    "items": [
        {"concept": {"CONCEPT_ID": ID[CANCER]}, "includeDescendants": True},
        {"concept": {"CONCEPT_ID": ID[SKIN]}, "isExcluded": True, "includeDescendants": True},
        {"concept": {"CONCEPT_ID": 77, "CONCEPT_NAME": "Growth", "DOMAIN_ID": "Condition", "VOCABULARY_ID": "SNOMED"}},
    ]
}
NAMED = {"id": 1, "name": "[ONC 12] Malignancy", "expression": EXPRESSION}
ATLAS_CSV = f"""Concept Set ID,Name,Concept ID,Concept Code,Concept Name,Domain,Vocabulary,Exclude,Descendants,Mapped
1,Malignancy,{ID[CANCER]},c,x,Condition,SNOMED,FALSE,TRUE,FALSE
1,Malignancy,{ID[SKIN]},c,x,Condition,SNOMED,TRUE,TRUE,FALSE
1,Malignancy,77,c,Growth,Condition,SNOMED,FALSE,FALSE,FALSE
"""


@pytest.fixture
def site(vocabulary_file, tmp_path):
    def load(content, accepted=()):
        if isinstance(content, str):
            (tmp_path / "upload").write_text(content)
        else:
            with zipfile.ZipFile(tmp_path / "upload", "w") as archive:
                for name, text in content.items():
                    archive.writestr(name, text)
        return load_linker(vocabulary_file, tmp_path / "upload", accepted)

    return load


def test_only_usagis_approved_and_equal_mappings_count(site):
    linker = site(USAGI)
    assert [(c.name, c.match) for c in linked(linker, "sugar", kind="Measurement")] == [(GLUCOSE, "override")]
    assert linked(linker, "sugar", kind="Drug") == ()
    assert linked(linker, "wheeze") == linked(linker, "fits") == linked(linker, "old wheeze") == ()
    assert [concept.match for concept in linked(linker, "asthma")] == ["name"]


def test_a_source_to_concept_map(site):
    linker = site(
        "source_code,source_concept_id,source_code_description,target_concept_id,invalid_reason\n"
        f"1,0,Wheeze,{ID['Asthma']},\n2,0,Fits,{ID['Epilepsy']},D\n"
    )
    assert [names(linked(linker, text)) for text in ("wheeze", "fits")] == [["Asthma"], []]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(NAMED),
        json.dumps([NAMED]),
        json.dumps({"ConceptSets": [NAMED]}),
        json.dumps({"name": "A cohort", "expression": json.dumps({"ConceptSets": [NAMED]})}),
        {"sets/Malignancy.json": json.dumps(EXPRESSION)},
        ATLAS_CSV,
        {"conceptSetExpression.csv": ATLAS_CSV, "includedConcepts.csv": f"Name,Concept ID\nMalignancy,{ID['Asthma']}"},
    ],
    ids=range(7),
)
def test_a_concept_set_is_matched_by_any_spelling_of_its_name(site, content):
    linker = site(content)
    entity = Entity(type="Condition", spans=((0, 7),))
    document = linker.link(Document(id="a", text="cancers", entities=(entity,)))
    assert [(c.name, c.match) for c in document.entities[0].concepts] == [(CANCER, "override"), ("Growth", "override")]
    own = linker.site_set(document, entity, entity.spans)
    assert (names(own.excluded), own.alone) == ([SKIN], (77,))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps(EXPRESSION), "a concept set has no name"),
        ('{"name": "x", "items": [{"concept": {}}]}', "CONCEPT_ID"),
        ('{"name": ', "is not ATLAS's JSON"),
        ('{"name": "x"}', "holds no concept set"),
        (USAGI.replace("APPROVED", "UNCHECKED"), "no approved mapping"),
        (ATLAS_CSV.replace("TRUE", "perhaps"), "must be TRUE or FALSE"),
    ],
    ids=range(6),
)
def test_a_file_that_cannot_be_used_says_why(site, content, message):
    with pytest.raises(InputError, match=message):
        site(content)


def test_a_workbook_is_not_taken_for_a_zip_of_sets(vocabulary_file, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["text", "concept_id"])
    book.active.append(["wheeze", ID["Asthma"]])
    book.save(tmp_path / "site.xlsx")
    assert names(linked(load_linker(vocabulary_file, tmp_path / "site.xlsx"), "wheeze")) == ["Asthma"]


def test_what_was_accepted_applies_unless_the_file_overrules_it(site):
    accepted = [Accepted("wheeze", "Condition", (ID["Asthma"],)), Accepted("fits", "Condition", (ID["Seizure"],))]
    table = f"text,concept_id\nfits,{ID['Epilepsy']}\n"
    linker = site(table, accepted)
    assert [names(linked(linker, text)) for text in ("wheezes", "fits")] == [["Asthma"], ["Epilepsy"]]
    assert linker.version != site(table).version
