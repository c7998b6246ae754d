"""What groups depend on: the entries of holds, something to release each hold, and the roster."""

import time
from collections.abc import Iterable, Iterator

from upgradegate._commands.doctor.observations import REINSTALL, Level, Observation, ok, problem
from upgradegate._commands.live import served_as
from upgradegate._gates import (
    READ_LIVE,
    Config,
    Gate,
    Group,
    LeaseSettings,
    Member,
    Reader,
    covered_objects,
    hold_of,
    load_config,
    read_roster,
)
from upgradegate._kube.client import Client, resource_path
from upgradegate._kube.objects import JsonObject, namespace_of
from upgradegate._server.cluster import LiveLookup, annotated

_TIMEOUT_SECONDS = 60
_HOLDING_PATH = "/mutate/holding"


def check_holding(config: Config, configurations: Iterable[JsonObject]) -> Iterator[Observation]:
    """Report the groups whose `hold` has no effect."""
    hooks = _hooks_of(configurations)
    found = []
    enabled = {gate.name: gate for gate in config.gates}
    holding = [(g, enabled[n]) for g in config.groups if g.hold for n in g.gates if n in enabled]
    for group, gate in holding:
        if not gate.definition.hold:
            text = f"group {group.name} holds, but gate {gate.name} cannot, so it denies instead"
            fix = (
                "have its deployer try again, or give the gate a `hold` if its kind has a safe one"
            )
            found.append(Observation(Level.WARNING, text, fix))
        elif not _path_of(hooks.get(_mutating_entry(gate), {})).endswith(_HOLDING_PATH):
            text = f"group {group.name} holds nothing, as no entry of {gate.name} asks for that"
            found.append(problem(text, f"give the chart the server's groups, and {REINSTALL}"))
    for gate in config.holding_gates:
        if missing := [name for name in _entries_for(gate) if name not in hooks]:
            text = f"the holds of gate {gate.name} lack the entries {', '.join(missing)}"
            found.append(problem(text, REINSTALL))
    yield from found or [ok("the entries of holds are registered")] * bool(config.holding_gates)


def check_held_objects(
    client: Client, config: Config | None, configurations: Iterable[JsonObject]
) -> Iterator[Observation]:
    """Report each held object that nothing will release. With no config, the entries must tell."""
    hooks = _hooks_of(configurations)
    known = config or load_config(None)
    gates = [gate for gate in (*known.gates, *known.disabled_gates) if gate.definition.hold]
    draining = {gate.name for gate in (config.holding_gates if config else gates)}
    tended = [gate for gate in gates if gate.name in draining and _held_entry(gate) in hooks]
    found = []
    for gate in gates:
        for member, path in _annotated_objects(client, gate):
            if not (stored := client.find(path)):
                continue
            if not (any(hold_of(each, stored) for each in tended) if config else gate in tended):
                place = f" -n {member.namespace}" if member.namespace else ""
                fix = f"run `upgradegate release {gate.name}/{member.name}{place}`"
                found.append(problem(f"{member} is held, and nothing will release it", fix))
    yield from found or [ok("no held object is stranded")] * bool(tended)


def check_roster(client: Client, config: Config) -> Iterator[Observation]:
    if not config.groups:
        return
    leases = config.settings.leases or LeaseSettings(client.namespace)
    reader = Reader(LiveLookup(client), _TIMEOUT_SECONDS)
    roster = read_roster(leases, reader)
    dates = ((each, roster.date_of(each) if roster else 0) for each in config.groups)
    stale = [(group, at) for group, at in dates if time.time() - at >= leases.claim_seconds]
    if not stale:
        yield ok("reconcile is keeping the groups' roster")
    fix = "see that `reconcile` runs with the webhook's config, and read its log"
    for group, at in stale:
        fault = f"the roster is {time.time() - at:.0f} seconds old" if at else "there is no roster"
        fault += f" in {leases.namespace}"
        if group.soak:
            yield problem(f"{fault}, so nothing times the soak of group {group.name}", fix)
        elif (size := _size_of(group, config, reader)) > READ_LIVE:
            text = f"{fault}, so each start in group {group.name} lists its {size} members"
            yield Observation(Level.WARNING, text, fix)


def _size_of(group: Group, config: Config, reader: Reader) -> int:
    return sum(
        len(covered_objects(gate, resource, reader.find, namespace, group.labels))
        for gate in config.watched_gates
        if gate.name in group.gates
        for resource in gate.definition.resources
        for namespace in group.namespaces or [""]
    )


def _annotated_objects(client: Client, gate: Gate) -> Iterator[tuple[Member, str]]:
    for resource in gate.definition.resources:
        if served := served_as(client, resource):
            kind = resource.group, served["version"], resource.plural
            for each in annotated(client, resource_path(*kind)):
                path = resource_path(*kind, namespace_of(each), each["metadata"]["name"])
                yield Member.of(gate, resource, each), path


def _hooks_of(configurations: Iterable[JsonObject]) -> dict[str, JsonObject]:
    return {hook["name"]: hook for each in configurations for hook in each.get("webhooks", ())}


def _path_of(hook: JsonObject) -> str:
    call = hook.get("clientConfig", {})
    return str(call.get("url") or call.get("service", {}).get("path", ""))


def _mutating_entry(gate: Gate) -> str:
    return f"gate-{gate.name}.mutate.upgradegate"


def _held_entry(gate: Gate) -> str:
    return f"held.gate-{gate.name}.validate.upgradegate"


def _entries_for(gate: Gate) -> Iterator[str]:
    yield _held_entry(gate)
    rule = gate.definition.hold
    if rule and (rule.keep_status or rule.unknown_conditions):
        yield f"status.hold-{gate.name}.mutate.upgradegate"
    if rule and rule.keep_replica_sets:
        yield from (f"{name}.hold.mutate.upgradegate" for name in ("replica-sets", "recreate"))
