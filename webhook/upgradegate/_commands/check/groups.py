"""Where a release's writes get in each other's way, which no one dry run shows."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from upgradegate._commands.check.blind_spots import NOT_TOGETHER, hidden_waits, resolve_doubt
from upgradegate._commands.check.clashes import Upgrade, clashes, lock_waits, queues
from upgradegate._commands.check.holds import with_holds, would_be_held
from upgradegate._commands.check.report import Report
from upgradegate._commands.check.results import DryRun, Refusal, Result, changes_target
from upgradegate._commands.live import Enforcement, ask_for_places
from upgradegate._gates import (
    Action,
    Change,
    Gate,
    Group,
    Holder,
    LookupFailed,
    Members,
    Operation,
    Reader,
    Resource,
    State,
    Wait,
    Write,
    decide_alone,
    hold_of,
    is_covered,
    messages,
    no_place,
    place_holders,
    unchecked,
)
from upgradegate._kube.client import ApiError, Client
from upgradegate._server.cluster import LiveLookup

_TIMEOUT_SECONDS = 60


class _StartedRollout(NamedTuple):
    run: DryRun
    upgrade: Upgrade
    # Why its state is not known. Then the worst is assumed.
    unknown: str = ""


def judge_together(client: Client, enforcement: Enforcement, runs: Sequence[DryRun]) -> Report:
    """Judge the dry runs as one release, adding what none of them could tell alone."""
    reader = Reader(LiveLookup(client), _TIMEOUT_SECONDS)
    runs = [resolve_doubt(each, enforcement, reader, client) for each in runs]
    if not enforcement.judges_the_caller:
        return Report(runs, [], enforcement)
    runs = with_holds(client, enforcement, runs, reader)
    starts = list(_rollouts_started(runs, enforcement, reader))
    refusals: dict[str, Refusal] = {}
    hidden = hidden_waits(runs, enforcement)
    involved = [each for each in runs if each.title in hidden] + [each.run for each in starts]
    if len({each.title for each in involved}) > 1 and any(each.stored for each in involved):
        for title, cause in hidden.items():
            refusals[title] = Refusal(Result.UNCHECKED, cause, enforcement.may_clear)

    found, waiting = _conflicts(client, enforcement, starts, reader)
    locks = [each for each in starts if each.upgrade.gate.definition.lock]
    unsure = [each for each in starts if each.unknown]
    if unsure and (found or waiting or (len(locks) > 1 and any(each.unknown for each in locks))):
        for each in unsure:
            cause = f"{NOT_TOGETHER}, because {each.unknown}"
            refusals[each.run.title] = Refusal(Result.UNCHECKED, cause)
        sure = [each for each in starts if not each.unknown]
        found, waiting = _conflicts(client, enforcement, sure, reader)
    refusals |= waiting
    runs = [replace(run, refusal=run.refusal or refusals.get(run.title)) for run in runs]
    return Report(runs, found, enforcement)


def _rollouts_started(
    runs: Sequence[DryRun], enforcement: Enforcement, reader: Reader
) -> Iterator[_StartedRollout]:
    """The writes after which an idle or a new object would be rolling out."""
    gates = [
        g for g in enforcement.gates if enforcement.calls(g) and (g.groups or g.definition.lock)
    ]
    for run in (t for t in runs if t.result in (Result.ADMITTED, Result.DENIED)):
        for gate in gates:
            for resource in gate.definition.resources:
                is_its_kind = (resource.group, resource.kind) == run.kind
                if is_its_kind and (start := _start(gate, resource, run, reader)):
                    yield start


def _start(gate: Gate, resource: Resource, run: DryRun, reader: Reader) -> _StartedRollout | None:
    write = Write(resource, run.stored, new := run.written or run.manifest.data)
    # One that is denied now will be sent again once its object is idle.
    if run.refusal:
        return _StartedRollout(run, Upgrade(gate, write, not would_be_held(gate, write, reader)))
    if not (is_covered(gate, run.stored) or is_covered(gate, new)):
        return None
    if not run.stored and Operation.CREATE not in gate.definition.operations:
        return _StartedRollout(run, Upgrade(gate, write, must_wait=False))
    if not (run.written and changes_target(gate, run)):
        return None
    decision = decide_alone(gate, write, reader, time.time())
    if not (decision and decision.rollout):
        return None
    is_strict = gate.action_in(run.manifest.namespace) is Action.DENY
    can_be_denied = is_strict and not hold_of(gate, run.written)
    if failure := decision.rollout.unread:
        return _StartedRollout(run, Upgrade(gate, write, can_be_denied), str(failure))
    is_plain = decision.starts_a_rollout and decision.change is Change.OTHER
    is_idle = decision.rollout.state in (State.COMPLETE, State.HELD, State.BLOCKED)
    return _StartedRollout(
        run, Upgrade(gate, write, can_be_denied and is_plain, takes_a_place=is_idle)
    )


def _conflicts(
    client: Client, enforcement: Enforcement, starts: Sequence[_StartedRollout], reader: Reader
) -> tuple[list[str], dict[str, Refusal]]:
    """The clashes, or else a refusal for each write whose place or lock an earlier one takes."""
    if found := list(clashes(enforcement.groups, [each.upgrade for each in starts])):
        return found, {}
    admitted = [each for each in starts if not each.run.refusal]
    upgrades = [each.upgrade for each in admitted]
    titles = {each.upgrade.member: each.run.title for each in admitted}
    waiting = {}
    for upgrade, wait in lock_waits(upgrades, reader, time.time()):
        waiting[titles[upgrade.member]] = _refusal_for(wait)
    for group in enforcement.groups.values():
        for queue in queues(group, upgrades) if group.max_concurrent else ():
            for upgrade, refusal in _left_without_a_place(
                client, enforcement, group, queue, reader
            ):
                waiting[titles[upgrade.member]] = refusal
    return [], waiting


def _left_without_a_place(
    client: Client, enforcement: Enforcement, group: Group, queue: Sequence[Upgrade], reader: Reader
) -> Iterator[tuple[Upgrade, Refusal]]:
    """The upgrades that find the group full. The first one's dry run has shown that it fits."""
    later = [(ahead, each) for ahead, each in enumerate(queue) if ahead and each.must_wait]
    if not later:
        return
    try:
        taken, named = _places_taken(client, enforcement, group, queue[-1], reader)
    except LookupFailed as failure:
        yield from ((each, _refusal_for(unchecked(group, failure))) for _, each in later)
        return
    for ahead, each in later:
        if taken + ahead >= (group.max_concurrent or 0):
            earlier = [Holder(other.member, None) for other in queue[:ahead]]
            yield (
                each,
                _refusal_for(no_place(group, [*earlier, *named]), unnamed=taken - len(named)),
            )


