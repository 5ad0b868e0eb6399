"""Eligo runs in a network namespace that has only loopback, where the kernel counts every attempt to leave."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from eligo.core.settings import Settings

ROOT = Path(__file__).parents[2]
OWN_NETWORK = ["unshare", "--map-root-user", "--net"]
# `ip link set lo up`, for machines without `ip`.
LOOPBACK_UP = "import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH22x', b'lo', 1))"
# Neither this process, which has imported Eligo, nor whoever runs it may do the switching off.
SWITCHES = re.compile("TELEMETRY|DO_NOT_TRACK|OFFLINE|SAFETENSORS|^CI$|^XDG_|_proxy$", re.IGNORECASE)
ELIGO = f"{sys.executable} -m eligo.cli"


@pytest.fixture
def offline(tmp_path):
    """Runs a shell script, and gives its output and how often it tried to reach something that is not there."""
    if subprocess.run([*OWN_NETWORK, "true"], capture_output=True).returncode:
        pytest.skip("This machine allows no network namespace")
    environment = {name: value for name, value in os.environ.items() if not SWITCHES.search(name)}
    environment |= {"HOME": str(tmp_path / "home"), "ELIGO_CACHE_DIR": str(Settings().cache)}
    (tmp_path / "home").mkdir()

    def run(script):
        counters = tmp_path / "counters"
        script = f"set -e; {sys.executable} -c {shlex.quote(LOOPBACK_UP)}; {script}; cat /proc/net/snmp > {counters}"
        done = subprocess.run([*OWN_NETWORK, "sh", "-c", script], env=environment, cwd=ROOT, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        rows = [line.split() for line in counters.read_text().splitlines()]
        counts = {}
        for names, values in zip(rows[::2], rows[1::2], strict=True):
            counts |= {names[0] + name: value for name, value in zip(names, values, strict=True)}
        # No route leads out. A resolver or a proxy on loopback would have been a closed port.
        return done.stdout.decode(), sum(int(counts[n]) for n in ("Ip:OutNoRoutes", "Udp:NoPorts", "Tcp:AttemptFails"))

    return run


def test_an_attempt_is_counted(offline):
    _, attempts = offline(f"{sys.executable} -c \"import socket; socket.socket().connect_ex(('127.0.0.1', 9))\"")
    assert attempts == 1


def test_the_command_calls_nobody_and_leaves_no_device_id(offline, tmp_path):
    output, attempts = offline(f"{ELIGO} annotate examples/trial.txt --format jsonl")
    assert json.loads(output)["criteria"]
    assert attempts == 0
    assert list((tmp_path / "home").rglob("*")) == []


def test_the_library_calls_nobody_and_leaves_no_device_id(offline, tmp_path):
    program = "from eligo.api import annotate; print(annotate('Adults with asthma').criteria[0].text)"
    assert offline(f'{sys.executable} -c "{program}"') == ("Adults with asthma\n", 0)
    assert list((tmp_path / "home").rglob("*")) == []


def test_only_the_tagger_imports_what_calls_home():
    """Its `__init__` runs first in whichever process that happens, a worker's too."""
    importing = re.compile(r"^\s*(?:import|from) (?:onnxruntime|transformers|huggingface_hub)\b", re.MULTILINE)
    files = [file for file in ROOT.glob("*/eligo/**/*.py") if importing.search(file.read_text())]
    assert files
    assert [file for file in files if not file.is_relative_to(ROOT / "shared/eligo/tagger")] == []
