"""Real servers and real Eligo processes for the tests, all on loopback."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import psycopg
import pytest

from eligo.client import Client

ELIGO = [sys.executable, "-m", "eligo.cli"]
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# For polling. Each `httpx.get` makes a client, and loading its certificates costs more than the request.
HTTP = httpx.Client(limits=httpx.Limits(max_keepalive_connections=0), timeout=30)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=120):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s: {condition.__code__}"
        time.sleep(0.05)
    return value


def answers(url):
    try:
        return HTTP.get(url).is_success
    except httpx.TransportError:
        return False


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name):
    """The path of a server's program. Without it the test is skipped, which under CI is a failure."""
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = debian[-1] if debian else shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return str(found or pytest.skip(f"{name} is not installed"))


def certificate(folder, name="localhost"):
    """The files of a certificate for `name` that is its own CA, and of its key."""
    files = folder / f"{name}.pem", folder / f"{name}.key"
    kind = ["-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "2"]
    names = ["-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:{name}"]
    command = [program("openssl"), "req", *kind, *names, "-out", files[0], "-keyout", files[1]]
    subprocess.run(command, check=True, capture_output=True)
    return files


class Process:
    """A process in a group of its own, with its output in a file."""

    def __init__(self, command, log, **options):
        self.command, self.log, self.options = [str(word) for word in command], log, options
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(self.command, stdout=log, stderr=log, process_group=0, **self.options)

    def children(self):
        return psutil.Process(self.popen.pid).children(recursive=True)

    def signal_group(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, number)

    def kill(self):
        self.signal_group(signal.SIGKILL)
        self.popen.wait()

    def stop(self, number=signal.SIGTERM):
        self.popen.send_signal(number)
        try:
            return self.popen.wait(60)
        finally:
            self.kill()


class Redis(Process):
    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        options = ["--bind", "127.0.0.1", "--port", self.port, "--save", "", "--dir", folder]
        super().__init__([program("redis-server"), *options], folder / "redis.log")

    def start(self):
        super().start()
        eventually(lambda: listening(self.port))


class Postgres(Process):
    def __init__(self):
        initdb, postgres = program("initdb"), program("postgres")
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="eligo-postgres-")), free_port()
        options = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            options["user"] = pwd.getpwnam("nobody").pw_uid
            os.chown(self.folder, options["user"], -1)
        data = self.folder / "data"
        make = [initdb, "-D", data, "-U", "eligo", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(make, check=True, capture_output=True, **options)
        serve = [postgres, "-D", data, "-h", "127.0.0.1", "-p", self.port, "-k", "", "-c", "max_connections=300"]
        serve += ["-c", "fsync=off"]  # Tests crash the server, never the machine.
        super().__init__(serve, self.folder / "postgres.log", **options)

    def url(self, database):
        return f"postgresql://eligo@127.0.0.1:{self.port}/{database}"

    def execute(self, statement, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def start(self):
        super().start()
        eventually(lambda: listening(self.port))
        ready = [program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        eventually(lambda: subprocess.run(ready).returncode == 0)

    def crash(self):
        self.stop(signal.SIGQUIT)

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def drop(self, url):
        self.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def remove(self):
        self.crash()
        shutil.rmtree(self.folder)


class Deployment:
    """A gateway and workers, started one by one. `settings` are `ELIGO_*` variables without the prefix."""

    def __init__(self, folder, eligo=ELIGO, **settings):
        self.folder, self.eligo, self.port = folder, eligo, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {"data_dir": folder / "data", **settings}
        self.processes = []
        self.client = Client(self.url)

    def environment(self, **settings):
        given = {f"ELIGO_{name.upper()}": str(value) for name, value in (self.settings | settings).items()}
        return {name: value for name, value in os.environ.items() if not name.startswith("ELIGO_")} | given

    def start(self, *arguments, environment=None):
        log = self.folder / f"{arguments[0]}-{len(self.processes)}.log"
        self.processes.append(Process([*self.eligo, *arguments], log, env=environment or self.environment()))
        return self.processes[-1]

    def gateway(self):
        process = self.start("gateway", "--port", self.port)
        self._await(process, lambda: answers(f"{self.url}/healthz"))
        return process

    def up(self, *arguments, environment=None):
        process = self.start("up", "--port", self.port, *arguments, environment=environment)
        self._await(process, lambda: "Eligo is ready" in process.log.read_text())
        return process

    def await_workers(self, count):
        eventually(lambda: HTTP.get(f"{self.url}/readyz").json().get("workers", 0) >= count, seconds=280)

    def _await(self, process, condition):
        eventually(lambda: process.popen.poll() is not None or condition(), seconds=280)
        assert process.popen.poll() is None, process.log.read_text()

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        self.client.close()
        for process in self.processes:
            process.kill()
            if kind:
                print(f"--- {process.log.name}\n{process.log.read_text()[-4000:]}")
