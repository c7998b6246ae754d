"""`map` on several cores."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

_worker_function: Callable[[Any], Any]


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
    """
    workers = min(jobs or os.cpu_count() or 1, len(items), worthwhile)
    if workers <= 1 or not hasattr(os, "fork"):
        yield from map(function, items)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(workers, get_context("fork"), _start_worker, (function,)) as pool:
        yield from pool.map(_call, items, chunksize=chunk)


def _start_worker(function: Callable[[Any], Any]) -> None:
    from threading import Thread

    global _worker_function
    _worker_function = function
    # Ctrl-C reaches every process of the group; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A worker whose parent is killed would otherwise wait for work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _call(item: Any) -> Any:
    return _worker_function(item)
