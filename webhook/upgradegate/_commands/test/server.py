"""What cases are run against: our engine, or in our own tests a real kube-apiserver."""

from collections.abc import Callable
from dataclasses import replace
from typing import ParamSpec, Protocol

import orjson

from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.install.usability import require_usable
from upgradegate._schema.write.outcome import FieldValidation, WriteResult
from upgradegate._schema.write.resource import WritePath

_Request = ParamSpec("_Request")


class CrdApi(Protocol):
    @property
    def has_status(self) -> bool: ...

    def create(self, obj: JsonObject, fields: FieldValidation) -> WriteResult: ...

    def update(self, obj: JsonObject, old: JsonObject, fields: FieldValidation) -> WriteResult: ...

    def update_status(
        self, obj: JsonObject, old: JsonObject, fields: FieldValidation
    ) -> WriteResult: ...


class ApiServer(Protocol):
    def serve(self, crd: Crd, version: str) -> CrdApi:
        """Serve only this version. Stored objects outlive a change to the same CRD file.

        Raises InputError for a CRD that cannot be used.
        """


class Engine:
    """Variants of a CRD often have the same schema, and cases the same initial object.

    The engine always gives one request the same answer, so each is worked out once.
    """

    def __init__(self, kube_version: KubeVersion) -> None:
        self._kube_version = kube_version
        self._by_crd: dict[tuple[Crd, str], CrdApi] = {}
        self._by_spec: dict[tuple[bytes, str], CrdApi] = {}

    def serve(self, crd: Crd, version: str) -> CrdApi:
        if (crd, version) not in self._by_crd:
            key = orjson.dumps(crd.document.data["spec"]), version
            if key not in self._by_spec:
                require_usable(crd, self._kube_version)
                self._by_spec[key] = _CachingApi(served_alone(crd, version, self._kube_version))
            self._by_crd[crd, version] = self._by_spec[key]
        return self._by_crd[crd, version]


def served_alone(crd: Crd, version: str, kube_version: KubeVersion) -> WritePath:
    """The version is then also the one that is stored."""
    return replace(crd.resource(version, kube_version), storage_schema=None)


class _CachingApi:
    def __init__(self, resource: WritePath) -> None:
        self.has_status = resource.has_status
        self.create = _cached(resource.create)
        self.update = _cached(resource.update)
        self.update_status = _cached(resource.update_status)


def _cached(write: Callable[_Request, WriteResult]) -> Callable[_Request, WriteResult]:
    answers: dict[bytes, WriteResult] = {}

    def cached_write(*arguments: _Request.args, **named: _Request.kwargs) -> WriteResult:
        request = orjson.dumps([arguments, named])
        if request not in answers:
            answers[request] = write(*arguments, **named)
        return answers[request]

    return cached_write
