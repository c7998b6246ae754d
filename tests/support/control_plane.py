"""A real etcd and kube-apiserver on loopback, from the binaries in KUBEBUILDER_ASSETS."""

import json
import os
import re
import secrets
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import urllib3
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support import etcd
from tests.support.ports import free_port
from tests.support.waiting import eventually

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_WARNING = re.compile(r'299 - "(.*)"')


def collection_path(crd, version=None, namespace="default"):
    """Where a CRD's objects are created and listed; by default, in its storage version."""
    spec = crd["spec"]
    version = version or next(entry["name"] for entry in spec["versions"] if entry["storage"])
    scope = f"namespaces/{namespace}/" if spec["scope"] == "Namespaced" else ""
    return f"/apis/{spec['group']}/{version}/{scope}{spec['names']['plural']}"


@dataclass(frozen=True)
class Reply:
    status: int
    body: object
    warnings: list

    @property
    def ok(self):
        return self.status < 300

    @property
    def message(self):
        """The server's error message; empty for a success."""
        return "" if self.ok else self.body["message"]


def read_reply(response):
    is_json = response.headers.get("Content-Type", "").startswith("application/json")
    warnings = [
        re.sub(r"\\(.)", r"\1", _WARNING.fullmatch(header.encode("latin-1").decode())[1])
        for header in response.headers.getlist("Warning")
    ]
    return Reply(response.status, response.json() if is_json else response.data, warnings)


class ControlPlane:
    """Use as a context manager. Requests go as a cluster administrator, with RBAC on."""

    def __init__(self, assets=None, *, apiserver_flags=()):
        self.assets = Path(assets or os.environ["KUBEBUILDER_ASSETS"])
        self.folder = Path(tempfile.mkdtemp(prefix="control-plane-"))
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.ca_file = self.folder / "apiserver.crt"
        self.token = secrets.token_hex(16)
        self.kubeconfig = self._write_kubeconfig("admin", self.token)
        self._apiserver_flags = apiserver_flags
        self._etcd_url = f"http://127.0.0.1:{free_port()}"
        self._processes = {}

    def __enter__(self):
        try:
            self._write_credentials()
            self._start_etcd()
            self.start_apiserver()
            eventually(lambda: self.request("GET", "/api/v1/namespaces/default").ok)
            self.publish_root_ca("default")
            self.version = "{major}.{minor}".format(**self.request("GET", "/version").body)
            self._first_state, self._first_groups = etcd.snapshot(self._etcd_url), self._groups()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for name in reversed(list(self._processes)):
            self._stop(name)
        shutil.rmtree(self.folder)

    def reset(self):
        """Return to the state just after the start, whatever has been stored or stopped since."""
        if "kube-controller-manager" in self._processes:
            self._stop("kube-controller-manager")
        etcd.restore(self._etcd_url, self._first_state)
        if "kube-apiserver" not in self._processes:
            self.start_apiserver()
        eventually(lambda: self._groups() == self._first_groups)
        self.wait_for_webhook_configurations()
        shutil.rmtree(self.folder / "cache", ignore_errors=True)

    def request(self, method, path, body=None, *, content_type=None, token=None):
        """Send JSON, or bytes as they are. A PATCH is a merge patch unless told otherwise."""
        default_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        response = self._http.request(
            method,
            self.url + path,
            body=body if body is None or isinstance(body, bytes) else json.dumps(body),
            headers={
                "Authorization": f"Bearer {token or self.token}",
                "Content-Type": content_type or default_type,
            },
        )
        return read_reply(response)

    def store_unchecked(self, values):
        """Put JSON straight into etcd, by its key under /registry."""
        etcd.put_all(self._etcd_url, values)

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

    def start_apiserver(self):
        key = self.folder / "service-accounts.key"
        self._start(
            "kube-apiserver",
            f"--etcd-servers={self._etcd_url}",
            f"--cert-dir={self.folder}",
            f"--secure-port={self.port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--authorization-mode=RBAC",
            f"--token-auth-file={self.folder / 'tokens.csv'}",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://kubernetes.default.svc",
            *self._apiserver_flags,
        )
        eventually(self._is_ready, timeout=180, interval=0.2)

    def stop_apiserver(self):
        self._stop("kube-apiserver")

    def restart_apiserver(self):
        self.stop_apiserver()
        self.start_apiserver()

    def start_controller_manager(self, *controllers):
        self._start(
            "kube-controller-manager",
            f"--kubeconfig={self.kubeconfig}",
            f"--controllers={','.join(controllers)}",
            "--leader-elect=false",
            "--secure-port=0",
        )

    def _groups(self):
        return {group["name"] for group in self.request("GET", "/apis").body["groups"]}

    def _is_ready(self):
        if self._processes["kube-apiserver"].poll() is not None:
            raise RuntimeError((self.folder / "kube-apiserver.log").read_text()[-2000:])
        self._http = urllib3.PoolManager(
            ca_certs=str(self.ca_file), maxsize=16, retries=False, timeout=90
        )
        try:
            return self.request("GET", "/readyz").ok
        except urllib3.exceptions.HTTPError:
            return False

    def _write_credentials(self):
        key = ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        )
        (self.folder / "service-accounts.key").write_bytes(key)
        (self.folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")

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

    def _start_etcd(self):
        self._start(
            "etcd",
            f"--data-dir={self.folder / 'etcd'}",
            f"--listen-client-urls={self._etcd_url}",
            f"--advertise-client-urls={self._etcd_url}",
            f"--listen-peer-urls=http://127.0.0.1:{free_port()}",
        )

    def _start(self, program, *flags):
        with (self.folder / f"{program}.log").open("ab") as log:
            command = [self.assets / program, *flags]
            self._processes[program] = subprocess.Popen(command, stdout=log, stderr=log)

    def _stop(self, program):
        # A graceful stop waits a minute for open watches.
        process = self._processes.pop(program)
        process.kill()
        process.wait()
