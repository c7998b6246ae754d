"""Which API versions of a resource a cluster serves. Any user may ask."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from upgradegate._gates import Collection, Gate
from upgradegate._kube.client import ApiError, Client, group_path
from upgradegate._kube.objects import JsonObject


def served_resources(client: Client, group: str, version: str) -> list[JsonObject]:
    """The resources of a version, each with `name`, `kind` and `namespaced`. Raises ApiError."""
    listed = client.find(f"{group_path(group)}/{quote(version, safe='')}") or {}
    return [resource for resource in listed.get("resources", ()) if "/" not in resource["name"]]


def served_as(client: Client, resource: Collection) -> JsonObject:
    """The discovery entry of its first served version, with that `version`. Empty if none is."""
    for version in resource.api_versions:
        for served in served_resources(client, resource.group, version):
            if served["name"] == resource.plural:
                return {**served, "version": version}
    return {}


def gaps_in_coverage(client: Client, gates: Iterable[Gate]) -> Iterator[str]:
    for gate in gates:
        try:
            for gap in uncovered_kinds(client, gate.definition.resources):
                yield f"the gate {gate.name} checks nothing: {gap}"
        except ApiError as error:
            yield f"cannot see which versions {gate.name} would gate: {error}"


def uncovered_kinds(client: Client, covered: Iterable[Collection]) -> Iterator[str]:
    """Describes each resource that is served, but in none of its versions. Raises ApiError.

    One version is enough, as the apiserver converts other writes before it calls a webhook.
    """
    versions: dict[tuple[str, str], list[str]] = defaultdict(list)
    for each in covered:
        versions[each.group, each.plural] += each.api_versions
    for (group, plural), wanted in versions.items():
        served = [v for v in served_versions(client, group) if plural in _plurals(client, group, v)]
        if served and set(served).isdisjoint(wanted):
            resource = f"{plural}.{group}" if group else plural
            yield f"{resource} is served as {', '.join(served)}, and not as {' or '.join(wanted)}"


def served_versions(client: Client, group: str) -> list[str]:
    listed = (client.find(group_path(group)) or {}).get("versions", [])
    return [each["version"] for each in listed] if group else list(listed)


def _plurals(client: Client, group: str, version: str) -> list[str]:
    return [resource["name"] for resource in served_resources(client, group, version)]
