"""Putting a worker together."""

import logging
import os
import secrets
import shutil
import socket
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

from celery import signals
from celery.platforms import SecurityWarning

from eligo.broker.app import RUN_STEP, celery_app
from eligo.broker.publisher import Publisher
from eligo.core.settings import Settings
from eligo.store.database import open_database
from eligo.worker.child import Child
from eligo.worker.slots import shared_slots
from eligo.worker.upkeep import Upkeep

log = logging.getLogger(__name__)


def run_worker(settings: Settings, queues: Sequence[str], concurrency: int) -> int:
    """Serve the queues until told to stop, and return the exit status."""
    name = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"
    database, publisher, slots = open_database(settings), Publisher(settings), shared_slots(concurrency)
    publisher.check_certificate()
    scratch = Path(tempfile.mkdtemp(prefix="eligo-worker-"))
    child = Child(name, database, publisher, slots, scratch)
    upkeep = Upkeep(name, queues, database, publisher, slots)
    app = celery_app(settings, slots=concurrency)

    def run_step(step_id: int) -> None:
        child.run(step_id)

    app.task(name=RUN_STEP, shared=False)(run_step)
    signals.worker_process_init.connect(child.start, weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # Celery leaves the logs alone if anyone listens.
    warnings.filterwarnings("ignore", category=SecurityWarning)  # About root and pickles; only JSON is accepted.
    app.set_default()
    worker = app.Worker(
        hostname=f"eligo@{name}",
        queues=list(queues),
        concurrency=concurrency,
        pool="prefork",
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    log.info("Worker %s is starting on %s.", name, ", ".join(queues))
    upkeep.start()
    try:
        worker.start()
    finally:
        upkeep.stop()
        shutil.rmtree(scratch, ignore_errors=True)
    return int(worker.exitcode or 0)
