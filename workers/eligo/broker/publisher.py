"""Telling workers about queued steps. A message that cannot be sent is no loss: the workers' upkeep sends it again."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from eligo.broker.app import RUN_STEP, celery_app
from eligo.broker.tls import CERTIFICATE_ADVICE, is_untrusted
from eligo.core.errors import EligoError
from eligo.core.settings import Settings
from eligo.store.scheduling import Dispatch

log = logging.getLogger(__name__)
Answer = TypeVar("Answer")

# Without these, a frozen Redis hangs the request that is publishing.
_IMPATIENT = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}
_REST_SECONDS = 2.0


class Publisher:
    def __init__(self, settings: Settings) -> None:
        self._app = celery_app(settings)
        self._lock = threading.Lock()
        self._connection: Any = None
        self._rest_until = 0.0
        # The last failure was over the broker's certificate.
        self.untrusted = False

    def publish(self, dispatches: Iterable[Dispatch]) -> None:
        for dispatch in dispatches:
            self._attempt(lambda connection: self._send(connection, dispatch))  # noqa: B023 (called at once)

    def length(self, queue: str) -> int | None:
        """The messages in a queue, or None if the broker does not answer."""
        return self._attempt(lambda connection: int(connection.default_channel.queue_declare(queue).message_count))

    def check_certificate(self) -> None:
        """For a start: a broker that is away may come back, but one that is not trusted stays so."""
        if self._app.conf.broker_url.startswith("rediss://") and self.length("interactive") is None and self.untrusted:
            raise EligoError(CERTIFICATE_ADVICE)
        self.close()

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            with suppress(Exception):
                connection.release()

    def _send(self, connection: Any, dispatch: Dispatch) -> None:
        self._app.send_task(
            RUN_STEP, [dispatch.step], queue=dispatch.queue, connection=connection, retry=False, ignore_result=True
        )

    def _attempt(self, action: Callable[[Any], Answer]) -> Answer | None:
        with self._lock:
            if time.monotonic() < self._rest_until:
                return None
            try:
                self._connection = self._connection or self._app.connection_for_write(transport_options=_IMPATIENT)
                return action(self._connection)
            except Exception as error:  # kombu, redis and the file system each have their own.
                self.untrusted = is_untrusted(error)
                log.warning("The broker does not answer: %s %s", error, CERTIFICATE_ADVICE if self.untrusted else "")
                self.close()
                self._rest_until = time.monotonic() + _REST_SECONDS
                return None
