"""Sections that a table or a record gives apart from the text, and other ways of laying trials out."""

import io
import json

import pyarrow
import pyarrow.parquet
import pytest

from eligo.core.errors import InputError
from tests.formats.files import criteria_of, lines, read, texts, workbook, zipped


def parquet(rows):
    buffer = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("header", ["trial_id,section,criterion", "STUDYID,IECAT,IETEST", "nct_id,Type,text"])
def test_rows_of_criteria_are_joined_by_trial_wherever_they_stand(header):
    rows = 'b,INCLUSION,Asthma\na,Inclusion criteria,Acne\nb,excl,"Any of:\n- Gout\n- Stroke"\nb,I,Adults\na,E,Flu\n'
    documents = read(f"{header}\n{rows}", "t.csv")
    assert [(d.id, criteria_of(d)) for d in documents] == [
        ("b", ["+Asthma", "+Adults", "-Any of:", "-.Gout", "-.Stroke"]),
        ("a", ["+Acne", "-Flu"]),
    ]


def test_merged_cells_speak_for_the_rows_below():
    rows = [["id", "section", "text"], ["a", "Inclusion", "Asthma"], [None, "Exclusion", "Gout"], [None, None, "Flu"]]
    assert [criteria_of(d) for d in read(workbook(S=rows), "t.xlsx")] == [["+Asthma", "-Gout", "-Flu"]]


def test_a_section_that_is_neither_is_not_guessed():
    (document,) = read("id,section,text\na,exclusion,Gout\na,withdrawal,Rash\n", "t.csv")
    assert criteria_of(document) == ["?Rash", "-Gout"]
    assert "line 3: the section 'withdrawal'" in document.warnings[0]


def test_a_bad_row_fails_its_trial_and_no_other():
    documents = read("id,section,text\na,exclusion,Gout\na,exclusion,x,y\nb,exclusion,Flu\n", "t.csv")
    assert [(d.id, d.status) for d in documents] == [("a", "error"), ("b", "ok")]


def test_a_type_that_is_no_section_is_another_column():
    assert [(d.text, d.section, d.warnings) for d in read("id,type,text\na,Observational,Gout\n")] == [
        ("Gout", None, ())
    ]


def test_a_records_own_section_goes_before_the_option_and_a_heading_before_both():
    records = [{"id": "a", "text": "Gout"}, {"id": "b", "text": "Gout", "section": "Inclusion"}]
    records += [{"id": "c", "text": "Gout\n\nInclusion criteria:\nAcne"}]
    documents = read(lines(*records), section="exclusion")
    assert list(map(criteria_of, documents)) == [["-Gout"], ["+Gout"], ["-Gout", "+Acne"]]
    assert documents[1].text == "Gout"


def test_an_id_column_of_another_name_is_taken_or_pointed_out():
    first, second = read("StudyNCTid,criteria\nNCT00000001,Gout\nNCT00000002,Flu\n", "t.csv")
    assert (first.id, second.id, second.warnings) == ("NCT00000001", "NCT00000002", ())
    assert "from the column 'StudyNCTid'" in first.warnings[0]
    (unnamed,) = read("Ref,criteria\nX9,Gout\n", "t.csv")
    assert unnamed.id == "t-1"
    assert "Ref, criteria. Name the right one with --id-column" in unnamed.warnings[0]


@pytest.mark.parametrize("text", ["1.\tAdults\n2.\tAsthma\n", "Age,sex\nHeight,weight\n", "Test\tLimit\nANC\t1500\n"])
def test_criteria_with_separators_are_no_table(text):
    assert texts(read(text, "a.txt")) == [("a", text)]


@pytest.mark.parametrize("indent", [None, 1])
def test_a_trials_own_documents_are_no_list_of_trials(indent):
    record = {"documents": [{"title": "Protocol"}], "id": "a", "text": "Gout"}
    assert texts(read(json.dumps(record, indent=indent), "t.json")) == [("a", "Gout")]
    assert texts(read(json.dumps({"documents": [record]}, indent=indent), "t.json")) == [("a", "Gout")]


def test_sections_as_lists():
    (document,) = read(lines({"id": "a", "inclusion": ["Asthma", "Adults"], "exclusion": ["Gout"]}))
    assert criteria_of(document) == ["+Asthma", "+Adults", "-Gout"]


def test_parquet_as_a_table_and_as_records():
    table = parquet([{"nct_id": "a", "criteria": "Gout", "minimum_age": 18.0, "sites": ["x"]}])
    assert [(d.id, d.text, d.registry) for d in read(zipped({"t.parquet": table}))] == [
        ("a", "Gout", {"minimum_age": "18 Years"})
    ]
    (document,) = read(parquet([{"id": 7, "tokens": ["No", "gout"], "ner_tags": ["O", "B-Condition"]}]))
    assert (document.id, document.entities[0].text) == ("7", "gout")
    with pytest.raises(InputError, match="not a readable Parquet file"):
        read(table[:-20], "t.parquet")
    with pytest.raises(InputError, match="ELIGO_MAX_WORKBOOK_BYTES"):
        read(table, limits={"workbook_bytes": 10})


