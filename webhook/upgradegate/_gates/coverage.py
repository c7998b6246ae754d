"""Which objects a gate covers. The chart's CEL asks the same."""

from upgradegate._gates.gate import Gate
from upgradegate._kube.objects import JsonObject, metadata_entry, metadata_of, namespace_of

OPT_IN_LABEL = "upgradegate/gate"
OPT_IN_VALUE = "enabled"
OPT_OUT_VALUE = "disabled"


def is_covered(gate: Gate, source: JsonObject) -> bool:
    """An opted-in namespace leaves out an object with an owner, which orders its own upgrades."""
    label = metadata_entry(source, "labels", OPT_IN_LABEL)
    if not gate.definition.opt_in or label == OPT_IN_VALUE:
        return True
    is_left_out = label == OPT_OUT_VALUE or _has_owner(source)
    return namespace_of(source) in gate.opted_in_namespaces and not is_left_out


def opts_out(gate: Gate, old: JsonObject, new: JsonObject) -> bool:
    """Whether a write takes an object out of the gate of an opted-in namespace."""
    if namespace_of(new) not in gate.opted_in_namespaces or is_covered(gate, new):
        return False
    return is_covered(gate, old) if old else not _has_owner(new)


def _has_owner(source: JsonObject) -> bool:
    return bool(metadata_of(source).get("ownerReferences"))
