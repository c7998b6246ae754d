"""Work that is done once however often it is asked for, and retried with a growing delay."""

import time
from collections import Counter
from threading import Condition

_FIRST_DELAY_SECONDS = 0.5
_LONGEST_DELAY_SECONDS = 30.0


def back_off(failures: int) -> float:
    """The delay after so many failures in a row."""
    return min(_FIRST_DELAY_SECONDS * 2.0 ** min(failures - 1, 16), _LONGEST_DELAY_SECONDS)


class WorkQueue:
    """Keys that are due at a time. Many threads may add, and one takes."""

    def __init__(self) -> None:
        self._due: dict[str, float] = {}
        self._failures: Counter[str] = Counter()
        self._changed = Condition()

    def add(self, key: str) -> None:
        """Make a key due. One that is waiting keeps its time, so it cannot skip a delay."""
        with self._changed:
            self._due.setdefault(key, time.monotonic())
            self._changed.notify()

    def postpone(self, key: str, seconds: float) -> None:
        with self._changed:
            self._due[key] = time.monotonic() + seconds

    def failed(self, key: str) -> None:
        self._failures[key] += 1
        self.postpone(key, back_off(self._failures[key]))

    def succeeded(self, key: str) -> None:
        del self._failures[key]

    def take(self, timeout: float) -> str | None:
        """The key that has been due longest. Waits at most `timeout`, and may give up sooner."""
        with self._changed:
            now = time.monotonic()
            key = min(self._due, key=self._due.__getitem__, default=None)
            if key is not None and self._due[key] <= now:
                del self._due[key]
                return key
            self._changed.wait(timeout if key is None else min(timeout, self._due[key] - now))
            return None
