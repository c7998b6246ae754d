"""gunicorn's threaded worker, with graceful draining and a deadline for slow clients.

The stock worker stops accepting as soon as it is told to exit, lets a client hold a thread for as
long as it likes, and waits for a closing client on the one thread that serves all the others.
"""

import logging
import selectors
import signal
import socket
import ssl
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from operator import itemgetter
from types import FrameType
from typing import Any

from gunicorn import util
from gunicorn.http.message import Request
from gunicorn.workers.gthread import TConn, ThreadWorker

from upgradegate._server.admission import MAX_BODY_BYTES

_log = logging.getLogger(__name__)
DRAIN_SECONDS = 15
STOP_SIGNALS = (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)


class Worker(ThreadWorker):  # type: ignore[misc]
    alive: bool
    number: int

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._settings = self.app.settings
        self._stop_at = float("inf")
        # The connections that hold a thread, oldest first, with their deadlines.
        self._busy: dict[TConn, float] = {}

    def get_thread_pool(self) -> ThreadPoolExecutor:
        """Allow a thread for each connection, so that no request waits behind a slow one."""
        return ThreadPoolExecutor(max_workers=self.worker_connections)

    def init_signals(self) -> None:
        """Set the handlers, then unblock the signals that the arbiter blocked for the fork."""
        super().init_signals()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Fail the readiness probe, but keep serving until the cluster has stopped routing here."""
        if not self.app.draining.is_set():
            self.app.draining.set()
            self._stop_at = time.monotonic() + self._settings.shutdown_delay_seconds
            self.method_queue.defer(lambda: None)

    def handle_quit(self, sig: int, frame: FrameType | None) -> None:
        """Quit from the main loop: a signal may interrupt the holder of the thread pool's lock."""
        self.method_queue.defer(self._quit, sig)

    def _quit(self, sig: int) -> None:
        """Cut off the requests in flight and exit. Python would wait for their threads."""
        for conn in self._busy:
            interrupt(conn.sock)
        super().handle_quit(sig, None)

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        super().wait_for_and_dispatch_events(timeout)
        now = time.monotonic()
        if now >= self._stop_at:
            self.alive = False
            self._expire(self.pending_conns)
        drain_deadline = self._stop_at + DRAIN_SECONDS
        while self._busy and now > min(next(iter(self._busy.values())), drain_deadline):
            self._drop_oldest_request()
        if self.nr_conns >= self.worker_connections:
            self._drop_stalest_connection()

    def enqueue_req(self, conn: TConn) -> None:
        deadline = time.monotonic() + self._settings.request_timeout_seconds
        if conn.data_ready:
            self._busy[conn] = deadline
            super().enqueue_req(conn)
        else:
            # A client that has sent nothing yet needs no thread.
            conn.timeout = deadline
            self.pending_conns.append(conn)
            on_readable = partial(self.on_pending_socket_readable, conn)
            self.poller.register(conn.sock, selectors.EVENT_READ, on_readable)

    def finish_request(self, conn: TConn, fs: object) -> None:
        self._busy.pop(conn, None)
        if conn.sock.fileno() < 0:
            self.nr_conns -= 1
        else:
            super().finish_request(conn, fs)

    def handle(self, conn: TConn) -> bool:
        """Serve a handshake or one request, in a thread. Return whether to keep the connection."""
        if super().handle(conn) if conn.initialized else self._tls_handshake(conn):
            return True
        # Discard what is still coming, or a client that is refused mid-body never sees why.
        util.close_graceful(conn.sock, max_drain=sys.maxsize)
        return False

    def handle_request(self, req: Request, conn: TConn) -> bool:
        # A chunked body has no length, and may be left half read like an oversized one.
        length = getattr(req.body.reader, "length", sys.maxsize)
        if self.app.draining.is_set() or length > MAX_BODY_BYTES:
            req.force_close()
        return bool(super().handle_request(req, conn))

    def _tls_handshake(self, conn: TConn) -> bool:
        """Shake hands without reading a request, so that a spare connection counts as idle."""
        try:
            # A connection made before gunicorn set this on the listener would lose 40 ms a call.
            conn.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            conn.init()
        except (ssl.SSLEOFError, ConnectionError):
            return False  # A TCP probe.
        except OSError as error:
            _log.warning("TLS handshake failed", extra={"client": conn.client[0], "cause": error})
            return False
        return True

    def _drop_stalest_connection(self) -> None:
        """At the limit, drop whichever connection has made no progress for longest."""
        request_timeout = self._settings.request_timeout_seconds
        choices: list[tuple[float, Callable[[], None]]] = [
            (queue[0].timeout - timeout, partial(self._expire, [queue[0]]))
            for queue, timeout in (
                (self.pending_conns, request_timeout),
                (self.keepalived_conns, self.cfg.keepalive),
            )
            if queue
        ]
        if self._busy:
            began = next(iter(self._busy.values())) - request_timeout
            choices.append((began, self._drop_oldest_request))
        if choices:
            _, drop = min(choices, key=itemgetter(0))
            drop()

    def _expire(self, waiting: Iterable[TConn]) -> None:
        for conn in waiting:
            conn.timeout = 0
        self.murder_pending()
        self.murder_keepalived()

    def _drop_oldest_request(self) -> None:
        conn = next(iter(self._busy))
        del self._busy[conn]
        _log.warning("dropped a slow client", extra={"client": conn.client[0]})
        interrupt(conn.sock)


def interrupt(connection: socket.socket) -> None:
    """Shut a connection down, so that its thread sees the end of the stream and finishes."""
    with suppress(OSError):
        # SSLSocket's own method would take the TLS state from under that thread.
        socket.socket.shutdown(connection, socket.SHUT_RDWR)
