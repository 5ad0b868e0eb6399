"""A job's progress on standard error: a bar on a terminal, a line now and then anywhere else."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from sqlalchemy.exc import SQLAlchemyError

from eligo.cli.running.local import LocalService
from eligo.cli.showing.terminal import console, printable
from eligo.client import Client
from eligo.core.errors import EligoError

_REFRESH_SECONDS = 0.4
_LINE_SECONDS = 30


class _AboveTheBar(logging.Handler):
    def __init__(self, bar: Progress) -> None:
        super().__init__()
        self.addFilter(lambda record: record.levelno > logging.INFO or not record.name.startswith("eligo.store"))
        self._bar = bar

    def emit(self, record: logging.LogRecord) -> None:
        self._bar.console.print(printable(record.getMessage()), soft_wrap=True)


@contextmanager
def showing_progress(service: Client | LocalService, job_id: str, *, quiet: bool) -> Iterator[None]:
    if quiet:
        yield
        return
    errors = console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, TimeRemainingColumn(), console=errors, transient=True, disable=not errors.is_terminal)
    stop = threading.Event()
    watcher = threading.Thread(target=_watch, args=(service, job_id, bar, stop), daemon=True)
    log, handler = logging.getLogger("eligo"), _AboveTheBar(bar)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    bar.start()
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join(timeout=1)
        log.removeHandler(handler)
        if not bar.disable:
            bar.stop()


def _watch(service: Client | LocalService, job_id: str, bar: Progress, stop: threading.Event) -> None:
    task = bar.add_task("starting", total=None)
    next_line = time.monotonic() + _LINE_SECONDS
    while not stop.wait(_REFRESH_SECONDS):
        with suppress(EligoError, SQLAlchemyError):  # Whoever waits for the job reports these.
            job = service.job(job_id)
            done, total = job["progress"]["done"], job["progress"]["total"]
            doing = "waiting for a worker" if job["state"] == "queued" else job["kind"].replace("_", " ")
            bar.update(task, description=doing, completed=done, total=total or None)
            if bar.disable and time.monotonic() >= next_line:
                bar.console.print(f"{doing}: {done:,} of {total:,}" if total else doing)
                next_line = time.monotonic() + _LINE_SECONDS
