"""Steering `all`, `exists` and `exists_one`, by editing the list or map that they run over."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from upgradegate._analysis.rules import syntax_tree
from upgradegate._analysis.witness.candidates import Candidates
from upgradegate._analysis.witness.drafts import Draft, Slot
from upgradegate._analysis.witness.effort import LONGEST_LIST, round_robin
from upgradegate._analysis.witness.goals import (
    WAYS_KEPT,
    Binding,
    Drafts,
    Evaluator,
    Fault,
    Fixed,
    Goal,
    Goals,
    RuleResult,
    Term,
    unbound,
)
from upgradegate._kube.cel import Comprehension, Node
from upgradegate._schema.write import ABSENT

# Read by its key, a map's value is still found once the key is changed.
_ENTRY = syntax_tree("map[key]")


class LoopMember(NamedTuple):
    """An item or an entry. The macro sees it, through `scope`, only if all of `guards` hold."""

    slot: Slot
    scope: dict[str, Binding]
    guards: list[Term]


class Iteration(NamedTuple):
    """A macro over a slot. `stages` ends with it, after any `filter` and `map` that feed it."""

    slot: Slot
    stages: list[tuple[Term, Comprehension]]

    def members(self, draft: Draft) -> list[LoopMember]:
        held = self.slot.read(draft)
        if type(held) is list:
            return [self._member(index, Fixed(index)) for index in range(len(held))]
        keys = enumerate(held if type(held) is dict else ())
        return [self._member(key, self.slot.key(position)) for position, key in keys]

    def grown(
        self, draft: Draft, candidates: Candidates, like: Sequence[Slot] = ()
    ) -> Iterator[Draft]:
        """Drafts whose last member is new: a copy of one in `like`, a different one, or two."""
        node, held = self.slot.node, self.slot.read(draft)
        if node.type != "array":
            held = held if type(held) is dict else {}
            larger = (candidates.resized(node, held, len(held) + more) for more in (1, 2))
            options = [each for each in larger if each]
        else:
            held = held if type(held) is list else []
            new = list(islice(candidates.new_items(node, held), 2))
            options = [[*held, slot.read(draft)] for slot in like[:1]]
            options += [held + new[:1], held + (held[-1:] or new[:1] * 2)]
            options += [] if held else [new]
        for option in options:
            if len(option) > len(held):
                yield candidates.placed(draft, self.slot, option)

    def with_copies(self, draft: Draft, member: Slot, count: int, candidates: Candidates) -> Draft:
        held: Any = self.slot.read(draft)
        if type(held) is not list or not 0 < count < LONGEST_LIST // 100:
            return draft
        return candidates.placed(draft, self.slot, held + [member.read(draft)] * count)

    def _member(self, part: str | int, key: Binding) -> LoopMember:
        slot = self.slot.child(part)
        element: Binding = slot if isinstance(part, int) else key
        entry = Term(_ENTRY, {"map": self.slot, "key": key})
        guards: list[Term] = []
        scope: dict[str, Binding] = {}
        for position, (term, macro) in enumerate(self.stages, 1):
            is_pair = len(macro.variables) == 2
            values = (key, element if isinstance(part, int) else entry) if is_pair else (element,)
            scope = {**term.scope, **dict(zip(macro.variables, values, strict=True))}
            if position < len(self.stages):
                guards += [Term(macro.predicate, scope)] if macro.predicate else []
                element = Term(macro.transform, scope) if macro.transform else element
        return LoopMember(slot, scope, guards)


def loop_of(term: Term, evaluator: Evaluator, draft: Draft) -> Iteration | None:
    """Trace a macro back to its list or map. None if it runs over something computed."""
    macro = term.expression
    if not isinstance(macro, Comprehension):
        return None
    source = unbound(term.part(macro.range))
    if slot := evaluator.slot(source, draft):
        return Iteration(slot, [(term, macro)]) if slot.node.type in ("array", "object") else None
    inner = loop_of(source, evaluator, draft)
    return inner and Iteration(inner.slot, [*inner.stages, (term, macro)])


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
                return fewer if wanted else round_robin([more, fewer])
            return self.some_member(loop, predicate, True, draft)
        if wanted == decisive:
            return chain([draft], self.some_member(loop, predicate, decisive, draft))
        return self._at_most(0, loop, predicate, decisive, draft)

    def members_giving(
        self, loop: Iteration, predicate: Node, outcome: bool, draft: Draft
    ) -> list[LoopMember]:
        """Return the members whose predicate has this outcome, or an error, to be mended too."""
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
        """Yield drafts in which one more member, present or added, gives `wanted`."""

        def steered(member: LoopMember, start: Draft) -> Drafts:
            guards: list[Goal] = [(guard, True) for guard in member.guards]
            return self._goals.all_of([*guards, (Term(predicate, member.scope), wanted)], start)

        taken = [member.slot for member in besides]
        members = [member for member in loop.members(draft) if member.slot not in taken]
        present = (steered(member, draft) for member in members[:MOST_MEMBERS])
        grown = loop.grown(draft, self._candidates, like=taken)
        added = (steered(loop.members(each)[-1], each) for each in grown)
        return round_robin(chain(present, added))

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
        for each in round_robin(map(turned, found[::-1][: most + 1])):
            if len(self.members_giving(loop, predicate, outcome, each)) < len(found):
                yield from islice(self._at_most(most, loop, predicate, outcome, each), 2)
