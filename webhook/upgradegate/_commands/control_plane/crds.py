"""Having a control plane serve a CRD at once, with no conversion webhook."""

import secrets
from collections.abc import Iterable

from upgradegate._commands.control_plane.plane import ThrowawayPlane, api_path
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.definition import Crd

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_MARKER = "upgradegate installed this as "


def serve_crd(plane: ThrowawayPlane, crd: Crd, versions: Iterable[JsonObject]) -> str:
    """Serve these versions in place of any CRD of that name. Return the refusal, or "".

    Stored objects stay. Every reply about them has a warning for which `is_marker` holds.
    """
    erase_crd(plane, crd.name)
    # A CRD takes effect a moment later. This warning shows when, and alters no schema.
    marker = _MARKER + secrets.token_hex(4)
    marked = [{**each, "deprecated": True, "deprecationWarning": marker} for each in versions]
    spec = {**crd.document.data["spec"], "versions": marked, "conversion": {"strategy": "None"}}
    metadata = {"name": crd.name, "annotations": {"api-approved.kubernetes.io": "unapproved"}}
    reply = plane.request("POST", CRDS, {"metadata": metadata, "spec": spec})
    if not reply.ok:
        return reply.message
    plane.request("PATCH", f"{CRDS}/{crd.name}/status", {"status": established(reply.body)})
    version = next(each["name"] for each in marked if each.get("served"))
    probe = api_path(f"{crd.group}/{version}", crd.plural, "default" * crd.namespaced, "probe")
    plane.wait_for(crd.name, lambda: marker in plane.request("GET", probe).warnings)
    return ""


def established(crd: JsonObject) -> JsonObject:
    """The status of a CRD that has long been served. A create waits two seconds for a new one."""
    since = {"status": "True", "lastTransitionTime": "2020-01-01T00:00:00Z"}
    conditions = [
        {"type": "NamesAccepted", "reason": "NoConflicts", **since},
        {"type": "Established", "reason": "InitialNamesAccepted", **since},
    ]
    return {"acceptedNames": crd["spec"]["names"], "conditions": conditions}


def is_marker(warning: str) -> bool:
    return warning.startswith(_MARKER)


def erase_crd(plane: ThrowawayPlane, name: str) -> None:
    plane.etcd.erase(f"apiextensions.k8s.io/customresourcedefinitions/{name}")


def storage_key(crd: Crd, metadata: JsonObject) -> str:
    """Where etcd keeps a custom resource."""
    scope = [metadata["namespace"]] if crd.namespaced else []
    return "/".join([crd.group, crd.plural, *scope, metadata["name"]])
