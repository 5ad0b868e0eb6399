import csv
import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from eligo.core.errors import InputError
from eligo.core.limits import Limits
from eligo.lexicon.omop.importing import import_athena, is_athena
from eligo.lexicon.omop.vocabulary import Vocabulary
from tests.lexicon.omop.made_up import ID, write_athena


@pytest.fixture
def download(tmp_path):
    return write_athena(tmp_path / "download")


def imported(*paths):
    return import_athena([(path.name, path) for path in paths], paths[0].parent.parent / f"{paths[0].name}.vocabulary")


def test_a_folder_a_zip_and_loose_files_give_one_vocabulary(download, vocabulary_file):
    archive = Path(shutil.make_archive(download.parent / "packed", "zip", download.parent, download.name))
    cards = [imported(download), imported(archive), imported(*sorted(download.iterdir(), reverse=True))]
    assert cards == [Vocabulary(vocabulary_file).card] * 3
    assert (cards[0]["source"], cards[0]["release"], cards[0]["warnings"]) == ("omop", "v5.0 made up", [])


def with_commas(text):
    saved = io.StringIO()
    csv.writer(saved).writerows(line.split("\t") for line in text.splitlines())
    return saved.getvalue()


RESAVED = {
    "commas and quotes": with_commas,
    "byte-order mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "header in capitals": lambda text: text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2],
    "title and empty rows": lambda text: "Our vocabulary\n\n" + text + "\n\t\t\n  \n",
    "trimmed line ends": lambda text: text.replace("\t\n", "\n"),
    "NULL for empty": lambda text: text.replace("\t\n", "\tNULL\n"),
}


@pytest.mark.parametrize("resave", RESAVED.values(), ids=RESAVED)
def test_files_saved_another_way_give_the_same_vocabulary(download, vocabulary_file, resave):
    for path in download.iterdir():
        path.write_bytes(resave(path.read_text(encoding="utf-8")).encode())
    assert imported(download)["version"] == Vocabulary(vocabulary_file).version


def test_a_lone_quotation_mark_is_part_of_the_name(vocabulary_file):
    name = 'Bee sting "allergy'
    assert Vocabulary(vocabulary_file).standard(ID[name])[0].name == name


def test_concepts_alone_import_with_warnings(download):
    assert [warning.split()[0] for warning in imported(download / "CONCEPT.csv")["warnings"]] == [
        "CONCEPT_SYNONYM.csv",
        "CONCEPT_RELATIONSHIP.csv",
    ]


def test_cpt4_is_warned_of_until_its_tool_has_named_the_concepts(download):
    row = "7001\t{}\tProcedure\tCPT4\tCPT4\tS\t00000\t19700101\t20991231\t\n"
    concepts = (download / "CONCEPT.csv").read_text()
    (download / "CONCEPT_CPT4.csv").write_text(concepts.partition("\n")[0] + "\n" + row.format(""))
    [warning] = imported(download)["warnings"]
    assert warning.startswith("CPT4 concepts that have no name, and so cannot be found by it: 1. Run the download's")

    (download / "CONCEPT.csv").write_text(concepts + row.format("Made-up operation"))
    assert imported(download)["warnings"] == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data + b"7\tCut off", r"CONCEPT.csv, line \d+: 2 fields, but 10 columns"),
        (lambda data: data.replace(b"1001\t", b"1.0E+03\t", 1), "line 2: the concept id '1.0E\\+03' is not a whole"),
        (lambda data: data.replace(b"Asthma", b"Asth\tma"), "11 fields, but 10 columns"),
        (lambda data: data.replace(b"Asthma", b"Asthm\xe9"), "not UTF-8"),
        (lambda data: data.replace(b"domain_id", b"domain"), "lacks the column domain_id"),
        (lambda data: data.partition(b"\n")[0], "no valid standard concept"),
        (lambda data: data.partition(b"\n")[2], "needs CONCEPT.csv"),
    ],
)
def test_a_damaged_download_is_refused_and_leaves_nothing(download, damage, message):
    concepts = download / "CONCEPT.csv"
    concepts.write_bytes(damage(concepts.read_bytes()))
    with pytest.raises(InputError, match=message):
        import_athena([("download", download)], download.parent / "vocabulary")
    assert [path.name for path in download.parent.iterdir()] == ["download"]


def test_other_files_are_not_taken_for_a_download(download, tmp_path):
    (tmp_path / "MRCONSO.RRF").write_text("C0000005|ENG|P|L0000005|PF|S0007492|Y|A26634265||\n")
    assert not is_athena([("MRCONSO.RRF", tmp_path / "MRCONSO.RRF")])
    assert is_athena([("renamed.tsv", download / "CONCEPT.csv")])


def test_a_newer_format_and_a_foreign_file_are_refused(vocabulary_file, download, tmp_path):
    newer = shutil.copy(vocabulary_file, tmp_path / "newer")
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(InputError, match="format version 3"):
        Vocabulary(newer)
    with pytest.raises(InputError, match="not an OMOP vocabulary"):
        Vocabulary(download / "CONCEPT.csv")


@pytest.mark.parametrize(("limit", "message"), [("unpacked_bytes", "limit of 2 bytes"), ("archive_members", "2 files")])
def test_a_zip_past_a_limit_is_refused(download, limit, message):
    archive = Path(shutil.make_archive(download.parent / "packed", "zip", download))
    with pytest.raises(InputError, match=message):
        import_athena([("packed.zip", archive)], download.parent / "vocabulary", limits=Limits(**{limit: 2}))
