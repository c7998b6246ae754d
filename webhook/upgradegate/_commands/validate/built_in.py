"""The documents that need no CRD. Only one that may be a built-in kind loads their table."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from upgradegate._commands.findings import Finding, Unchecked
from upgradegate._commands.manifests import Identity, warning_at
from upgradegate._commands.validate.applying import repeated_key
from upgradegate._commands.validate.unknown_values import UnknownValues
from upgradegate._kube.files import Document
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in_groups import GROUPS
from upgradegate._schema.outcome import WriteResult

if TYPE_CHECKING:
    from upgradegate._schema.built_in import BuiltInKind

RARER_RULES = Unchecked("the rarer rules of built-in kinds", "--server")
_TOOL_GROUPS = (
    *("audit.k8s.io", "backstage.io", "chainsaw.kyverno.io", "cli.kyverno.io", "eksctl.io"),
    *("k0sctl.k0sproject.io", "k3d.io", "kind.x-k8s.io", "kubeadm.k8s.io", "kuttl.dev"),
)
# A kubeconfig, and the bodies of requests to webhooks and subresources.
_NOT_RESOURCES = {
    "": "Config List Status",
    "admission.k8s.io": "AdmissionReview",
    "apiextensions.k8s.io": "ConversionReview",
    "authentication.k8s.io": "TokenRequest",
    "autoscaling": "Scale",
    "policy": "Eviction",
}
# Servers behind the aggregation layer serve these, so there is no CRD that a user could name.
_AGGREGATED = {
    "apps.openshift.io": "DeploymentConfig",
    "authorization.openshift.io": "ClusterRole ClusterRoleBinding Role RoleBinding",
    "build.openshift.io": "Build BuildConfig",
    "image.openshift.io": """Image ImageSignature ImageStream ImageStreamImport ImageStreamMapping
        ImageStreamTag ImageTag""",
    "metrics.k8s.io": "NodeMetrics PodMetrics",
    "oauth.openshift.io": """OAuthAccessToken OAuthAuthorizeToken OAuthClient
        OAuthClientAuthorization""",
    "packages.operators.coreos.com": "PackageManifest",
    "project.openshift.io": "Project ProjectRequest",
    "projectcalico.org": """BGPConfiguration BGPFilter BGPPeer CalicoNodeStatus FelixConfiguration
        GlobalNetworkPolicy GlobalNetworkSet HostEndpoint IPAMConfiguration IPPool IPReservation
        KubeControllersConfiguration NetworkPolicy NetworkSet Profile Tier""",
    "route.openshift.io": "Route",
    "security.openshift.io": "RangeAllocation",
    "template.openshift.io": "BrokerTemplateInstance Template TemplateInstance",
    "user.openshift.io": "Group Identity User UserIdentityMapping",
}


def served_kind(identity: Identity, release: KubeVersion) -> "BuiltInKind | None":
    if identity.group not in GROUPS:
        return None
    from upgradegate._schema.built_in import KindName, find_kind

    return find_kind(KindName(identity.api_version, identity.kind), release)


def write_built_in(
    kind: "BuiltInKind",
    obj: JsonObject,
    unknown: UnknownValues | None = None,
    old: JsonObject | None = None,
    *,
    literal: bool = False,
) -> WriteResult:
    from upgradegate._schema.built_in import Written, check_write

    new = Written(obj, unknown.unreadable if unknown else ())
    if old is None:
        return check_write(kind, new)
    in_old = None if literal else UnknownValues.of(old)
    return check_write(kind, new, Written(old, in_old.unreadable if in_old else ()))


def built_in_warnings(
    document: Document, outcome: WriteResult, release: KubeVersion
) -> Iterator[Finding]:
    for error, why in outcome.doubtful:
        path, message = error.path, error.render(release)
        yield warning_at(document, path.parts, "MayBeRefused", message, field=path.text, hint=why)
    for item, key in outcome.repeated:
        if not any(error.path.parts[: len(item)] == item for error in outcome.errors):
            yield repeated_key(document, item, key)


def is_built_in(identity: Identity) -> bool:
    """Whether any release has served this kind, in any version."""
    if identity.group not in GROUPS:
        return False
    from upgradegate._schema.built_in import is_known_kind

    return is_known_kind(identity.group, identity.kind)


def why_never_served(identity: Identity, release: KubeVersion) -> tuple[str, str] | None:
    """The key to blame and a hint, unless a CRD that we lack could serve this unmatched kind."""
    from upgradegate._schema.built_in import KindName, unserved

    name = KindName(identity.api_version, identity.kind)
    if unserved.is_meant_as_built_in(name):
        return "apiVersion", unserved.explain(name, release)
    if identity.group in GROUPS and not configures_a_tool(identity):
        return "kind", unserved.explain(name, release)
    return None


def is_aggregated(identity: Identity) -> bool:
    return identity.kind in _AGGREGATED.get(identity.group, "").split()


def configures_a_tool(identity: Identity) -> bool:
    """Whether a document is a tool's config, such as a Kustomization.

    A CRD's group has a dot, so `skaffold/v4` cannot be one.
    """
    group = identity.group
    if identity.kind in _NOT_RESOURCES.get(group, "").split():
        return True
    if group in GROUPS:
        # Talos writes a bare `v1alpha1`, and no metadata.
        return not group and identity.version != "v1" and not identity.name
    return "." not in group or group in _TOOL_GROUPS or group.endswith(".config.k8s.io")
