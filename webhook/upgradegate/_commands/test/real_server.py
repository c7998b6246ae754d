"""A real kube-apiserver as the server of a suite's cases."""

from typing import Self

from upgradegate._commands.control_plane.crds import erase_crd, is_marker, serve_crd, storage_key
from upgradegate._commands.control_plane.plane import ThrowawayPlane, api_path
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.definition import Crd
from upgradegate._schema.outcome import FieldValidation, WriteResult


class RealServer:
    """Holds one CRD and at most one object at a time. It is its own endpoint."""

    def __init__(self, plane: ThrowawayPlane) -> None:
        self._plane = plane
        self._served: tuple[Crd, str] | None = None
        self._stored_key = ""
        self.has_status = False

    def serve(self, crd: Crd, version: str) -> Self:
        if (crd, version) == self._served:
            return self
        if self._served and _endpoint(*self._served) != _endpoint(crd, version):
            self.uninstall()
        entry = {**crd.versions[version], "served": True, "storage": True}
        if refusal := serve_crd(self._plane, crd, [entry]):
            self.uninstall()
            raise crd.document.error((), f"the server refuses the CRD: {refusal}")
        self._served = crd, version
        self.has_status = crd.resource(version).has_status
        return self

    def uninstall(self) -> None:
        self._erase_object()
        if self._served:
            erase_crd(self._plane, self._served[0].name)
            self._served = None

    def create(self, obj: JsonObject, fields: FieldValidation) -> WriteResult:
        self._erase_object()
        return self._write("POST", self._path(), obj, fields)

    def update(self, obj: JsonObject, old: JsonObject, fields: FieldValidation) -> WriteResult:
        return self._write("PUT", self._path(old), _following(obj, old), fields)

    def update_status(
        self, obj: JsonObject, old: JsonObject, fields: FieldValidation
    ) -> WriteResult:
        return self._write("PUT", f"{self._path(old)}/status", _following(obj, old), fields)

    def _write(
        self, method: str, path: str, obj: JsonObject, fields: FieldValidation
    ) -> WriteResult:
        assert self._served
        reply = self._plane.request(method, f"{path}?fieldValidation={fields.title()}", obj)
        warnings = [each for each in reply.warnings if not is_marker(each)]
        if not reply.ok:
            return WriteResult(None, message=reply.message, warnings=warnings)
        self._stored_key = storage_key(self._served[0], reply.body["metadata"])
        stored = self._plane.request("GET", self._path(reply.body)).body
        return WriteResult(stored, warnings=warnings)

    def _erase_object(self) -> None:
        if self._stored_key:
            self._plane.etcd.erase(self._stored_key)
            self._stored_key = ""

    def _path(self, obj: JsonObject | None = None) -> str:
        assert self._served
        crd, version = self._served
        name = obj["metadata"]["name"] if obj else ""
        return api_path(f"{crd.group}/{version}", crd.plural, "default" * crd.namespaced, name)


def _endpoint(crd: Crd, version: str) -> tuple[object, ...]:
    return crd.name, crd.namespaced, crd.kind, version


def _following(obj: JsonObject, old: JsonObject) -> JsonObject:
    """Name the version that a write replaces. Bad metadata is left for the server to refuse."""
    if not isinstance(obj["metadata"], dict):
        return obj
    version = old["metadata"]["resourceVersion"]
    return {**obj, "metadata": {**obj["metadata"], "resourceVersion": version}}
