"""`upgradegate test` on openshift/api's suites, beside the same runner on a real kube-apiserver."""

import subprocess
import sys
import time

from tests.bench.rows import Row, median_seconds
from tests.support.paths import CORPUS
from upgradegate._commands.control_plane.sealed import sealed_plane
from upgradegate._commands.findings import Status
from upgradegate._commands.test.discovery import find_suites
from upgradegate._commands.test.session import SuiteOptions, run_suites_on

SUITES = CORPUS / "openshift-api"
COMMAND = [sys.executable, "-m", "upgradegate", "test", "--kube-version", "1.32", SUITES]
SAMPLE_STEP = 8


def measure():
    """The server's time for every eighth suite, start-up aside, is scaled up to all of them.

    It is scaled by suites or by case runs, whichever favours the server.
    """
    report = subprocess.run(COMMAND, check=True, capture_output=True, text=True).stdout
    all_runs = int(report.splitlines()[-1].split()[0])
    (offline,) = median_seconds(COMMAND, rounds=3)
    suites = find_suites(SUITES)
    sample = suites[::SAMPLE_STEP]
    with sealed_plane() as plane:
        start = time.perf_counter()
        reports = list(run_suites_on(plane, sample, SuiteOptions()))
        on_the_server = time.perf_counter() - start
    results = [result for each in reports for result in each.results]
    assert all(result.status is not Status.UNREADABLE for result in results)
    sampled_runs = sum(not result.is_remark for result in results)
    yield Row(
        f"test, {all_runs} case runs of openshift/api (the server timed on {len(sample)} suites)",
        "s",
        offline,
        on_the_server * min(len(suites) / len(sample), all_runs / sampled_runs),
        "150 times faster or more",
    )
