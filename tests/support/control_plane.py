"""The product's throw-away control plane, with what tests need besides: clients and a reset."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.support import etcd
from tests.support.waiting import eventually
from upgradegate._commands.control_plane.crds import CRDS
from upgradegate._commands.control_plane.plane import ThrowawayPlane


def collection_path(crd, version=None, namespace="default"):
    """Where a CRD's objects are created and listed; by default, in its storage version."""
    spec = crd["spec"]
    version = version or next(entry["name"] for entry in spec["versions"] if entry["storage"])
    scope = f"namespaces/{namespace}/" if spec["scope"] == "Namespaced" else ""
    return f"/apis/{spec['group']}/{version}/{scope}{spec['names']['plural']}"


class ControlPlane(ThrowawayPlane):
    """Use as a context manager. Requests go as a cluster administrator, with RBAC on."""

    def __init__(self, assets=None, *, apiserver_flags=()):
        assets = Path(assets or os.environ["KUBEBUILDER_ASSETS"])
        super().__init__(assets, apiserver_flags=apiserver_flags)
        self.kubeconfig = self._write_kubeconfig("admin", self.token)

    def start(self):
        super().start()
        self.publish_root_ca("default")
        self.version = "{major}.{minor}".format(**self.request("GET", "/version").body)
        self._first_state, self._first_groups = etcd.snapshot(self.etcd), self._groups()

    def reset(self):
        """Return to the state just after the start, whatever has been stored or stopped since."""
        if "kube-controller-manager" in self.workspace.running:
            self.workspace.stop("kube-controller-manager")
        etcd.restore(self.etcd, self._first_state)
        if "kube-apiserver" not in self.workspace.running:
            self.start_apiserver()
        eventually(lambda: self._groups() == self._first_groups)
        self.wait_for_webhook_configurations()
        shutil.rmtree(self.folder / "cache", ignore_errors=True)

    def publish_root_ca(self, namespace):
        """As a controller does in every namespace of a whole cluster."""
        body = {"metadata": {"name": "kube-root-ca.crt"}, "data": {"ca.crt": ""}}
        reply = self.request("POST", f"/api/v1/namespaces/{namespace}/configmaps", body)
        assert reply.ok, reply.message

    def install_crd(self, crd):
        """Create or replace a CRD, and wait until it is served. Returns its collection's path."""
        path = f"{CRDS}/{crd['metadata']['name']}"
        if self.request("GET", path).ok:
            replacement = [{"op": "replace", "path": "/spec", "value": crd["spec"]}]
            patch_type = "application/json-patch+json"
            reply = self.request("PATCH", path, replacement, content_type=patch_type)
        else:
            reply = self.request("POST", CRDS, crd)
        assert reply.ok, reply.message
        served = next(entry["name"] for entry in crd["spec"]["versions"] if entry["served"])
        eventually(lambda: self.request("GET", collection_path(crd, served)).ok)
        return collection_path(crd)

    def install_crds(self, crds):
        """Create several at once: the first write to a new CRD waits two seconds."""
        for crd in crds:
            reply = self.request("POST", CRDS, crd)
            assert reply.ok, reply.message
        for crd in crds:
            eventually(lambda crd=crd: self.request("GET", collection_path(crd)).ok)

    def remove_crd(self, name):
        self.request("DELETE", f"{CRDS}/{name}")
        eventually(lambda: self.request("GET", f"{CRDS}/{name}").status == 404)

    def wait_for_webhook_configurations(self):
        """Wait until the apiserver acts on every webhook configuration written so far.

        It sees them in order, so a last one that refuses a harmless write marks the moment.
        """
        webhook = {
            "name": "marker.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": {"url": self.url},
            # An expression that fails refuses the write, and calls nobody.
            "matchConditions": [{"name": "fails", "expression": "object.absent == 1"}],
            "rules": [
                {
                    "apiGroups": [""],
                    "apiVersions": ["v1"],
                    "operations": ["CREATE"],
                    "resources": ["limitranges"],
                }
            ],
        }
        marker = {"metadata": {"name": "marker"}, "webhooks": [webhook]}

        def is_admitted():
            path = "/api/v1/namespaces/default/limitranges?dryRun=All"
            return self.request("POST", path, {"metadata": {"name": "marker"}}).ok

        for kind in ("mutating", "validating"):
            path = f"/apis/admissionregistration.k8s.io/v1/{kind}webhookconfigurations"
            reply = self.request("POST", path, marker)
            assert reply.ok, reply.message
            eventually(lambda: not is_admitted())
            self.request("DELETE", f"{path}/marker")
            eventually(is_admitted)

    def kubectl(self, *arguments, stdin=None, check=True):
        return self.run_client("kubectl", *arguments, stdin=stdin, check=check)

    def helm(self, *arguments, stdin=None, check=True):
        return self.run_client("helm", *arguments, stdin=stdin, check=check)

    def run_client(self, program, *arguments, stdin=None, check=True):
        """Run one of the assets, or the program at an absolute path, as the administrator."""
        places = {"KUBECONFIG": self.kubeconfig, "KUBECACHEDIR": self.folder / "cache"}
        result = subprocess.run(
            [self.assets / program, *map(str, arguments)],
            env={**os.environ, **places, "HOME": self.folder},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert result.returncode == 0 or not check, result.stderr
        return result

    def kubeconfig_for(self, namespace, service_account):
        """A kubeconfig that holds the token of an existing ServiceAccount."""
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{service_account}/token"
        reply = self.request("POST", path, {"spec": {"expirationSeconds": 3600}})
        assert reply.ok, reply.message
        token = reply.body["status"]["token"]
        return self._write_kubeconfig(f"{namespace}-{service_account}", token, namespace)

    def stop_apiserver(self):
        self.workspace.stop("kube-apiserver")

    def restart_apiserver(self):
        self.stop_apiserver()
        self.start_apiserver()

    def start_controller_manager(self, *controllers):
        self.workspace.start(
            self.assets / "kube-controller-manager",
            f"--kubeconfig={self.kubeconfig}",
            f"--controllers={','.join(controllers)}",
            "--leader-elect=false",
            "--secure-port=0",
        )

    def _groups(self):
        return {group["name"] for group in self.request("GET", "/apis").body["groups"]}

    def _write_kubeconfig(self, name, token, namespace="default"):
        cluster = {"server": self.url, "certificate-authority": str(self.ca_file)}
        context = {"cluster": "test", "user": name, "namespace": namespace}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": name, "user": {"token": token}}],
            "contexts": [{"name": "test", "context": context}],
            "current-context": "test",
        }
        path = self.folder / f"{name}.kubeconfig"
        path.touch(mode=0o600)
        path.write_text(json.dumps(config))
        return path
