"""Claims: notes that a write has been admitted, which stand in for it until it can be seen.

Admission sees no transaction, so two writes can both find a free place. Each therefore puts a claim
in the pool by compare-and-swap, and only then looks at the members. It counts the claims that were
there before its own, so of several that come at once, the first ones pass.

A write that something else refuses may be retried for ever, and each try may yet be stored, so none
of its claims can be ignored. One that it keeps out marks it instead, and it is then denied until
its claims have expired and the other has had its turn.

A claim expires by the clock, so the replicas' clocks must agree to about a second.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple, Protocol

from upgradegate._gates.group import Group
from upgradegate._gates.lookup import LookupFailed
from upgradegate._gates.state import Write
from upgradegate._gates.waiting.members import Members
from upgradegate._gates.waiting.wait import Holder, Member, Wait
from upgradegate._kube.objects import metadata_of

_WITHDRAWAL_SECONDS = 1.0
# An object's earlier writes may still be under way, but retries must not fill the Lease.
_EARLIER_CLAIMS_KEPT = 3
_LATEST_NOTES_KEPT = 10
# A mark must outlast the claims, and the pause between two tries of the write that waits.
_LIFETIMES_OF_A_MARK = 4


class Claim(NamedTuple):
    member: Member
    # The resourceVersion that the write replaces, or None if it creates. Once the object has
    # any other, the write has either been stored or must come through admission again.
    # An empty one stands for a rollout that was already stored.
    replaces: str | None
    expires: float
    is_shared: bool = False
    # An earlier write in place of the same version was admitted, and not stored.
    is_repeat: bool = False
    # If set, this takes no place. It is a mark that its member must let this object go first.
    yields_to: str = ""

    def competes_with(self, other: "Claim") -> bool:
        is_compatible = other.yields_to or (self.is_shared and other.is_shared)
        return other.member != self.member and not is_compatible


class MustYield(Exception):
    """The write has kept another out with claims that came to nothing."""

    def wait(self, group: Group | None) -> Wait:
        reason = (
            "its earlier tries were admitted but never stored, as when another webhook refuses "
            "them, so an upgrade that they kept waiting goes first"
        )
        return Wait(reason, "in a few minutes", group)


Revision = Callable[[list[Claim]], list[Claim] | None]


class ClaimStore(Protocol):
    """Pools of claims, shared by every worker of every replica."""

    lifetime: float

    def read(self, pool: str, timeout: float) -> list[Claim]:
        """Return a pool's unexpired claims. Raises LookupFailed."""

    def revise(self, pool: str, revision: Revision, timeout: float) -> None:
        """Replace a pool's unexpired claims with what `revision` gives, unless that is None.

        It is called again if they have changed meanwhile. Raises LookupFailed.
        """


class PrivateClaims:
    """A store for trying writes out in turn. Nobody else sees it, and nothing in it expires."""

    lifetime = math.inf

    def __init__(self) -> None:
        self._pools: dict[str, list[Claim]] = {}

    def read(self, pool: str, timeout: float) -> list[Claim]:
        return self._pools.get(pool, [])

    def revise(self, pool: str, revision: Revision, timeout: float) -> None:
        if (revised := revision(self.read(pool, timeout))) is not None:
            self._pools[pool] = revised


