"""`eligo up`: a broker, the gateway and workers as child processes, started again if they die and stopped together."""

import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from eligo.broker.publisher import Publisher
from eligo.cli.service.supervision import Supervised, stop_all
from eligo.cli.showing.terminal import say
from eligo.core.errors import EligoError
from eligo.core.settings import Settings
from eligo.gateway.exposure import check_keys_for
from eligo.store.activity import live_workers
from eligo.store.database import Database, open_database

log = logging.getLogger(__name__)

# A person who presses Ctrl-C wants the prompt back. Unfinished steps resume at the next start.
_DRAIN_SECONDS = 3
_ELIGO = (sys.executable, "-P", "-m", "eligo.cli")


def run_service(settings: Settings, host: str, port: int, workers: int) -> None:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    database = open_database(settings)
    check_keys_for(host, database)
    _check_port_is_free(host, port)
    Publisher(settings).check_certificate()
    with tempfile.TemporaryDirectory(prefix="eligo-") as folder:
        settings, brokers = _choose_broker(settings, folder)
        environment = {"ELIGO_DRAIN_SECONDS": str(_DRAIN_SECONDS), **os.environ}
        environment |= {"ELIGO_DATA_DIR": str(settings.data), "ELIGO_BROKER_URL": settings.broker_url}
        gateway = Supervised("gateway", [*_ELIGO, "gateway", "--host", host, "--port", str(port)], environment)
        crew = _workers(workers, environment)
        try:
            _supervise([*brokers, gateway, *crew], stopping, lambda: _is_ready(database, crew, host, port), host, port)
        finally:
            log.info("Stopping.")
            stop_all([gateway, *crew], seconds=float(environment["ELIGO_DRAIN_SECONDS"]) + 3)
            stop_all(brokers, seconds=2)


def _supervise(
    processes: Sequence[Supervised], stopping: threading.Event, is_ready: Callable[[], bool], host: str, port: int
) -> None:
    announced = False
    while not stopping.is_set():
        for process in processes:
            process.keep_running()
        if not announced and is_ready():
            say(f"Eligo is ready. Its status page is at http://{f'[{host}]' if ':' in host else host}:{port}/")
            announced = True
        stopping.wait(0.2)


def _workers(count: int, environment: Mapping[str, str]) -> list[Supervised]:
    general = [Supervised(f"worker {n}", [*_ELIGO, "worker"], environment) for n in range(1, count + 1)]
    return [*general, Supervised("interactive worker", [*_ELIGO, "worker", "--queues", "interactive"], environment)]


def _choose_broker(settings: Settings, folder: str) -> tuple[Settings, list[Supervised]]:
    if settings.broker_url:
        return settings, []
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        log.info("No redis-server or valkey-server is on the PATH, so messages go through files in %s.", settings.data)
        return settings, []
    # On a socket that only this user can reach, and with nothing saved: the ledger knows what was queued.
    address = f"{folder}/redis.sock"
    command = [
        program,
        "--port",
        "0",
        "--unixsocket",
        address,
        "--unixsocketperm",
        "700",
        "--dir",
        folder,
        "--save",
        "",
    ]
    log.info("Starting a private %s at redis+socket://%s", program, address)
    redis = Supervised("broker", command, os.environ, output=subprocess.DEVNULL)
    return replace(settings, broker_url=f"redis+socket://{address}"), [redis]


def _is_ready(database: Database, crew: Sequence[Supervised], host: str, port: int) -> bool:
    ready = {worker.name.split(":")[-2] for worker in live_workers(database)}
    if not all(str(worker.pid) in ready for worker in crew):
        return False
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


def _check_port_is_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise EligoError(f"Eligo cannot listen on {host} port {port}: {error.strerror}. Try another --port.") from None
