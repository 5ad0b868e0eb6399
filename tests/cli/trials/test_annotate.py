import json
import re
import subprocess

import pytest
from click.testing import CliRunner

from eligo.cli.main import COMMANDS, main
from tests.running import ELIGO, eventually
from tests.trials import trials

TRIAL = "Inclusion Criteria:\n* Asthma [red]\x1b[2J :smile:\nExclusion Criteria:\n* HbA1c \\> 9%\n"


def eligo(*arguments, **options):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False, **options)


def as_jsonl(path, documents):
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


def test_the_table_shows_criteria_and_keeps_text_as_text():
    result = eligo("annotate", "-", input=TRIAL)
    assert result.exit_code == 0
    assert all(part in result.stdout for part in ("inclusion", "Asthma [red]", ":smile:", "HbA1c > 9%", "Confidence"))
    assert "\x1b" not in result.stdout


@pytest.mark.parametrize("format_name", ["table", "jsonl", "csv"])
def test_a_server_prints_what_a_local_run_prints(service, tmp_path, format_name):
    arguments = ["annotate", as_jsonl(tmp_path / "in.jsonl", trials(3)), "--format", format_name]
    assert eligo(*arguments, "--server", service.url).stdout == eligo(*arguments).stdout != ""


def test_a_text_reads_the_same_whatever_its_chunk_or_process(tmp_path, monkeypatch):
    documents = trials(40)
    forward = eligo("annotate", as_jsonl(tmp_path / "in.jsonl", documents), "--format", "jsonl", "--jobs", 1)
    monkeypatch.setattr("eligo.jobs.annotation_steps.CHUNK_CHARACTERS", 1)
    backward = eligo("annotate", as_jsonl(tmp_path / "in.jsonl", documents[::-1]), "--format", "jsonl", "--jobs", 2)
    assert len(forward.stdout.splitlines()) == 40
    assert backward.stdout.splitlines()[::-1] == forward.stdout.splitlines()


def test_a_bad_record_costs_no_other_and_sets_the_exit_status(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text('{"id": "a", "text": "Gout"}\n{"id": "b", "text": 5}\n{"id": "c", "text": "Asthma"}\n')
    result = eligo("annotate", path, "--output", tmp_path / "out.jsonl")
    written = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [document["status"] for document in written] == ["ok", "error", "ok"]
    assert (result.exit_code, result.stdout) == (1, "")
    assert written[1]["error"] in result.stderr


def test_a_failed_job_leaves_an_earlier_output_alone(tmp_path):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "out.jsonl").write_text("earlier")
    assert eligo("annotate", tmp_path / "empty.csv", "--output", tmp_path / "out.jsonl").exit_code == 1
    assert (tmp_path / "out.jsonl").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["nowhere.txt"], 2, "no file or folder 'nowhere.txt'"),
        (["-", "--format", "brat"], 2, "--output"),
        (["-", "--output", "nowhere/out.csv"], 2, "no folder nowhere"),
        (["-", "--lexicon", "umls"], 1, "no lexicon 'umls'"),
        (["job-0123456789abcdef"], 1, "no job"),
    ],
)
def test_wrong_arguments_are_named(arguments, status, message):
    result = eligo("annotate", *arguments, input=TRIAL)
    assert result.exit_code == status
    assert message in result.stderr


def test_a_fault_of_the_machine_fails_the_job_and_blames_no_document(tmp_path, monkeypatch):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("ELIGO_CACHE_DIR", str(tmp_path / "a-file" / "cache"))
    result = eligo("annotate", as_jsonl(tmp_path / "in.jsonl", trials(2)), "--format", "jsonl")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "a-file" in result.stderr


def test_an_output_keeps_its_permissions_and_is_never_an_input(tmp_path):
    source, output = as_jsonl(tmp_path / "in.jsonl", trials(1)), tmp_path / "out.jsonl"
    output.touch(mode=0o600)
    assert eligo("annotate", source, "--output", output).exit_code == 0
    assert output.stat().st_mode & 0o777 == 0o600
    assert "is an input too" in eligo("annotate", source, output, "--output", output).stderr


@pytest.mark.parametrize("command", [["annotate"], ["cluster"], ["prevalence"], ["train", "entities"]])
def test_a_folder_as_output_is_refused_before_the_job_runs(command, tmp_path):
    assert eligo(*command, "-", "--keep", "--output", tmp_path, input=TRIAL).exit_code == 2
    assert "job-" not in eligo("jobs", "list").stdout


def test_a_folder_with_an_earlier_export_is_refused_before_the_job_runs(tmp_path):
    (tmp_path / "annotation.conf").touch()
    result = eligo("annotate", "-", "--keep", "--format", "brat", "--output", tmp_path, input=TRIAL)
    assert "annotation.conf exists" in result.stderr
    assert "job-" not in eligo("jobs", "list").stdout


def test_an_output_named_json_gets_no_table(tmp_path):
    eligo("annotate", "-", "--output", tmp_path / "out.json", input=TRIAL)
    assert json.loads((tmp_path / "out.json").read_text())["text"] == TRIAL


def test_a_taggers_card_named_json_gets_no_table(tmp_path):
    corpus = [{"id": "a", "text": "Asthma", "entities": [{"type": "Condition", "spans": [[0, 6]]}]}]
    source = as_jsonl(tmp_path / "in.jsonl", corpus)
    eligo("train", "entities", source, "--epochs", 1, "--output", tmp_path / "card.json")
    assert json.loads((tmp_path / "card.json").read_text())["base"] == "bundled"


def test_a_killed_local_job_can_go_on(tmp_path):
    arguments = ["annotate", as_jsonl(tmp_path / "in.jsonl", trials(600)), "--jobs", "1", "--format", "jsonl"]
    with subprocess.Popen([*ELIGO, *arguments], stdout=subprocess.DEVNULL) as command:
        job = eventually(lambda: re.search(r"(job-\w+) +annotate +running +[1-9]", eligo("jobs", "list").stdout))[1]
        command.kill()
    assert eligo("prevalence", job).exit_code == 1
    assert eligo("jobs", "retry", job, "--jobs", 1).exit_code == 0
    assert len(eligo("jobs", "result", job).stdout.splitlines()) == 600


def test_a_setting_that_cannot_be_read_is_named(monkeypatch):
    monkeypatch.setenv("ELIGO_MAX_CRITERIA", "many")
    assert "ELIGO_MAX_CRITERIA" in eligo("annotate", "-", input=TRIAL).stderr


def test_a_limit_is_a_setting(monkeypatch):
    monkeypatch.setenv("ELIGO_MAX_CRITERIA", "1")
    document = json.loads(eligo("annotate", "-", "--format", "jsonl", input=TRIAL).stdout)
    assert (document["status"], document["text"]) == ("error", TRIAL)


def test_a_local_job_is_kept_only_when_asked():
    eligo("annotate", "-", input=TRIAL)
    assert "job-" not in eligo("jobs", "list").stdout
    kept = eligo("annotate", "-", "--keep", "--format", "jsonl", input=TRIAL)
    job = kept.stderr.split()[1]
    assert eligo("jobs", "result", job).stdout == eligo("annotate", job, "--format", "jsonl").stdout == kept.stdout
    assert json.loads(eligo("jobs", "show", job).stdout)["state"] == "succeeded"
    eligo("jobs", "delete", job)
    assert "job-" not in eligo("jobs", "list").stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    assert f"{command} [OPTIONS]" in eligo(command, "--help").stdout
