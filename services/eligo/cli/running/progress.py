"""A job's progress on standard error: a bar on a terminal, a line now and then anywhere else."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import Any

from rich.console import Console
from sqlalchemy.exc import SQLAlchemyError

from eligo.cli.showing.terminal import console, printable
from eligo.core.errors import EligoError

_REFRESH_SECONDS = 0.4
_LINE_SECONDS = 30

# Takes what the job is doing, how much is done, and of how much.
_Show = Callable[[str, int, int | None], None]


class _AboveTheBar(logging.Handler):
    def __init__(self, errors: Console) -> None:
        super().__init__()
        self.addFilter(lambda record: record.levelno > logging.INFO or not record.name.startswith("eligo.store"))
        self._errors = errors

    def emit(self, record: logging.LogRecord) -> None:
        self._errors.print(printable(record.getMessage()), soft_wrap=True)


@contextmanager
def showing_progress(job: Callable[[], dict[str, Any]], *, quiet: bool) -> Iterator[None]:
    """`job` gives its present state."""
    if quiet:
        yield
        return
    errors, stop = console(stderr=True), threading.Event()
    log, handler = logging.getLogger("eligo"), _AboveTheBar(errors)
    seconds = _REFRESH_SECONDS if errors.is_terminal else _LINE_SECONDS
    with _bar(errors) if errors.is_terminal else nullcontext(partial(_line, errors)) as show:
        watcher = threading.Thread(target=_watch, args=(job, show, seconds, stop), daemon=True)
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        watcher.start()
        try:
            yield
        finally:
            stop.set()
            watcher.join(timeout=1)
            log.removeHandler(handler)


@contextmanager
def _bar(errors: Console) -> Iterator[_Show]:
    from rich import progress

    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn()
    times = progress.TimeElapsedColumn(), progress.TimeRemainingColumn()
    with progress.Progress(*columns, *times, console=errors, transient=True) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda doing, done, total: bar.update(task, description=doing, completed=done, total=total or None)


def _line(errors: Console, doing: str, done: int, total: int | None) -> None:
    errors.print(f"{doing}: {done:,} of {total:,}" if total else doing)


def _watch(job: Callable[[], dict[str, Any]], show: _Show, seconds: float, stop: threading.Event) -> None:
    while not stop.wait(seconds):
        with suppress(EligoError, SQLAlchemyError):  # Whoever waits for the job reports these.
            now = job()
            doing = "waiting for a worker" if now["state"] == "queued" else now["kind"].replace("_", " ")
            show(doing, now["progress"]["done"], now["progress"]["total"])
