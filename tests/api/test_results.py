"""`eligo.api` gives what the commands give, from the shapes that a notebook has."""

import csv
import io
import json

import pytest
from click.testing import CliRunner

from eligo import api
from eligo.cli.main import main
from eligo.formats import jsonl
from tests.cohort import cdm
from tests.comparing.trials import PREGNANT, hba1c, numbered, stroke, trial
from tests.evaluation.markup import document
from tests.lexicon.omop.made_up import write_athena

PEERS = numbered(trial(hba1c("<=", 9), stroke(6)), trial(hba1c("<", 10), PREGNANT, doubtful=[1]), stroke(3))
DRAFT = trial(hba1c("<=", 8), ("![Stroke] in the last 3 months <b>\x1b[2J", stroke(3)[1]), id="[red]draft")


def eligo(*arguments, **options):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False, **options)


@pytest.fixture
def saved(tmp_path):
    def save(name, *documents):
        (path := tmp_path / f"{name}.jsonl").write_bytes(b"".join(map(jsonl.encode, documents)))
        return path

    return save


@pytest.fixture(params=["thresholds", "concepts", "compare"])
def counting(request, saved):
    """A command's arguments, the library's result, and words of its table."""
    peers = saved("peers", *PEERS)
    if request.param == "thresholds":
        return ["thresholds", peers, "--measure", "A1c"], api.thresholds(str(peers), "A1c"), "limited in 2 of 3 trials"
    if request.param == "concepts":
        return ["prevalence", peers, "--concepts"], api.concept_prevalence(map(api.to_dict, PEERS)), "66.7% (2/0/0)"
    arguments = ["compare", saved("draft", DRAFT), "--with", saved("one", PEERS[0]), saved("rest", *PEERS[1:])]
    return arguments, api.compare(DRAFT, PEERS), "0 stricter, 0 the same, 2 looser (median 9, 1 doubtful) 8 [ ]██ 10"


def test_a_command_and_the_library_agree_in_every_format(counting):
    arguments, found, words = counting
    assert json.loads(eligo(*arguments, "-j1", "--format", "json").stdout) == api.to_dict(found)
    rows = csv.DictReader(io.StringIO(eligo(*arguments, "-j1", "--format", "csv").stdout.lstrip("\ufeff")))
    assert [list(row) for row in rows] == [list(row) for row in api.to_rows(found)] != []
    table = eligo(*arguments, "-j1").stdout
    assert words in " ".join(table.split())
    assert "\x1b" not in table
    assert found._repr_html_().count("<tr>") == len(api.to_rows(found)) + 1
    assert "<b>" not in found._repr_html_()


def test_a_server_prints_what_a_local_run_prints(counting, service):
    arguments, found, _ = counting
    assert json.loads(eligo(*arguments, "--server", service.url, "--format", "json").stdout) == api.to_dict(found)


def test_a_trial_that_failed_is_told_and_not_counted(saved):
    path = saved("peers", *PEERS)
    path.write_bytes(path.read_bytes() + b'{"id": "cut", "te')
    result = eligo("thresholds", path, "--measure", "HbA1c", "-j1")
    assert (result.exit_code, "2 of 3 trials" in result.stdout, "failed: 1" in result.stderr) == (1, True, True)
    with pytest.warns(UserWarning, match="is not counted"):
        assert api.thresholds(path, "HbA1c").total == 3


def test_rows_of_trials_have_numbers_as_numbers():
    limit, window = api.to_rows(DRAFT)
    assert (limit["high"], limit["unit"], window["must"], window["days"]) == (8, "%", "lack", 90)


def test_a_bare_draft_is_not_taken_for_a_bare_peer():
    text = "Exclusion Criteria:\n* Asthma"
    found = api.compare(text, [text, text])
    assert (found.draft, found.peers, found.criteria[0].peers) == ("draft", 2, 2)
    with pytest.raises(api.EligoError, match="For the file, give Path"):
        api.compare("draft.txt", PEERS)


def test_a_section_gives_a_bare_criterion_its_role():
    assert api.annotate("Asthma", section="exclusion").entities[0].role == "forbidden"
    assert api.annotate({"text": "Asthma", "section": "inclusion"}, section="exclusion").entities[0].role == "required"
    assert "No role could be given" in api.annotate("Asthma").warnings[0]
    assert "No role could be given" in eligo("annotate", "-", input="Asthma").output
    [row] = csv.DictReader(
        io.StringIO(eligo("annotate", "-", "--section", "exclusion", "--format", "rules-csv", input="Asthma").stdout)
    )
    assert (row["section"], row["must"]) == ("exclusion", "lack")
    with pytest.raises(api.EligoError, match="section is"):
        api.annotate("Asthma", section="both")


def test_evaluate_takes_paths_and_documents(saved):
    gold, predicted = document("[Asthma|Condition] or [gout|Condition]"), document("[Asthma|Condition] or gout")
    paths = saved("gold", gold), saved("predicted", predicted)
    report = api.evaluate(str(paths[0]), [predicted])
    assert isinstance(report, api.EvaluationReport)
    assert (report.strict.precision, report.strict.recall) == (1, 0.5)
    assert json.loads(
        eligo("evaluate", "--gold", paths[0], "--predicted", paths[1], "--format", "json").stdout
    ) == api.to_dict(report)
    with pytest.raises(api.EligoError, match="colour"):
        api.evaluate(gold, predicted, colour="red")


def test_cohort_gives_the_command_s_account_and_sql(saved, tmp_path):
    assert eligo("lexicon", "import", write_athena(tmp_path / "athena"), "--name", "omop", "-j1").exit_code == 0
    path = saved("trial", cdm.trial("Inclusion Criteria:\n\n* {C:Asthma}\n* {C:Epilepsy}"))
    report, command = api.cohort(path, vocabulary="omop"), ["cohort", path, "--vocabulary", "omop", "-j1", "--format"]
    assert json.loads(eligo(*command, "json").stdout) == api.to_dict(report)
    assert api.cohort_sql(report.cohorts[0]).strip() in eligo(*command, "sql").stdout
    with pytest.raises(api.EligoError, match="nowhere"):
        api.cohort(path, vocabulary="nowhere")
