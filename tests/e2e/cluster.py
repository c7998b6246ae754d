"""The cluster that KUBECONFIG names, and the settings of the tests that run on it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from kubernetes.config import new_client_from_config

from tests.support.paths import VERSION
from tests.support.webhook import RELEASE
from upgradegate._commands.control_plane.plane import read_reply

# Built from the Dockerfile. The cluster must have it, or be able to pull it.
IMAGE = os.environ.get("UPGRADEGATE_E2E_IMAGE", f"upgradegate:{VERSION}")
# Two or more images with `sh`, `sleep` and `true`, to stand for versions of an application.
APP_IMAGES = os.environ.get("UPGRADEGATE_E2E_APP_IMAGES", "busybox:1.36,busybox:1.37").split(",")
# The seconds that a slow machine gets for one step, such as replacing the pods.
PATIENCE = 300
_FOLDERS = (Path(sys.executable).parent, os.environ.get("KUBEBUILDER_ASSETS"), os.environ["PATH"])
ENVIRONMENT = os.environ | {"PATH": os.pathsep.join(map(str, filter(None, _FOLDERS)))}


class Cluster:
    """Has the `request`, `kubectl` and `helm` of a ControlPlane."""

    def __init__(self):
        client = new_client_from_config(os.environ["KUBECONFIG"])
        self._configuration = client.configuration
        self._http = client.rest_client.pool_manager

    def request(self, method, path, body=None):
        """Send JSON. A PATCH is a merge patch."""
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        logins = self._configuration.auth_settings().values()
        response = self._http.request(
            method,
            self._configuration.host + path,
            body=None if body is None else json.dumps(body),
            headers={"Content-Type": kind} | {login["key"]: login["value"] for login in logins},
            timeout=90,
        )
        return read_reply(response)

    def kubectl(self, *arguments, check=True):
        return _run("kubectl", arguments, check)

    def helm(self, *arguments, check=True):
        return _run("helm", arguments, check)

    def upgradegate(self, *arguments, check=True):
        return _run("upgradegate", arguments, check)

    def items(self, namespace, kinds, selector=""):
        found = self.kubectl("get", kinds, f"--namespace={namespace}", "-l", selector, "-ojson")
        return json.loads(found.stdout)["items"]

    def has_no_old_pods(self):
        """Whether every pod that an upgrade of the chart replaced has gone."""
        pods = self.items(RELEASE, "pods", "app.kubernetes.io/component in (webhook, reconcile)")
        return not any("deletionTimestamp" in pod["metadata"] for pod in pods)


def _run(program, arguments, check):
    command = [program, *map(str, arguments)]
    result = subprocess.run(
        command, env=ENVIRONMENT, capture_output=True, text=True, timeout=2 * PATIENCE
    )
    assert result.returncode == 0 or not check, result.stdout + result.stderr
    return result
