import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eligo.formats.writing import WRITERS
from tests.formats.files import lines, read, sample

TEXT = "No heart failure or gout"
BOTH = [("Condition", "heart failure"), ("Condition", "gout")]
SPANS = [(3, 16), (20, 24)]
REGIONS = [{"start": start, "end": end, "text": TEXT[start:end], "labels": ["Condition"]} for start, end in SPANS]
RESULTS = [{"id": f"r{n}", "type": "labels", "value": region} for n, region in enumerate(REGIONS)]
OR = {"type": "relation", "from_id": "r1", "to_id": "r0", "direction": "left", "labels": ["OR"]}
LOOSE = [{"start": start, "end": end, "label": "Condition"} for start, end in SPANS]


def mentions(document):
    assert document.error is None
    return [(entity.type, entity.text) for entity in document.entities]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("doccano-label.jsonl", BOTH),
        ("label-studio.json", BOTH[:1]),
        ("prodigy-spans.jsonl", BOTH[:1]),
        ("start-end-entities.jsonl", BOTH[:1]),
        ("tokens-tags.jsonl", BOTH[1:]),
    ],
)
def test_samples(name, expected):
    assert [(d.id, mentions(d), d.warnings) for d in sample(name)] == [("1", expected, ())]


@pytest.mark.parametrize(
    "record",
    [
        {"id": 5, "data": {"trial_id": "a", "text": TEXT}, "annotations": [{"result": [*RESULTS, OR]}]},
        {"data": {"id": "a", "criteria": TEXT}, "annotations": [], "predictions": [{"result": [*RESULTS, OR]}]},
        {
            "id": 5,
            "nct_id": "a",
            "text": TEXT,
            "entities": [{"id": s, "label": "Condition", "start_offset": s, "end_offset": e} for s, e in SPANS],
            "relations": [{"id": 1, "from_id": 3, "to_id": 20, "type": "OR"}],
        },
        {
            "text": TEXT,
            "meta": {"id": "a"},
            "spans": LOOSE,
            "relations": [{"head_span": LOOSE[0], "child_span": LOOSE[1], "label": "OR"}],
            "answer": "accept",
        },
    ],
    ids=["label-studio", "predictions", "doccano", "prodigy"],
)
def test_entities_and_relations_under_the_trials_own_id(record):
    (document,) = read(lines(record))
    (relation,) = document.relations
    assert (document.id, mentions(document)) == ("a", BOTH)
    assert [relation.type, relation.source, relation.target] == ["OR", *(entity.id for entity in document.entities)]


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "ner": REGIONS, "annotator": 1, "annotation_id": 3},
        {"data": TEXT, "label": [[*span, "Condition"] for span in SPANS]},
        {"text": TEXT, "entities": [[*span, "Condition"] for span in SPANS]},
        {"text": TEXT, "entities": LOOSE},
        {"text": TEXT, "entities": [{"text": text.upper(), "type": type} for type, text in BOTH]},
        {"tokens": TEXT.split(), "tags": ["O", "B-Condition", "L-Condition", "O", "U-Condition"]},
    ],
    ids=["short", "old-doccano", "triples", "offsets", "no-offsets", "tokens"],
)
def test_records_without_an_id_are_numbered(record):
    assert [(d.id, mentions(d)) for d in read(lines(record, record))] == [("1", BOTH), ("2", BOTH)]


def test_a_language_models_entities_are_placed_in_turn_and_the_rest_counted():
    text = "HIV or hives; ALT \\> 3,\n or HIV"
    said = ["hiv", "ALT > 3, or", "HIV", "HIV", "liver disease"]
    (document,) = read(lines({"id": "a", "text": text, "entities": [{"text": t, "type": "X"} for t in said]}))
    assert [entity.spans for entity in document.entities] == [((0, 3),), ((14, 27),), ((28, 31),)]
    assert "2 of 5 entities have no offsets and are not in the text" in document.warnings[0]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"text": TEXT, "spans": LOOSE, "answer": "reject"}, "answer is 'reject'"),
        ({"data": {"text": TEXT}, "annotations": [{"was_cancelled": True}]}, "skipped"),
        ({"tokens": ["gout"], "ner_tags": [1]}, "tags are numbers"),
        ({"tokens": ["No", "gout"], "ner_tags": ["O"]}, "2 tokens but 1 tags"),
        ({"text": TEXT, "label": [[3, 99, "Condition"]]}, "past the end"),
        ({"text": TEXT, "entities": [{"start": 3, "end": 5}]}, "needs a type"),
    ],
)
def test_annotations_that_cannot_be_used(record, cause):
    assert cause in read(lines(record))[0].error


