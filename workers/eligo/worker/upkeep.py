"""The thread in a worker's main process that renews leases, ends unwanted work, resends steps and tidies the cache.

It is not Celery's timer, which stops while the broker is away, nor a thread in the child, which a long call into a
library can starve. It runs on through a warm shutdown.
"""

import logging
import os
import signal
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil
from celery.worker import state

from eligo.broker.publisher import Publisher
from eligo.store import activity, leases
from eligo.store.claims import DIED, HANDED_BACK, Loss
from eligo.store.copies import drop_deleted_copies
from eligo.store.database import Database
from eligo.worker.slots import Slot

log = logging.getLogger(__name__)

_TICK_SECONDS = 1.0
# A child whose step is no longer wanted gets this long to finish by itself, which saves loading its models again.
_GRACE_SECONDS = 2.0


class Upkeep:
    def __init__(
        self, name: str, queues: Sequence[str], database: Database, publisher: Publisher, slots: Sequence[Slot]
    ) -> None:
        self._name = name
        self._queues = queues
        self._database = database
        self._publisher = publisher
        self._slots = slots
        # Both by a child's pid, step and attempt.
        self._unwanted_since: dict[tuple[int, int, int], float] = {}
        self._disowned: set[tuple[int, int, int]] = set()
        self._drain_ends = float("inf")
        self._stopped = threading.Event()
        self._ticking = threading.Lock()
        os.register_at_fork(
            before=self._before_fork, after_in_parent=self._ticking.release, after_in_child=self._ticking.release
        )

    def start(self) -> None:
        threading.Thread(target=self._run, name="upkeep", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()
        with self._ticking, suppress(Exception):  # Without the database, the worker's row just goes stale.
            activity.mark_gone(self._database, self._name)

    def _before_fork(self) -> None:
        """A child must inherit neither a lock in mid-tick nor an open connection."""
        self._ticking.acquire()
        self._database.close()
        self._publisher.close()

    def _run(self) -> None:
        while not self._stopped.wait(_TICK_SECONDS):
            with self._ticking:
                try:
                    if not self._stopped.is_set():
                        self._tick()
                except Exception as error:
                    log.warning("Upkeep will try again: %s", getattr(error, "orig", error))

    def _tick(self) -> None:
        self._end_unwanted_children()  # First, since a frozen child may be what holds the database up.
        self._keep_leases()
        if any(slot.ready for slot in self._slots):
            activity.mark_alive(self._database, self._name, self._queues, len(self._slots))
        self._publisher.publish(leases.reclaim_expired(self._database))
        for queue in leases.queues_with_old_steps(self._database):
            if (length := self._publisher.length(queue)) is not None:
                self._publisher.publish(leases.resend_lost(self._database, queue, empty=length == 0))
        drop_deleted_copies(self._database)

    def _end_unwanted_children(self) -> None:
        """Kill a child that is frozen, works on a step no longer its own, or outlasts the time allowed for stopping."""
        now, unwanted = time.monotonic(), {}
        if state.should_stop is not None:
            self._drain_ends = min(self._drain_ends, now + self._database.settings.drain_seconds)
        for slot in self._slots:
            doing = slot.pid, slot.step, slot.attempt
            if (status := _status_of_child(slot.pid)) is None:
                continue
            if status == psutil.STATUS_STOPPED or doing in self._disowned:
                unwanted[doing] = self._unwanted_since.get(doing, now)
            overdue = now >= self._drain_ends and (slot.step or not slot.ready)
            if overdue or now - unwanted.get(doing, now) >= _GRACE_SECONDS:
                log.info("Ending child %d.", slot.pid)
                os.kill(slot.pid, signal.SIGKILL)
                if overdue:
                    self._free(slot, HANDED_BACK)
        self._unwanted_since = unwanted

    def _keep_leases(self) -> None:
        working = {}
        for slot in self._slots:
            doing = pid, step, attempt = slot.pid, slot.step, slot.attempt
            if (status := _status_of_child(pid)) is None:
                self._free(slot, DIED)
            elif step and status != psutil.STATUS_STOPPED:
                working[step, attempt] = doing
        standing = leases.renew(self._database, list(working))
        self._disowned = {working[each] for each in working.keys() - standing}

    def _free(self, slot: Slot, loss: Loss) -> None:
        if slot.step:
            dispatches = leases.reclaim_attempt(self._database, slot.step, slot.attempt, loss)
            slot.step = 0
            self._publisher.publish(dispatches)


def _status_of_child(pid: int) -> str | None:
    """None unless the process is a living child of this one."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        if process.ppid() == os.getpid() and (status := process.status()) != psutil.STATUS_ZOMBIE:
            return str(status)
    return None
