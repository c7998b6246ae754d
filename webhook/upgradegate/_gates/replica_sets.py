"""The ReplicaSets of a held Deployment. Only those of its running template may have pods.

The controller copies the hold's annotation to the newest one, and that sends its writes to the
webhook. The controller believes that it has scaled it up, and so scales nothing down.
"""

from upgradegate._gates.gate import Gate
from upgradegate._gates.hold import HOLD_ANNOTATION, Hold, hold_of
from upgradegate._gates.target import Target, stored_target
from upgradegate._kube.objects import JsonObject, metadata_entry, value_at, with_value

_REPLICAS = ("spec", "replicas")
_ANNOTATION = ("metadata", "annotations", HOLD_ANNOTATION)
_HASH_LABEL = ("spec", "template", "metadata", "labels", "pod-template-hash")


def as_allowed(gate: Gate, owner: JsonObject, old: JsonObject, new: JsonObject) -> JsonObject:
    """Return a write to one of `owner`'s ReplicaSets as it may be stored."""
    before, sent, wanted = (replicas_of(each) for each in (old, new, owner))
    if hold := hold_of(gate, owner):
        is_in_use = is_running(gate, new, hold)
        may_grow = is_in_use
    else:
        # The controller may still be acting on the template that was held.
        is_in_use = _target_of(gate, new).value == stored_target(gate, owner).value
        may_grow = is_in_use or before > 0
    allowed = sent if may_grow else min(sent, before)
    # Under Recreate the controller begins by stopping the running pods.
    if is_in_use and value_at(owner, ("spec", "strategy", "type")) == "Recreate":
        allowed = max(allowed, min(before, wanted))
    if allowed == sent:
        return new if hold else with_value(new, _ANNOTATION, None)
    # With the annotation, its next write fails closed.
    mark = metadata_entry(new, "annotations", HOLD_ANNOTATION) or "running"
    return with_value(with_value(new, _REPLICAS, allowed), _ANNOTATION, mark)


def is_running(gate: Gate, replica_set: JsonObject, hold: Hold) -> bool:
    return _target_of(gate, replica_set).digest in hold.running


def replicas_of(source: JsonObject) -> int:
    replicas = value_at(source, _REPLICAS)
    return replicas if isinstance(replicas, int) else 0


def _target_of(gate: Gate, replica_set: JsonObject) -> Target:
    return stored_target(gate, with_value(replica_set, _HASH_LABEL, None))
