"""Asking the cluster what a user or a service account may do."""

from collections.abc import Mapping
from typing import NamedTuple

from upgradegate._kube.client.rest import Client, resource_path
from upgradegate._kube.objects import JsonObject


class Account(NamedTuple):
    namespace: str
    name: str

    @property
    def user(self) -> str:
        return f"system:serviceaccount:{self.namespace}:{self.name}"

    @property
    def groups(self) -> list[str]:
        accounts = "system:serviceaccounts"
        return ["system:authenticated", accounts, f"{accounts}:{self.namespace}"]

    def may(self, client: Client, attributes: Mapping[str, str]) -> bool:
        """Whether it is allowed a SubjectAccessReview's resourceAttributes. Raises ApiError."""
        question = {"user": self.user, "groups": self.groups, "resourceAttributes": attributes}
        return is_allowed(client, question)


def is_allowed(client: Client, spec: JsonObject, **options: float) -> bool:
    """Send a SubjectAccessReview with this spec. Raises ApiError."""
    path = resource_path("authorization.k8s.io", "v1", "subjectaccessreviews")
    return client.create(path, {"spec": spec}, **options).get("status", {}).get("allowed") is True
