"""The cache, as the commands meet it: damaged, read-only, and holding things that have been deleted."""

import json
import os
import shutil
import subprocess

import pytest
from click.testing import CliRunner

from eligo.cli.main import main
from eligo.core import cache
from eligo.core.settings import Settings
from eligo.store import catalog
from eligo.store.access import OPERATOR
from tests.lexicon.made_up import write_umls
from tests.lexicon.omop.made_up import ID, write_athena
from tests.running import ELIGO, eventually
from tools.record_release.site import Site

# The second word is found only by QuickUMLS.
TEXT = "Asthma or thrombocytopeni"
FOUND = (["C9000001", "C9000014"], str(ID["Asthma"]))


def eligo(*arguments, **options):
    result = CliRunner().invoke(main, list(map(str, arguments)), **options)
    assert result.exit_code == 0, result.output
    return result.stdout


def found():
    line = eligo("annotate", "-", "--lexicon", "umls", "--vocabulary", "omop", "--format", "jsonl", input=TEXT)
    trial = json.loads(line)
    return [term["concept"] for term in trial["criteria"][0]["terms"]], trial["entities"][0]["concepts"][0]["id"]


def cached(settings=None, pattern="*"):
    return [file for file in (settings or Settings.from_environment()).catalog_cache.rglob(pattern) if file.is_file()]


@pytest.fixture
def imported(tmp_path):
    eligo("lexicon", "import", write_umls(tmp_path / "META"))
    eligo("lexicon", "import", write_athena(tmp_path / "athena"))
    assert found() == FOUND


def cut_short(file):
    os.truncate(file, file.stat().st_size // 2)


def zero(file):
    file.write_bytes(bytes(file.stat().st_size))


@pytest.mark.parametrize("damage", [cut_short, zero, os.remove])
def test_a_damaged_file_is_made_again_in_a_process_that_was_using_it(imported, damage):
    for pattern in ("terms.sqlite", "*.simstring", "*.cdb", "?" * 64):
        files = cached(pattern=pattern)
        assert files
        whole = {file: file.stat().st_size for file in files}
        for file in files:
            damage(file)
        assert found() == FOUND
        assert {file: file.stat().st_size for file in files} == whole
        assert all(any(file.read_bytes()) for file in files)


@pytest.mark.parametrize("name", ["content", "checksums.json"])
def test_damage_that_leaves_the_size_and_time_is_found_by_a_new_process(tmp_path, name):
    def make(folder):
        (folder / "content").write_text("whole")

    # The copy is a folder that this process has never seen.
    file = shutil.copytree(cache.ensure(tmp_path / "first", make), tmp_path / "second") / name
    zero(file)
    shutil.copystat(tmp_path / "first" / name, file)
    assert (cache.ensure(tmp_path / "second", make) / "content").read_text() == "whole"
    assert any(file.read_bytes())


def test_a_read_only_cache_gets_one_message(tmp_path):
    (folder := tmp_path / "cache").mkdir(mode=0o500)
    # In a namespace that maps no user, even root is held to the folder's mode.
    command = [*["unshare", "--user"] * (os.geteuid() == 0), *ELIGO, "annotate", "-", "--quiet"]
    environment = os.environ | {"ELIGO_CACHE_DIR": str(folder)}
    done = subprocess.run(command, input=TEXT, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (
        1,
        f"Error: The cache folder {folder}/lexicons cannot be written (Permission denied). "
        "Mend that, or name another in ELIGO_CACHE_DIR.\n",
    )


def test_a_disk_too_small_for_an_index_is_named_and_left_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr("eligo.lexicon.approximate._BYTES_FOR_FILES", 2**70)
    result = CliRunner().invoke(main, ["lexicon", "import", str(write_umls(tmp_path / "META"))])
    assert "cannot be written (No space left on device)" in result.stderr
    assert cached() == []


def test_what_is_deleted_leaves_the_cache_and_the_rest_stays(imported):
    eligo("lexicon", "delete", "umls")
    [vocabulary] = cached(pattern="?" * 64)
    assert cached(pattern="terms.sqlite") == []
    earlier = shutil.copy(vocabulary, Settings().cache / "catalog")  # Where the first release kept it.
    eligo("lexicon", "delete", "omop")
    assert list(Settings.from_environment().catalog_cache.iterdir()) == []
    assert not os.access(earlier, os.F_OK)


def test_a_copy_stays_while_an_unfinished_job_needs_it(each_database, imported):
    with Site(Settings.from_environment()) as site:
        job = site.submit("annotate", {"documents": [{"id": "a", "text": TEXT}], "lexicon": "umls"})
        for name in ("umls", "omop"):
            catalog.delete_resource(site.database, OPERATOR, "lexicon", name)
        assert len(cached(pattern="terms.sqlite")) == len(cached(pattern="?" * 64)) == 1
        assert site.finish(job)["state"] == "succeeded"
    eligo("jobs", "list")
    assert cached() == []


def test_another_database_leaves_these_copies_alone(imported, tmp_path, monkeypatch):
    ours, before = Settings.from_environment(), cached()
    monkeypatch.setenv("ELIGO_DATA_DIR", str(tmp_path / "other"))
    eligo("lexicon", "import", tmp_path / "META")
    eligo("lexicon", "delete", "umls")
    assert (cached(), cached(ours)) == ([], before)


def test_a_worker_clears_what_was_deleted_on_another_machine(service, tmp_path, tmp_path_factory):
    name = "cleared"
    eligo(
        "lexicon",
        "import",
        write_umls(tmp_path / "META", mrsty="C9000001|T033|\n"),
        "--name",
        name,
        "--server",
        service.url,
    )
    [data] = tmp_path_factory.getbasetemp().glob("service0/data")
    workers, elsewhere = Settings(data_dir=str(data)), Settings(data_dir=str(data), cache_dir=str(tmp_path / "cache"))
    with Site(elsewhere) as site:
        copy = workers.catalog_cache / catalog.get_resource(site.database, OPERATOR, "lexicon", name).artifact
        assert list(copy.glob("*/terms.sqlite"))
        catalog.delete_resource(site.database, OPERATOR, "lexicon", name)
    eventually(lambda: not copy.exists())
