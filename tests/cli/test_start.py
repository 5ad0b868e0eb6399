"""What a command imports decides how soon it answers."""

import subprocess
import sys

REPORTING = """
import sys
from eligo.cli.main import main
main(sys.argv[1:], standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""


def imported_by(*arguments):
    done = subprocess.run([sys.executable, "-c", REPORTING, *arguments], capture_output=True, text=True, check=True)
    return set(done.stderr.split())


def test_the_list_of_commands_imports_none_of_them():
    assert {name for name in imported_by("--help") if name.startswith("eligo.cli.")} == {"eligo.cli.main"}


def test_annotating_a_trial_imports_nothing_that_only_other_inputs_and_options_need(tmp_path):
    (trial := tmp_path / "trial.jsonl").write_text('{"id": "a", "text": "Adults with asthma"}')
    imported_by("annotate", trial)  # The first run makes the ledger's tables.
    libraries = "alembic httpx jinja2 multiprocessing openpyxl psutil pypdfium2 rich.progress scipy sklearn"
    libraries += " sqlalchemy.dialects.postgresql urllib.request"
    own = "annotation.second_reader.reader client formats.output formats.protocols formats.tables lexicon.omop review"
    imported = imported_by("annotate", trial)
    assert "onnxruntime" in imported
    assert imported & {*libraries.split(), *(f"eligo.{name}" for name in own.split())} == set()
