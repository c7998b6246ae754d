"""What the server is asked about an object, and what it answers."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import orjson

from upgradegate._commands.control_plane.plane import Reply, api_path
from upgradegate._commands.findings import Unchecked
from upgradegate._kube.objects import DataPath, JsonObject, metadata_of, namespace_of
from upgradegate._schema.definition import Crd


@dataclass(frozen=True, eq=False, kw_only=True)
class Question:
    """One write, as it is sent."""

    file: str
    data: JsonObject
    old: JsonObject | None
    is_old_exported: bool
    """The old object came from a cluster, so nothing says which fields its manifest set."""
    plural: str
    crd: Crd | None
    unknown_places: tuple[DataPath, ...]
    """Where either object has a stand-in for an encrypted value or a variable."""
    addresses: dict[str, str]
    """The cluster IPs as they were written, by those that are sent."""

    @property
    def api_version(self) -> str:
        return str(self.data["apiVersion"])

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def kind(self) -> tuple[str, str]:
        return self.group, self.data["kind"]

    @property
    def name(self) -> str:
        name = metadata_of(self.data).get("name")
        return name if isinstance(name, str) else ""

    @property
    def namespace(self) -> str:
        return namespace_of(self.data)

    @property
    def key(self) -> tuple[str, ...]:
        """The same for the writes that one cluster would take for one object."""
        return *self.kind, self.namespace, self.name

    @property
    def collection(self) -> str:
        return api_path(self.api_version, self.plural, self.namespace)

    @property
    def path(self) -> str:
        return api_path(self.api_version, self.plural, self.namespace, self.name)

    @cached_property
    def content(self) -> bytes:
        return orjson.dumps(self.data, option=orjson.OPT_SORT_KEYS)


class Answer(NamedTuple):
    verdict: Reply | None
    """None if the server cannot judge the object."""
    apply_refusal: str = ""
    """Why server-side apply refuses an object that is accepted otherwise."""
    gaps: tuple[Unchecked, ...] = ()
    expressions: str = ""
    """Those of the admission policy that refused it, the likeliest first."""


NAMESPACE = "", "Namespace"
SERVICE = "", "Service"
CRD = "apiextensions.k8s.io", "CustomResourceDefinition"
POLICY = "admissionregistration.k8s.io", "ValidatingAdmissionPolicy"
BINDING = "admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding"
MUTATING_POLICY = "admissionregistration.k8s.io", "MutatingAdmissionPolicy"
MUTATING_BINDING = "admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding"
MUTATING_WEBHOOKS = "admissionregistration.k8s.io", "MutatingWebhookConfiguration"
VALIDATING_WEBHOOKS = "admissionregistration.k8s.io", "ValidatingWebhookConfiguration"
