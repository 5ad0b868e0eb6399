"""Clients that hold a connection and do nothing cost the others nothing."""

import socket
import time
from contextlib import ExitStack, closing

import pytest

from eligo.core.settings import Settings
from eligo.gateway.api.waiting import MOST_WAITING
from eligo.gateway.traffic import MOST_CONNECTIONS
from eligo.jobs.contract import Outcome, Step
from eligo.store import artifacts
from eligo.store.claims import claim_step, finish_step, queued_steps
from eligo.store.database import open_database
from tests.running import HTTP, Deployment, eventually

BODY = {"documents": [{"id": "a", "text": "Asthma"}]}
OUTPUT, OUTPUTS = b"{}\n" * 50_000, 40
ESTABLISHED = 1


def large_result(deployment):
    """The path of a result that is written straight into the ledger."""
    job = deployment.client.submit("annotate", **BODY)
    with closing(open_database(Settings(data_dir=str(deployment.folder / "data")))) as database:
        digest = artifacts.digest_of(artifacts.opened(OUTPUT))
        with database.write() as sql:
            artifacts.hold(sql, digest, job)
        artifacts.fill(database, digest, artifacts.opened(OUTPUT))
        outcome, output = Outcome(then=[[Step("annotate")] * OUTPUTS]), None
        while waiting := queued_steps(database, job):
            finish_step(database, claim_step(database, waiting[0], "test"), outcome, output, [])
            outcome, output = Outcome(), digest
    return f"/v1/jobs/{job}/result?format=jsonl&corrections=ignore"


@pytest.fixture
def ask():
    """Open a connection, send requests for the paths, and read nothing."""
    with ExitStack() as stack:

        def send(deployment, *paths):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", deployment.port), timeout=30))
            connection.sendall("".join(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n" for path in paths).encode())
            return connection

        yield send


def is_open(connection):
    return connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO) & 0xFF == ESTABLISHED


def test_everything_answers_beside_stalled_readers_long_polls_and_idle_connections(tmp_path, ask):
    with Deployment(tmp_path, stall_seconds=600) as deployment:
        deployment.gateway()
        result, unfinished = large_result(deployment), deployment.client.submit("annotate", **BODY)
        polls = [ask(deployment, f"/v1/jobs/{unfinished}?wait=60") for _ in range(MOST_WAITING)]
        readers = [ask(deployment, result) for _ in range(64)]
        readers += [ask(deployment, *["/docs/assets/swagger-ui-bundle.js"] * 5) for _ in range(20)]
        assert HTTP.get(f"{deployment.url}/healthz").status_code == 200
        assert "No worker" in HTTP.get(f"{deployment.url}/readyz").text
        assert HTTP.get(deployment.url + result).content == OUTPUT * OUTPUTS
        assert all(map(is_open, readers))

        for _ in range(MOST_CONNECTIONS):
            ask(deployment)
        assert HTTP.get(f"{deployment.url}/healthz").status_code == 200
        assert deployment.client.cancel(unfinished)["state"] == "cancelled"
        assert all(poll.recv(12) == b"HTTP/1.1 200" for poll in polls)


def test_a_stalled_reader_is_dropped_and_a_slow_one_is_not(tmp_path, ask):
    with Deployment(tmp_path, stall_seconds=2) as deployment:
        deployment.gateway()
        result = large_result(deployment)
        stalled, size = ask(deployment, result), 0
        with HTTP.stream("GET", deployment.url + result) as slow:
            for chunk in slow.iter_raw(len(OUTPUT)):
                size += len(chunk)
                time.sleep(0.1)
        assert size == len(OUTPUT) * OUTPUTS
        eventually(lambda: not is_open(stalled), seconds=30)
        assert "Traceback" not in deployment.processes[0].log.read_text()
