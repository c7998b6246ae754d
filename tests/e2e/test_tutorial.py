"""The commands of docs/guard-a-cluster.md, in order, print what the page shows."""

import json
import os
import re
import shutil
import subprocess
from contextlib import nullcontext

import yaml

from tests.e2e.cluster import ENVIRONMENT, IMAGE, PATIENCE
from tests.support.paths import ROOT
from tests.support.traffic import SteadyLoad
from tests.support.waiting import eventually
from tests.support.webhook import CHART, RELEASE

PAGE = (ROOT / "docs/guard-a-cluster.md").read_text()
REPOSITORY, _, TAG = IMAGE.rpartition(":")
PRINTED_IMAGES = sorted(set(re.findall(r"busybox:[\d.]*\d", PAGE)))
IMAGES = os.environ.get("UPGRADEGATE_E2E_TUTORIAL_IMAGES", ",".join(PRINTED_IMAGES)).split(",")
FINISHED = "example.com/finished"


def with_our_images(text):
    for printed, ours in zip(PRINTED_IMAGES, IMAGES, strict=True):
        text = text.replace(printed, ours)
    return text


def clone_into(folder):
    """What the page uses of the repository, with this cluster's images and quicker rollouts."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    for file in (folder / "examples/demo").rglob("*.yaml"):
        file.write_text(with_our_images(file.read_text()))
    file = folder / "examples/demo/templates/deployment.yaml"
    gate = f"      readinessGates: [{{conditionType: {FINISHED}}}]\n"
    file.write_text(file.read_text().replace("DelaySeconds: 60", "DelaySeconds: 0") + gate)
    file = shutil.copytree(CHART, folder / "charts/upgradegate") / "values.yaml"
    values = yaml.safe_load(file.read_text())
    values["image"]["tag"] = TAG
    values["webhook"] |= {"timeoutSeconds": 30, "replicas": 1, "shutdownDelaySeconds": 0}
    file.write_text(yaml.safe_dump(values))


def steps():
    """Each block's commands, and the output shown below it, where `...` stands for any text."""
    blocks = re.findall(r"```sh\n(.*?)```(?:\s*```text\n(.*?)```)?", with_our_images(PAGE), re.S)
    # The first builds the image and installs the command, which these tests already have.
    assert "docker build" in blocks[0][0]
    return [(script.replace("\\\n", "").splitlines(), shown) for script, shown in blocks[1:]]


def shows(output, shown):
    pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.search(pattern, " ".join(output.split()))


def finish_rollouts(cluster):
    """Stands for the minute that the demo's pods take, which passes only while a command waits."""
    patch = json.dumps({"status": {"conditions": [{"type": FINISHED, "status": "True"}]}})
    for pod in cluster.request("GET", "/api/v1/namespaces/demo/pods").body["items"]:
        if FINISHED not in (each["type"] for each in pod["status"].get("conditions", ())):
            target = ("--namespace=demo", "pod", pod["metadata"]["name"], "--subresource=status")
            cluster.kubectl("patch", *target, f"--patch={patch}", check=False)


def run(command, cluster, folder, exit_code=0):
    waiting = SteadyLoad(lambda: finish_rollouts(cluster), pause=0.5)
    with waiting if "--wait" in command else nullcontext():
        result = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=folder,
            env=ENVIRONMENT | {"IMAGE": REPOSITORY},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=2 * PATIENCE,
        )
    print(f"$ {command}\n{result.stdout}")
    assert result.returncode == exit_code, command
    # No reader types as fast as this, so no old pod is left to answer the next command.
    if "charts/upgradegate" in command:
        eventually(cluster.has_no_old_pods, timeout=PATIENCE, interval=1)
    return result.stdout


def follow(commands, shown, cluster, folder):
    *earlier, last = commands
    output = "".join(run(command, cluster, folder) for command in earlier)
    if last.startswith("upgradegate status"):
        # The controllers take a moment to report.
        eventually(lambda: shows(output + run(last, cluster, folder), shown), interval=1)
    else:
        exit_code = 1 if shown.startswith("Error:") else 0
        assert shows(output + run(last, cluster, folder, exit_code), shown)


def test_the_tutorial(cluster, upgrade, tmp_path):
    """It makes its own installation. `upgrade` puts the usual one back afterwards."""
    clone_into(tmp_path)
    cluster.helm("uninstall", RELEASE, f"--namespace={RELEASE}", "--wait")
    eventually(cluster.has_no_old_pods, timeout=PATIENCE, interval=1)
    try:
        for commands, shown in steps():
            follow(commands, shown, cluster, tmp_path)
    finally:
        cluster.kubectl("delete", "namespace", "demo", "--ignore-not-found")
