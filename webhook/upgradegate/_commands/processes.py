"""`map` on several cores."""

import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from upgradegate._kube.signals import deferred

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

# Answers wait in memory for their turn, so workers may get only this far ahead of the caller.
_BATCHES_AHEAD_PER_WORKER = 32

_LOST = "a worker process was killed, so the run is incomplete; if memory ran out, lower --jobs"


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
    They stop as soon as the caller does. Each has a pipe of its own, so it can be killed at any
    time; the standard pools hang if that happens, or wait for busy workers at exit.
    """
    count = min(jobs or os.cpu_count() or 1, len(items), worthwhile)
    if count <= 1 or not hasattr(os, "fork"):
        yield from map(function, items)
        return
    from multiprocessing import connection, get_context

    context = get_context("fork")
    taken, room = context.Value("q", 0), context.Semaphore(count * _BATCHES_AHEAD_PER_WORKER)

    def take() -> int:
        room.acquire()
        with taken.get_lock():
            start: int = taken.value
            taken.value += chunk
        return start

    def work(send: Callable[[object], None]) -> None:
        watcher = threading.Thread(target=_exit_with_the_parent, daemon=True)
        watcher.start()
        while (start := take()) < len(items):
            try:
                send((start, [function(item) for item in items[start : start + chunk]]))
            except Exception as error:
                error.add_note(f"In the worker:\n{traceback.format_exc()}")
                send((start, error))
        # An idle worker stays, so that a pipe which closes always means a lost one.
        watcher.join()

    workers: dict[Any, Any] = {}
    answers: dict[int, list[_Answer] | Exception] = {}
    try:
        # Ctrl-C reaches the workers too. They keep it blocked, and the parent alone answers it.
        with deferred(signal.SIGINT):
            for _ in range(count):
                pipe, far_end = context.Pipe(duplex=False)
                worker = context.Process(target=work, args=[far_end.send], daemon=True)
                with far_end:
                    worker.start()
                workers[pipe] = worker
        for start in range(0, len(items), chunk):
            while start not in answers:
                answers.update(map(_receive, connection.wait(workers)))
            if isinstance(batch := answers.pop(start), Exception):
                raise batch
            yield from batch
            room.release()
    finally:
        for pipe, worker in workers.items():
            worker.kill()
            worker.join()
            pipe.close()


def _receive(pipe: Any) -> Any:
    try:
        return pipe.recv()
    except (EOFError, OSError):
        raise WorkerLost(_LOST) from None


def _exit_with_the_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
