"""Files with no name, which a full or deleted temporary folder cannot affect."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO


def memory_file() -> BinaryIO:
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("upgradegate"), "w+b", buffering=0)
    return tempfile.TemporaryFile(buffering=0)


@contextmanager
def path_to(content: bytes) -> Iterator[str]:
    """Yield a path that gives `content` once, for a library that takes only a file's name."""
    with memory_file() as file:
        file.write(content)
        file.seek(0)
        yield f"/dev/fd/{file.fileno()}"


class SharedBytes:
    """One value for all processes forked after it is made, and for one thread of each at once."""

    def __init__(self) -> None:
        self._file = memory_file()

    def read(self) -> bytes:
        with self._locked() as descriptor:
            return os.pread(descriptor, os.fstat(descriptor).st_size, 0)

    def write(self, content: bytes) -> None:
        with self._locked() as descriptor:
            os.pwrite(descriptor, content, 0)
            os.ftruncate(descriptor, len(content))

    @contextmanager
    def _locked(self) -> Iterator[int]:
        """Yield the descriptor under a lock, which the kernel frees if its holder is killed."""
        fcntl.lockf(self._file, fcntl.LOCK_EX)
        try:
            yield self._file.fileno()
        finally:
            fcntl.lockf(self._file, fcntl.LOCK_UN)