def _places_taken(
    client: Client, enforcement: Enforcement, group: Group, upgrade: Upgrade, reader: Reader
) -> tuple[int, Sequence[Holder]]:
    """How many places are taken, and the holders that the caller can name. Raises LookupFailed."""
    namespace = upgrade.member.namespace
    failure = LookupFailed("the webhook did not say how many of its places are taken")
    if not enforcement.is_reported:
        try:
            holders = list(
                place_holders(group, namespace, Members(upgrade.gate, reader, time.time()))
            )
            is_unknown = any(each.state is State.UNKNOWN for each in holders)
            if not (is_unknown or reader.unread_of_members):
                return len(holders), holders
        except LookupFailed as own:
            failure = own
    # The webhook may read more than the caller.
    try:
        if (taken := ask_for_places(client, group, namespace)) is not None:
            return taken, ()
    except ApiError as error:
        raise LookupFailed(str(error)) from error
    raise failure


def _refusal_for(wait: Wait, unnamed: int = 0) -> Refusal:
    if wait.failure or any(holder.state is State.UNKNOWN for holder in wait.holders):
        return Refusal(Result.UNCHECKED, f"{NOT_TOGETHER}: {messages.waiting(wait)}")
    message = f"after the release's earlier writes, {messages.waiting(wait)}"
    if unnamed:
        message += f", and {unnamed} outside this release"
    if wait.group is None:
        message += ". Upgrade them one after the other"
    return Refusal(Result.DENIED, message, may_clear=bool(wait.group), is_ours=True)
