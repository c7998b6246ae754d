"""`soak`: a member counts as finished only once it has stayed Complete and healthy for a time.

The roster has room for about 2,000 soaks at once. If `reconcile` has never run, a soak counts from
the start of the rollout.
"""

import math
from datetime import datetime

from upgradegate._gates.group import Group
from upgradegate._gates.record import Record
from upgradegate._gates.table import State
from upgradegate._gates.waiting.roster import Roster, Soak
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
    if state is State.HELD or not is_unseen(record, roster):
        return 0
    # With no `reconcile` to time it, a soak counts from the start of the rollout.
    return math.inf if roster else started_at(record.since) + group.soak_seconds


def end_of(soak: Soak, group: Group) -> float:
    return math.inf if soak.steady_since is None else soak.steady_since + group.soak_seconds


def is_unseen(record: Record, roster: Roster | None) -> bool:
    """Whether a rollout that must soak may have started after the roster was written."""
    as_of = roster.as_of if roster else 0
    return not record.is_returning and started_at(record.since) > max(as_of - _UNSEEN_SECONDS, 0)


def started_at(since: str) -> float:
    """Read a record's `since`, which is 0 if there is none."""
    try:
        return datetime.fromisoformat(since).timestamp()
    except ValueError:
        return 0
