"""Mutating what a controller writes for a held object: its status, and its ReplicaSets."""

from collections.abc import Iterable

from upgradegate._gates import Gate, LookupFailed, Reader, as_allowed, hold_of, in_any_version
from upgradegate._kube.objects import JsonObject, metadata_of, owner_uids, value_at, with_value
from upgradegate._server.admission.mutating import patched
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Outcome, Verdict

_CONDITIONS = ("status", "conditions")


def keep_status(gates: Iterable[Gate], request: Request) -> Verdict | None:
    """Keep back the fields of a status by which a deployer would take the rollout for ended."""
    for gate in gates:
        if (rule := gate.definition.hold) and hold_of(gate, request.old_object):
            kept = request.object
            for path in (("status", name) for name in rule.keep_status):
                kept = with_value(kept, path, value_at(request.old_object, path))
            return patched("hold", request.object, _with_unknown(kept, rule.unknown_conditions))
    return None


def _with_unknown(source: JsonObject, types: tuple[str, ...]) -> JsonObject:
    if not isinstance(conditions := value_at(source, _CONDITIONS), list):
        return source
    changed = [
        {**each, "status": "Unknown"} if value_at(each, ["type"]) in types else each
        for each in conditions
    ]
    return with_value(source, _CONDITIONS, changed)


def keep_replica_set(gate: Gate, request: Request, reader: Reader) -> Verdict | None:
    """Leave a ReplicaSet the pods that its owner's hold allows."""
    sent = request.object
    references = metadata_of(sent).get("ownerReferences")
    for resource in gate.definition.resources:
        for reference in references if isinstance(references, list) else ():
            name = value_at(reference, ["name"])
            if value_at(reference, ["kind"]) != resource.kind or not isinstance(name, str):
                continue
            try:
                owners = in_any_version(gate, resource, reader.find, request.namespace, name)
            except LookupFailed as failure:
                return Verdict("hold", Outcome.DENIED, f"its owner may be held: {failure}")
            for owner in owners:
                # Its uid also shows that the caller is no stranger.
                if metadata_of(owner).get("uid") in owner_uids(sent):
                    return patched("hold", sent, as_allowed(gate, owner, request.old_object, sent))
    return None
