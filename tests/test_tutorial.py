"""The `console` blocks of the tutorial and the README: each command succeeds, and prints what the page shows."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from eligo.cli.main import main
from tests.gateway.conftest import app, database, http, settings  # noqa: F401 (They are fixtures.)

ROOT = Path(__file__).parents[1]
JOB_ID = re.compile(r"job-[0-9a-f]+")


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 1)


def essence(output):
    """Without what varies: the terminal's width, a job's id, and the confidences."""
    output = re.sub(r"─+|\b0\.\d\d *$", "", JOB_ID.sub("job", output), flags=re.MULTILINE)
    return " ".join(output.split())


def follow(page, job=""):
    """Gives the id of the job that the commands kept. In the page's output, `…` stands for anything."""
    session = "".join(re.findall(r"```console\n(.*?)```", page, re.DOTALL))
    assert session
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        match shlex.split(command.replace("$JOB", job), comments=True):
            case ["eligo", *arguments]:
                result = CliRunner().invoke(main, arguments, catch_exceptions=False)
                printed = result.stderr + result.stdout
                assert result.exit_code == 0, printed
                pattern = ".*".join(re.escape(part.strip()) for part in essence(shown or "…").split("…"))
                assert re.fullmatch(pattern, essence(printed)), f"{command}\n{printed}"
                job = job or "".join(JOB_ID.findall(result.stderr)[:1])
            case ["python", script]:
                runpy.run_path(script)
            case words:
                assert words[0].startswith("JOB=")
    return job


def test_the_tutorial(tmp_path, monkeypatch, http):  # noqa: F811
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/tutorial", tmp_path / "tutorial"))
    _, reading, review, screening, counting, _ = (ROOT / "docs/tutorial.md").read_text().split("\n## ")
    job = follow(reading)
    form = re.search(r"`(not has.*?)`", review)[1]
    assert http.post(f"/v1/jobs/{job}/trials/1/criteria/4", json={"form": form}).status_code == 200
    follow(screening + counting, job)


def test_the_readme(monkeypatch):
    monkeypatch.chdir(ROOT)
    follow((ROOT / "README.md").read_text())
