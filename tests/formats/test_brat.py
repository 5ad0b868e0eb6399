import pytest
from hypothesis import given
from hypothesis import strategies as st

from eligo.core.errors import InputError
from eligo.documents.document import Document
from eligo.documents.entity import Entity, Relation
from eligo.formats import jsonl
from eligo.formats.writing import WRITERS
from tests.formats.files import lines, read, statuses, unzipped, zipped

TEXT = "Liver or renal failure\r\nALT > 40 U/L\r\nStroke, angina\r\n"
ANNOTATIONS = """\
T1\tCondition 15 22;0 5\tfailure Liver
T2\tCondition 9 22\trenal failure
T3\tMeasurement 24 27\tALT
T4\tValue 28 36\t> 40 U/L
T5\tCondition 38 44\tStroke
T6\tCondition 46 52\tangina
E1\tMeasurement:T3 Result:T4
R1\tHAS_VALUE Arg1:E1 Arg2:T4
*\tOR T6 T2 T5
A1\tOptional T1
M2\tConfidence E1 Low
N1\tReference T5 MeSH:D020521\tStroke
#1\tAnnotatorNotes R1\tAsk the site: which assay?
"""


def pair(text=TEXT, annotations=ANNOTATIONS):
    return read(zipped({"a.txt": text, "a.ann": annotations}), "c.zip")[0]


def written(*documents):
    return b"".join(WRITERS["brat"].write(documents))


def test_entities_and_relations():
    document = pair()
    assert (document.id, document.text, document.warnings) == ("a", TEXT, ())
    assert document.entities[0] == Entity(id="T1", type="Condition", spans=((0, 5), (15, 22)), text="Liver failure")
    assert [(r.type, r.source, r.target) for r in document.relations] == [
        ("Has_value", "T3", "T4"),
        ("OR", "T2", "T5"),
        ("OR", "T5", "T6"),
    ]


def test_a_corpus_survives_a_round_trip_through_jsonl():
    files = unzipped(written(jsonl.decode(jsonl.encode(pair()))))
    assert (files["a.txt"], files["a.ann"]) == (TEXT, ANNOTATIONS)
    assert "OR\tArg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive\n" in files["annotation.conf"]
    assert "Measurement\tResult*:<ANY>\n" in files["annotation.conf"]
    assert "Confidence\tArg:<ENTITY>|<EVENT>, Value:Low\n" in files["annotation.conf"]


def test_edited_relations_overrule_the_lines_that_were_read():
    line = jsonl.encode(pair()).replace(b'{"type":"OR","source":"T2"', b'{"type":"AND","source":"T2"')
    assert set(read(written(jsonl.decode(line)))[0].relations) == set(jsonl.decode(line).relations)


@pytest.mark.parametrize(
    ("text", "annotations"),
    [
        ("\ufeff" + TEXT, "\ufeff" + ANNOTATIONS),
        (TEXT, ANNOTATIONS.replace("\n", "\r\n\r\n")),
        (TEXT, ANNOTATIONS.replace("\n", "\r")),
        (TEXT, ANNOTATIONS.replace("Arg2:T4", "Arg2:T4\t").rstrip()),
    ],
    ids=["bom", "crlf", "cr", "trailing-tab"],
)
def test_files_as_editors_save_them(text, annotations):
    assert pair(text, annotations) == pair()


def test_spaces_in_place_of_tabs():
    assert pair(annotations=ANNOTATIONS.replace("\t", "    ")).entities == pair().entities


def test_a_byte_order_mark_that_the_offsets_count_is_kept():
    assert pair("\ufeffStroke", "T1\tCondition 1 7\tStroke").entities[0].text == "Stroke"


def test_a_mention_that_runs_over_a_line_end():
    document = pair(annotations="T1\tScope 15 27\tfailure\nALT\nT2\tCondition 38 44\tStroke\nleft over\n")
    assert [entity.spans for entity in document.entities] == [((15, 27),), ((38, 44),)]
    assert document.warnings == ("c.zip/a.ann, line 4: not an annotation, so it is passed over: 'left over'.",)


def test_a_stray_mention_warns_and_its_offsets_stand():
    document = pair(annotations=ANNOTATIONS.replace("\tALT", "\tAST"))
    assert document.warnings == ("c.zip/a.ann, line 3: T3 reads 'AST', but its offsets hold 'ALT'.",)
    assert document.entities == pair().entities


def test_a_stray_mention_past_the_end_is_left_out():
    document = pair(annotations=ANNOTATIONS.replace("46 52", "96 102"))
    assert len(document.entities) == 5
    assert "line 6: T6 reads 'angina', but its offsets run past the end" in document.warnings[0]
    assert "T6" not in unzipped(written(document))["a.ann"]


@pytest.mark.parametrize(
    "line", ["T9\tCondition five 9\tx", "T9\tCondition 9 5\tx", "R9\tAND Arg1:T1", "E9\tT1", "A9\tX"]
)
def test_a_broken_line_fails_its_document(line):
    assert pair(annotations=ANNOTATIONS + line).error.startswith("c.zip/a.ann, line 14: not a line of brat")


