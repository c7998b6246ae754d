"""What cases are played against: our engine, or in our own tests a real kube-apiserver."""

from typing import Protocol

from upgradegate._crd.definition import Crd
from upgradegate._crd.outcome import FieldValidation, Outcome
from upgradegate._crd.versions import KubeVersion
from upgradegate._manifests import JsonObject


class Endpoint(Protocol):
    @property
    def has_status(self) -> bool: ...

    def create(self, obj: JsonObject, fields: FieldValidation) -> Outcome: ...

    def update(self, obj: JsonObject, old: JsonObject, fields: FieldValidation) -> Outcome: ...

    def update_status(
        self, obj: JsonObject, old: JsonObject, fields: FieldValidation
    ) -> Outcome: ...


class Server(Protocol):
    def serve(self, crd: Crd, version: str) -> Endpoint:
        """Serve only this version. Stored objects outlive a change to the same CRD file."""


class Engine:
    def __init__(self, kube_version: KubeVersion) -> None:
        self._kube_version = kube_version
        self._endpoints: dict[tuple[Crd, str], Endpoint] = {}

    def serve(self, crd: Crd, version: str) -> Endpoint:
        if (crd, version) not in self._endpoints:
            self._endpoints[crd, version] = crd.resource(version, self._kube_version)
        return self._endpoints[crd, version]
