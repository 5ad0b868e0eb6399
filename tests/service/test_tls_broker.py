"""`rediss://`, against a Redis whose certificate is its own CA."""

import subprocess
from contextlib import closing

import pytest

from eligo.broker.publisher import Publisher
from eligo.core.errors import EligoError
from eligo.core.settings import Settings
from eligo.gateway.app import create_app
from eligo.gateway.backend import Backend
from eligo.store.database import open_database
from tests.running import ELIGO, Deployment, Process, certificate, eventually, free_port, listening, program
from tests.service import rigged


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    ca, key = certificate(folder)
    tls = ["--port", 0, "--tls-port", port, "--tls-cert-file", ca, "--tls-key-file", key, "--tls-auth-clients", "no"]
    server = Process([program("redis-server"), "--bind", "127.0.0.1", "--save", "", *tls], folder / "log", cwd=folder)
    eventually(lambda: listening(port))
    yield lambda url: url.format(port=port, ca=ca, other=certificate(folder, "other")[0])
    server.kill()


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("rediss://localhost:{port}/0", False),
        ("rediss://localhost:{port}/0?ssl_ca_certs={other}", False),
        ("rediss://127.0.0.1:{port}/0?ssl_ca_certs={ca}", False),
        ("rediss://localhost:{port}/0?ssl_ca_certs={ca}", True),
        ("rediss://127.0.0.1:{port}/0?ssl_ca_certs={ca}&ssl_check_hostname=false", True),
        ("rediss://127.0.0.1:{port}/0?ssl_cert_reqs=none", True),
    ],
)
def test_the_certificate_and_its_name_are_checked_unless_the_url_says_otherwise(redis, monkeypatch, url, trusted):
    monkeypatch.setenv("ELIGO_BROKER_URL", redis(url))
    settings = Settings.from_environment()
    with closing(open_database(settings)) as database, closing(Publisher(settings)) as publisher:
        http = create_app(Backend(database=database, publisher=publisher, exposed=False)).test_client()
        message = http.get("/readyz").json["error"]["message"]
    assert ("No worker is ready" if trusted else "?ssl_ca_certs=") in message


@pytest.mark.parametrize("option", ["ssl_cert_reqs=yes", "ssl_ca_certs=/no/such.pem"])
def test_a_wrong_option_is_named(option):
    with pytest.raises(EligoError, match=option.partition("=")[0]):
        Publisher(Settings(broker_url=f"rediss://localhost/0?{option}"))


@pytest.mark.parametrize("command", ["worker", "up"])
def test_a_start_against_an_untrusted_broker_says_what_to_do(redis, monkeypatch, command):
    monkeypatch.setenv("ELIGO_BROKER_URL", redis("rediss://:secret@localhost:{port}/0"))
    port = ["--port", str(free_port())] if command == "up" else []
    refused = subprocess.run([*ELIGO, command, *port], capture_output=True, text=True, timeout=120)
    assert refused.returncode == 1
    assert all(way in refused.stderr.splitlines()[-1] for way in ("?ssl_ca_certs=", "?ssl_cert_reqs=none"))
    assert "secret" not in refused.stderr


def test_a_job_runs_through_a_trusted_broker(redis, tmp_path):
    url = redis("rediss://localhost:{port}/0?ssl_ca_certs={ca}")
    with Deployment(tmp_path, rigged.COMMAND, broker_url=url) as deployment:
        deployment.start("worker", environment=deployment.environment() | {"RIGGED_WITHOUT_MODELS": "1"})
        deployment.gateway()
        job = deployment.client.submit("sleep", steps=3)
        assert deployment.client.wait(job, timeout=120)["summary"] == {"slept": 3}
