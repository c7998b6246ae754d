"""Which objects a gate covers, and how to find them. The chart's CEL asks the same."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from upgradegate._gates.definition import Collection
from upgradegate._gates.gate import Gate
from upgradegate._gates.lookup import Query
from upgradegate._kube.objects import JsonObject, metadata_entry, metadata_of, namespace_of

OPT_IN_LABEL = "upgradegate/gate"
OPT_IN_VALUE = "enabled"
OPT_OUT_VALUE = "disabled"

Find = Callable[[Query], Sequence[JsonObject]]


def is_covered(gate: Gate, source: JsonObject) -> bool:
    label = metadata_entry(source, "labels", OPT_IN_LABEL)
    if not gate.definition.opt_in or label == OPT_IN_VALUE:
        return True
    # An owner orders the upgrades of its own objects.
    is_left_out = label == OPT_OUT_VALUE or _has_owner(source)
    return namespace_of(source) in gate.opted_in_namespaces and not is_left_out


def opts_out(gate: Gate, old: JsonObject, new: JsonObject) -> bool:
    """Whether a write takes an object out of the gate of an opted-in namespace."""
    if namespace_of(new) not in gate.opted_in_namespaces or is_covered(gate, new):
        return False
    return is_covered(gate, old) if old else not _has_owner(new)


def _has_owner(source: JsonObject) -> bool:
    return bool(metadata_of(source).get("ownerReferences"))


def in_any_version(
    gate: Gate,
    collection: Collection,
    find: Find,
    namespace: str = "",
    name: str | None = None,
    labels: Mapping[str, str] | None = None,
    fields: tuple[str, ...] | None = None,
) -> Sequence[JsonObject]:
    """Find objects in the first version that has any. No namespace means none, or all."""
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
    return list(each_covered(gate, resource, find, namespace, labels))


def each_covered(
    gate: Gate, resource: Collection, find: Find, namespace: str, labels: Mapping[str, str]
) -> Iterator[JsonObject]:
    whole = gate.opted_in_namespaces
    if not gate.definition.opt_in or namespace in whole:
        found = in_any_version(gate, resource, find, namespace, labels=labels)
        yield from (each for each in found if is_covered(gate, each))
        return
    opted_in = {**labels, OPT_IN_LABEL: OPT_IN_VALUE}
    labelled = in_any_version(gate, resource, find, namespace, labels=opted_in)
    yield from (each for each in labelled if namespace_of(each) not in whole)
    for each in [] if namespace else sorted(whole):
        yield from each_covered(gate, resource, find, each, labels)
