"""When a hold would cost availability, so that the object must start out of turn."""

from contextlib import suppress

from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.replica_sets import lacks_all_pods, running_sets
from upgradegate._gates.state import WriteScope


def emergency_of(scope: WriteScope) -> str:
    """Say why a held object must start out of turn, or nothing."""
    rule, stored = scope.gate.definition.hold, scope.write.old
    if not (rule and scope.hold):
        return ""
    if rule.keep_replica_sets and scope.reader and lacks_all_pods(stored):
        with suppress(LookupFailed):
            if not running_sets(scope.gate, stored, scope.hold, scope.reader):
                return "no ReplicaSet of its running template is left"
    return scope.text(rule.emergency)
