"""Keeping the gateway open to everyone while some clients hold their connections and do nothing.

waitress has a fixed number of threads, each of which waits without end for a client that does not read.
"""

import logging
import socket
import struct
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from flask import Response
from waitress.task import ThreadedTaskDispatcher

log = logging.getLogger(__name__)

MOST_CONNECTIONS = 500
# What may wait for one client, in the gateway and again in the kernel. With more, a slow reader would look stalled.
BUFFER_BYTES = 256 << 10
_SPARE_CONNECTIONS = 50
_TICK_SECONDS = 0.25
# At the limit of connections, one that has been quiet for this long makes way for a new one.
_CROWDED_SECONDS = 2
_PROBES = ("/healthz", "/readyz")
_RESET_ON_CLOSE = struct.pack("ii", 1, 0)
# Python runs one thread at a time. With dozens writing results, the one that serves the sockets would wait for seconds.
_writers = threading.Semaphore(4)


class Traffic:
    """Stands in for waitress's pool of threads. `sockets` is for waitress to fill."""

    def __init__(self, *, threads: int, stall_seconds: float) -> None:
        self.sockets: dict[int, Any] = {}
        self._threads = threads
        self._stall_seconds = stall_seconds
        self._stopped = threading.Event()
        self._pool = _pool(threads)
        self._probe_pools = {path: _pool(4) for path in _PROBES}
        threading.Thread(target=self._watch, name="traffic", daemon=True).start()

    def add_task(self, channel: Any) -> None:
        # Requests that are sent without waiting for the answers could hold up a probe's thread.
        path = getattr(channel.requests[0], "path", None) if len(channel.requests) == 1 else None
        self._probe_pools.get(path or "", self._pool).add_task(channel)

    def shutdown(self) -> None:
        self._stopped.set()
        self._pool.shutdown()

    def _watch(self) -> None:
        while not self._stopped.wait(_TICK_SECONDS):
            # Not the listeners, nor a connection that is still being set up.
            channels = [each for each in self.sockets.copy().values() if hasattr(each, "requests")]
            # A thread that waits for a reader is replaced meanwhile.
            waiting = sum(bool(each.requests) and each.total_outbufs_len > BUFFER_BYTES for each in channels)
            self._pool.set_thread_count(self._threads + waiting)
            surplus = len(channels) - (MOST_CONNECTIONS - _SPARE_CONNECTIONS)
            for channel in sorted(channels, key=lambda each: each.last_activity):
                surplus -= self._drop_if_stalled(channel, crowded=surplus > 0)

    def _drop_if_stalled(self, channel: Any, *, crowded: bool) -> bool:
        with channel.outbuf_lock:
            unread, quiet = channel.total_outbufs_len, time.time() - channel.last_activity
            if crowded and (unread or not channel.requests):
                drop = quiet > _CROWDED_SECONDS
            else:
                drop = bool(unread) and quiet > self._stall_seconds
            if drop and (connection := channel.socket):
                log.warning("Dropped a client that took nothing for %d s.", quiet)
                # waitress's own thread then closes it. Its `will_close` would wait for the client to read.
                with suppress(OSError):
                    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
                    connection.shutdown(socket.SHUT_RDWR)
        return bool(drop)


def stream_in_turns(response: Response) -> Response:
    """Runs after every request."""
    if response.is_streamed and not response.direct_passthrough:
        response.response = _in_turns(response.iter_encoded())
    return response


def _in_turns(chunks: Iterable[bytes]) -> Iterator[bytes]:
    remaining = iter(chunks)
    while True:
        with _writers:
            chunk = next(remaining, None)
        if chunk is None:
            return
        yield chunk


def _pool(threads: int) -> Any:
    pool = ThreadedTaskDispatcher()
    pool.set_thread_count(threads)
    return pool
