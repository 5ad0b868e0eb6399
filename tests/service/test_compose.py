"""docker-compose.yml, with its commands and settings run as plain processes. No container is started."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from eligo.api import annotate_all, to_dict
from eligo.client import Client
from eligo.core.cache import digest_of
from eligo.core.settings import Settings
from eligo.lexicon.loading import BUNDLED_FILE
from tests.running import ELIGO, HTTP, Deployment, Process, eventually, free_port, listening, program
from tests.trials import trials

ROOT = Path(__file__).parents[2]
PASSWORDS = {"POSTGRES_PASSWORD": "onlyfortests", "REDIS_PASSWORD": "alsofortests"}


def compose_config(passwords):
    command = [program("docker-compose"), "--env-file", "deploy/example.env", "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=os.environ | passwords, capture_output=True, text=True)


@pytest.fixture
def services():
    return json.loads(compose_config(PASSWORDS).stdout)["services"]


@pytest.mark.parametrize("missing", PASSWORDS)
def test_there_is_no_default_password(missing):
    refused = compose_config(PASSWORDS | {missing: ""})
    assert refused.returncode != 0
    assert f"Set {missing}" in refused.stderr


def test_every_queue_is_served_and_every_server_is_checked(services):
    queues = [service["command"][-1].split(",") for name, service in services.items() if name.startswith("worker")]
    assert {queue for names in queues for queue in names} == {"interactive", "bulk", "heavy"}
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", [])] == ["127.0.0.1"]


def test_the_commands_run_a_job_on_workers_with_no_folder_in_common(services, postgres_url, tmp_path):
    documents = trials(330)
    expected = [to_dict(document) for document in annotate_all(documents)]
    for home in ("one", "two"):  # The image holds the lexicon's index ready built.
        for index in Settings().cache.glob(f"lexicons/{digest_of(BUNDLED_FILE)[:24]}-*[0-9]"):
            shutil.copytree(index, tmp_path / home / ".cache/eligo/lexicons" / index.name)
    with Deployment(tmp_path) as deployment:
        redis_port = free_port()
        addresses = {
            "postgresql://eligo:onlyfortests@postgres:5432/eligo": postgres_url,
            "redis:6379": f"127.0.0.1:{redis_port}",
            "0.0.0.0": "127.0.0.1",
            "8000": str(deployment.port),
        }

        def here(text):
            place = next((place for place in addresses if place in text), None)
            return text.replace(place, addresses[place]) if place else text

        def command(words):
            return {"eligo": ELIGO, "python": [sys.executable]}[words[0]] + [here(word) for word in words[1:]]

        def container(name, home):
            home = tmp_path / home
            home.mkdir(exist_ok=True)
            settings = {key: here(value) for key, value in services[name]["environment"].items()}
            return {"env": {"HOME": str(home), "TMPDIR": str(home), **settings}, "cwd": home}

        def start(name, home):
            process = Process(command(services[name]["command"]), tmp_path / f"{home}.log", **container(name, home))
            deployment.processes.append(process)
            return process

        def healthy(name, home):
            check = command(services[name]["healthcheck"]["test"][1:])
            return subprocess.run(check, capture_output=True, **container(name, home)).returncode == 0

        redis = [
            program("redis-server"),
            *services["redis"]["command"][1:],
            "--bind",
            "127.0.0.1",
            "--port",
            redis_port,
        ]
        deployment.processes.append(Process(redis, tmp_path / "redis.log", cwd=tmp_path))
        assert start("migrate", "migrate").popen.wait() == 0
        make_key = [*ELIGO, "keys", "create", "first", "--admin"]
        key = subprocess.check_output(make_key, text=True, **container("migrate", "migrate")).strip()
        assert not healthy("worker-bulk", "one")
        workers = [start("worker-bulk", "one"), start("worker-bulk", "two")]
        start("gateway", "gateway")
        eventually(lambda: listening(deployment.port))
        deployment.await_workers(2)
        assert healthy("gateway", "gateway")
        assert healthy("worker-bulk", "one")

        with Client(deployment.url, key=key) as client:
            job = client.submit("annotate", documents=documents)
            both_busy = 'eligo_queue_running{queue="bulk"} 2.0'
            metrics = {"url": f"{deployment.url}/metrics", "headers": {"Authorization": f"Bearer {key}"}}
            eventually(lambda: both_busy in HTTP.get(**metrics).text)
            assert list(client.results(job)) == expected
        assert [worker.stop() for worker in workers] == [0, 0]

    lines = [
        json.loads(line)
        for name in ("gateway", "one")
        for line in (tmp_path / f"{name}.log").read_text().splitlines()
        if line and "shutdown (MainProcess)" not in line
    ]
    assert sum(line["job"] == job for line in lines) >= 2
    assert not any("warfarin" in line["message"] for line in lines)
