"""Serving the gateway with waitress."""

import logging
import signal
import socket
from dataclasses import replace

import waitress

from eligo.broker.publisher import Publisher
from eligo.core.errors import EligoError
from eligo.core.settings import Settings
from eligo.gateway.api.waiting import MOST_WAITING
from eligo.gateway.app import create_app
from eligo.gateway.backend import Backend
from eligo.gateway.exposure import check_keys_for, is_loopback
from eligo.gateway.housekeeping import start_housekeeping
from eligo.gateway.refusals import refuse_early
from eligo.gateway.traffic import BUFFER_BYTES, MOST_CONNECTIONS, Traffic
from eligo.store.database import open_database

log = logging.getLogger(__name__)

_THREADS_NOT_WAITING = 16


def serve(settings: Settings, host: str, port: int) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    database = open_database(replace(settings, allowed_hosts=f"{settings.allowed_hosts},{host}"))
    check_keys_for(host, database)
    app = create_app(Backend(database=database, publisher=Publisher(settings), exposed=not is_loopback(host)))
    refuse_early(settings.limits)
    traffic = Traffic(threads=MOST_WAITING + _THREADS_NOT_WAITING, stall_seconds=settings.stall_seconds)
    try:
        server = waitress.create_server(
            app,
            host=host,
            port=port,
            ident="eligo",
            map=traffic.sockets,
            _dispatcher=traffic,
            connection_limit=MOST_CONNECTIONS,
            asyncore_use_poll=True,
            outbuf_high_watermark=BUFFER_BYTES,
            # Only X-Forwarded-Proto is read, and only to make a cookie stricter.
            clear_untrusted_proxy_headers=False,
        )
    except (OSError, ValueError) as error:
        raise EligoError(f"Eligo cannot listen on {host} port {port}: {error}") from None
    server.adj.socket_options = [*server.adj.socket_options, (socket.SOL_SOCKET, socket.SO_SNDBUF, BUFFER_BYTES)]
    start_housekeeping(database)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    log.info("The gateway listens on %s port %d.", host, port)
    server.run()
