"""`map` on several cores."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from upgradegate._kube.signals import deferred

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

# Answers wait in memory for their turn, so workers may get only this far ahead of the caller.
_BATCHES_AHEAD_PER_WORKER = 32

_run_in_this_worker: Callable[[int], list[Any]]


class WorkerLost(Exception):
    """A process ended without answering, as one does when memory runs out."""


def map_in_processes(
    function: Callable[[_Item], _Answer],
    items: Sequence[_Item],
    jobs: int | None,
    *,
    worthwhile: int,
    chunk: int = 1,
) -> Iterator[_Answer]:
    """Yield answers in order, from at most `jobs` (or one a core) and `worthwhile` processes.

    Workers are forked, so `function` keeps what it has already read, and need not pickle.
    They stop as soon as the caller does.
    """
    count = min(jobs or os.cpu_count() or 1, len(items), worthwhile)
    if count <= 1 or not hasattr(os, "fork"):
        yield from map(function, items)
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    def run(start: int) -> list[_Answer]:
        return [function(item) for item in items[start : start + chunk]]

    others, workers = set(active_children()), set()
    pool = ProcessPoolExecutor(count, get_context("fork"), _start_worker, (run,))
    futures = (pool.submit(_run_batch, start) for start in range(0, len(items), chunk))
    try:
        # The first batch forks the workers. Ctrl-C reaches them too; the parent alone answers it.
        with deferred(signal.SIGINT, signal.SIGUSR1):
            pending = deque(islice(futures, count * _BATCHES_AHEAD_PER_WORKER))
            workers = set(active_children()) - others
        # An exception in the caller leaves this generator open, and at exit Python would wait for
        # the pool before it ran any `atexit` function. This is the hook that the pool itself uses.
        threading._register_atexit(_stop, workers)  # type: ignore[attr-defined]
        while pending:
            yield from pending.popleft().result()
            pending.extend(islice(futures, 1))
    except BrokenProcessPool:
        raise WorkerLost(
            "a worker process was killed, so the run is incomplete; if memory ran out, lower --jobs"
        ) from None
    finally:
        _stop(workers)
        pool.shutdown()


def _stop(workers: "set[BaseProcess]") -> None:
    while workers:
        worker = workers.pop()
        if worker.pid and worker.is_alive():
            with suppress(ProcessLookupError):
                os.kill(worker.pid, signal.SIGUSR1)


def _start_worker(run: Callable[[int], list[Any]]) -> None:
    from multiprocessing import parent_process

    def exit_with_the_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    global _run_in_this_worker
    _run_in_this_worker = run
    signal.signal(signal.SIGUSR1, signal.SIG_DFL)
    threading.Thread(target=exit_with_the_parent, daemon=True).start()


def _run_batch(start: int) -> list[Any]:
    """Run one batch. SIGUSR1 ends a worker only here: half an answer would hang the pool."""
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGUSR1])
    try:
        return _run_in_this_worker(start)
    finally:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
