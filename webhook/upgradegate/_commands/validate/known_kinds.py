"""What the given CRDs suggest about a kind that none of them defines."""

from collections import defaultdict
from collections.abc import Iterable

from upgradegate._kube.files.spelling import did_you_mean

# Shorter kinds are often one letter apart by design, as Role and Rule are.
_SHORTEST_MISSPELT = 5
# A comparison with every kind of a larger group would make a run quadratic.
_MOST_COMPARED = 20


class KnownKinds:
    def __init__(self, groups_and_kinds: Iterable[tuple[str, str]]) -> None:
        self._groups: dict[str, str] = {}
        self._kinds: dict[str, list[str]] = defaultdict(list)
        self._by_slip: dict[tuple[str, str], str] = {}
        for group, kind in groups_and_kinds:
            self._groups.setdefault(kind, group)
            self._kinds[group].append(kind)
            self._by_slip |= {(group, slip): kind for slip in _slips(kind)}

    def group_of(self, kind: str) -> str:
        return self._groups.get(kind, "")

    def misspelt(self, group: str, kind: str) -> str:
        """The kind that this is surely a slip for. A group may have CRDs that were not given."""
        return next(filter(None, (self._by_slip.get((group, slip)) for slip in _slips(kind))), "")

    def suggestion(self, group: str, kind: str) -> str:
        kinds = self._kinds.get(group, [])
        return did_you_mean(kind, kinds) if len(kinds) <= _MOST_COMPARED else ""


def _slips(kind: str) -> list[str]:
    """Two kinds share one of these if a small letter was added, lost, changed or moved.

    Capitals and digits tell real kinds apart, such as TCPRoute and UDPRoute.
    """
    if not _SHORTEST_MISSPELT <= len(kind) <= 63:
        return [kind.lower()]
    shorter = (kind[:at] + kind[at + 1 :] for at, letter in enumerate(kind) if letter.islower())
    return [each.lower() for each in (kind, *shorter)]
