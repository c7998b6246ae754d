"""`soak`: a member counts as finished only once it has stayed Complete and healthy for a time.

The roster has room for about 2,000 soaks at once. If `reconcile` has never run, a soak counts from
the start of the rollout.
"""

import math
from datetime import datetime

from upgradegate._gates.group import Group
from upgradegate._gates.record import Record
from upgradegate._gates.table import State
from upgradegate._gates.waiting.roster import Roster, Soak, known_until
from upgradegate._gates.waiting.wait import Member

# A record's time has whole seconds, and a watch lags.
_UNSEEN_SECONDS = 5


def end_of_soak(
    group: Group, member: Member, state: State, record: Record, roster: Roster | None
) -> float:
    """Return when a Complete or Held member's soak ends or ended. Infinity if that is unknown."""
    seen = roster.soaks.get(member) if roster else None
    # A held object still runs its previous target.
    if seen and (state is State.HELD or seen.start == record.since):
        return end_of(seen, group)
    as_of = known_until(roster, member)
    if state is State.HELD or record.is_returning or not is_unseen(record.since, as_of):
        return 0
    # With no `reconcile` to time it, a soak counts from the start of the rollout.
    return math.inf if as_of else started_at(record.since) + group.soak_seconds


def end_of(soak: Soak, group: Group) -> float:
    return math.inf if soak.steady_since is None else soak.steady_since + group.soak_seconds


def is_unseen(since: str, as_of: float) -> bool:
    """Whether a rollout may have started after the time up to which it was watched."""
    return started_at(since) > max(as_of - _UNSEEN_SECONDS, 0)


def started_at(since: str) -> float:
    """Read a record's `since`, which is 0 if there is none."""
    try:
        return datetime.fromisoformat(since).timestamp()
    except ValueError:
        return 0
