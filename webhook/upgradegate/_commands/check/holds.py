"""The writes of a release that a group would hold, and what would keep them held."""

import time
from collections.abc import Sequence
from dataclasses import replace

from upgradegate._commands.check.results import DryRun, changes_target
from upgradegate._commands.live import Enforcement, with_told_turns
from upgradegate._gates import (
    Gate,
    GatedObject,
    Member,
    Reader,
    Write,
    WriteScope,
    hold_of,
    holding_groups,
    look_at,
    messages,
    obstacle_to_holding,
)
from upgradegate._kube.client import Client
from upgradegate._server.admission import harm_of_refusing


def would_be_held(gate: Gate, write: Write, reader: Reader) -> bool:
    """Whether a write that is denied now would be held, once nothing else is against it."""
    if not holding_groups(gate, write):
        return False
    obstacle = obstacle_to_holding(WriteScope(gate, write, reader, time.time()))
    return not (obstacle or harm_of_refusing(write.old, write.new or {}, reader))


def with_holds(
    client: Client, enforcement: Enforcement, runs: Sequence[DryRun], reader: Reader
) -> list[DryRun]:
    """Mark each admitted write that is stored with a hold, and warn if its turn cannot come."""
    runs, upgraded = list(runs), set()
    held: dict[int, GatedObject] = {}
    for index, run in enumerate(runs):
        for gate, resource in enforcement.gates_of(run.kind) if run.stored and run.written else ():
            if changes_target(gate, run):
                upgraded.add(Member.of(gate, resource, run.stored))
            if hold := hold_of(gate, run.written):
                # The webhook's warning says the same.
                warnings = tuple(each for each in run.warnings if hold.reason not in each)
                runs[index] = replace(run, held_until=hold.reason, warnings=warnings)
                held[index] = look_at(gate, resource, run.stored, reader, time.time())
    if not (objects := list(held.values())):
        return runs
    told = with_told_turns(client, enforcement, objects, objects[0].namespace or client.namespace)
    for index, gated in zip(held, told, strict=True):
        if warning := _why_it_may_stay_held(gated, upgraded):
            runs[index] = replace(runs[index], warnings=(*runs[index].warnings, warning))
    return runs


def _why_it_may_stay_held(gated: GatedObject, upgraded: set[Member]) -> str:
    halt, wait = gated.halt, gated.upgrade.wait
    if not halt:
        return f"its group may be halted: {messages.waiting(wait)}" if wait and wait.failure else ""
    if halt.holders and upgraded.issuperset(each.member for each in halt.holders):
        return ""
    return (
        f"{messages.waiting(halt)}. Unless this release fixes that or rolls it back, the hold will "
        "not end, and a deployer that waits will time out"
    )
