"""What each gated object would say to an upgrade."""

import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from upgradegate._gates.coverage import covered_objects, in_any_version, is_covered
from upgradegate._gates.decision import Decision, decide
from upgradegate._gates.definition import Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.lookup import Lookup, Reader
from upgradegate._gates.state import Rollout, Write
from upgradegate._gates.target import can_roll_out


class GatedObject(NamedTuple):
    gate: Gate
    kind: str
    # With its namespace, if it has one.
    name: str
    upgrade: Decision
    rollout: Rollout
    groups: tuple[str, ...]

    @property
    def namespace(self) -> str:
        return self.name.rpartition("/")[0]


def survey(
    gate: Gate,
    resource: Resource,
    lookup: Lookup,
    timeout: float,
    *,
    namespace: str = "",
    only: str | None = None,
) -> Iterator[GatedObject]:
    """Ask about every object, or the one called `only`. Raises LookupFailed."""
    find = partial(lookup.find, timeout=timeout)
    if only:
        named = in_any_version(gate, resource, find, namespace, only)
        objects = [each for each in named if is_covered(gate, each)]
    else:
        objects = covered_objects(gate, resource, find, namespace, {})
    # Each member of a group looks at all the others, so members share their lookups.
    for_members = Reader(lookup, timeout)
    for stored in (each for each in objects if can_roll_out(gate, each)):
        metadata = stored["metadata"]
        name = "/".join(metadata[key] for key in ("namespace", "name") if key in metadata)
        groups = tuple(group.name for group in gate.groups_of(stored, None))
        reader = for_members if groups else Reader(lookup, timeout)
        upgrade = decide(gate, Write(resource, stored), reader, time.time())
        assert upgrade and upgrade.rollout
        yield GatedObject(gate, resource.kind, name, upgrade, upgrade.rollout, groups)