def test_tags_that_may_be_slips_are_pointed_out():
    assert "line 2: there is more than one tag column" in sample("two-tag-columns.conll")[0].warnings[0]
    assert read("No DT B-NP O\ngout NN I-NP B-Condition\n", "a.conll")[0].warnings == ()
    assert "begins 1 of the 1 entities" in read("No O\ngout I-Condition\n", "a.conll")[0].warnings[0]


def test_to_label_studio_and_back():
    (document,) = read(lines({"data": {"id": "a", "text": TEXT}, "annotations": [{"result": [*RESULTS, OR]}]}))
    written = b"".join(WRITERS["label-studio"].write([document, document]))
    assert json.loads(written)[0]["predictions"][0]["result"][0]["to_name"] == "text"
    assert read(written, "tasks.json")[0] == document
    assert json.loads(b"".join(WRITERS["label-studio"].write([]))) == []


KEYS = "id text data label labels spans entities relations annotations result value start end tokens tags meta type"
KEYS += " ctNumber isrctn participants inclusion section remarks predictions applications"
VALUES = st.recursive(
    st.none() | st.integers(-1, 9) | st.sampled_from(["O", "B-X", "a b c"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=4), st.booleans())
def test_any_record_gives_one_document_whose_entities_are_at_their_offsets(record, has_text):
    (document,) = read(lines({"id": "a", "text": TEXT} | record if has_text else record), input_format="jsonl")
    assert all(entity.text == document.text[entity.start : entity.end] for entity in document.entities)


@pytest.mark.parametrize("key", ["ents", "annotations", "predictions"])
@pytest.mark.parametrize(
    "entity", [{"start": 3, "end": 7, "label": "Condition"}, {"text": "gout", "type": "Condition"}]
)
def test_entities_under_another_key(key, entity):
    found, other = read(lines({"id": 1, "text": "No gout", key: [entity]}, {"id": 2, "text": "No", key: [{"by": "x"}]}))
    assert [(e.type, e.spans) for e in found.entities] == [("Condition", ((3, 7),))]
    assert (other.status, other.entities) == ("ok", ())


@pytest.mark.parametrize(
    "annotations",
    [
        {"label": [[3.0, 7.0, " Condition "]]},
        {"label": [{"start": 3.0, "end": 7.0, "labels": ["Condition"]}]},
        {"ents": [{"start": "3", "end": "7", "label": "Condition"}]},
    ],
)
def test_as_a_data_frame_or_a_typist_leaves_them(annotations):
    (document,) = read(lines({"id": 12.0, "text": "No gout", **annotations}))
    assert (document.id, [(e.type, e.text) for e in document.entities]) == ("12", [("Condition", "gout")])


def test_a_mention_is_placed_at_whole_words_whatever_stands_before_it():
    (document,) = read(lines({"text": "İ pseudogout, gouty GOUT", "entities": [{"text": "gout", "type": "X"}]}))
    assert [(e.start, e.text) for e in document.entities] == [(20, "GOUT")]


@pytest.mark.parametrize(
    ("annotations", "cause"),
    [
        ({"entities": [{"start": 0, "end": 1, "labels": ["X"] * 250_001}]}, "limit of 250,000 annotations"),
        ({"label": [[0, 1, "X"]], "relations": 5}, "Expected `array`"),
    ],
    ids=["labels", "relations"],
)
def test_a_record_that_is_too_large_or_misshapen_costs_no_other(annotations, cause):
    bad, good = read(lines({"id": 1, "text": "a", **annotations}, {"id": 2, "text": "a"}))
    assert (cause in bad.error, good.status) == (True, "ok")
