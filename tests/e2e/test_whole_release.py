"""The manual's Helm recipe, on a release with real pods and a real hook."""

import json
import subprocess
from pathlib import Path

from tests.e2e.cluster import APP_IMAGES, ENVIRONMENT, PATIENCE
from tests.support.recipes import checked_upgrade
from tests.support.waiting import eventually

SHOP = Path(__file__).parent / "shop"


def test_nothing_changes_until_all_of_a_release_can_go(cluster, namespace):
    def contents():
        found = cluster.items(namespace, "configmaps,secrets,deployments,jobs")
        return {each["metadata"]["name"]: each.get("spec") or each.get("data") for each in found}

    release = ("shop", SHOP, f"--namespace={namespace}", f"--set=image={APP_IMAGES[0]}")
    cluster.helm("install", *release, "--set=version=1", "--wait")
    cluster.helm("upgrade", *release, "--set=version=2,slow=api")
    cluster.kubectl("-n", namespace, "rollout", "status", "deployment/worker")
    [pod] = eventually(lambda: cluster.items(namespace, "pods", "app=api,version=2"))
    before = contents()

    command = checked_upgrade(*release, "--set=version=3,migrate=true", "--wait")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=ENVIRONMENT, **pipes) as recipe:
        try:
            assert f"Waiting for Deployment {namespace}/api" in recipe.stderr.readline()
            assert contents() == before
        finally:
            warm = {"status": {"conditions": [{"type": "example.com/warm", "status": "True"}]}}
            patch = ("patch", "pod", pod["metadata"]["name"], "--subresource=status")
            cluster.kubectl("-n", namespace, *patch, "--patch", json.dumps(warm))
        _, errors = recipe.communicate(timeout=PATIENCE)

    assert recipe.returncode == 0, errors
    after = contents()
    assert "migrate" in after
    assert after["settings"] == {"schema": "3"}
    for name in ("api", "worker"):
        assert after[name]["template"]["metadata"]["labels"]["version"] == "3"
