"""A gate's `lock`: writes under one name go one at a time, until a status shows the earlier one."""

from upgradegate._gates.definition import FailurePolicy
from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.table import State
from upgradegate._gates.waiting.claims import MustYield
from upgradegate._gates.waiting.start import Start
from upgradegate._gates.waiting.wait import Holder, Wait

_POOL_PREFIX = "lock/"


def take_lock(start: Start) -> Wait | None:
    definition = start.gate.definition
    if not (definition.lock and start.claims.store and start.write.new):
        return None
    if not (name := start.scope().text(definition.lock.name)):
        return None
    try:
        is_shared = definition.lock.shared
        holders = start.claims.add(_POOL_PREFIX + name, 1, _holds_a_lock, is_shared=is_shared)
    except MustYield as marked:
        return marked.wait(None)
    except LookupFailed as failure:
        if definition.failure_policy is FailurePolicy.FAIL:
            return Wait("its lock cannot be checked, because", failure=failure)
        start.warnings.append(f"its lock was not taken, because {failure}")
        return None
    if not holders:
        return None
    start.claims.concede(_POOL_PREFIX + name)
    return Wait("an upgrade that it must not overlap has just begun:", holders=holders)


def is_taken(start: Start) -> bool:
    return any(pool.startswith(_POOL_PREFIX) for pool in start.claims.pools)


def _holds_a_lock(holder: Holder) -> bool:
    # Once the controller has reported on a write, the gates' own states take over.
    return holder.state in (None, State.UNOBSERVED, State.UNKNOWN)
