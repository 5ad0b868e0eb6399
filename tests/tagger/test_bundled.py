import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eligo.categories.builtin import GROUP_OF
from eligo.core.errors import InputError
from eligo.tagger.archive import BUNDLED, read_archive
from eligo.tagger.loading import load_tagger


def mentions(tagging):
    return {(entity.type, entity.text) for entity in tagging.entities}


def relations(tagging):
    texts = {entity.id: entity.text for entity in tagging.entities}
    return {(texts[relation.source], relation.type, texts[relation.target]) for relation in tagging.relations}


def test_an_ellipsis_is_two_alternatives(bundled):
    tagging = bundled.tag("Liver or kidney failure")
    assert [(e.type, e.spans) for e in tagging.entities] == [
        ("Condition", ((0, 5), (16, 23))),
        ("Condition", ((9, 23),)),
    ]
    assert relations(tagging) == {("Liver failure", "OR", "kidney failure")}


def test_a_temporal_keeps_its_reference_point(bundled):
    assert relations(bundled.tag("Stroke within 6 months before randomization")) == {
        ("Stroke", "Has_temporal", "within 6 months before randomization"),
        ("within 6 months before randomization", "Has_index", "randomization"),
    }


@pytest.mark.parametrize("sign", ["≥", "≤", ">", "<", ">="])
def test_a_value_keeps_its_sign(bundled, sign):
    assert relations(bundled.tag(f"Hemoglobin {sign} 9 g/dL")) == {("Hemoglobin", "Has_value", f"{sign} 9 g/dL")}


def test_a_qualifier_is_an_entity_of_its_own(bundled):
    assert relations(bundled.tag("Uncontrolled hypertension")) == {("hypertension", "Has_qualifier", "Uncontrolled")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Women aged 21 to 44 years", ["age", "gender"]),
        ("Currently breastfeeding", ["pregnancy"]),
        ("One or more of the following:", ["none"]),
        ("", ["none"]),
    ],
)
def test_categories(bundled, text, expected):
    assert [category.id for category in bundled.tag(text).categories] == expected


def test_it_knows_every_category(bundled):
    assert set(bundled.spec.labels.categories) == {*GROUP_OF, "none"}


def test_a_long_criterion_is_read_to_its_end(bundled):
    text = "History of asthma, gout, epilepsy or psoriasis; " * 60 + "or use of warfarin"
    tagging = bundled.tag(text)
    assert sum(entity.text == "epilepsy" for entity in tagging.entities) == 60
    assert ("Drug", "warfarin") in mentions(tagging)


def test_a_result_does_not_depend_on_earlier_texts(bundled):
    first = bundled.tag("Severe anemia requiring transfusion")
    bundled.tag("Age over 65 years, " * 30)
    again = bundled.tag("Severe anemia requiring transfusion")
    assert (again.entities, again.relations, again.categories) == (first.entities, first.relations, first.categories)
    assert np.array_equal(again.vector, first.vector)


@settings(max_examples=40)
@given(parts=st.lists(st.sampled_from(["renal or hepatic disease", " ", "BMI≥30", "😀", "İ"]) | st.text(max_size=5)))
def test_any_text_gives_a_consistent_tagging(bundled, parts):
    text = "".join(parts)
    tagging = bundled.tag(text)
    ids = [entity.id for entity in tagging.entities]

    assert ids == [f"T{number}" for number in range(1, len(ids) + 1)]
    assert all(0 <= start < end <= len(text) for entity in tagging.entities for start, end in entity.spans)
    assert all(r.source in ids and r.target in ids and r.source != r.target for r in tagging.relations)
    assert all(0 <= category.score <= 1 for category in tagging.categories)
    assert tagging.categories


def test_products_cannot_overflow_on_a_cpu_without_vnni():
    onnx = pytest.importorskip("onnx")
    for content in read_archive(BUNDLED).graphs.values():
        graph = onnx.load_from_string(content).graph
        multiplied = {node.input[1] for node in graph.node if node.op_type in ("DynamicQuantizeMatMul", "QAttention")}
        weights = [onnx.numpy_helper.to_array(weight) for weight in graph.initializer if weight.name in multiplied]
        assert 2 * 255 * max(int(np.abs(weight).max()) for weight in weights) < 2**15


def test_a_newer_format_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "model.zip", "w") as file:
        file.writestr("spec.json", json.dumps({"format": 99}))
    with pytest.raises(InputError, match="Upgrade Eligo"):
        load_tagger(tmp_path / "model.zip")


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("notes")
    with pytest.raises(InputError, match="not a model"):
        load_tagger(tmp_path / "notes.txt")


@pytest.mark.parametrize("name", ["reader.onnx", "reader.bin"])
def test_the_cached_copy_answers_alike_and_is_made_again_when_damaged(bundled, tmp_path, name):
    text = "Renal or hepatic failure within 6 months"
    assert load_tagger(cache=tmp_path).tag(text).entities == bundled.tag(text).entities != ()
    (graph,) = tmp_path.rglob(name)
    graph.write_bytes(b"")
    again = load_tagger(cache=tmp_path)
    assert (again.version, again.tag(text).entities) == (bundled.version, bundled.tag(text).entities)


def test_a_changed_bundled_file_is_noticed(bundled, tmp_path, monkeypatch):
    monkeypatch.setattr("eligo.tagger.loading.BUNDLED", model := Path(shutil.copy(BUNDLED, tmp_path)))
    assert {load_tagger(cache=tmp_path).version for _ in range(2)} == {bundled.version}
    with zipfile.ZipFile(model, "a") as file:
        file.comment = b"Another release"
    assert load_tagger(cache=tmp_path).version != bundled.version


def test_another_runtime_does_not_use_these_graphs(tmp_path, monkeypatch):
    load_tagger(cache=tmp_path)
    monkeypatch.setattr("onnxruntime.__version__", "0.1")
    load_tagger(cache=tmp_path)
    assert len(list(tmp_path.rglob("reader.onnx"))) == 2


def test_it_loads_where_the_cache_cannot_be_written(bundled, tmp_path):
    (tmp_path / "a-file").touch()
    assert load_tagger(cache=tmp_path / "a-file" / "cache").version == bundled.version
