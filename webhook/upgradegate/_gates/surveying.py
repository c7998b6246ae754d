"""What each gated object would say to an upgrade."""

import math
import time
from collections.abc import Iterable, Iterator

from upgradegate._gates.bulk_lookup import BulkLookup
from upgradegate._gates.coverage import each_covered, in_any_version, is_covered
from upgradegate._gates.definition import Resource
from upgradegate._gates.gate import Gate
from upgradegate._gates.lookup import Lookup
from upgradegate._gates.outlook import ClaimsSeenOnce, GatedObject, Snapshot, look_at
from upgradegate._gates.target import can_roll_out
from upgradegate._gates.waiting.claims import ClaimStore
from upgradegate._kube.objects import JsonObject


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
    # One reader and one time, so that what a group's members wait for is worked out once.
    reader, now = Snapshot(BulkLookup(lookup, timeout), math.inf), time.time()
    objects: Iterable[JsonObject]
    if only:
        named = in_any_version(gate, resource, reader.find, namespace, only)
        objects = [each for each in named if is_covered(gate, each)]
    else:
        objects = each_covered(gate, resource, reader.find, namespace, {})
    seen = ClaimsSeenOnce(claims, timeout) if claims else None
    for stored in (each for each in objects if can_roll_out(gate, each)):
        yield look_at(gate, resource, stored, reader, now, seen)
