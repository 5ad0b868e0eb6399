import json
import signal

from click.testing import CliRunner

from eligo.annotation.annotator import Annotator
from eligo.cli.main import main


def test_a_document_past_the_limit_fails_alone(monkeypatch):
    real = Annotator.annotate

    def endless_on_one(self, document, *arguments):
        while document.id == "slow":
            pass
        return real(self, document, *arguments)

    monkeypatch.setattr(Annotator, "annotate", endless_on_one)
    monkeypatch.setenv("ELIGO_MAX_CHUNK_SECONDS", "1")
    trials = "".join(json.dumps({"id": name, "text": "Asthma"}) + "\n" for name in ("before", "slow", "after"))
    result = CliRunner().invoke(main, ["annotate", "-", "--format", "jsonl", "--jobs", "1"], input=trials)

    assert [json.loads(line)["status"] for line in result.stdout.splitlines()] == ["ok", "error", "ok"]
    assert result.exit_code == 1
    assert "slow: It ran out of time: it takes over 1 s, the limit in ELIGO_MAX_CHUNK_SECONDS." in result.stderr
    assert signal.getsignal(signal.SIGPROF) == signal.SIG_DFL
