"""Counts that forked workers add to, and that outlive them."""

import mmap
import threading
from collections.abc import Hashable, Iterable

# Twice the most workers, as gunicorn starts new ones before it stops the old.
_ROWS = 128


class SharedCounts:
    """Make it before forking. Each worker has a row of its own, so none locks another out.

    The memory belongs to no file: a mapped file on a full disk kills its writer with SIGBUS.
    """

    def __init__(self, keys: Iterable[Hashable]) -> None:
        self._columns = {key: column for column, key in enumerate(dict.fromkeys(keys))}
        self._cells = memoryview(mmap.mmap(-1, 8 * _ROWS * len(self._columns))).cast("d")
        self._row_start = 0
        self._lock = threading.Lock()

    def use_row(self, worker_number: int) -> None:
        self._row_start = worker_number % _ROWS * len(self._columns)

    def add(self, key: Hashable, amount: float = 1) -> None:
        """A key that was not declared is not counted, since no metric is worth a failed review."""
        if (column := self._columns.get(key)) is not None:
            with self._lock:
                self._cells[self._row_start + column] += amount

    def total(self, key: Hashable) -> float:
        return sum(self._cells[self._columns[key] :: len(self._columns)])
