"""A CustomResourceDefinition: its names and the versions that it serves."""

import re
from typing import TYPE_CHECKING, Any

from upgradegate._kube.files import Document
from upgradegate._kube.objects import DataPath, JsonObject, value_at
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.errors import ROOT
from upgradegate._schema.tree import Schema

if TYPE_CHECKING:
    from upgradegate._schema.write import WritePath

_API_GROUP = "apiextensions.k8s.io"
SEE_LINT = "; `upgradegate lint` tells more"
_SHAPES: dict[type, str] = {str: "text", list: "a list", dict: "a mapping"}


def is_crd(data: object) -> bool:
    return (
        isinstance(data, dict)
        and data.get("kind") == "CustomResourceDefinition"
        and str(data.get("apiVersion")).startswith(f"{_API_GROUP}/")
    )


def _priority(version: str) -> tuple[int, int, int, str]:
    """Sorts as Kubernetes prefers versions: v2, v1, v1beta2, v1beta1, v1alpha1, then any other."""
    match = re.fullmatch("v([0-9]+)(?:(alpha|beta)([0-9]+))?", version)
    if match is None:
        return 3, 0, 0, version
    return [None, "beta", "alpha"].index(match[2]), -int(match[1]), -int(match[3] or 0), version


class Crd:
    """A CRD. Raises InputError if it lacks what any use needs; `lint` checks all the rest."""

    def __init__(self, document: Document) -> None:
        self.document = document
        if self._require(("apiVersion",), str) != f"{_API_GROUP}/v1":
            raise document.error(("apiVersion",), f"Kubernetes serves only {_API_GROUP}/v1 CRDs")
        self.name: str = self._require(("metadata", "name"), str)
        self.group: str = self._require(("spec", "group"), str)
        self.kind: str = self._require(("spec", "names", "kind"), str)
        self.plural: str = self._require(("spec", "names", "plural"), str)
        self.namespaced: bool = self._require(("spec", "scope"), str) == "Namespaced"
        if not self.namespaced and document.data["spec"]["scope"] != "Cluster":
            cause = f"the CRD needs Namespaced or Cluster at spec.scope{SEE_LINT}"
            raise document.error(("spec", "scope"), cause)
        self.versions: dict[str, JsonObject] = {}
        self.schemas: dict[str, Schema] = {}
        for index, entry in enumerate(self._require(("spec", "versions"), list)):
            name = self._require(("spec", "versions", index, "name"), str)
            location = ("spec", "versions", index, "schema", "openAPIV3Schema")
            self.schemas[name] = Schema(self._require(location, dict), ROOT.join(location))
            self.versions[name] = entry

    @property
    def served_versions(self) -> list[str]:
        return [name for name, entry in self.versions.items() if entry.get("served")]

    @property
    def storage_version(self) -> str:
        return next((name for name, entry in self.versions.items() if entry.get("storage")), "")

    @property
    def has_conversion_webhook(self) -> bool:
        return bool(value_at(self.document.data, ("spec", "conversion", "strategy")) == "Webhook")

    def resource(self, version: str, kube_version: KubeVersion = DEFAULT_RELEASE) -> "WritePath":
        """The endpoint of one of `versions`, whether or not the CRD marks it as served."""
        # A run on built-in kinds alone loads no stage of this.
        from upgradegate._schema.write import WritePath

        entry = self.versions[version]
        subresources = entry.get("subresources") or {}
        return WritePath(
            group=self.group,
            version=version,
            kind=self.kind,
            plural=self.plural,
            namespaced=self.namespaced,
            schema=self.schemas[version],
            has_status=subresources.get("status") is not None,
            scale=subresources.get("scale"),
            storage_schema=self._storage_schema(version),
            deprecation=self._deprecation(version),
            kube_version=kube_version,
        )

    def _require(self, path: DataPath, shape: type) -> Any:
        value = value_at(self.document.data, path)
        if not isinstance(value, shape) or not value:
            cause = f"the CRD needs {_SHAPES[shape]} at {ROOT.join(path)}{SEE_LINT}"
            raise self.document.error(path, cause)
        return value

    def _storage_schema(self, version: str) -> Schema | None:
        """Return the schema that objects are stored under, if it is another version's.

        We cannot call a conversion webhook, so with one, each version counts as stored.
        """
        stored = self.storage_version or version
        return None if self.has_conversion_webhook or stored == version else self.schemas[stored]

    def _deprecation(self, version: str) -> str:
        entry = self.versions[version]
        if not entry.get("deprecated"):
            return ""
        if entry.get("deprecationWarning") is not None:
            return str(entry["deprecationWarning"])
        warning = f"{self.group}/{version} {self.kind} is deprecated"
        current = [
            name for name in self.served_versions if not self.versions[name].get("deprecated")
        ]
        best = min([version, *current], key=_priority)
        return warning if best == version else f"{warning}; use {self.group}/{best} {self.kind}"
