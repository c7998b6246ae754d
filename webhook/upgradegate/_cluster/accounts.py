"""Asking the cluster what a service account may do."""

from collections.abc import Mapping
from typing import NamedTuple

from upgradegate._cluster.client import Client, resource_path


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
        """Takes a SubjectAccessReview's resourceAttributes. Raises ApiError."""
        question = {"user": self.user, "groups": self.groups, "resourceAttributes": attributes}
        path = resource_path("authorization.k8s.io", "v1", "subjectaccessreviews")
        return bool(client.create(path, {"spec": question})["status"]["allowed"])
