import gzip
import io
import json
import os
import struct
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eligo.core.errors import InputError
from eligo.formats import jsonl
from eligo.formats.archives.packing import distinct_inputs, packed
from eligo.formats.options import INPUT_FORMATS
from eligo.formats.reading import read_all, read_documents, read_path
from eligo.formats.writing import WRITERS
from tests.formats.files import CRITERIA, legacy_study, lines, read, statuses, study, texts, workbook, zipped

MIXED = {
    "a.txt": "Stroke\r\n",
    "a.ann": "T1\tCondition 0 6\tStroke\n",
    "b.json": json.dumps(study("b", "Asthma")),
    "c.pdf": "%PDF-1.7",
    "d.txt": "",
    "more/e.jsonl.gz": gzip.compress(lines({"id": "e", "text": "Gout"}).encode()),
    "more/f.zip": zipped({"f.xlsx": workbook(Trials=[["id", "text"], ["f", "Acne"]])}),
    **dict.fromkeys(["__MACOSX/._a.txt", ".DS_Store", ".git/x", "annotation.conf", "README.md", "more/~$f.xlsx"], "x"),
}


@pytest.fixture
def folder(tmp_path):
    for name, content in MIXED.items():
        path = tmp_path / "trials" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / "trials"


def test_a_folder_its_zip_and_its_upload_give_the_same(folder):
    documents = list(read_path(folder))
    assert texts(documents) == [
        ("a", "Stroke\r\n"),
        ("b", "Asthma"),
        ("c", "trials/c.pdf: the PDF is damaged or was cut short."),
        ("d", ""),
        ("e", "Gout"),
        ("f", "Acne"),
    ]
    assert (
        read(zipped(MIXED), "trials") == read(gzip.compress(zipped(MIXED, zipfile.ZIP_STORED)), "trials") == documents
    )
    with packed(folder) as (name, path):
        assert name == "trials.zip"
        assert list(read_all([("trials", path)])) == documents


@pytest.mark.parametrize("half", ["a.txt", "a.ann"])
def test_either_half_of_a_brat_pair_brings_the_other(folder, half):
    with packed(folder / half) as file:
        assert [len(d.entities) for d in (*read_all([file]), *read_path(folder / half))] == [1, 1]


def test_a_linked_folder_is_read_once(tmp_path):
    corpus, elsewhere = tmp_path / "corpus", tmp_path / "elsewhere"
    for place, name in ((corpus / "own", "a.txt"), (elsewhere, "b.txt")):
        place.mkdir(parents=True)
        (place / name).write_text("Asthma")
    for name, target in {"again": corpus / "own", "site": elsewhere, "twice": elsewhere, "up": tmp_path}.items():
        (corpus / name).symlink_to(target)
    (elsewhere / "loop").symlink_to(elsewhere)
    assert [document.id for document in read_path(corpus)] == ["a", "b"]


def test_a_shells_expansion_names_each_pair_once(folder):
    given = [folder / name for name in ("a.ann", "a.txt", "annotation.conf", "b.json")]
    assert distinct_inputs(given) == [folder / "a.txt", folder / "b.json"]


def test_a_bad_file_among_several_costs_no_other(folder):
    assert statuses(read_all((name, folder / name) for name in ("c.pdf", "gone.txt", "b.json"))) == [
        "error",
        "error",
        "ok",
    ]


def test_a_repeated_id_is_kept_with_a_warning(folder):
    first, second = read_all([("one.json", folder / "b.json"), ("two.json", folder / "b.json")])
    assert (first.warnings, second.text) == ((), "Asthma")
    assert second.warnings[0].startswith("two.json, line 1: duplicate id b, first seen at one.json, line 1.")


def test_a_pipe_is_read():
    out, into = os.pipe()
    os.write(into, b"Asthma")
    os.close(into)
    assert [document.text for document in read_path(f"/dev/fd/{out}")] == ["Asthma"]
    os.close(out)


@pytest.mark.parametrize(
    "text",
    [
        CRITERIA.replace("\n", "\r\n"),
        "Eligibility criteria\nAge, sex, text\n",
        "Inclusion, exclusion\nAdults, children",
        "[Inclusion]\n[1] Adults",
        "<18 years",
        "{see protocol}",
        "Hepatitis B\nVitamin E\nType I",
        "Type O\nGroup O",
        "Eligibility criteria:\tadults\n",
    ],
)
def test_prose_is_plain_text(text):
    assert texts(read("\ufeff" + text, "stdin")) == [("stdin", text)]


