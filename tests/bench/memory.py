"""The memory of a process and its children."""

import re
import subprocess
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def peak_memory(process, *, since_start=False):
    """An upper bound: the PSS afterwards, and all that each process gave back after its peak."""
    children = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True)
    folders = [Path(f"/proc/{each}") for each in (process.pid, *children.stdout.split())]

    def kibibytes(file, key):
        texts = ((folder / file).read_text() for folder in folders)
        return sum(int(re.search(rf"^{key}:\s+(\d+)", text, re.MULTILINE)[1]) for text in texts)

    def peak():
        given_back = kibibytes("status", "VmHWM") - kibibytes("status", "VmRSS")
        return (kibibytes("smaps_rollup", "Pss") + given_back) / 1024

    for folder in () if since_start else folders:
        (folder / "clear_refs").write_text("5")  # Resets the peak.
    yield peak
