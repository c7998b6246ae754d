"""The gated objects that the caller asks for and may see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from upgradegate._commands.live import Enforcement, GatedKind, are_open
from upgradegate._gates import (
    GatedObject,
    LookupFailed,
    Resource,
    survey,
)
from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._server.cluster import LeaseClaims, LiveLookup

_TIMEOUT_SECONDS = 60


class Selection(NamedTuple):
    kind: str = ""
    name: str | None = None
    namespace: str | None = None


@dataclass
class Overview:
    objects: list[GatedObject] = field(default_factory=list)
    # Plurals, by how much of each the caller may list.
    whole: list[str] = field(default_factory=list)
    in_own_namespace: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


def list_objects(client: Client, kinds: Sequence[GatedKind], selection: Selection) -> Overview:
    overview = Overview()
    for kind in kinds:
        is_elsewhere = selection.namespace and not (selection.kind or kind.served.get("namespaced"))
        if kind.served and not is_elsewhere:
            try:
                _add_kind(overview, client, kind, selection)
            except (LookupFailed, ApiError) as failure:
                overview.errors.append(f"cannot list {kind.resource.plural}: {failure}")
    return overview


def _add_kind(overview: Overview, client: Client, kind: GatedKind, selection: Selection) -> None:
    gate, resource, served = kind
    namespace = ""
    if served["namespaced"]:
        namespace = selection.namespace or (client.namespace if selection.name else "")
    listed_in = overview.whole
    if not _may_read(client, resource, namespace, selection.name):
        can_narrow = served["namespaced"] and not namespace
        if not (can_narrow and _may_read(client, resource, client.namespace, None)):
            overview.forbidden.append(resource.plural)
            return
        namespace, listed_in = client.namespace, overview.in_own_namespace
    overview.objects += survey(
        gate,
        resource,
        LiveLookup(client),
        _TIMEOUT_SECONDS,
        namespace=namespace,
        only=selection.name,
        claims=LeaseClaims(client, gate.leases) if gate.leases else None,
    )
    listed_in.append(resource.plural)


def _may_read(client: Client, resource: Resource, namespace: str, name: str | None) -> bool:
    attributes = {
        "verb": "get" if name else "list",
        "name": name or "",
        "group": resource.group,
        "resource": resource.plural,
        "namespace": namespace,
    }
    path = resource_path("authorization.k8s.io", "v1", "selfsubjectaccessreviews")
    review = client.create(path, {"spec": {"resourceAttributes": attributes}})
    return bool(review["status"]["allowed"])


def open_namespaces(
    client: Client, enforcement: Enforcement, objects: Sequence[GatedObject]
) -> set[str] | None:
    """The objects' namespaces whose gates are open in an outage. None if that cannot be seen."""
    if not enforcement.is_down:
        return set()
    if not (opener := enforcement.opener):
        return None if enforcement.registered is None else set()
    try:
        namespaces = {each.namespace for each in objects}
        return {each for each in namespaces if are_open(client, opener, each)}
    except ApiError:
        return None


def warnings_of(
    overview: Overview, enforcement: Enforcement, own_namespace: str, asked_in: str
) -> Iterator[str]:
    """What the caller's rights have left out. The webhook was asked in one namespace."""
    if overview.in_own_namespace:
        plurals = ", ".join(overview.in_own_namespace)
        yield f"you may not list all {plurals}, so only those in {own_namespace} are shown"
    if overview.forbidden and (overview.whole or overview.in_own_namespace):
        yield f"you may not list {', '.join(overview.forbidden)}, so they are not shown"
    if enforcement.reported_in and not all(
        enforcement.is_known_in(each.namespace) for each in overview.objects
    ):
        yield (
            "the installed config cannot be read, so the settings and groups of namespaces other "
            f"than {asked_in} may be missing. Choose one with -n"
        )


def errors_of(overview: Overview, selection: Selection) -> Iterator[str]:
    yield from overview.errors
    if overview.forbidden and not (overview.whole or overview.in_own_namespace):
        verb, plurals = "get" if selection.name else "list", ", ".join(overview.forbidden)
        yield f"cannot {verb} {plurals}: it is forbidden. Name a namespace of yours with -n"
    elif selection.name and not (overview.objects or overview.errors):
        yield f"{selection.kind}/{selection.name} does not exist, or no gate covers it"
