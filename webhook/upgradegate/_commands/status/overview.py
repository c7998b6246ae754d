"""The gated objects that the caller asks for and may see, and what an upgrade would meet."""

import math
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from upgradegate._commands.live.discovery import served_as
from upgradegate._commands.live.enforcement import Enforcement
from upgradegate._commands.live.installed import are_open
from upgradegate._commands.live.probing import ask_for_places
from upgradegate._gates import LookupFailed
from upgradegate._gates.definition import FailurePolicy, Resource
from upgradegate._gates.gate import Action, Gate
from upgradegate._gates.survey import GatedObject, survey
from upgradegate._gates.table import Answer, State
from upgradegate._gates.wait import Wait
from upgradegate._kube.client.rest import ApiError, Client, resource_path
from upgradegate._kube.files.records import suggest
from upgradegate._kube.objects import JsonObject
from upgradegate._server.cluster.lookup import LiveLookup

_TIMEOUT_SECONDS = 60


class Selection(NamedTuple):
    kind: str = ""
    name: str | None = None
    namespace: str | None = None


class GatedKind(NamedTuple):
    gate: Gate
    resource: Resource
    # The cluster's description of it. Empty if it is not served.
    served: JsonObject


@dataclass
class Overview:
    objects: list[GatedObject] = field(default_factory=list)
    # Plurals, by how much of each the caller may list.
    whole: list[str] = field(default_factory=list)
    in_own_namespace: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class Prospect(NamedTuple):
    """What an upgrade to a new target would meet. `is_admitted` is None if that is not known."""

    words: str
    is_admitted: bool | None


class NoSuchKind(Exception):
    """The text names the kinds that there are."""


def select_kinds(client: Client, gates: Sequence[Gate], word: str) -> list[GatedKind]:
    """Those that `word` names as kubectl would take it, or by their gate. Raises ApiError."""
    kinds = [
        GatedKind(gate, resource, served_as(client, resource))
        for gate in gates
        for resource in gate.definition.resources
    ]
    chosen = [each for each in kinds if not word or word.lower() in _names(each)]
    if word and not chosen:
        choices = sorted({each.resource.kind.lower() for each in kinds})
        raise NoSuchKind(f"no gate covers the kind {word!r}{suggest(word.lower(), choices)}")
    return chosen


def _names(kind: GatedKind) -> set[str]:
    resource = kind.resource
    names = {resource.kind.lower(), resource.plural, *kind.served.get("shortNames", ())}
    return {kind.gate.name, *names, *(f"{name}.{resource.group}" for name in names)}


def look(client: Client, kinds: Sequence[GatedKind], selection: Selection) -> Overview:
    overview = Overview()
    for kind in kinds:
        is_elsewhere = selection.namespace and not (selection.kind or kind.served.get("namespaced"))
        if kind.served and not is_elsewhere:
            try:
                _add(overview, client, kind, selection)
            except (LookupFailed, ApiError) as failure:
                overview.errors.append(f"cannot list {kind.resource.plural}: {failure}")
    return overview


def _add(overview: Overview, client: Client, kind: GatedKind, selection: Selection) -> None:
    gate, resource, served = kind
    namespace = ""
    if served["namespaced"]:
        namespace = selection.namespace or (client.namespace if selection.name else "")
    reach = overview.whole
    if not _may_read(client, resource, namespace, selection.name):
        can_narrow = served["namespaced"] and not namespace
        if not (can_narrow and _may_read(client, resource, client.namespace, None)):
            overview.forbidden.append(resource.plural)
            return
        namespace, reach = client.namespace, overview.in_own_namespace
    overview.objects += survey(
        gate,
        resource,
        LiveLookup(client),
        _TIMEOUT_SECONDS,
        namespace=namespace,
        only=selection.name,
    )
    reach.append(resource.plural)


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


def with_reported_groups(
    client: Client, enforcement: Enforcement, objects: Sequence[GatedObject]
) -> list[GatedObject]:
    """A caller who cannot read the config cannot find a group's members, so the webhook looks."""

    @cache
    def wait_in(name: str, namespace: str) -> Wait | None:
        group = enforcement.groups[name]
        if not (group.max_concurrent or group.after):
            return None
        try:
            places = ask_for_places(client, group, namespace)
        except ApiError as error:
            return Wait(group, failure=LookupFailed(str(error)))
        if places is None:
            return Wait(group, failure=LookupFailed("the webhook did not say how it stands"))
        if not places.is_in_order:
            return Wait(group, after=group.after[0])
        return Wait(group) if places.taken >= (group.max_concurrent or math.inf) else None

    def in_turn(gated: GatedObject) -> GatedObject:
        names = gated.groups if gated.upgrade.starts_a_rollout else ()
        wait = next(filter(None, (wait_in(name, gated.namespace) for name in names)), None)
        denied = gated.upgrade._replace(answer=Answer.DENY, wait=wait)
        return gated._replace(upgrade=denied) if wait else gated

    return list(map(in_turn, objects) if enforcement.is_reported else objects)


def open_namespaces(
    client: Client, enforcement: Enforcement, objects: Sequence[GatedObject]
) -> set[str] | None:
    """During an outage, those of the objects whose gates are open. None if that cannot be seen."""
    if not enforcement.is_down:
        return set()
    if not (opener := enforcement.opener):
        return None if enforcement.registered is None else set()
    try:
        namespaces = {each.namespace for each in objects}
        return {each for each in namespaces if are_open(client, opener, each)}
    except ApiError:
        return None


def prospect_of(gated: GatedObject, enforcement: Enforcement, opened: Container[str]) -> Prospect:
    gate, upgrade = gated.gate, gated.upgrade
    action = gate.action_in(gated.namespace)
    if not enforcement.calls(gate):
        return Prospect("admitted (no webhook)", True)
    if enforcement.is_exempt and (enforcement.is_down or upgrade.answer is Answer.DENY):
        return Prospect("admitted (exempt)", True)
    if enforcement.is_down:
        if gated.namespace in opened:
            return Prospect("admitted (gates open)", True)
        if action is Action.DENY and enforcement.failure_policy(gate) is FailurePolicy.FAIL:
            return Prospect("refused (webhook down)", False)
        return Prospect("admitted (webhook down)", True)
    if upgrade.answer is not Answer.DENY:
        return Prospect("admitted", True)
    if action is not Action.DENY:
        return Prospect(f"admitted ({action})", True)
    # The lookup that failed was the caller's. The webhook makes its own.
    is_unknown = gated.rollout.state is State.UNKNOWN and upgrade.failed_lookup
    if is_unknown or (upgrade.wait and upgrade.wait.failure):
        return Prospect("unknown", None)
    if upgrade.wait and upgrade.wait.group:
        return Prospect(f"denied (group {upgrade.wait.group.name})", False)
    return Prospect("fix only" if upgrade.advice.fix_forward else "denied", False)
