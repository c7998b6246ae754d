"""A CustomResourceDefinition: its names and the versions that it serves."""

from typing import Any

from upgradegate._crd.resource import Resource
from upgradegate._crd.schema import Schema
from upgradegate._crd.versions import LATEST, KubeVersion
from upgradegate._manifests import DataPath, Document, JsonObject

_API_GROUP = "apiextensions.k8s.io"
_SHAPES = {str: "text", list: "a list", dict: "a mapping"}


def is_crd(data: object) -> bool:
    return (
        isinstance(data, dict)
        and data.get("kind") == "CustomResourceDefinition"
        and str(data.get("apiVersion")).startswith(f"{_API_GROUP}/")
    )


class Crd:
    """Raises InputError if the document lacks what any use needs; `lint` checks all the rest."""

    def __init__(self, document: Document) -> None:
        self.document = document
        if self._require(("apiVersion",), str) != f"{_API_GROUP}/v1":
            raise document.error(("apiVersion",), f"Kubernetes serves only {_API_GROUP}/v1 CRDs")
        self.name: str = self._require(("metadata", "name"), str)
        self.group: str = self._require(("spec", "group"), str)
        self.kind: str = self._require(("spec", "names", "kind"), str)
        self.plural: str = self._require(("spec", "names", "plural"), str)
        self.namespaced: bool = self._require(("spec", "scope"), str) == "Namespaced"
        self.versions: dict[str, JsonObject] = {}
        self.schemas: dict[str, Schema] = {}
        for index, entry in enumerate(self._require(("spec", "versions"), list)):
            name = self._require(("spec", "versions", index, "name"), str)
            location = ("spec", "versions", index, "schema", "openAPIV3Schema")
            self.schemas[name] = Schema(self._require(location, dict), location)
            self.versions[name] = entry

    @property
    def served_versions(self) -> list[str]:
        return [name for name, entry in self.versions.items() if entry.get("served")]

    def resource(self, version: str, kube_version: KubeVersion = LATEST) -> Resource:
        """The endpoint of one of `versions`, whether or not the CRD marks it as served."""
        entry = self.versions[version]
        subresources = entry.get("subresources") or {}
        return Resource(
            group=self.group,
            version=version,
            kind=self.kind,
            namespaced=self.namespaced,
            schema=self.schemas[version],
            has_status=subresources.get("status") is not None,
            scale=subresources.get("scale"),
            kube_version=kube_version,
        )

    def _require(self, path: DataPath, shape: type) -> Any:
        value = self.document.data
        for part in path:
            container = list if isinstance(part, int) else dict
            found = isinstance(value, container) and (container is list or part in value)
            value = value[part] if found else None
        if not isinstance(value, shape) or not value:
            field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
            cause = f"the CRD needs {_SHAPES[shape]} at {field[1:]}; `upgradegate lint` tells more"
            raise self.document.error(path, cause)
        return value
