"""`validate` beside flux-schema and kubeconform, and `diff` beside crdify, if they are on the path.

Both validators read local schemas, which flux-schema extracts beforehand and outside the timing.
`UPGRADEGATE_BENCH_SCHEMAS` names a folder of those for built-in kinds, from its `extract k8s`.
`UPGRADEGATE_BENCH_REPOSITORY` names one or more folders, separated as in `PATH`. Each has a real
repository in `manifests`, and in `crds` any CRDs that the repository itself lacks.
"""

import compileall
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.bench.rows import Row, median_seconds
from tests.bench.validate import EXAMPLES, GATEWAY, ONE_ROUTE, VALIDATE, write_routes
from tests.support.paths import CORPUS, ROOT
from upgradegate._kube.files.folders import find_manifests
from upgradegate._kube.files.writing import dump_yaml
from upgradegate._schema.registry import load_crds

BUILT_IN_SCHEMAS = os.environ.get("UPGRADEGATE_BENCH_SCHEMAS")
REPOSITORIES = os.environ.get("UPGRADEGATE_BENCH_REPOSITORY", "").split(os.pathsep)
RELEASE_PAIR = [
    CORPUS / "olm" / release / "olm.operatorframework.io_clusterextensions.yaml"
    for release in ("v1.7.0", "v1.11.0")
]
# Each exits with 1 for a finding.
FINISHED = (0, 1)
CHECKED = r"(\d+) (?:passed|failed|partly)|(?:Valid|Invalid): (\d+)"


def extract_schemas(paths, folder):
    crds = load_crds(paths, problems=[])
    text = "---\n".join(dump_yaml(crd.document.data) for crd in crds)
    command = ["flux-schema", "extract", "crd", "--output-dir", folder]
    subprocess.run(command, input=text.encode(), check=True, stdout=subprocess.DEVNULL)
    return folder


def flux_schema(path, schemas):
    locations = [f"--schema-location={folder}" for folder in schemas]
    skips = ["--skip-file=.*", "--skip-file=kustomization.yaml", "--skip-missing-schemas"]
    return ["flux-schema", "validate", *locations, *skips, path]


def kubeconform(path, schemas):
    file = "{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"
    groups = ("{{.Group}}", "core")
    locations = [f"-schema-location={each}/{group}/{file}" for each in schemas for group in groups]
    skips = [r"-ignore-filename-pattern=kustomization\.yaml$", "-ignore-missing-schemas"]
    return ["kubeconform", "-strict", "-summary", *locations, *skips, path]


def objects_checked(command):
    summary = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()[-1]
    count = sum(int("".join(found)) for found in re.findall(CHECKED, summary))
    assert count, summary
    return count


def beside_validators(work, path, crds, schemas, target, rounds):
    ours = [*VALIDATE, "--no-project", "--ignore-missing-crds", path]
    ours += [f"--crd={folder}" for folder in crds]
    theirs = [peer(path, schemas) for peer in (flux_schema, kubeconform)]
    theirs = [command for command in theirs if shutil.which(command[0])]
    measured, *baselines = median_seconds(ours, *theirs, rounds=rounds, exit_codes=FINISHED)
    checked = objects_checked(ours)
    for command, baseline in zip(theirs, baselines, strict=True):
        peer, counts = command[0], f"{checked} and {objects_checked(command)} checked"
        goal = f"at most {target}" if peer == "flux-schema" else ""
        yield Row(f"validate {work}, beside {peer} ({counts})", "s", measured, baseline, goal)


def validations(scratch):
    crds = [GATEWAY / "crds"]
    schemas = [extract_schemas(crds, scratch / "gateway")]
    routes = write_routes(scratch / "routes", 5_000)
    yield from beside_validators("5,000 different HTTPRoutes", routes, crds, schemas, 0.5, 5)
    yield from beside_validators("one HTTPRoute", ONE_ROUTE, crds, schemas, 1.25, 21)
    if not BUILT_IN_SCHEMAS:
        print("UPGRADEGATE_BENCH_SCHEMAS is not set: no rows with built-in kinds", file=sys.stderr)
        return
    deployment = shutil.copy(EXAMPLES / "deployment.yaml", scratch)
    yield from beside_validators("one Deployment", deployment, [], [BUILT_IN_SCHEMAS], 1.25, 21)
    for number, folder in enumerate(map(Path, filter(None, REPOSITORIES))):
        manifests, crds = folder / "manifests", list(folder.glob("crds"))
        schemas = [extract_schemas([manifests, *crds], scratch / str(number)), BUILT_IN_SCHEMAS]
        work = f"{folder.name}, {len(list(find_manifests([manifests])))} files"
        yield from beside_validators(work, manifests, crds, schemas, 1, 5)


def beside_crdify():
    ours = [VALIDATE[0], "diff", "--no-project", *RELEASE_PAIR]
    theirs = ["crdify", *(file.as_uri() for file in RELEASE_PAIR)]
    times = median_seconds(ours, theirs, exit_codes=FINISHED)
    return Row("diff of ClusterExtension from v1.7.0 to v1.11.0, beside crdify", "s", *times)


def measure():
    compileall.compile_dir(ROOT / "webhook", quiet=1)
    for peer in ("flux-schema", "kubeconform", "crdify"):
        if not shutil.which(peer):
            print(f"{peer} is not on the path: its rows are left out", file=sys.stderr)
    if shutil.which("flux-schema"):
        with tempfile.TemporaryDirectory() as scratch:
            yield from validations(Path(scratch))
    if shutil.which("crdify"):
        yield beside_crdify()
