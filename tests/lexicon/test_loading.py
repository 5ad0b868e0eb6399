import gzip
import shutil
import subprocess
import sys

import pytest

from eligo.core.errors import InputError
from eligo.lexicon.loading import load_lexicon
from eligo.lexicon.stored import StoredConcept, write_entries

LOAD = """
import os, sys
from pathlib import Path
from eligo.lexicon.loading import load_lexicon

def progress(message):
    if "QuickUMLS" in message:
        print("building")
        if "die" in sys.argv:
            os.kill(os.getpid(), 9)

lexicon = load_lexicon(Path(sys.argv[1]), Path(sys.argv[2]), progress)
print(lexicon.version, lexicon.annotate("thrombocytopeni")[0][0].concept)
assert not {"spacy", "nltk", "torch"} & set(sys.modules)
"""


@pytest.fixture
def unindexed(stored_umls, tmp_path):
    return shutil.copy(stored_umls, tmp_path / "lexicon")


def load_in_a_process(*arguments):
    return subprocess.Popen([sys.executable, "-c", LOAD, *map(str, arguments)], stdout=subprocess.PIPE, text=True)


def test_of_several_processes_one_builds_the_index(unindexed, imported, tmp_path):
    processes = [load_in_a_process(unindexed, tmp_path) for _ in range(3)]
    lines = [line for process in processes for line in process.communicate()[0].splitlines()]
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert sorted(lines) == ["building", *[f"{imported.version} C9000014"] * 3]


def test_a_build_that_was_killed_is_done_again(unindexed, tmp_path):
    killed = load_in_a_process(unindexed, tmp_path, "die")
    killed.communicate()
    assert killed.returncode == -9
    assert load_lexicon(unindexed, tmp_path).annotate("thrombocytopeni")[0][0].concept == "C9000014"


def test_progress_is_told_only_while_building_and_nothing_is_printed(unindexed, tmp_path, capfd):
    cold, warm = [], []
    load_lexicon(unindexed, tmp_path, cold.append)
    load_lexicon(unindexed, tmp_path, warm.append)
    assert cold
    assert not warm
    assert capfd.readouterr() == ("", "")


def test_a_lexicon_of_short_terms_in_an_odd_folder(tmp_path):
    write_entries([StoredConcept("C1", ("T047",), ("Gout",))], tmp_path / "lexicon")
    lexicon = load_lexicon(tmp_path / "lexicon", tmp_path / "caché #1?")
    assert [term.concept for term in lexicon.annotate("gout or thrombocytopenia")[0]] == ["C1"]


def test_the_version_follows_the_content(bundled, imported, tmp_path):
    write_entries([StoredConcept("C1", ("T047",), ("Gout",))], tmp_path / "lexicon")
    assert len({bundled.version, imported.version, load_lexicon(tmp_path / "lexicon", tmp_path).version}) == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"eligo-lexicon\t99\n"), "Upgrade Eligo"),
        (gzip.compress(b"eligo-lexicon\t1\nC1\tT047\tGout\n")[:-9], "damaged"),
        (b"SQLite format 3\0", "--vocabulary"),
    ],
    ids=["newer", "cut short", "another kind"],
)
def test_an_unreadable_lexicon_is_refused(tmp_path, content, message):
    (tmp_path / "lexicon").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_lexicon(tmp_path / "lexicon", tmp_path)