class OwnClaims:
    """The claims of one write. A dry run looks at the others', and makes none."""

    def __init__(
        self, store: ClaimStore | None, member: Member, write: Write, members: Members
    ) -> None:
        self.store = store
        self.pools: list[str] = []
        self._members = members
        # For each pool, the members that repeat a claim which is in this write's way.
        self._repeaters: dict[str, set[Member]] = {}
        self._only_looks = write.is_dry_run or write.new is None
        expires = members.now + (store.lifetime if store else 0)
        self._claim = Claim(member, metadata_of(write.old).get("resourceVersion"), expires)

    def add(
        self,
        pool: str,
        limit: int,
        holds: Callable[[Holder], bool],
        *,
        group: Group | None = None,
        is_shared: bool = False,
    ) -> list[Holder]:
        """Claim a place unless `limit` are taken, and return those who came first.

        Raises LookupFailed or MustYield.
        """
        if self.store is None:
            return []
        # Claimants are looked up before the swap, for which every write to the Lease queues.
        seen = self.store.read(pool, self._members.reader.remaining())
        members = self._members.afresh()
        holding: dict[Member, Holder] = {}
        own = [claim for claim in seen if claim.member == self._claim.member]
        if any(claim.yields_to for claim in own):
            raise MustYield
        is_repeat = any(claim.replaces == self._claim.replaces for claim in own)
        ours = self._claim._replace(is_shared=is_shared, is_repeat=is_repeat)
        marks = (claim for claim in seen if claim.yields_to == str(ours.member))
        spent = {*own[_EARLIER_CLAIMS_KEPT:], *marks}
        for claim in filter(ours.competes_with, seen):
            if (holder := members.find(claim.member, group, claim.replaces)) and holds(holder):
                holding[claim.member] = holder
                if claim.is_repeat and holder.state is None:
                    self._repeaters.setdefault(pool, set()).add(claim.member)
            else:
                spent.add(claim)
            if len(holding) == limit:
                break
        ahead = list(holding.values())

        def with_ours(claims: list[Claim]) -> list[Claim] | None:
            # A claim that has come since the first look is for a write just admitted.
            kept = [claim for claim in claims if claim not in spent]
            rivals = dict.fromkeys(claim.member for claim in filter(ours.competes_with, kept))
            ahead[:] = (holding.get(member, Holder(member, None)) for member in rivals)
            return [ours, *kept] if len(ahead) < limit else None

        if len(ahead) < limit and not self._only_looks:
            self.store.revise(pool, with_ours, members.reader.remaining())
            if len(ahead) < limit:
                self.pools.append(pool)
        return ahead

    def note(self, pool: str) -> None:
        """Add the claim to a pool that has no limit, and keeps the latest. Raises LookupFailed."""
        if self.store and not self._only_looks:
            timeout = self._members.reader.remaining()
            self.store.revise(pool, lambda old: [self._claim, *old][:_LATEST_NOTES_KEPT], timeout)

    def members_in(self, pool: str) -> list[Member]:
        """Return the other objects with a claim in a pool. Raises LookupFailed."""
        claims = self.store.read(pool, self._members.reader.remaining()) if self.store else []
        return [each.member for each in claims if each.member != self._claim.member]

    def concede(self, pool: str, in_favour_of: Iterable[Member] = ()) -> None:
        """Leave a full pool, and mark those who only repeat their claims there."""
        member, expires = self._claim.member, self._claim.expires
        repeaters = set() if self._only_looks else self._repeaters.get(pool, set())
        until = self._members.now + _LIFETIMES_OF_A_MARK * (
            self.store.lifetime if self.store else 0
        )

        def conceded(claims: list[Claim]) -> list[Claim]:
            kept = [each for each in self._without_ours(claims) if each.yields_to != str(member)]
            unclaimed = set(in_favour_of) - {each.member for each in kept if not each.yields_to}
            unmarked = repeaters - {each.member for each in kept if each.yields_to}
            return [
                *kept,
                *(Claim(each, "", expires) for each in sorted(unclaimed)),
                *(Claim(each, "", until, yields_to=str(member)) for each in sorted(unmarked)),
            ]

        if pool in self.pools or repeaters:
            self._leave(pool, conceded)

    def withdraw_all(self) -> None:
        """Take back every claim of a write that is denied."""
        for pool in self.pools[::-1]:
            self._leave(pool, self._without_ours)

    def _without_ours(self, claims: list[Claim]) -> list[Claim]:
        ours = self._claim.member, self._claim.expires
        return [each for each in claims if (each.member, each.expires) != ours]

    def _leave(self, pool: str, revision: Revision) -> None:
        assert self.store
        self.pools = [each for each in self.pools if each != pool]
        # If this fails, the claim expires.
        with suppress(LookupFailed):
            self.store.revise(pool, revision, _WITHDRAWAL_SECONDS)
