"""Jobs run by the command line itself: the service's ledger and stages, with local processes in place of Celery.

`LocalService` answers the same calls as `Client`, so a command prints the same result with and without `--server`.
"""

import os
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import structs

from eligo.cli.main import prepare_process
from eligo.core.errors import OutOfTime
from eligo.core.settings import Settings
from eligo.jobs.registry import SHELVES, kind_for_route
from eligo.jobs.request import parse_request
from eligo.store import catalog, datasets, jobs, views
from eligo.store.access import OPERATOR
from eligo.store.claims import claim_step, queued_steps
from eligo.store.copies import drop_deleted_copies
from eligo.store.database import Database, open_database
from eligo.store.execution import run_step
from eligo.store.leases import fail_abandoned, reclaim_from
from eligo.store.paging import Paging
from eligo.store.results import render_result
from eligo.store.submission import submit

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

Json = dict[str, Any]

# Starting a process costs about as much as this many steps.
_STEPS_WORTH_A_PROCESS = 4
_EVERYTHING = Paging(limit=2**31 - 1)


class LocalService:
    def __init__(self, settings: Settings) -> None:
        # Whoever runs a job here could download any model themselves.
        self._database = open_database(replace(settings, allowed_bases="*"))
        fail_abandoned(self._database, _is_gone)

    def close(self) -> None:
        with closing(self._database):
            drop_deleted_copies(self._database)

    def upload(self, path: str | PathLike[str], *, name: str | None = None) -> str:
        with Path(path).open("rb") as file:
            return datasets.add_dataset(self._database, OPERATOR, name or Path(path).name, file).id

    def submit(self, kind: str, /, **body: Any) -> str:
        request = parse_request(kind_for_route(kind, body.get("task")), body)
        return submit(self._database, OPERATOR, request, local=True)[0]

    def job(self, job_id: str, *, wait: float = 0) -> Json:
        return views.job_view(jobs.wait_for_job(self._database, OPERATOR, job_id, wait))

    def download(self, job_id: str, /, **arguments: Any) -> Iterator[bytes]:
        view = {name: value for name, value in arguments.items() if value is not None}
        job = jobs.get_job(self._database, OPERATOR, job_id)
        return render_result(self._database, job, view.pop("format", None), view)[1]

    def cancel(self, job_id: str) -> Json:
        jobs.cancel_job(self._database, OPERATOR, job_id)
        return self.job(job_id)

    def retry(self, job_id: str) -> Json:
        jobs.retry_job(self._database, OPERATOR, job_id, local=True)
        return self.job(job_id)

    def list(self, collection: str) -> Iterator[Json]:
        if collection == "jobs":
            return map(views.job_view, jobs.list_jobs(self._database, OPERATOR, _EVERYTHING).items)
        page = catalog.list_resources(self._database, OPERATOR, SHELVES[collection], _EVERYTHING)
        return map(views.resource_view, page.items)

    def get(self, collection: str, item_id: str) -> Json:
        return views.resource_view(catalog.get_resource(self._database, OPERATOR, SHELVES[collection], item_id))

    def delete(self, collection: str, item_id: str) -> None:
        if collection == "jobs":
            jobs.delete_job(self._database, OPERATOR, item_id)
        elif collection == "datasets":
            datasets.delete_dataset(self._database, OPERATOR, item_id)
        else:
            catalog.delete_resource(self._database, OPERATOR, SHELVES[collection], item_id)

    def work(self, job_id: str, processes: int, *, fleeting: bool = False) -> None:
        """Run the job's steps in this process and, while many wait, in up to `processes - 1` more."""
        others: list[BaseProcess] = []
        scratch = tempfile.TemporaryDirectory(prefix="eligo-")

        def tend(waiting: int) -> None:
            for process in [process for process in others if not process.is_alive()]:
                others.remove(process)
                reclaim_from(self._database, _worker_name(process.pid))
            while waiting >= _STEPS_WORTH_A_PROCESS and len(others) + 1 < min(processes, waiting):
                import multiprocessing

                arguments = (self._database.settings, job_id, fleeting, os.getpid(), scratch.name)
                others.append(multiprocessing.get_context("spawn").Process(target=_assist, args=arguments))
                others[-1].start()

        try:
            with _outliving_time_limits():
                _take_steps(self._database, job_id, fleeting, tend)
        finally:
            for process in others:
                process.kill()
                process.join()
            scratch.cleanup()


@contextmanager
def _outliving_time_limits() -> Iterator[None]:
    """A step's time limit ends the process that runs it, but this one is the command."""

    def interrupt(*_: object) -> None:
        raise OutOfTime

    if threading.current_thread() is not threading.main_thread():  # Only that one may handle signals.
        yield
        return
    before = signal.signal(signal.SIGPROF, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGPROF, before)


def _assist(settings: Settings, job_id: str, fleeting: bool, parent: int, scratch: str) -> None:
    prepare_process()
    tempfile.tempdir = scratch  # This process ends by a kill, so its parent clears up after it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.

    def stop_if_orphaned(_: int) -> None:
        if os.getppid() != parent:
            sys.exit()

    _take_steps(Database(settings), job_id, fleeting, stop_if_orphaned)


def _take_steps(database: Database, job_id: str, fleeting: bool, between_steps: Callable[[int], None]) -> None:
    # Standard output is for the result, whatever a library likes to print.
    with redirect_stdout(sys.stderr):
        while not jobs.get_job(database, OPERATOR, job_id).finished:
            waiting = queued_steps(database, job_id)
            between_steps(len(waiting))
            claims = (claim_step(database, step, _worker_name(os.getpid())) for step in waiting)
            if claim := next(filter(None, claims), None):
                run_step(database, structs.replace(claim, fleeting=fleeting))
            else:
                time.sleep(0.05)


def _worker_name(pid: int | None) -> str:
    return f"{socket.gethostname()}:{pid}"


def _is_gone(worker: str) -> bool:
    import psutil

    host, _, pid = worker.rpartition(":")
    return host == socket.gethostname() and not psutil.pid_exists(int(pid))
