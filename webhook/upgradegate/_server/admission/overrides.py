"""Who may set an override, or take an object out of its gate.

The apiserver checks the permission, and the entry's path carries its answer here, because only the
webhook knows whether an object leaves mid-rollout.
"""

from collections.abc import Iterable
from dataclasses import replace

from upgradegate._gates import (
    OVERRIDE_ANNOTATION,
    OVERRIDE_VERB,
    Action,
    Collection,
    Gate,
    fresh_override,
    is_covered,
    opts_out,
)
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Outcome, Verdict


def check(gates: Iterable[Gate], request: Request) -> Verdict | None:
    """Deny a write that needs the permission to override, of a user who lacks it.

    Setting one is what is refused, and not using one: a controller may make the write it admits.
    """
    for gate in gates:
        if gate.action_in(request.namespace) is not Action.DENY:
            continue
        if _gains_override(gate, request):
            act = f"giving a gated {request.kind} the annotation {OVERRIDE_ANNOTATION}"
            instead = "Leave the annotation out"
        elif _opts_out(gate, request):
            act = f"taking a {request.kind} out of its namespace's gate, by a label or an owner,"
            instead = "Leave it in the gate"
        else:
            continue
        message = f"{act} needs {_permission(request)}. {instead}, or ask someone who has the verb"
        return Verdict(gate.name, Outcome.DENIED, message, audit={"gate": gate.name})
    return None


def refuse_leaving(admitted: Verdict, request: Request) -> Verdict:
    """What a user who may not override gets, in place of the verdict that lets an object leave."""
    refusal = (
        f". That needs {_permission(request)}. "
        "Keep the label until the rollout ends, or ask someone who has the verb"
    )
    audit = {key: value for key, value in admitted.audit.items() if key != "override"}
    return replace(
        admitted,
        outcome=Outcome.DENIED,
        message=admitted.message + refusal,
        event_message=admitted.event_message and admitted.event_message + refusal,
        warnings=(),
        audit=audit,
    )


def _gains_override(gate: Gate, request: Request) -> bool:
    old, new = request.old_object, request.object
    if _is_among(gate.override_holders(), request) and fresh_override(old, new):
        return True
    if not _is_among(gate.definition.resources, request):
        return False
    # Nobody was asked about an annotation that was set while the object was outside the gate.
    if not is_covered(gate, old):
        return is_covered(gate, new) and bool(fresh_override({}, new))
    return bool(fresh_override(old, new))


def _opts_out(gate: Gate, request: Request) -> bool:
    is_its_kind = _is_among(gate.definition.resources, request)
    return is_its_kind and opts_out(gate, request.old_object, request.object)


def _is_among(collections: Iterable[Collection], request: Request) -> bool:
    return any((each.group, each.plural) == (request.group, request.plural) for each in collections)


def _permission(request: Request) -> str:
    resource = ".".join(filter(None, (request.plural, request.group)))
    return f'the RBAC verb "{OVERRIDE_VERB}" on {resource}, which you do not have'
