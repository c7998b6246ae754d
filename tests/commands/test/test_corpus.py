"""Public suites, whose answers are a real server's."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("folder", "version", "runs"),
    [
        ("openshift-api/config/v1/tests/clusterversions.config.openshift.io", "1.32", 344),
        ("openshift-api", "1.32", 5228),
        ("recorded", "1.34", 2678),
    ],
)
def test_every_case_passes(corpus, folder, version, runs):
    command = [sys.executable, "-m", "upgradegate", "test", "--kube-version", version]
    done = subprocess.run([*command, corpus / folder], capture_output=True, text=True)
    assert done.stdout.endswith(f"{runs} passed, 0 failed\n"), done.stdout[-5000:] + done.stderr
    assert done.returncode == 0
