"""Users' text never drives the terminal, and reaches a file or a pipe unchanged."""

import os
import pty
import sys
import tty

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from eligo.cli.main import main
from eligo.cli.showing.terminal import printable, printable_chunks
from tests.lexicon.omop.made_up import write_athena

ESCAPES = "\x1b[2J\x9b2J\x07"


@pytest.fixture
def trial(tmp_path):
    (tmp_path / "trial.txt").write_text(f"Inclusion Criteria:\n* Asthma\n* Epilepsy {ESCAPES}", encoding="utf-8")
    return str(tmp_path / "trial.txt")


@pytest.fixture
def on_a_terminal(monkeypatch):
    def run(*arguments):
        screen, line = pty.openpty()
        tty.setraw(line)
        with os.fdopen(screen, "rb", 0) as shown, os.fdopen(line, "w") as terminal, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", terminal)
            main([word.replace("TERMINAL", os.ttyname(line)) for word in arguments], standalone_mode=False)
            print(end="\0", flush=True)
            seen = b""
            while not seen.endswith(b"\0"):
                seen += shown.read(65536)
        return seen.decode()

    return run


def piped(*arguments):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    return result


@pytest.mark.parametrize(
    "arguments",
    ["annotate --format csv", "annotate --format csv --output TERMINAL", "convert --format jsonl"],
)
def test_a_terminal_is_shown_no_control_character(on_a_terminal, trial, arguments):
    shown = on_a_terminal(*arguments.split(), trial)
    assert "[2J\ufffd2J" in shown
    assert not set(shown) & set("\x1b\x9b\x07\r")


def test_data_in_a_pipe_is_exact(trial):
    assert ESCAPES in piped("annotate", trial, "--format", "csv").stdout


def test_a_kept_cohorts_account_is_safe_to_read(on_a_terminal, trial, tmp_path):
    piped("lexicon", "import", str(write_athena(tmp_path / "athena")))
    job = piped("cohort", trial, "--vocabulary", "omop", "--keep").stderr.split()[1]
    through_a_pager = piped("jobs", "result", job, "--format", "text").stdout
    for shown in (through_a_pager, on_a_terminal("jobs", "result", job, "--format", "csv")):
        assert "Epilepsy \ufffd[2J\ufffd2J\ufffd" in shown


@given(st.text("a≥\r\n\x1b\x9b"), st.integers(1, 4))
def test_where_the_chunks_end_does_not_matter(text, size):
    data = text.encode()
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    assert b"".join(printable_chunks(chunks)).decode() == printable(text.replace("\r\n", "\n"))
