"""Steps that a signal must not cut short."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred(*signals: int) -> Iterator[None]:
    """Hold signals back until the block ends. A process forked inside it keeps them blocked."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, signals)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
