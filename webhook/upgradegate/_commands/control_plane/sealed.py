"""The control plane of `--server`: it calls nobody, and asks nothing of the rest of a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

import orjson
from urllib3.exceptions import HTTPError

from upgradegate._commands.control_plane.plane import ThrowawayPlane
from upgradegate._commands.control_plane.programs import find_assets
from upgradegate._kube.files import InputError

# Each of these calls out, or judges an object by others that a cluster holds and the input may not.
_PLUGINS_OFF = (
    *("MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"),
    *("NamespaceLifecycle", "ServiceAccount", "Priority", "RuntimeClass"),
    *("LimitRanger", "ResourceQuota", "DefaultIngressClass", "DefaultStorageClass"),
    *("PersistentVolumeClaimResize", "StorageObjectInUseProtection"),
)
IPV4_RANGE, IPV6_RANGE = "10.0.0.0/24", "fd00::/120"
_FLAGS = (
    "--anonymous-auth=false",
    "--profiling=false",
    "--egress-selector-config-file=egress.json",
    f"--disable-admission-plugins={','.join(_PLUGINS_OFF)}",
    "--allow-privileged=true",
    f"--service-cluster-ip-range={IPV4_RANGE},{IPV6_RANGE}",
    "--service-node-port-range=1-65535",
    "--enable-priority-and-fairness=false",
    "--watch-cache=false",
)
# Nothing that could make the server call out is stored. If it tried, it would find no socket.
_NOWHERE = {"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": "nowhere"}}}
_EGRESS = {
    "apiVersion": "apiserver.k8s.io/v1beta1",
    "kind": "EgressSelectorConfiguration",
    "egressSelections": [
        {"name": name, "connection": _NOWHERE} for name in ("cluster", "controlplane")
    ],
}


class _SealedPlane(ThrowawayPlane):
    def start(self) -> None:
        (self.folder / "egress.json").write_bytes(orjson.dumps(_EGRESS))
        super().start()


@contextmanager
def sealed_plane() -> Iterator[ThrowawayPlane]:
    """Raises InputError if the programs are missing, or stop answering."""
    with _SealedPlane(find_assets(), apiserver_flags=_FLAGS) as plane:
        try:
            yield plane
        except HTTPError as error:
            plane.workspace.require_running()
            raise InputError("kube-apiserver", f"it does not answer: {error}") from error
