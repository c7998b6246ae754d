"""`upgradegate lint` with its hazards and their witnesses, beside the server's checks alone."""

import sys

from tests.bench.rows import Row, median_seconds
from tests.support.paths import CORPUS
from upgradegate._analysis.codes import CrdWarningCode

LINT = [sys.executable, "-m", "upgradegate", "lint", "--no-project"]
# With every hazard switched off, none of their code is loaded.
WITHOUT = [f"--ignore-warning={code}" for code in CrdWarningCode]


def measure():
    inputs = {
        "the HostedCluster CRD": sorted(CORPUS.glob("hypershift/**/*hostedclusters*.yaml"))[:1],
        "openshift/api's CRDs": sorted(CORPUS.glob("openshift-api/**/*.crd.yaml")),
    }
    for name, paths in inputs.items():
        seconds = median_seconds([*LINT, *paths], [*LINT, *WITHOUT, *paths], rounds=3)
        yield Row(f"lint, {name} (baseline: no hazards looked for)", "s", *seconds, "3 or less")
