"""Reading a resource that has several versions, and the objects that a gate covers."""

from collections.abc import Callable, Mapping

from upgradegate._gates.coverage import OPT_IN_LABEL, OPT_IN_VALUE, is_covered
from upgradegate._gates.definition import Collection
from upgradegate._gates.gate import Gate
from upgradegate._gates.lookup import Query
from upgradegate._kube.objects import JsonObject, namespace_of

Find = Callable[[Query], list[JsonObject]]


def in_any_version(
    gate: Gate,
    collection: Collection,
    find: Find,
    namespace: str = "",
    name: str | None = None,
    labels: Mapping[str, str] | None = None,
    fields: tuple[str, ...] | None = None,
) -> list[JsonObject]:
    """From the first version that has any, for `gate` to read. No namespace means none, or all."""
    for version in collection.api_versions:
        query = Query(
            collection.group,
            version,
            collection.plural,
            namespace or None,
            name,
            labels or {},
            fields,
            gate.reads_field_sets,
        )
        if found := find(query):
            return found
    return []


def covered_objects(
    gate: Gate, resource: Collection, find: Find, namespace: str, labels: Mapping[str, str]
) -> list[JsonObject]:
    whole = gate.opted_in_namespaces
    if not gate.definition.opt_in or namespace in whole:
        found = in_any_version(gate, resource, find, namespace, labels=labels)
        return [each for each in found if is_covered(gate, each)]
    opted_in = {**labels, OPT_IN_LABEL: OPT_IN_VALUE}
    labelled = in_any_version(gate, resource, find, namespace, labels=opted_in)
    found = [each for each in labelled if namespace_of(each) not in whole]
    for each in [] if namespace else sorted(whole):
        found += covered_objects(gate, resource, find, each, labels)
    return found
