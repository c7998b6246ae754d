"""A write that would start a rollout on an idle object, as each reason to wait sees it."""

from collections.abc import Callable

from upgradegate._gates.emergency import emergency_of
from upgradegate._gates.gate import Gate
from upgradegate._gates.group import Group
from upgradegate._gates.hold import hold_of, lifted
from upgradegate._gates.lookup import LookupFailed, Reader
from upgradegate._gates.scope import Trace
from upgradegate._gates.state import Write, WriteScope
from upgradegate._gates.waiting.claims import ClaimStore, MustYield, OwnClaims
from upgradegate._gates.waiting.members import Members
from upgradegate._gates.waiting.wait import Member, Wait, unchecked


class Start:
    """With no `store` of claims, only the objects that are already stored count."""

    def __init__(
        self,
        gate: Gate,
        write: Write,
        reader: Reader,
        now: float,
        store: ClaimStore | None,
        trace: Trace,
    ) -> None:
        self.gate = gate
        self.write = write
        self.trace = trace
        self.member = Member.of(gate, write.resource, write.old or write.new or {})
        self.members = Members(gate, reader, now)
        self.claims = OwnClaims(store, self.member, write, self.members)
        # For the writer, if the write is admitted.
        self.warnings: list[str] = []
        self.audit: dict[str, str] = {}

    def scope(self) -> WriteScope:
        """Make the names for the gate's expressions."""
        gate, old, new = self.gate, self.write.old, self.write.new
        write = self.write._replace(new=lifted(gate, old, new)) if new else self.write
        return WriteScope(gate, write, self.members.reader, self.members.now, trace=self.trace)

    def emergency(self) -> str:
        """Say why a held object must start out of turn, or nothing."""
        is_release = self.write.new and hold_of(self.gate, self.write.old)
        return emergency_of(self.scope()) if is_release else ""

    def in_each_group(self, check: Callable[[Group], Wait | None]) -> Wait | None:
        """Return the first wait that `check` finds in a group of the object."""
        for group in self.gate.groups_of(self.write.old, self.write.new):
            try:
                if wait := check(group):
                    return wait
            except LookupFailed as failure:
                return unchecked(group, failure)
            except MustYield as marked:
                return marked.wait(group)
        return None
