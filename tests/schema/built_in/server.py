"""Dry runs of built-in objects on a real server."""

from tests.schema.built_in.examples import kind_of, valid_objects
from upgradegate._kube.releases import KubeVersion


class DryRuns:
    """Each valid object is stored in a namespace of its own, for updates to replace."""

    def __init__(self, plane):
        self.plane, self.release, self._stored = plane, KubeVersion.parse(plane.version), {}
        self._made = set()

    def _collection(self, obj, namespace):
        kind, version = kind_of(obj, self.release), obj["apiVersion"]
        if kind.namespaced and namespace not in self._made:
            self._made.add(namespace)
            self.plane.request("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
            accounts = f"/api/v1/namespaces/{namespace}/serviceaccounts"
            self.plane.request("POST", accounts, {"metadata": {"name": "default"}})
        scope = f"namespaces/{namespace}/" if kind.namespaced else ""
        return f"/{'api' if version == 'v1' else 'apis'}/{version}/{scope}{kind.plural}"

    def create(self, obj):
        obj = obj | {"metadata": obj["metadata"] | {"name": "new"}}
        return self.plane.request("POST", f"{self._collection(obj, 'creates')}?dryRun=All", obj)

    def apply(self, obj, *, dry_run=True):
        """Server-side apply, which keeps what the server has added to the stored object."""
        name = obj["metadata"]["name"]
        query = "fieldManager=test&force=true" + "&dryRun=All" * dry_run
        path, content_type = f"{self._collection(obj, name)}/{name}", "application/apply-patch+yaml"
        return self.plane.request("PATCH", f"{path}?{query}", obj, content_type=content_type)

    def export(self, old):
        """Store one of the valid objects, and return it as it reads back."""
        assert old in valid_objects()
        name = old["metadata"]["name"]
        if name not in self._stored:
            reply = self.apply(old, dry_run=False)
            assert reply.ok, reply.message
            self._stored[name] = reply.body
        return self._stored[name]

    def write(self, obj, old):
        return self.export(old) and self.apply(obj) if old else self.create(obj)
