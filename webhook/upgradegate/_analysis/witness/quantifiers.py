"""Steering `all`, `exists` and `exists_one`, by changing, adding and taking out members."""

from collections.abc import Sequence
from itertools import chain, islice

from upgradegate._analysis.witness.candidates import Candidates
from upgradegate._analysis.witness.effort import in_turns
from upgradegate._analysis.witness.expressions import Term
from upgradegate._analysis.witness.goals import WAYS_KEPT, Drafts, Fault, Goal, Goals, RuleResult
from upgradegate._analysis.witness.loops import Iteration, LoopMember
from upgradegate._analysis.witness.slots import Draft
from upgradegate._kube.cel.nodes import Node
from upgradegate._schema.write.ratchet import ABSENT

QUANTIFIERS = ("all", "exists", "exists_one")
# How many members of a list are each tried, and how many may have to change.
MOST_MEMBERS = 8
_MOST_CHANGED = 64


class Quantifiers:
    def __init__(self, goals: Goals, candidates: Candidates) -> None:
        self._goals = goals
        self._candidates = candidates

    def proposals(
        self, loop: Iteration, macro: str, predicate: Node, wanted: RuleResult, draft: Draft
    ) -> Drafts:
        if wanted is Fault.ERROR:
            absent = self._candidates.emptied(draft, loop.slot)
            return chain(absent, self.some_member(loop, predicate, wanted, draft))
        draft = self._candidates.filled(draft, loop.slot)
        decisive = macro != "all"
        if macro == "exists_one":
            found = self.members_giving(loop, predicate, True, draft)
            if len(found) > wanted:
                fewer = self._at_most(int(wanted), loop, predicate, True, draft)
                more = self.some_member(loop, predicate, True, draft, besides=found)
                return fewer if wanted else in_turns([more, fewer])
            return self.some_member(loop, predicate, True, draft)
        if wanted == decisive:
            return chain([draft], self.some_member(loop, predicate, decisive, draft))
        return self._at_most(0, loop, predicate, decisive, draft)

    def members_giving(
        self, loop: Iteration, predicate: Node, outcome: bool, draft: Draft
    ) -> list[LoopMember]:
        """An error counts as well, since it must be mended too."""
        return [
            member
            for member in loop.members(draft)
            if all(self._goals.outcome(guard, draft) is not False for guard in member.guards)
            and self._goals.outcome(Term(predicate, member.scope), draft) is not (not outcome)
        ]

    def some_member(
        self,
        loop: Iteration,
        predicate: Node,
        wanted: RuleResult,
        draft: Draft,
        besides: Sequence[LoopMember] = (),
    ) -> Drafts:
        """One more member gives `wanted`: one that is there, or else one that is added."""

        def steered(member: LoopMember, start: Draft) -> Drafts:
            guards: list[Goal] = [(guard, True) for guard in member.guards]
            return self._goals.all_of([*guards, (Term(predicate, member.scope), wanted)], start)

        taken = [member.slot for member in besides]
        members = [member for member in loop.members(draft) if member.slot not in taken]
        present = (steered(member, draft) for member in members[:MOST_MEMBERS])
        grown = loop.grown(draft, self._candidates, like=taken)
        added = (steered(loop.members(each)[-1], each) for each in grown)
        return in_turns(chain(present, added))

    def _at_most(
        self, most: int, loop: Iteration, predicate: Node, outcome: bool, draft: Draft
    ) -> Drafts:
        """Members are changed or taken out, from the last, until at most `most` give `outcome`."""
        found = self.members_giving(loop, predicate, outcome, draft)
        if len(found) <= most:
            yield draft
            return

        def turned(member: LoopMember) -> Drafts:
            plans: list[list[Goal]] = [[(Term(predicate, member.scope), not outcome)]]
            plans += [[(guard, False)] for guard in member.guards]
            yield from islice(self._goals.one_of(plans, draft), 3 * WAYS_KEPT)
            yield self._candidates.placed(draft, member.slot, ABSENT)

        if len(found) > _MOST_CHANGED:
            return
        for each in in_turns(map(turned, found[::-1][: most + 1])):
            if len(self.members_giving(loop, predicate, outcome, each)) < len(found):
                yield from islice(self._at_most(most, loop, predicate, outcome, each), 2)
