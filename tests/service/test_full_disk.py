"""A gateway whose SQLite ledger is on a small disk of its own, mounted in a namespace."""

import random
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tests.running import HTTP, Deployment, Process, eventually, program

MB = 1 << 20


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    (folder / "disk").mkdir()
    namespace = [program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*namespace, "true"]).returncode:
        pytest.skip("This machine allows no mount namespace")
    mount = f"mount -t tmpfs -o size=60m disk {folder}/disk && echo mounted && exec sleep 600"
    holder = Process([*namespace, "sh", "-c", mount], folder / "mount.log")
    with Deployment(folder, data_dir=folder / "disk") as deployment:
        deployment.processes.append(holder)
        eventually(lambda: "mounted" in holder.log.read_text(), seconds=30)
        inside = [program("nsenter"), "--user", "--mount", "--preserve-credentials", "--target", holder.popen.pid]
        deployment.python = [*map(str, inside), sys.executable]
        deployment.eligo = [*deployment.python, "-m", "eligo.cli"]
        deployment.disk = Path(f"/proc/{holder.popen.pid}/root{folder}/disk")
        deployment.gateway_process = deployment.gateway()
        yield deployment


def free(small):
    return shutil.disk_usage(small.disk).free / MB


def upload(small, megabytes):
    return HTTP.post(f"{small.url}/v1/datasets", content=random.Random(megabytes).randbytes(megabytes * MB))


@pytest.fixture
def fill_up(small):
    """Another program takes whatever is free."""

    def fill():
        with (small.disk / "other").open("ab", buffering=0) as other, suppress(OSError):
            while other.write(bytes(MB)):
                pass
        assert free(small) == 0

    yield fill
    (small.disk / "other").unlink(missing_ok=True)


def test_an_upload_of_over_half_the_disk_can_be_deleted_and_one_too_large_leaves_nothing(small):
    first, second = upload(small, 32), upload(small, 6)
    before = free(small)
    refused = upload(small, 30)
    assert (refused.status_code, refused.json()["error"]["message"]) == (503, "The database's disk is full.")
    assert free(small) >= before
    for dataset in (first, second):
        assert HTTP.delete(small.url + dataset.headers["Location"]).status_code == 204
    assert free(small) > 50


@pytest.mark.parametrize("restart", [False, True])
def test_a_disk_with_no_byte_free_can_be_emptied(small, fill_up, restart):
    dataset = upload(small, 20)
    if restart:
        small.gateway_process.stop()
        subprocess.run([*small.eligo, "migrate"], env=small.environment(), check=True)  # It ends by removing the log.
    fill_up()
    if restart:
        small.gateway_process = small.gateway()
    assert HTTP.delete(small.url + dataset.headers["Location"]).status_code == 204
    assert free(small) >= 19
    assert upload(small, 10).status_code == 201
    small.client.delete("datasets", next(small.client.list("datasets"))["id"])


def test_a_job_whose_rows_fill_the_disk_can_be_deleted(small, fill_up):
    job = small.client.submit("annotate", documents=[{"id": "a", "text": "Asthma"}])
    add_rows = f"""
import sqlite3
with sqlite3.connect("{small.folder}/disk/eligo.db") as sql:
    for n in range(20_000):
        sql.execute(
            "INSERT INTO criteria (job, trial, criterion, section, text, category, entity_type, concept) "
            "VALUES (?, ?, 0, '', hex(randomblob(450)), '', '', '')", ("{job}", n)
        )
sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")
"""
    subprocess.run([*small.python, "-c", add_rows], check=True)
    fill_up()
    assert HTTP.delete(f"{small.url}/v1/jobs/{job}").status_code == 204
    assert free(small) >= 17