def test_the_format_can_be_named():
    assert texts(read("id,text\n", "a.csv", input_format="text")) == [("a", "id,text\n")]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.json", "a.json: the file is empty"),
        (b"\xef\xbb\xbf \r\n", "a.txt", "empty"),
        (gzip.compress(b""), "a.gz", "empty"),
        (zipped({".DS_Store": "x"}), "a.zip", "no trials"),
        (zipped({"a.txt": "x"})[:-10], "a.zip", "damaged"),
        (b"words", "a.zip", "not a zip"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "a.docx", "not a readable Word document"),
        (zipped({"mimetype": "", "content.xml": ""}), "a.odt", "office document"),
        (b'{"resourceType": "Group", "id": "a", "characteristic": []}', "a.json", "a FHIR Group"),
        (b"#FORMAT=WebAnno TSV 3.3\n", "a.tsv", "WebAnno TSV. Export"),
        (b"Here it is:\n\n```csv\nid,criteria\na,Gout\n```", "a.txt", "Markdown code fence"),
        (b"https://clinicaltrials.gov/study/NCT00000001?rank=1\n", "a.txt", "lists NCT ids"),
        (b"Register\tWho may join\nNCT00000001\tAdults\n", "a.txt", "--text-column"),
        (b"\xd0\xcf\x11\xe0", "a.xls", "xlsx"),
        (b"<!DOCTYPE html><html>", "a.json", "web page"),
        (b"one\ncaf\xe9", "a.txt", "line 2: the text is not UTF-8"),
        (b"NCT00000001\nNCT00000002\n", "ids.txt", "lists NCT ids"),
        (b"x" * 200_001, "a.txt", r"200,000 characters \(ELIGO_MAX_DOCUMENT_CHARACTERS\)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used(content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


def test_a_document_at_the_limit_is_read():
    assert len(read("\ufeff" + "é" * 200_000)[0].text) == 200_000


def test_a_damaged_member_costs_no_other():
    content = zipped({"a.txt": "Asthma", "b.txt": "Stroke"}, zipfile.ZIP_STORED).replace(b"Asthma", b"Asthme")
    documents = read(content, "c.zip")
    assert statuses(documents) == ["error", "ok"]
    assert documents[0].error.startswith("c.zip/a.txt: the archive is damaged")


def test_gzip_that_was_cut_short_keeps_what_came_before():
    content = gzip.compress(
        lines(*({"id": str(number), "text": f"{number} " * 100} for number in range(1000))).encode()
    )
    *whole, last = read(content[:-200], "a.jsonl.gz")
    assert len(whole) > 500
    assert set(statuses(whole)) == {"ok"}
    assert "cut short" in last.error


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a.json": content})], ids=["gzip", "zip"])
def test_padding_that_packs_to_nothing_is_refused(pack):
    documents = read(zipped({"a": pack(b"[{}" + b" " * 20_000_000), "b.txt": "Asthma"}))
    assert "500 times its size" in documents[-2].error
    assert documents[-1].text == "Asthma"


def test_a_file_of_nothing_but_bad_records_is_given_up():
    documents = read('{"a": 1}\n' * 5000, "a.jsonl")
    assert len(documents) == 1001
    assert "first 1,000 records are all bad" in documents[-1].error


def test_zip64(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 3)
    content = zipped({"a.txt": "Asthma", "b.txt": "Stroke"})
    assert b"PK\6\6" in content
    assert texts(read(content)) == [("a", "Asthma"), ("b", "Stroke")]


def test_of_aacts_download_only_the_criteria_are_read():
    tables = {"studies.txt": "nct_id|phase|source\na|1|x\n", "eligibilities.txt": "id|nct_id|criteria\n1|a|Asthma\n"}
    assert texts(read(zipped(tables | {"own/b.txt": "Gout"}))) == [("a", "Asthma"), ("b", "Gout")]


THREE = zipped(dict.fromkeys(["a.txt", "b.txt", "c.txt"], "x" * 500))


@pytest.mark.parametrize(
    ("content", "limit", "value"),
    [
        (THREE, "archive_members", 2),
        (THREE[:-14] + struct.pack("<HH", 1, 1) + THREE[-10:], "archive_members", 2),
        (zipped({"a.zip": THREE}), "archive_members", 3),
        (THREE, "unpacked_bytes", 1499),
        (zipped({"a.txt.gz": gzip.compress(b"x" * 5000)}), "unpacked_bytes", 1000),
        (gzip.compress(gzip.compress(b"x")), "archive_depth", 1),
    ],
    ids=["members", "understated", "inner-members", "zip", "gzip", "depth"],
)
def test_an_archive_past_a_limit_is_refused(content, limit, value):
    with pytest.raises(InputError, match=f"ELIGO_MAX_{limit.upper()}"):
        read(content, limits={limit: value})


def test_memory_does_not_grow_with_the_input():
    def peak(count):
        stream = io.BytesIO(json.dumps({"studies": [study(f"NCT{n:08}", CRITERIA * 5) for n in range(count)]}).encode())
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_documents(stream, "input")) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(900) < 1.3 * peak(300)


