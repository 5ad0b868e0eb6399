import gzip
import json

import pytest

from eligo.categories.labelled import read_labelled, with_one_spelling
from eligo.core.errors import InputError
from eligo.formats.options import ReadOptions

EXPECTED = [("A", "Women aged ≥ 18", ("age", "gender")), ("B", "Asthma", ("disease",))]
DOCUMENTS = "\n".join(
    json.dumps(
        {
            "id": trial,
            "text": f"* {text}",
            "criteria": [{"start": 2, "end": 2 + len(text), "categories": [{"id": label} for label in labels]}],
        }
    )
    for trial, text, labels in EXPECTED
)


def read(tmp_path, content, label_column=None, **options):
    (tmp_path / "labels").write_bytes(content if isinstance(content, bytes) else content.encode())
    examples = read_labelled([("labels", tmp_path / "labels")], ReadOptions(**options), label_column)
    return [(example.trial, example.text, example.categories) for example in with_one_spelling(examples)]


@pytest.mark.parametrize(
    "content",
    [
        "trial,text,categories\nA,Women aged ≥ 18,age;gender\nB,Asthma,disease\n",
        '\ufeffOurs\r\n\r\nLabel;Criterion;NCT ID\r\n"AGE; Gender";- Women  aged ≥ 18;A\r\n;;\r\nDisease;Asthma;B\r\n',
        'id,trial,text,category\n1,A,"Women\naged ≥ 18","age, gender"\n2,B,Asthma,"Disease, Symptom and Sign"\n',
        '{"trial": "A", "text": "Women aged ≥ 18", "categories": ["age", "gender"]}\n\n'
        '{"id": "B", "text": "Asthma", "label": "disease"}\n',
        '[{"trial": "A", "text": "Women aged ≥ 18", "labels": "age|gender"},\n'
        ' {"trial": "B", "text": "Asthma", "categories": [{"id": "disease"}]}]',
        DOCUMENTS,
        gzip.compress(DOCUMENTS.encode(), mtime=0),
        gzip.compress("trial,text,categories\nA,Women aged ≥ 18,age;gender\nB,Asthma,disease\n".encode(), mtime=0),
    ],
    ids=["csv", "saved by hand", "commas", "jsonl", "json", "documents", "gzip", "gzip of csv"],
)
def test_every_layout_gives_the_same_examples(content, tmp_path):
    assert read(tmp_path, content) == EXPECTED


def test_own_labels_keep_their_commonest_spelling(tmp_path):
    found = read(tmp_path, "text,label\na,Heart risk\nb,heart-risk\nc,Heart risk\nd,Age\ne,HER2+\nf,HER2-\n")
    assert [labels for _, _, (labels,) in found] == ["Heart risk"] * 3 + ["Age", "HER2+", "HER2-"]
    assert {trial for trial, _, _ in found} == {""}


def test_columns_can_be_named(tmp_path):
    found = read(tmp_path, "a,b,c\nB,Asthma,disease\n", "c", id_column="a", text_column="b")
    assert found == EXPECTED[1:]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("trial,text\nA,Asthma\n", "no column named 'categories'"),
        ('{"text": "a", "label": "x"}\n{"text": "b"}', "line 2: the record has no 'categories'"),
        ('{"text": ["a"], "label": "x"}', "line 1: expected a string"),
        ('{"text": "a", "label": x}', "line 1"),
        (b'{"text": "\xb5", "label": "x"}', "UTF-8"),
        ("", "empty"),
        (DOCUMENTS.replace('"end": 8', '"end": 80'), "line 2: .* past the end of the text"),
        (gzip.compress(DOCUMENTS.encode(), mtime=0)[:-20], "cut short"),
    ],
)
def test_a_wrong_file_is_named_with_its_cause(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
