"""Checks of others' objects that would do harm: HelmReleases, and the ClusterVersion CRD."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from upgradegate._commands.doctor.observations import Level, Observation, ok, problem
from upgradegate._gates import Action, Gate, Member, covered_objects
from upgradegate._kube.client import Client, resource_path
from upgradegate._kube.objects import JsonObject, metadata_entry, namespace_of, value_at
from upgradegate._server.admission import FLUX_GROUP, remediates, uninstalls_after
from upgradegate._server.cluster import LiveLookup

_TIMEOUT_SECONDS = 60
_RETRY = "spec.{}.strategy.name=RetryOnFailure"

# A HelmRelease's namespace and name. With no name, it stands for what no HelmRelease deploys there.
_Owner = tuple[str, str]
_MODE_CRD = "clusterversions.config.openshift.io"
_MODE = "spec.desiredUpdate.mode"


def check_helm_releases(client: Client, gates: Sequence[Gate]) -> Iterator[Observation]:
    """Report the HelmReleases that would delete something after a refused write."""
    releases = client.items(resource_path(FLUX_GROUP, "v2", "helmreleases"), {})
    # One that deploys to another cluster does not meet this cluster's gates.
    releases = [each for each in releases if not value_at(each, ("spec", "kubeConfig"))]
    if releases:
        gated = _gated_objects(client, gates)
        found = [each for release in releases for each in _release_hazards(release, gated)]
        yield from found or [ok("no HelmRelease would delete anything after a refused write")]


def _gated_objects(client: Client, gates: Sequence[Gate]) -> dict[_Owner, list[Member]]:
    find = partial(LiveLookup(client).find, timeout=_TIMEOUT_SECONDS)
    gated = defaultdict(list)
    for gate in gates:
        for resource in gate.definition.resources:
            for each in covered_objects(gate, resource, find, "", {}):
                if gate.action_in(here := namespace_of(each)) is Action.DENY:
                    namespace = metadata_entry(each, "labels", f"{FLUX_GROUP}/namespace")
                    name = metadata_entry(each, "labels", f"{FLUX_GROUP}/name")
                    gated[namespace or here, name or ""].append(Member.of(gate, resource, each))
    return gated


def _release_hazards(
    release: JsonObject, gated: dict[_Owner, list[Member]]
) -> Iterator[Observation]:
    namespace, name = namespace_of(release), release["metadata"]["name"]
    spec, subject = release.get("spec", {}), f"HelmRelease {namespace}/{name}"
    own = gated.get((namespace, name), [])
    deploys = f"{subject} deploys {_some(own)}, and after a refused write it would"
    uninstalls = uninstalls_after("upgrade", release)
    if own and uninstalls:
        yield problem(
            f"{deploys} uninstall the release, so its upgrades pass every gate",
            f"set {_RETRY.format('upgrade')}, or spec.upgrade.remediation.strategy=rollback",
        )
    for action in ("upgrade", "rollback"):
        can_run = action == "upgrade" or (remediates("upgrade", release) and not uninstalls)
        if own and can_run and value_at(spec, (action, "cleanupOnFail")):
            yield problem(
                f"{deploys} delete what the failed {action} created, which other pods may need",
                f"remove spec.{action}.cleanupOnFail",
            )
    at_risk = own
    if not (own or value_at(release, ("status", "history"))):
        adopts = not value_at(spec, ("install", "disableTakeOwnership"))
        strangers = gated.get((spec.get("targetNamespace") or namespace, ""), [])
        at_risk = [each for each in strangers if adopts and each.kind != release["kind"]]
    # Only an install over objects that exist meets a gate, which is rare.
    if at_risk and uninstalls_after("install", release):
        yield Observation(
            Level.WARNING,
            f"if {subject} installs over {_some(at_risk)} and a write is refused, "
            "it would uninstall the release, with the objects that it took over",
            f"set {_RETRY.format('install')}",
        )


def _some(members: Sequence[Member]) -> str:
    more = f" and {len(members) - 1} more" if len(members) > 1 else ""
    return f"the gated {members[0]}{more}" if members else ""


def check_mode(client: Client) -> Iterator[Observation]:
    """Report a ClusterVersion CRD that would turn a preflight request into a real upgrade."""
    path = resource_path("apiextensions.k8s.io", "v1", "customresourcedefinitions", name=_MODE_CRD)
    crd = client.find(path)
    if crd is None:
        yield ok(f"there is no ClusterVersion CRD that could prune {_MODE}")
    elif all(_keeps_mode(version) for version in crd["spec"]["versions"] if version["served"]):
        yield ok(f"the ClusterVersion CRD keeps {_MODE}")
    else:
        yield problem(
            f"the ClusterVersion CRD would prune {_MODE}, "
            "so a request with `mode: Preflight` starts a real upgrade",
            "send no `mode` to this cluster until its CRD has the field. To catch such manifests, "
            f"save `kubectl get crd {_MODE_CRD} -o yaml` and give it to "
            "`upgradegate validate --crd`",
        )


def _keeps_mode(version: JsonObject) -> bool:
    schema = version["schema"]["openAPIV3Schema"]
    for key in _MODE.split("."):
        if key not in schema.get("properties", {}):
            return bool(schema.get("x-kubernetes-preserve-unknown-fields"))
        schema = schema["properties"][key]
    return True
