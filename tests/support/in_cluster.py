"""Stand-ins for the kubelet and the Service network, to run the chart's pods on loopback."""

import json
import select
import socket
import socketserver
import subprocess
import sys
import threading
from base64 import b64decode
from contextlib import suppress
from pathlib import Path

import urllib3

from tests.support.control_plane import ControlPlane
from tests.support.waiting import eventually
from upgradegate._commands.control_plane.ports import free_port


class Cluster(ControlPlane):
    """A control plane that sends every call to a Service to `network.port` on loopback."""

    def __init__(self, assets):
        super().__init__(assets)
        self.network = _Network(str(self.folder / "network.sock"))
        transport = {"uds": {"udsName": self.network.server_address}}
        connection = {"proxyProtocol": "HTTPConnect", "transport": transport}
        selector = {
            "apiVersion": "apiserver.k8s.io/v1beta1",
            "kind": "EgressSelectorConfiguration",
            "egressSelections": [{"name": "cluster", "connection": connection}],
        }
        (self.folder / "egress.json").write_text(json.dumps(selector))
        self._apiserver_flags = [f"--egress-selector-config-file={self.folder / 'egress.json'}"]

    def __enter__(self):
        threading.Thread(target=self.network.serve_forever, daemon=True).start()
        return super().__enter__()

    def __exit__(self, *_):
        self.network.shutdown()
        self.network.server_close()
        super().__exit__()

    def reset(self):
        self.network.port = None
        super().reset()


class _Network(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True

    def __init__(self, path):
        super().__init__(path, None)
        self.port = None

    def finish_request(self, caller, _address):
        caller.recv(4096)
        if self.port is None:
            return
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)) as pod:
            caller.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {caller: pod, pod: caller}
            while data := (end := select.select(other, [], [])[0][0]).recv(65536):
                other[end].sendall(data)


class Process:
    """`upgradegate ARGUMENTS`, as a context manager. Leaving it asserts a clean stop."""

    def __init__(self, folder, *arguments):
        folder.mkdir(parents=True, exist_ok=True)
        self.log_file = folder / "log"
        self.command = [sys.executable, "-m", "upgradegate", *map(str, arguments)]

    def __enter__(self):
        with self.log_file.open("wb") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log)
        return self

    def __exit__(self, *_):
        self.process.terminate()
        assert self.process.wait(timeout=60) == 0, self.log_file.read_text()

    def logs(self, **fields):
        lines = map(json.loads, self.log_file.read_text().split("\n")[:-1])
        return [line for line in lines if fields.items() <= line.items()]


class Pod(Process):
    """A Deployment's own command, with its volumes under `folder` and its account's token."""

    def __init__(self, plane, namespace, deployment, folder):
        path = f"/apis/apps/v1/namespaces/{namespace}/deployments/{deployment}"
        template = plane.request("GET", path).body["spec"]["template"]
        [self.container] = template["spec"]["containers"]
        self.port = free_port()
        [port] = self.container["ports"]
        moved = {f"0.0.0.0:{port['containerPort']}": f"127.0.0.1:{self.port}"}
        words = arguments_of(plane, namespace, template, folder)
        arguments = [moved.get(word, word) for word in words]
        assert f"127.0.0.1:{self.port}" in arguments
        super().__init__(folder, *arguments)

    def __enter__(self):
        super().__enter__()
        try:
            eventually(self._passes_its_probes)
        except BaseException:
            self.__exit__()
            raise
        return self

    def _passes_its_probes(self):
        if self.process.poll() is not None:
            raise RuntimeError(self.log_file.read_text())
        probes = [value["httpGet"] for key, value in self.container.items() if "Probe" in key]
        return all(self._answers(probe["scheme"].lower(), probe["path"]) for probe in probes)

    def _answers(self, scheme, path):
        with suppress(urllib3.exceptions.HTTPError), _unverified_connections() as http:
            return http.request("GET", f"{scheme}://127.0.0.1:{self.port}{path}").status == 200
        return False


def arguments_of(plane, namespace, template, folder):
    """Those of a pod's command, with its volumes under `folder` and its account's token."""
    spec, annotations = template["spec"], template["metadata"]["annotations"]
    [container] = spec["containers"]
    assert container["command"] == ["upgradegate"]
    volumes = {volume["name"]: volume for volume in spec["volumes"]}
    for mount in container["volumeMounts"]:
        target = Path(f"{folder}{mount['mountPath']}")
        target.mkdir(parents=True, exist_ok=True)
        for name, content in _files(plane, namespace, annotations, volumes[mount["name"]]).items():
            (target / name).write_bytes(content)
    arguments = [f"{folder}{word}" if word.startswith("/") else word for word in container["args"]]
    return [*arguments, "--kubeconfig", plane.kubeconfig_for(namespace, spec["serviceAccountName"])]


def _unverified_connections():
    """Like the kubelet's probes, which cannot know the certificate."""
    urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
    return urllib3.PoolManager(cert_reqs="CERT_NONE", retries=False, timeout=30)


def _files(plane, namespace, annotations, volume):
    def data_of(plural, name):
        path = f"/api/v1/namespaces/{namespace}/{plural}/{name}"
        return eventually(lambda: plane.request("GET", path).body.get("data"))

    if source := volume.get("downwardAPI"):
        fields = {f"metadata.annotations['{key}']": text for key, text in annotations.items()}
        return {i["path"]: fields[i["fieldRef"]["fieldPath"]].encode() for i in source["items"]}
    if source := volume.get("secret"):
        data = data_of("secrets", source["secretName"])
        return {item["path"]: b64decode(data[item["key"]]) for item in source["items"]}
    return {}