ENTITIES = [{"id": "T1", "type": "X", "spans": [[0, 3]], "text": "Age", "criterion": 0}]
ANNOTATIONS = "T1\tX 0 3;4 6\tAge 18\nE1\tX:T1 A:T1\nR1\tOR Arg1:T1 Arg2:E1\n*\tOR T1 E1\nA1\tN T1 v\n#1\tNote T1\tx\n"
SAMPLES = {
    "a.txt": CRITERIA.encode(),
    "a.json": json.dumps({"studies": [study(), study()]}, indent=1).encode(),
    "a.jsonl": lines({"id": 1, "text": "Age", "criteria": [{"start": 0, "end": 3}], "entities": ENTITIES}).encode() * 2,
    "a.xml": f"<?xml version='1.0' encoding='utf-8'?>{legacy_study()}".encode(),
    "a.csv": b'Title\nid,sex,text\na,All,"x,\ny"\nb,,z\n',
    "a.conll": b"-DOCSTART- O\n\na\tB-X\nb\tI-X\n\n# id = 2\nc\tO\n",
    "a.ann": ANNOTATIONS.encode(),
    "a.gz": gzip.compress(CRITERIA.encode(), mtime=0),
    "a.zip": zipped({"a.txt": "Age 18", "a.ann": ANNOTATIONS, "b.json": json.dumps(study())}),
    "sheet1.xml": None,
}
SPLINTERS = [
    *(bytes([byte]) for byte in b'"[]{},:;|\\\t\r\n <>&#*-09\0\xff'),
    b"",
    b"\\ud800",
    b"1e999",
    b"null",
    b"9" * 30,
]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 6), st.sampled_from(SPLINTERS) | st.binary(max_size=4)), max_size=4
)
with zipfile.ZipFile(io.BytesIO(workbook(Trials=[["id", "text"], [1, "Age"]]))) as book:
    PARTS = {name: book.read(name) for name in book.namelist()}
SAMPLES["sheet1.xml"] = PARTS["xl/worksheets/sheet1.xml"]


def only_input_errors_escape(content, name, input_format):
    try:
        documents = read(content, name, input_format=input_format)
    except InputError as error:
        str(error).encode()
        return
    assert documents
    assert all((document.status == "error") == bool(document.error) for document in documents)
    assert [jsonl.decode(jsonl.encode(document)).text for document in documents] == [d.text for d in documents]
    assert all(b"".join(writer.write(documents)) for writer in WRITERS.values())


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=60)
@given(edits=EDITS, named=st.booleans())
def test_a_damaged_file_raises_nothing_but_input_errors(name, edits, named):
    content = SAMPLES[name]
    for share, length, splinter in edits:
        start = int(share * len(content))
        content = content[:start] + splinter + content[start + length :]
    if name == "a.ann":
        content = zipped({"a.txt": "Age 18", "a.ann": content})
    elif name == "sheet1.xml":
        content = zipped(PARTS | {"xl/worksheets/sheet1.xml": content})
    only_input_errors_escape(content, name if named else "stdin", "auto")


@pytest.mark.parametrize("input_format", INPUT_FORMATS)
@given(content=st.binary(max_size=30) | st.lists(st.sampled_from([*SPLINTERS, b"id", b"text", b"O"])).map(b"".join))
def test_any_bytes_raise_nothing_but_input_errors(input_format, content):
    only_input_errors_escape(content, "stdin", input_format)
