"""Why a release does not serve a kind, and what to write in its place."""

from upgradegate._kube.files import did_you_mean
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in.table import KindName, history, releases_by_kind
from upgradegate._schema.built_in_groups import GROUPS

# Beta APIs that went before the table's first release, by the first release without them.
_REMOVALS = {
    "1.16": {
        "apps/v1beta1": "ControllerRevision Deployment StatefulSet",
        "apps/v1beta2": "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet",
        "extensions/v1beta1": "DaemonSet Deployment NetworkPolicy PodSecurityPolicy ReplicaSet",
    },
    "1.22": {
        "admissionregistration.k8s.io/v1beta1": """MutatingWebhookConfiguration
            ValidatingWebhookConfiguration""",
        "apiextensions.k8s.io/v1beta1": "CustomResourceDefinition",
        "apiregistration.k8s.io/v1beta1": "APIService",
        "authentication.k8s.io/v1beta1": "TokenReview",
        "authorization.k8s.io/v1beta1": """LocalSubjectAccessReview SelfSubjectAccessReview
            SelfSubjectRulesReview SubjectAccessReview""",
        "certificates.k8s.io/v1beta1": "CertificateSigningRequest",
        "coordination.k8s.io/v1beta1": "Lease",
        "extensions/v1beta1": "Ingress",
        "networking.k8s.io/v1beta1": "Ingress IngressClass",
        "rbac.authorization.k8s.io/v1beta1": "ClusterRole ClusterRoleBinding Role RoleBinding",
        "scheduling.k8s.io/v1beta1": "PriorityClass",
        "storage.k8s.io/v1beta1": "CSIDriver CSINode StorageClass VolumeAttachment",
    },
    "1.25": {
        "autoscaling/v2beta1": "HorizontalPodAutoscaler",
        "batch/v1beta1": "CronJob",
        "discovery.k8s.io/v1beta1": "EndpointSlice",
        "events.k8s.io/v1beta1": "Event",
        "node.k8s.io/v1beta1": "RuntimeClass",
        "policy/v1beta1": "PodDisruptionBudget PodSecurityPolicy",
    },
    "1.26": {
        "autoscaling/v2beta2": "HorizontalPodAutoscaler",
        "flowcontrol.apiserver.k8s.io/v1beta1": "FlowSchema PriorityLevelConfiguration",
    },
    "1.27": {"storage.k8s.io/v1beta1": "CSIStorageCapacity"},
    "1.29": {"flowcontrol.apiserver.k8s.io/v1beta2": "FlowSchema PriorityLevelConfiguration"},
}
_REMOVED_IN = {
    KindName(api_version, kind): release
    for release, by_version in _REMOVALS.items()
    for api_version, kinds in by_version.items()
    for kind in kinds.split()
}
_SUCCESSORS = {"PodSecurityPolicy": "Pod Security Admission replaced it"}


def is_known_kind(group: str, kind: str) -> bool:
    """Whether any release has served it, in any version."""
    return any(name.kind == kind and name.group == group for name in _all_names())


def is_meant_as_built_in(name: KindName) -> bool:
    """Whether this is a built-in kind in a group that no CRD could have, or in a misspelt one."""
    groups = {each.group for each in _all_names() if each.kind == name.kind}
    return any("." not in name.group or _is_slip(name.group, group) for group in groups)


def explain(name: KindName, release: KubeVersion) -> str:
    """A hint for a kind that `release` does not serve. It may be empty."""
    if name in _REMOVED_IN:
        past = f"removed in Kubernetes {_REMOVED_IN[name]}"
    else:
        past = history(releases_by_kind().get(name, ()), release)
    served = [each for each, releases in releases_by_kind().items() if release in releases]
    if same_kind := [each for each in served if each.kind == name.kind]:
        best = max(same_kind, key=lambda each: _preference(each, name.group))
        advice = f"use {best.api_version}"
    elif past:
        advice = _SUCCESSORS.get(name.kind, "")
    elif any(each.kind == name.kind for each in _all_names()):
        advice = f"Kubernetes {release} has no {name.kind}"
    else:
        advice = _respelt(name, served)
    return "; ".join(filter(None, (past, advice)))


def _all_names() -> list[KindName]:
    return [*releases_by_kind(), *_REMOVED_IN]


def _respelt(name: KindName, served: list[KindName]) -> str:
    in_group = [each.kind for each in served if each.group == name.group]
    return did_you_mean(name.kind, in_group) or did_you_mean(
        name.kind, (each.kind for each in served)
    )


def _is_slip(written: str, group: str) -> bool:
    """Whether `written` is a misspelling of a built-in group.

    `rbac.k8s.io` or `networking.k8.io`, but not `scheduling.x-k8s.io`, a group for CRDs.
    """
    if written in GROUPS or set(written.split(".")) < set(group.split(".")):
        return True
    from difflib import SequenceMatcher

    is_close = SequenceMatcher(None, written.lower(), group).ratio() >= 0.92
    return is_close and not written.endswith(".x-k8s.io")


def _preference(name: KindName, group: str) -> tuple[bool, bool, bool, str]:
    return name.group == group, name.version[1:].isdigit(), "beta" in name.version, name.version
