import gzip
import shutil

import pytest

from eligo.core.errors import InputError
from eligo.core.limits import DEFAULT_LIMITS, Limits
from eligo.lexicon.rrf import open_tables
from eligo.lexicon.stored import StoredConcept, read_entries
from eligo.lexicon.umls import import_umls
from tests.lexicon.made_up import MRCONSO, MRSTY, atom, write_umls


@pytest.fixture
def run(tmp_path):
    def run(*paths, limits=DEFAULT_LIMITS):
        with open_tables([(path.name, path) for path in paths], limits) as tables:
            return import_umls(tables, tmp_path / "stored", limits), tmp_path / "stored"

    return run


def test_a_concept_has_its_types_its_name_and_its_synonyms(stored_umls):
    entries = list(read_entries(stored_umls))
    assert entries[1] == StoredConcept("C9000002", ("T109", "T121", "T123"), ("Creatinine",))
    assert entries[2] == StoredConcept("C9000003", ("T059",), ("Creatinine measurement", "Creatinine"))


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda text: "\ufeff" + text.replace("\n", "\r\n"), id="windows"),
        pytest.param(lambda text: "\n" + text.replace("\n", "\n\n|||\n").rstrip(), id="empty rows"),
        pytest.param(lambda text: "".join(reversed(text.splitlines(keepends=True))), id="another order"),
        pytest.param(lambda text: "cui\tetc\n" + text.replace("|\n", "\n").replace("|", "\t"), id="database export"),
        pytest.param(lambda text: text + text, id="twice"),
    ],
)
def test_files_saved_another_way_make_the_same_lexicon(run, stored_umls, tmp_path, change):
    _, stored = run(write_umls(tmp_path / "umls", change(MRCONSO), change(MRSTY)))
    assert stored.read_bytes() == stored_umls.read_bytes()


def test_a_zip_of_gzipped_parts_cut_inside_a_row(run, stored_umls, tmp_path):
    folder = tmp_path / "release" / "META"
    folder.mkdir(parents=True)
    cut = MRCONSO.index("Pericardial") + 4
    (folder / "MRCONSO.RRF.aa.gz").write_bytes(gzip.compress(MRCONSO[:cut].encode()))
    (folder / "MRCONSO.RRF.ab.gz").write_bytes(gzip.compress(MRCONSO[cut:].encode()))
    (folder / "types.txt").write_text(MRSTY)
    (folder / "MRDEF.RRF").write_text("C9000001|A1|AT1||OURS|A disease.|N||\n")
    shutil.make_archive(tmp_path / "release", "zip", folder.parent)
    assert run(tmp_path / "release.zip")[1].read_bytes() == stored_umls.read_bytes()


MAPPING = "C9000099|MTH|||AT1||1||1|CODE|||RO|mapped_to|2||2|CODE|||||||||\n"


@pytest.mark.parametrize(
    ("name", "row"),
    [("MRMAP.RRF", MAPPING), ("mappings.txt", MAPPING), ("MRHIST.RRF", "C9000001|T184|OURS|1|0|STATUS|1||||\n")],
)
def test_other_tables_whose_rows_begin_alike_are_passed_over(run, stored_umls, tmp_path, name, row):
    (write_umls(tmp_path / "META") / name).write_text(row)
    shutil.make_archive(tmp_path / "release", "zip", tmp_path / "META")
    assert run(tmp_path / "release.zip")[1].read_bytes() == stored_umls.read_bytes()


def test_other_languages_and_suppressed_terms_are_left_out(run, stored_umls, tmp_path):
    more = atom("C9000001", "Asthme", language="FRE") + atom("C9000001", "Wheezy", suppress="O")
    assert run(write_umls(tmp_path / "umls", MRCONSO + more))[1].read_bytes() == stored_umls.read_bytes()


def test_concepts_without_a_type_are_counted(run, tmp_path):
    card, _ = run(write_umls(tmp_path / "umls", MRCONSO + atom("C9999999", "Gout")))
    assert card["warnings"] == ["1 of 16 concepts have no semantic type in MRSTY and were left out."]


@pytest.mark.parametrize(
    ("mrconso", "mrsty", "message"),
    [
        pytest.param(atom("C1", "Gout") + "C2|ENG|P\n", MRSTY, "MRCONSO.RRF, line 2: .* has 3", id="short row"),
        pytest.param(MRCONSO, "C1|T047|\nC2|Disease|\n", "MRSTY.RRF, line 2", id="no type id"),
        pytest.param(MRCONSO.replace("|", ","), MRSTY, r"with \| between", id="commas"),
        pytest.param(MRCONSO, MRSTY.replace("\n", "\r"), "carriage return", id="old Mac"),
        pytest.param(MRCONSO + atom("C1", "Gout|acute"), MRSTY, "SUPPRESS one of", id="shifted fields"),
        pytest.param("", MRSTY, "no rows of MRCONSO", id="empty"),
        pytest.param(atom("C1", "Gout"), MRSTY, "same release", id="unrelated"),
        pytest.param(atom("C1", "Goutte", language="FRE"), MRSTY, "no English term", id="French"),
        pytest.param(MRCONSO + "x" * 70_000, MRSTY, "longer than the limit", id="endless line"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(run, tmp_path, mrconso, mrsty, message):
    with pytest.raises(InputError, match=message):
        run(write_umls(tmp_path / "umls", mrconso, mrsty))


@pytest.mark.parametrize(
    ("content", "message"),
    [(MRCONSO.encode("latin-1"), "not UTF-8"), (gzip.compress(MRCONSO.encode())[:-20], "cut short")],
    ids=["latin-1", "cut gzip"],
)
def test_bad_bytes_are_refused(run, tmp_path, content, message):
    folder = write_umls(tmp_path / "umls")
    (folder / "MRCONSO.RRF").write_bytes(content)
    with pytest.raises(InputError, match=message):
        run(folder)


def test_the_missing_file_is_named(run, tmp_path):
    with pytest.raises(InputError, match=r"MRSTY\.RRF was not found"):
        run(write_umls(tmp_path / "umls") / "MRCONSO.RRF")


def test_a_file_that_unpacks_past_the_limit_is_refused(run, tmp_path):
    with pytest.raises(InputError, match="unpacks to more"):
        run(write_umls(tmp_path / "umls", MRCONSO + "\n" * 20_000), limits=Limits(unpacked_bytes=10_000))
