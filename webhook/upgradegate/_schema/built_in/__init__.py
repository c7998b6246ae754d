"""The kinds that kube-apiserver serves with no CRD: their types, and the checks of metadata."""

from typing import Final

# Here, so that a run with only custom kinds never opens the table. A suffix cannot tell:
# `gateway.networking.k8s.io` is custom.
GROUPS: Final = frozenset(
    {"", "apps", "autoscaling", "batch", "extensions", "policy"}
    | {
        f"{name}.k8s.io"
        for name in """admissionregistration apiextensions apiregistration authentication
        authorization certificates coordination discovery events flowcontrol.apiserver
        internal.apiserver lifecycle networking node rbac.authorization resource scheduling storage
        storagemigration""".split()  # noqa: SIM905
    }
)
