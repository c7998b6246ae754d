"""Checking files on every core, with the results in the order of the files."""

import os
import signal
from collections.abc import Iterator, Sequence
from itertools import chain

from upgradegate._findings import Result
from upgradegate._validation.checker import Checker
from upgradegate._validation.inputs import Input

# Less than this is checked sooner than other processes could start and compile the same CRDs.
_BYTES_WORTH_SHARING = 200_000
_BYTES_IN_A_BATCH = 30_000

_worker_checker: Checker


def check_files(checker: Checker, files: Sequence[Input], jobs: int | None) -> Iterator[Result]:
    size = sum(file.size for file in files)
    workers = min(jobs or os.cpu_count() or 1, len(files), 1 + size // _BYTES_WORTH_SHARING)
    if workers <= 1 or not hasattr(os, "fork"):
        yield from chain.from_iterable(map(checker.check_file, files))
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # A forked worker inherits the CRDs that are already read.
    with ProcessPoolExecutor(workers, get_context("fork"), _adopt, (checker,)) as pool:
        batch = 1 + len(files) * _BYTES_IN_A_BATCH // size
        yield from chain.from_iterable(pool.map(_check_file, files, chunksize=batch))


def _adopt(checker: Checker) -> None:
    global _worker_checker
    _worker_checker = checker
    # Ctrl-C reaches every process of the group; the parent alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _check_file(file: Input) -> list[Result]:
    return list(_worker_checker.check_file(file))