def test_more_annotations_than_the_limit():
    assert "250,000 annotations" in pair(annotations="A1\tX T1\n" * 250_001).error
    assert "250,000 annotations" in read(lines({"id": "a", "text": "", "entities": [{}] * 250_001}))[0].error


def corpus(good, stripped):
    files = {f"{number}.txt": TEXT if number < good else TEXT.replace("\r", "") for number in range(good + stripped)}
    return zipped(files | {name.replace("txt", "ann"): ANNOTATIONS for name in files})


@pytest.mark.parametrize(("good", "stripped"), [(0, 1), (2, 2), (0, 30)])
def test_stripped_carriage_returns_stop_the_reading(good, stripped):
    with pytest.raises(InputError, match=r"mentions do not match.*carriage returns that were stripped.*\.ann, line 3"):
        read(corpus(good, stripped))


def test_one_misaligned_document_costs_no_other():
    documents = read(corpus(1, 1))
    assert statuses(documents) == ["ok", "error"]
    assert "carriage returns" in documents[1].error


@pytest.mark.parametrize(
    ("text", "spans", "cause"),
    [
        ("x\r\n\r\nabc def ghi", [(3, 6), (7, 10), (11, 14)], "Carriage returns were added"),
        ("≥ abc def ghi   ", [(4, 7), (8, 11), (12, 15)], "UTF-8 bytes"),
        ("😀😀 abc def ghi   ", [(5, 8), (9, 12), (13, 16)], "UTF-16 units"),
        ("abc def ghi", [(0, 2), (4, 6), (8, 10)], "last character"),
        ("abc def ghi.", [(1, 4), (5, 8), (9, 12)], "count from 1"),
        ("something else", [(0, 3), (4, 7), (8, 11)], "edited"),
    ],
)
def test_the_cause_of_wrong_offsets_is_named(text, spans, cause):
    entities = [{"type": "X", "spans": [s], "text": t} for s, t in zip(spans, ["abc", "def", "ghi"], strict=True)]
    with pytest.raises(InputError, match=f"3 of 3 mentions.*{cause}.*in.jsonl, line 1"):
        read(lines({"id": "a", "text": text, "entities": entities}), "in.jsonl")


def test_reading_as_text_sets_the_annotations_aside():
    assert read(corpus(0, 1), input_format="text") == [Document(id="0", text=TEXT.replace("\r", ""))]


def test_annotations_without_their_text():
    assert "no .txt file" in read(zipped({"a.ann": ANNOTATIONS}))[0].error
    with pytest.raises(InputError, match=r"need their \.txt"):
        read(ANNOTATIONS, "a.ann")


def test_an_annotators_output_is_written_as_brat_wants_it():
    entities = (
        Entity(id="e1", type="Lab test", spans=((0, 3),), text="ALT", negated=True, role="forbidden"),
        Entity(id="T1", type="Value", spans=((4, 13),), text="> 40\n  UL"),
    )
    relations = (Relation(type="Has_value", source="e1", target="T1", score=0.5),)
    files = unzipped(written(Document(id="a", text="ALT > 40\n  UL", entities=entities, relations=relations)))
    assert files["a.ann"].splitlines() == [
        "T2\tLab_test 0 3\tALT",
        "T1\tValue 4 8;11 13\t> 40 UL",
        "R1\tHas_value Arg1:T2 Arg2:T1",
        "A1\tNegated T2",
        "A2\tRole T2 forbidden",
        "A3\tWrapped T1",
    ]


def test_file_names_are_safe_and_distinct():
    ids = ["../../etc/x", "a", "A", "a-2", "a", "NUL", ".hidden", "é" * 300, "README"]
    content = written(
        *(Document(id=id, text="x") for id in ids), Document(id="b", text="", status="error", error="Why.")
    )
    expected = ["_._.._etc_x", "a", "A-2", "a-2-2", "a-3", "_NUL", "_hidden", "é" * 100, "_README"]
    assert [document.id for document in read(content)] == expected
    assert unzipped(content)["errors.log"] == "b\tWhy.\n"


@given(st.text(st.sampled_from("ab \t\r\n\u2028\ufeff😀T1#*"), min_size=1, max_size=30), st.data())
def test_any_span_survives_a_round_trip(text, data):
    text = f"x{text}"
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    spans = data.draw(st.lists(ends, max_size=4))
    entities = tuple(Entity(id=f"T{number}", type="X", spans=(span,)) for number, span in enumerate(spans))
    (document,) = read(written(Document(id="a", text=text, entities=entities)))
    assert (document.text, document.warnings) == (text, ())
    assert [entity.spans for entity in document.entities] == [(span,) for span in spans]
    assert read(written(document)) == [document]


def test_eligos_attributes_become_fields_again():
    marks = "T1\tCondition 3 7\tgout\nA1\tNegated T1\nA2\tRole T1 forbidden\nA3\tSubject T1 neighbour\n"
    (document,) = read(zipped({"a.txt": "No gout", "a.ann": marks}))
    assert [(e.negated, e.role, e.subject) for e in document.entities] == [(True, "forbidden", "candidate")]
    assert "A3 is no subject" in document.warnings[0]
