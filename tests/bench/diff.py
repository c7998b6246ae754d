"""`upgradegate diff` of two HostedCluster CRDs, beside one `lint`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.analysis.diff.mutations import LOOSENINGS, TIGHTENINGS, mutants
from tests.bench.rows import Row, median_seconds
from tests.support.paths import CORPUS
from upgradegate._kube.files.writing import dump_yaml
from upgradegate._schema.registry import load_crds

HOSTED_CLUSTER = CORPUS / "hypershift" / "hostedclusters-Hypershift-Default.crd.yaml"
UPGRADEGATE = Path(sys.executable).with_name("upgradegate")
CHANGES = {"rule_across_fields", "rule_immutable", "narrow_pattern", "lower_max_length"}
CHANGES |= {"require_field", "remove_enum_value", *LOOSENINGS}


def next_release():
    """One change of each kind, each on top of the last."""
    [crd] = load_crds([HOSTED_CLUSTER])
    for seed, (name, kind) in enumerate((LOOSENINGS | TIGHTENINGS).items()):
        if name in CHANGES:
            crd = next((mutant.new for mutant in mutants([crd], {name: kind}, 1, seed)), crd)
    return crd.document.data


def measure():
    with tempfile.TemporaryDirectory() as folder:
        new = Path(folder, "next.yaml")
        new.write_text(dump_yaml(next_release()))
        diff = [UPGRADEGATE, "diff", "--no-project", HOSTED_CLUSTER, new]
        assert b"witness" in subprocess.run(diff, capture_output=True).stdout
        lint = [UPGRADEGATE, "lint", "--no-project", HOSTED_CLUSTER]
        measured, baseline = median_seconds(diff, lint, exit_codes=(0, 1))
    work = f"`diff` of HostedCluster after {len(CHANGES)} changes, against one `lint`"
    yield Row(work, "s", measured, baseline, "at most 5")
