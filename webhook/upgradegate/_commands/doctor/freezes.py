"""Whether Freezes can be made and understood, and which are in force."""

import time
from collections.abc import Iterator

from upgradegate._commands.doctor.observations import REINSTALL, Level, Observation, ok, problem
from upgradegate._commands.live import served_as
from upgradegate._gates import (
    FREEZES,
    Collection,
    Config,
    freeze_name,
    gates_named_by,
    opening_of,
    read_freeze,
    span_until,
)
from upgradegate._kube.client import Client, resource_path
from upgradegate._kube.objects import JsonObject, metadata_of, namespace_of


def check_freezes(client: Client, config: Config | None) -> Iterator[Observation]:
    resource = Collection(group=FREEZES.group, plural=FREEZES.plural, versions=(FREEZES.version,))
    if not served_as(client, resource):
        text = f"the CRD {FREEZES.plural}.{FREEZES.group} is missing, so nothing can be frozen"
        yield problem(text, f"{REINSTALL}. One release must have freezes.installCrd=true")
        return
    stored = client.items(resource_path(FREEZES.group, FREEZES.version, FREEZES.plural), {})
    found = [each for source in stored for each in _observe(source, config, time.time())]
    yield from found or [ok("no Freeze is in force")]


def _observe(source: JsonObject, config: Config | None, now: float) -> Iterator[Observation]:
    name = freeze_name(source)
    edit = f"`kubectl -n {namespace_of(source)} edit freeze {metadata_of(source)['name']}`"
    try:
        freeze, gates = read_freeze(source), gates_named_by(source)
    except ValueError as error:
        text = f"Freeze {name} counts as in force, because it is invalid: {error}"
        yield problem(text, f"mend it with {edit}")
        return
    for gate in gates:
        if config and all(gate != each.name for each in config.gates):
            text = f"Freeze {name} names the gate {gate}, which is not enabled"
            yield Observation(Level.WARNING, text, f"correct spec.gates with {edit}")
    if freeze.is_in_force(now):
        span = span_until(opening_of([freeze], now))
        yield Observation(Level.WARNING, f"Freeze {name} is in force {span}: {freeze.reason}")
