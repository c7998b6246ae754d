"""Writing a file all at once, or not at all."""

import os
import shutil
import signal
from contextlib import suppress
from pathlib import Path

from upgradegate._kube.signals import deferred


def replace_file(path: Path, content: bytes) -> None:
    """Write a file atomically.

    An existing file keeps its owner and its mode, and no draft is left. Raises OSError.
    """
    draft = path.with_name(f".upgradegate-{os.urandom(6).hex()}")
    with deferred(*signal.valid_signals()):
        try:
            with draft.open("xb") as file:
                if path.exists():
                    _copy_owner(path, draft)
                    shutil.copymode(path, draft)
                file.write(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _copy_owner(path: Path, draft: Path) -> None:
    """Give the draft the file's owner and group.

    As far as this user may: only root gives a file away, and any member sets its group.
    """
    if hasattr(os, "chown"):
        status = path.stat()
        for owner in (-1, status.st_gid), (status.st_uid, -1):
            with suppress(OSError):
                os.chown(draft, *owner)
