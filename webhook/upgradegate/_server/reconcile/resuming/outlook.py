"""Whether a denied write would be denied again."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from upgradegate._gates import Lookup, LookupFailed, Reader
from upgradegate._gates.decision import Decision, Write
from upgradegate._gates.gate import Action, Gate
from upgradegate._gates.listing import in_any_version
from upgradegate._gates.table import Answer, State
from upgradegate._gates.target import OVERRIDE_ANNOTATION, override_of
from upgradegate._gates.turns.deciding import decide_in_turn
from upgradegate._kube.objects import namespace_of
from upgradegate._server.reconcile.resuming.refusals import Denied

_TIMEOUT_SECONDS = 15


def is_still_denied(denied: Denied, message: str, gates: Sequence[Gate], lookup: Lookup) -> bool:
    """False if that cannot be told. `message` holds the denial, and so the override it offered."""
    find = partial(lookup.find, timeout=_TIMEOUT_SECONDS)
    offered = re.findall(rf"{OVERRIDE_ANNOTATION}=([^\s,]+)", message)
    candidates = [
        (gate, resource)
        for gate in gates
        for resource in gate.definition.resources
        if resource.kind == denied.kind
    ]
    for gate, resource in candidates:
        with suppress(LookupFailed):
            named = partial(in_any_version, gate, resource, find, name=denied.name)
            # A deployer gives its own namespace for an object that has none.
            for stored in named(denied.namespace) or named(""):
                denies = gate.action_in(namespace_of(stored)) is Action.DENY
                if denies and override_of(stored) not in offered:
                    reader = Reader(lookup, _TIMEOUT_SECONDS)
                    upgrade = decide_in_turn(gate, Write(resource, stored), reader, time.time())
                    if upgrade and _admits_no_upgrade(upgrade):
                        return True
    return False


def _admits_no_upgrade(upgrade: Decision) -> bool:
    """While a rollout is Retrying, the write may pass as a fix."""
    if upgrade.answer is not Answer.DENY or not upgrade.rollout:
        return False
    if upgrade.wait:
        return not upgrade.wait.failure
    return upgrade.rollout.state in (State.UNOBSERVED, State.ROLLING_OUT)
