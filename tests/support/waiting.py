"""Waiting on a condition instead of on the clock."""

import time


def eventually(check, *, timeout=60, interval=0.05):
    """Return the first true result of `check`. A failed assert or a refused connection is a no."""
    deadline = time.monotonic() + timeout
    while True:
        expired = time.monotonic() > deadline
        try:
            if result := check():
                return result
        except (AssertionError, OSError):
            if expired:
                raise
        assert not expired, f"{check.__qualname__} was still false after {timeout} s"
        time.sleep(interval)
