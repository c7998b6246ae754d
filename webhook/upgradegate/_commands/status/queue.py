"""Where an object stands in its groups' queue, and why."""

import math
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache

from upgradegate._gates import GatedObject, Group, State, messages
from upgradegate._kube.objects import timestamp


class Standing(StrEnum):
    """In the order of the queue."""

    # Its failure halts a group.
    FAILED = "failed"
    RUNNING = "running"
    SOAKING = "soaking"
    HELD = "held"
    # It is held behind a failure, so no wait brings its turn.
    HALTED = "halted"


def standing_of(gated: GatedObject) -> Standing | None:
    match gated.rollout.state:
        case State.HELD:
            return Standing.HALTED if gated.halt else Standing.HELD
        case State.COMPLETE:
            return Standing.SOAKING if gated.soaks_until else None
        case State.BLOCKED:
            return Standing.FAILED if gated.halt and not gated.rollout.is_paused else None
        case State.UNKNOWN:
            return None
    return Standing.RUNNING if gated.groups else None


def in_queue_order(
    objects: Sequence[GatedObject], groups: Mapping[str, Group]
) -> list[GatedObject]:
    """Sort by standing, and the held by `after` and then by arrival. The rest keep their order."""

    @cache
    def depth(name: str) -> int:
        after = groups[name].after if name in groups else ()
        return max((1 + depth(each.group or "") for each in after), default=0)

    def place(gated: GatedObject) -> tuple[int, int, float]:
        rank = [*Standing, None].index(standing_of(gated))
        if gated.held_since is None:
            return rank, 0, 0
        return rank, max(map(depth, gated.groups), default=0), gated.held_since

    return sorted(objects, key=place)


def reasons(gated: GatedObject) -> Iterator[str]:
    """Yield the sentences that explain an object's rollout and its waits."""
    upgrade, standing, halt = gated.upgrade, standing_of(gated), gated.halt
    if standing is Standing.SOAKING and gated.soaks_until:
        is_timed = math.isfinite(gated.soaks_until)
        end = (
            f"until {timestamp(math.ceil(gated.soaks_until))}"
            if is_timed
            else "until it has stayed healthy"
        )
        yield f"it is soaking {end}"
    if gated.rollout.state is State.HELD and (halt or upgrade.wait):
        yield f"{messages.title(upgrade.current)} is held (since {gated.rollout.since})"
        if halt and not (upgrade.wait and upgrade.wait.freeze):
            upgrade = upgrade._replace(wait=halt)
        elif halt:
            yield messages.waiting(halt)
    if gated.rollout.state is not State.COMPLETE or upgrade.notes or upgrade.wait:
        yield messages.describe(upgrade, gated.rollout)
    if standing is Standing.FAILED and halt and halt.group:
        yield f"group {halt.group.name} is halted until it is fixed or rolled back"
