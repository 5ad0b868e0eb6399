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
