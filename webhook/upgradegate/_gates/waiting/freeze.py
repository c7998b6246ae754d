"""Freezes: those of the object's namespace and of the installation's keep it from starting.

A Freeze denies, and holds nothing. A deployer's wait would time out, and the release's other
objects would be live for days.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from upgradegate._gates.freezes import (
    FREEZES,
    Freeze,
    cluster_wide_namespace,
    freeze_name,
    freeze_selects,
    opening_of,
    read_freeze,
    span_until,
)
from upgradegate._gates.gate import Gate
from upgradegate._gates.lookup import LookupFailed, Reader
from upgradegate._gates.state import Write
from upgradegate._gates.waiting.start import Start
from upgradegate._gates.waiting.wait import Wait
from upgradegate._kube.objects import JsonObject, namespace_of


def wait_for_freezes(start: Start) -> Wait | None:
    return frozen(start.gate, start.write, start.members.reader, start.members.now)


def frozen(gate: Gate, write: Write, reader: Reader, now: float) -> Wait | None:
    """Return the wait of a write, were it to start a rollout."""
    objects = [each for each in (write.old, write.new) if each]
    wide, own = cluster_wide_namespace(gate.leases), namespace_of(objects[0])
    try:
        stored = reader.once((FREEZES.plural, wide, own), lambda: _stored(reader, wide, own))
    except LookupFailed as failure:
        return Wait("Freezes cannot be checked, because", failure=failure)

    covering = []
    for source in stored:
        try:
            if freeze_selects(source, gate, objects):
                covering.append(read_freeze(source))
        except ValueError as error:
            name = freeze_name(source)
            reason = f"Freeze {name} counts as in force, because it is invalid:"
            return Wait(reason, "when that is mended", freeze=name, quote=str(error))
    if not (in_force := [each for each in covering if each.is_in_force(now)]):
        return None
    # A survey asks for many objects, and a search that finds no opening is slow.
    return _wait(in_force, reader.once(tuple(covering), lambda: opening_of(covering, now)))


def _stored(reader: Reader, wide: str, own: str) -> Sequence[JsonObject]:
    """List both namespaces at once, so that an upgrade waits for one answer."""
    if own in ("", wide):
        return reader.find(replace(FREEZES, namespace=wide))
    with ThreadPoolExecutor(1) as thread:
        local = thread.submit(reader.find, replace(FREEZES, namespace=own))
        return [*reader.find(replace(FREEZES, namespace=wide)), *local.result()]


def _wait(in_force: list[Freeze], opening: float | None) -> Wait:
    first, others = in_force[0], len(in_force) - 1
    more = f" (and {others} more)" if others else ""
    span, ends = span_until(opening), "when that is lifted" if opening is None else "then"
    reason = f"upgrades are frozen {span}, by Freeze {first.name}{more}{':' * bool(first.reason)}"
    return Wait(reason, ends, until=opening, freeze=first.name, quote=first.reason)
