"""`map` on several cores."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar, cast

from upgradegate._kube.signals import deferred

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")


class WorkerLost(Exception):
    """A process ended without answering, as one does when memory runs out."""

    def __init__(self, exit_code: int | None) -> None:
        how = f"got signal {-exit_code}" if exit_code and exit_code < 0 else "failed"
        super().__init__(
            f"a worker process {how}, so the run is incomplete; if memory ran out, lower --jobs"
        )


def map_in_processes(
    function: Callable[[_Item], _Answer],
    items: Sequence[_Item],
    jobs: int | None,
    *,
    worthwhile: int,
    chunk: int = 1,
) -> Iterator[_Answer]:
    """Answers in order, from at most `jobs` (or one a core) and at most `worthwhile` processes.

    Workers are forked, so `function` keeps what it has already read, and need not pickle.
    They are stopped as soon as the caller stops, which a ProcessPoolExecutor cannot do.
    """
    count = min(jobs or os.cpu_count() or 1, len(items), worthwhile)
    if count <= 1 or not hasattr(os, "fork"):
        yield from map(function, items)
        return
    from multiprocessing import get_context

    batches = [items[start : start + chunk] for start in range(0, len(items), chunk)]
    context = get_context("fork")
    workers: dict[Connection, BaseProcess] = {}

    def serve(line: "Connection") -> None:
        # With the parent's ends closed here, its death reads as the end of the line.
        for inherited in workers:
            inherited.close()
        with suppress(EOFError, ConnectionError):
            while True:
                line.send([function(item) for item in batches[line.recv()]])

    try:
        # Ctrl-C reaches every process of the group; the parent alone answers it.
        with deferred(signal.SIGINT):
            for _ in range(count):
                ours, theirs = context.Pipe()
                workers[ours] = context.Process(target=serve, args=(theirs,), daemon=True)
                workers[ours].start()
                theirs.close()
        yield from _share_out(len(batches), workers)
    finally:
        for worker in workers.values():
            if worker.is_alive():
                worker.terminate()
                worker.join()


def _share_out(total: int, workers: "dict[Connection, BaseProcess]") -> Iterator[Any]:
    """Each worker is given the number of the next batch when it returns the last."""
    from multiprocessing.connection import wait

    unsent = iter(range(total))
    working: dict[Connection, int] = {}
    answers: dict[int, list[Any]] = {}

    def exchange(line: "Connection") -> None:
        try:
            if line in working:
                answers[working.pop(line)] = line.recv()
            if (number := next(unsent, None)) is not None:
                line.send(number)
                working[line] = number
        except (EOFError, OSError):
            workers[line].join()
            raise WorkerLost(workers[line].exitcode) from None

    for line in workers:
        exchange(line)
    for wanted in range(total):
        while wanted not in answers:
            for ready in wait(working):
                exchange(cast("Connection", ready))
        yield from answers.pop(wanted)
