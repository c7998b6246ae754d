"""What `check` could not see. It makes an object unchecked wherever it could change the answer."""

import time
from collections.abc import Sequence
from dataclasses import replace

from upgradegate._commands.check.results import DryRun, changes_target
from upgradegate._commands.live import Enforcement, with_told_turns
from upgradegate._gates import (
    Action,
    Answer,
    FailurePolicy,
    Reader,
    is_covered,
    look_at,
)
from upgradegate._kube.client import Client
from upgradegate._kube.objects import JsonObject, metadata_of
from upgradegate._schema.metadata import LAST_APPLIED

NOT_TOGETHER = "it was not checked together with the release's other writes"


def resolve_doubt(run: DryRun, enforcement: Enforcement, reader: Reader, client: Client) -> DryRun:
    """Make a doubtful dry run unchecked, or only warn of it where any write would pass."""
    if not run.doubt:
        return run
    if enforcement.judges_the_caller and run.stored:
        is_custom = any(run.kind in each.kinds for each in enforcement.custom.values())
        if is_custom or not enforcement.is_known_in(run.manifest.namespace):
            return run.unchecked(run.doubt, may_clear=enforcement.may_clear)
        for gate, resource in enforcement.gates_of(run.kind):
            is_strict = gate.action_in(run.manifest.namespace) is Action.DENY
            if not (is_strict and is_covered(gate, run.stored)):
                continue
            if enforcement.is_down and enforcement.failure_policy(gate) is FailurePolicy.FAIL:
                return run.unchecked(run.doubt, may_clear=True)
            if gate.definition.lock or gate.groups_of(run.stored, run.written):
                return run.unchecked(run.doubt)
            gated = look_at(gate, resource, run.stored, reader, time.time())
            asked_in = gated.namespace or client.namespace
            [gated] = with_told_turns(client, enforcement, [gated], asked_in)
            if gated.upgrade.answer is Answer.DENY:
                return run.unchecked(run.doubt, may_clear=True)
    return replace(run, warnings=(*run.warnings, run.doubt))


def hidden_waits(runs: Sequence[DryRun], enforcement: Enforcement) -> dict[str, str]:
    """The writes that may wait for a group or a lock that cannot be seen, with the cause."""
    causes = {}
    for run in (each for each in runs if not each.refusal):
        if not enforcement.is_known_in(run.manifest.namespace):
            if _may_start_a_rollout(run, enforcement):
                causes[run.title] = f"{NOT_TOGETHER}: {enforcement.why_unknown}"
        elif name := _custom_gate_that_queues(run, enforcement):
            causes[run.title] = (
                f"{NOT_TOGETHER}: the custom gate {name} cannot be read. Pass it with --config"
            )
    return causes


def is_changed(run: DryRun) -> bool:
    return not run.written or _content(run.written) != _content(run.stored)


def _may_start_a_rollout(run: DryRun, enforcement: Enforcement) -> bool:
    """Whether it could, given that its namespace may be opted in and its kind have a gate."""
    if gates := enforcement.gates_of(run.kind):
        return not run.written or any(changes_target(gate, run) for gate, _ in gates)
    built_in = {gate.name for gate in enforcement.gates}
    has_custom = enforcement.registered is None or not built_in >= enforcement.registered.keys()
    return has_custom and bool(run.stored) and is_changed(run)


def _custom_gate_that_queues(run: DryRun, enforcement: Enforcement) -> str:
    groups = enforcement.groups.values()
    in_groups = {name for group in groups for name in group.gates}
    in_groups |= {each.gate for group in groups for each in group.after if each.gate}
    for name, gate in enforcement.custom.items():
        takes_a_lock = gate.has_a_lock and (run.stored or gate.gates_creates)
        if run.kind in gate.kinds and (name in in_groups or takes_a_lock) and is_changed(run):
            return name
    return ""


def _content(source: JsonObject) -> JsonObject:
    metadata = metadata_of(source)
    annotations = {**(metadata.get("annotations") or {}), LAST_APPLIED: ""}
    return {**source, "metadata": (metadata.get("labels"), annotations), "status": None}
