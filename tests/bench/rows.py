"""What a benchmark reports, and timing that is fair to both sides of a ratio."""

import statistics
import subprocess
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One measurement, beside its baseline from the same run if it has one."""

    work: str
    unit: str
    measured: float
    baseline: float | None = None
    target: str = ""


def median_seconds(*commands, rounds=5, exit_codes=(0,)):
    """The median wall time of each command. They take turns, so that drift hits all alike."""
    times = [[] for _ in commands]
    for _ in range(rounds):
        for command, samples in zip(commands, times, strict=True):
            start = time.perf_counter()
            done = subprocess.run(command, capture_output=True)
            samples.append(time.perf_counter() - start)
            assert done.returncode in exit_codes, (command, done.stdout[-999:], done.stderr[-999:])
    return [statistics.median(samples) for samples in times]
