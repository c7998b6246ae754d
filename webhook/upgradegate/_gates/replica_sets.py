"""The ReplicaSets of a held Deployment. Only those of its running template may have pods.

The controller copies the hold's annotation to the newest one, and that sends its writes to the
webhook. The controller believes that it has scaled it up, and so scales nothing down.

A write is changed and not refused, since a refusal leaves the Deployment's status stale. `Recreate`
is not swapped for `RollingUpdate`: if the webhook's registration vanished, two versions would run.
"""

from upgradegate._gates.gate import Gate
from upgradegate._gates.hold import HOLD_ANNOTATION, Hold, hold_of
from upgradegate._gates.lookup import Query, Reader
from upgradegate._gates.target import Target, stored_target
from upgradegate._kube.objects import (
    JsonObject,
    metadata_of,
    namespace_of,
    owner_uids,
    value_at,
    with_value,
)

_REPLICAS = ("spec", "replicas")
_ANNOTATION = ("metadata", "annotations", HOLD_ANNOTATION)
_HASH_LABEL = ("spec", "template", "metadata", "labels", "pod-template-hash")
# If this disagrees with a count that is right, the controller never gets past scaling.
_DESIRED_REPLICAS = ("metadata", "annotations", "deployment.kubernetes.io/desired-replicas")
# Marks of the running set under Recreate. With the first, the webhook must see it lose every pod.
# With the second, it must see this write too, which may come after the hold has ended.
_RUNNING, _GROWING = "running", "growing"


def as_allowed(gate: Gate, owner: JsonObject, old: JsonObject, new: JsonObject) -> JsonObject:
    """Return a write to one of `owner`'s ReplicaSets as it may be stored."""
    before, sent, wanted = (replicas_of(each) for each in (old, new, owner))
    if hold := hold_of(gate, owner):
        is_in_use = _is_running(gate, new, hold)
        may_grow = is_in_use
    else:
        # The controller may still be acting on the template that was held.
        is_in_use = _target_of(gate, new).value == stored_target(gate, owner).value
        may_grow = is_in_use or before > 0
    # Under Recreate the controller begins by stopping the running pods.
    is_stopped = is_in_use and _is_recreated(owner) and sent < min(before, wanted)
    if is_stopped or (sent > before and not may_grow):
        new = _scaled(new, before, value_at(old, _DESIRED_REPLICAS))
    elif not hold:
        return with_value(new, _ANNOTATION, None)
    return with_value(new, _ANNOTATION, _RUNNING) if is_in_use and _is_recreated(owner) else new


def needed_change(
    gate: Gate, owner: JsonObject, reader: Reader
) -> tuple[JsonObject, JsonObject] | None:
    """Return a ReplicaSet that the controller neglects, as it is and as it must be.

    Raises LookupFailed.
    """
    is_recreated = _is_recreated(owner)
    # It could be resumed while the webhook is down, when only a marked set is safe.
    is_exposed = is_recreated and value_at(owner, ("spec", "paused"))
    if not ((hold := hold_of(gate, owner)) and (is_exposed or lacks_all_pods(owner))):
        return None
    running, wanted = running_sets(gate, owner, hold, reader), replicas_of(owner)
    active = list(filter(replicas_of, running))
    # With no pods anywhere, the controller gives them all to the held template.
    if running and wanted and not active:
        scaled = _scaled(running[-1], wanted, str(wanted))
        return running[-1], with_value(scaled, _ANNOTATION, _GROWING) if is_recreated else scaled
    for each in active if is_exposed else ():
        if not value_at(each, _ANNOTATION):
            return each, with_value(each, _ANNOTATION, _RUNNING)
    return None


def running_sets(gate: Gate, owner: JsonObject, hold: Hold, reader: Reader) -> list[JsonObject]:
    """Return the ReplicaSets of the running template, oldest first. Raises LookupFailed."""
    labels = value_at(owner, ("spec", "selector", "matchLabels")) or {}
    found = reader.find(Query("apps", "v1", "replicasets", namespace_of(owner), labels=labels))
    owned = (each for each in found if metadata_of(owner).get("uid") in owner_uids(each))
    running = (each for each in owned if _is_running(gate, each, hold))
    return sorted(running, key=lambda each: metadata_of(each).get("creationTimestamp", ""))


def lacks_all_pods(owner: JsonObject) -> bool:
    return replicas_of(owner) > 0 and not value_at(owner, ("status", "replicas"))


def _scaled(replica_set: JsonObject, replicas: int, desired: str | None) -> JsonObject:
    return with_value(with_value(replica_set, _REPLICAS, replicas), _DESIRED_REPLICAS, desired)


def _is_recreated(owner: JsonObject) -> bool:
    return bool(value_at(owner, ("spec", "strategy", "type")) == "Recreate")


def _is_running(gate: Gate, replica_set: JsonObject, hold: Hold) -> bool:
    return _target_of(gate, replica_set).digest in hold.running


def replicas_of(source: JsonObject) -> int:
    replicas = value_at(source, _REPLICAS)
    return replicas if isinstance(replicas, int) else 0


def _target_of(gate: Gate, replica_set: JsonObject) -> Target:
    return stored_target(gate, with_value(replica_set, _HASH_LABEL, None))
