"""What each gated object would say to an upgrade."""

import time
from collections.abc import Iterator
from functools import partial

from upgradegate._gates.coverage import covered_objects, in_any_version, is_covered
from upgradegate._gates.definition import Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.lookup import Lookup, Reader
from upgradegate._gates.outlook import ClaimsSeenOnce, GatedObject, Snapshot, look_at
from upgradegate._gates.target import can_roll_out
from upgradegate._gates.waiting.claims import ClaimStore


def survey(
    gate: Gate,
    resource: Resource,
    lookup: Lookup,
    timeout: float,
    *,
    namespace: str = "",
    only: str | None = None,
    claims: ClaimStore | None = None,
) -> Iterator[GatedObject]:
    """Ask about every object, or the one called `only`. Raises LookupFailed."""
    find = partial(lookup.find, timeout=timeout)
    if only:
        named = in_any_version(gate, resource, find, namespace, only)
        objects = [each for each in named if is_covered(gate, each)]
    else:
        objects = covered_objects(gate, resource, find, namespace, {})
    # Each member of a group looks at all the others, so members share their lookups.
    for_members = Snapshot(lookup, timeout)
    seen = ClaimsSeenOnce(claims, timeout) if claims else None
    for stored in (each for each in objects if can_roll_out(gate, each)):
        reader = for_members if gate.groups_of(stored, None) else Reader(lookup, timeout)
        yield look_at(gate, resource, stored, reader, time.time(), seen)