@pytest.mark.parametrize(
    "table",
    [
        "nct_id,inc_exc,text\na,inclusion,Asthma\na,exclusion,Gout\n",
        "StudyNCTid,phase,Side,text\na,I,I,Asthma\na,I,E,Gout\n",
        "nct_id,is_inclusion,text\na,1,Asthma\na,0,Gout\n",
        "nct_id,isExclusion,text\na,FALSE,Asthma\na,TRUE,Gout\n",
        "nct_id,type,text\na,inclusion,\n,,Asthma\na,exclusion,Gout\n",
        "| id | inclusion | exclusion |\n|:--|---|---|\n| a | Asthma | Gout |\n",
    ],
)
def test_however_a_table_says_the_section(table):
    assert [(d.id, criteria_of(d)) for d in read(table, "t.txt")] == [("a", ["+Asthma", "-Gout"])]


def test_rows_that_are_called_criterion_are_joined_without_a_section_too():
    (document,) = read("id,phase,criterion\na,I,Asthma\na,I,Gout\n", "t.csv", section="exclusion")
    assert criteria_of(document) == ["-Asthma", "-Gout"]


@pytest.mark.parametrize(
    "text", ["Inclusion criteria\tExclusion criteria\nAsthma\tGout\n", "|Inclusion|Exclusion|\n|-|-|\n|Asthma|Gout|\n"]
)
def test_two_columns_in_a_text_file_stay_apart(text):
    (document,) = read(text, "a.txt")
    assert criteria_of(document) == ["+Asthma", "-Gout"]
    assert "each row is a trial" in document.warnings[0]


def test_criteria_beside_a_text_that_lacks_them_are_pointed_out():
    for text, is_warned in (("A study of lungs", True), ("Asthma but no Gout", False)):
        record = {"id": "a", "text": text, "inclusion": "Asthma", "exclusion": "Gout"}
        for (document,) in (read(lines(record)), read(f"{','.join(record)}\n{','.join(record.values())}\n", "t.csv")):
            assert (document.text, "only the text was read" in "".join(document.warnings)) == (text, is_warned)


def test_two_keys_need_no_id_but_one_of_another_name_is_not_passed_over():
    record = {"inclusion_criteria": ["Asthma"], "exclusion_criteria": "Gout"}
    nameless, named = read(lines(record, {**record, "StudyNCTid": "a"}), "t.jsonl")
    assert (nameless.id, criteria_of(nameless)) == ("t-1", ["+Asthma", "-Gout"])
    assert "--id-column" in named.error


@pytest.mark.parametrize(
    ("text", "cause"),
    [("NCT Number\nNCT00000001\n", "lists NCT ids"), ("2099-500001-01-00\nISRCTN00000001", "Only NCT ids are fetched")],
)
def test_a_column_of_ids_is_no_trial(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, "ids.txt")


def test_a_fhir_resource_with_a_narrative_is_named():
    (document,) = read(lines({"id": "g", "text": {"div": "Adults"}, "resourceType": "Group"}))
    assert "FHIR" in document.error


@pytest.mark.parametrize("keys", [("id", "section", "text"), ("nct_id", "type", "criterion")])
def test_records_of_criteria_are_joined_as_rows_are(keys):
    rows = [("b", "inclusion", "Asthma"), ("a", "inclusion", "Acne"), ("b", "exclusion", "Gout")]
    records = [dict(zip(keys, row, strict=True)) for row in rows]
    table = read("\n".join(map(",".join, [keys, *rows])), "t.csv")
    assert [criteria_of(d) for d in table] == [["+Asthma", "-Gout"], ["+Acne"]]
    assert read(lines(*records), "t.jsonl") == read(json.dumps(records, indent=1), "t.json") == table


def test_records_that_are_called_criterion_are_joined_without_a_section_too():
    (document,) = read(lines(*({"id": "a", "criterion": text} for text in ("Asthma", "Gout"))), section="exclusion")
    assert criteria_of(document) == ["-Asthma", "-Gout"]


def test_a_bad_record_fails_its_trial_and_an_annotated_one_stays_apart():
    plain = {"id": "a", "section": "exclusion", "text": "Gout"}
    records = [plain, plain | {"form": 'not has("Gout")'}, plain | {"id": "b"}, {"id": "b", "text": ["Flu"]}]
    found = [(d.id, d.status, d.text, len(d.criteria)) for d in read(lines(*records))]
    assert found == [("a", "ok", "Gout", 0), ("a", "ok", "Gout", 1), ("b", "error", "", 0)]
