"""Plays suites against a real kube-apiserver, through the runner that `upgradegate test` uses."""

from tests.support.control_plane import collection_path
from tests.support.waiting import eventually
from upgradegate._commands.test.runner import Runner
from upgradegate._commands.test.session import SuiteOptions, run_suite
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.write.resource import WriteResult


def run_on_real_server(plane, suites, crd_paths=()):
    """The result of each case run of some suite files."""
    server = RealServer(plane)
    runner = Runner(crd_paths, KubeVersion.parse(plane.version), server)
    try:
        return [
            result for path in suites for result in run_suite(path, runner, SuiteOptions()).results
        ]
    finally:
        server.uninstall()


class RealServer:
    """Holds one CRD and at most one object at a time. It is its own endpoint."""

    def __init__(self, plane):
        self._plane = plane
        self._crd = self._version = self._collection = self._object = None
        self._installs = 0
        self.has_status = False

    def serve(self, crd, version):
        if (crd, version) != (self._crd, self._version):
            if not self._can_replace_installed(crd, version):
                self.uninstall()
            self._install(crd, version)
        return self

    def uninstall(self):
        if self._crd:
            self._delete_object()
            self._plane.remove_crd(self._crd.name)
            self._crd = None

    def create(self, obj, fields):
        self._delete_object()
        return self._write("POST", self._collection, obj, fields)

    def update(self, obj, old, fields):
        return self._write("PUT", self._path_of(old), _following(obj, old), fields)

    def update_status(self, obj, old, fields):
        return self._write("PUT", f"{self._path_of(old)}/status", _following(obj, old), fields)

    def _can_replace_installed(self, crd, version):
        installed = self._crd and (self._crd.name, self._crd.namespaced, self._crd.kind)
        return installed == (crd.name, crd.namespaced, crd.kind) and version == self._version

    def _install(self, crd, version):
        # A changed CRD takes effect a moment later. This warning shows when, and alters no schema.
        self._installs += 1
        marker = f"install {self._installs}"
        entry = {**crd.versions[version], "served": True, "storage": True}
        entry |= {"deprecated": True, "deprecationWarning": marker}
        spec = {
            **crd.document.data["spec"],
            "versions": [entry],
            "conversion": {"strategy": "None"},
        }
        manifest = {**crd.document.data, "spec": spec}
        self._plane.install_crd(manifest)
        self._crd, self._version, self._collection = crd, version, collection_path(manifest)
        self.has_status = crd.resource(version).has_status
        eventually(lambda: marker in self._plane.request("GET", self._collection).warnings)

    def _write(self, method, path, obj, fields):
        reply = self._plane.request(method, f"{path}?fieldValidation={fields.title()}", obj)
        if not reply.ok:
            return WriteResult(None, message=reply.message)
        self._object = self._plane.request("GET", self._path_of(reply.body)).body
        return WriteResult(self._object)

    def _delete_object(self):
        if self._object:
            path = self._path_of(self._object)
            if self._object["metadata"].get("finalizers"):
                self._plane.request("PATCH", path, {"metadata": {"finalizers": None}})
            reply = self._plane.request("DELETE", path)
            assert reply.ok, reply.message
            self._object = None

    def _path_of(self, obj):
        return f"{self._collection}/{obj['metadata']['name']}"


def _following(obj, old):
    version = old["metadata"]["resourceVersion"]
    return {**obj, "metadata": {**obj["metadata"], "resourceVersion": version}}
