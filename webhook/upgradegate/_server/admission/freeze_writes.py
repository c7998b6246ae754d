"""Checking a new Freeze for what its schema cannot: schedules, time zones and gates' names."""

from collections.abc import Collection

from upgradegate._gates import FREEZE_KIND, FREEZES, gates_named_by, read_freeze
from upgradegate._kube.files.records import suggest
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Outcome, Verdict

RULE = "freeze"


def check(enabled_gates: Collection[str], request: Request) -> Verdict | None:
    if (request.group, request.kind) != (FREEZES.group, FREEZE_KIND):
        return None
    # One that was stored during an outage can still lose a finalizer.
    if request.object.get("spec") == request.old_object.get("spec"):
        return None
    try:
        read_freeze(request.object)
        names = gates_named_by(request.object)
    except ValueError as error:
        return Verdict(RULE, Outcome.DENIED, f'Freeze "{request.name}" is invalid: {error}')
    warnings = tuple(
        f"spec.gates: {name!r} freezes nothing, as no such gate is enabled"
        + suggest(name, enabled_gates)
        for name in names
        if name not in enabled_gates
    )
    outcome = Outcome.WARNED if warnings else Outcome.ALLOWED
    return Verdict(RULE, outcome, "; ".join(warnings), warnings=warnings)
