"""Letting reviews into a worker's memory. One that does not fit waits: none is refused for it.

A review must be decoded before anyone can know that it is a way out, so a refusal would hit those.
"""

import logging
import select
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from http import HTTPStatus
from typing import TypeVar
from wsgiref.types import WSGIEnvironment

from gunicorn.http.errors import ParseException

from upgradegate._kube.memory import BYTES_PER_VALUE, MIB
from upgradegate._server.admission import (
    MAX_BODY_BYTES,
    BadReview,
    Request,
    check_size,
    count_values,
    parse_review,
)
from upgradegate._server.http.worker import interrupt

_log = logging.getLogger(__name__)
_Answer = TypeVar("_Answer")
_SMALL_BODY_BYTES = 64 * 1024
_SMALL_REVIEW_BYTES = MIB
# How long a client may keep us waiting for a large body, while others wait for its memory.
_SLOW_CLIENT_SECONDS = 2.0
_POLL_SECONDS = 0.05


class MemoryBudget:
    """A weighted semaphore of bytes. A thread that needs more than all of them goes alone."""

    def __init__(self, size: int) -> None:
        self._size = self._free = size
        self._lock = threading.Lock()
        self._waiting: dict[threading.Event, int] = {}

    @property
    def has_waiters(self) -> bool:
        return bool(self._waiting)

    @contextmanager
    def reserve(self, size: int, deadline: float) -> Iterator[None]:
        """Hold `size` bytes, once they are free. Raises BadReview if `deadline` comes first."""
        size = min(size, self._size)
        if granted := self._take_or_queue(size):
            granted.wait(deadline - time.monotonic())
            with self._lock:
                if self._waiting.pop(granted, None) is not None:
                    cause = "the request timed out while it waited for memory"
                    raise BadReview(cause, HTTPStatus.SERVICE_UNAVAILABLE)
        try:
            yield
        finally:
            self._release(size)

    def _take_or_queue(self, size: int) -> threading.Event | None:
        with self._lock:
            if size <= self._free:
                self._free -= size
                return None
            granted = threading.Event()
            self._waiting[granted] = size
            return granted

    def _release(self, size: int) -> None:
        with self._lock:
            self._free += size
            # Newest first, so that a queue of stalled clients is not ahead of the next real one.
            for granted, wanted in reversed(list(self._waiting.items())):
                if wanted <= self._free:
                    self._free -= self._waiting.pop(granted)
                    granted.set()


class Intake:
    """A worker's memory budgets. Small reviews have their own, and never wait for large ones."""

    def __init__(self) -> None:
        self._large_bodies = MemoryBudget(8 * MIB)
        self._small_reviews = MemoryBudget(16 * MIB)
        self._large_reviews = MemoryBudget(16 * MIB)

    def handle(
        self, environ: WSGIEnvironment, deadline: float, respond: Callable[[Request], _Answer]
    ) -> _Answer:
        """Read a review and answer it with `respond`, within the budgets. Raises BadReview."""
        # A chunked body has no length, so it counts as the largest.
        is_chunked = "HTTP_TRANSFER_ENCODING" in environ
        length = int(environ.get("CONTENT_LENGTH", MAX_BODY_BYTES if is_chunked else 0))
        check_size(length)
        if length > _SMALL_BODY_BYTES:
            with ExitStack() as held:
                return respond(self._read_large(environ, length, deadline, held))
        body = _read_body(environ)
        with self._reserve_for_decoding(body, deadline):
            return respond(parse_review(body, deadline))

    def _read_large(
        self, environ: WSGIEnvironment, length: int, deadline: float, held: ExitStack
    ) -> Request:
        with self._large_bodies.reserve(length, deadline):
            body = self._read_or_drop_slow_client(environ)
            held.enter_context(self._reserve_for_decoding(body, deadline))
            return parse_review(body, deadline)

    def _reserve_for_decoding(self, body: bytes, deadline: float) -> AbstractContextManager[None]:
        size = len(body) + BYTES_PER_VALUE * count_values(body)
        budget = self._small_reviews if size <= _SMALL_REVIEW_BYTES else self._large_reviews
        return budget.reserve(size, deadline)

    def _read_or_drop_slow_client(self, environ: WSGIEnvironment) -> bytes:
        connection, unread, arrived = environ["gunicorn.socket"], select.poll(), threading.Event()
        unread.register(connection, select.POLLIN)

        def drop_if_in_the_way() -> None:
            waited = 0.0
            while not arrived.wait(_POLL_SECONDS):
                # Only time with nothing to read counts: a busy worker is not the client's fault.
                if not unread.poll(0):
                    waited += _POLL_SECONDS
                if waited >= _SLOW_CLIENT_SECONDS and self._large_bodies.has_waiters:
                    _log.warning("dropped a slow client", extra={"client": environ["REMOTE_ADDR"]})
                    interrupt(connection)
                    return

        threading.Thread(target=drop_if_in_the_way, daemon=True).start()
        try:
            return _read_body(environ)
        finally:
            arrived.set()


def _read_body(environ: WSGIEnvironment) -> bytes:
    try:
        body: bytes = environ["wsgi.input"].read(MAX_BODY_BYTES + 1)
    except (OSError, ParseException) as error:
        raise BadReview(f"the body could not be read: {type(error).__name__}") from error
    return body
