"""Edits that make a rule true, false or an error, found by walking its syntax tree.

Logic and quantifiers are taken apart into smaller goals. Anything else is left to probing.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from upgradegate._analysis.rules import QUANTIFIERS, is_condition, operands, reads_old_self, within
from upgradegate._analysis.witness.candidates import Candidates, is_scalar
from upgradegate._analysis.witness.clues import Clues, Spared, clues_in
from upgradegate._analysis.witness.drafts import Draft, Slot
from upgradegate._analysis.witness.effort import Effort, distinct, key_of, round_robin
from upgradegate._analysis.witness.goals import (
    WAYS_KEPT,
    Drafts,
    Evaluator,
    Fault,
    Goal,
    Goals,
    RuleResult,
    Term,
    unbound,
)
from upgradegate._analysis.witness.quantifiers import (
    MOST_MEMBERS,
    Quantifiers,
    loop_of,
)
from upgradegate._analysis.witness.scalars import near
from upgradegate._kube.cel import Call, Comprehension, Node, Select
from upgradegate._schema.write import ABSENT


class Steering:
    def __init__(self, candidates: Candidates, effort: Effort, spared: Spared) -> None:
        self._goals = Goals(Evaluator(candidates.version, effort), self._proposals)
        self._candidates = candidates
        self._quantifiers = Quantifiers(self._goals, candidates)
        self._probing = _Probing(self._goals, candidates, spared)

    def has_outcome(self, rule: Term, wanted: RuleResult, draft: Draft) -> bool:
        """Return whether the rule runs in this draft, and has the outcome."""
        slot = rule.scope["self"]
        is_run = isinstance(slot, Slot) and slot.read(draft) not in (ABSENT, None)
        return is_run and self._goals.outcome(rule, draft) is wanted

    def rule_ways(self, rule: Term, wanted: RuleResult, draft: Draft) -> Drafts:
        """Drafts in which a whole rule has this outcome."""
        is_scalar_rule = _is_on_scalar(rule)
        if not is_scalar_rule or reads_old_self(rule.expression):
            yield from self._goals.ways(rule, wanted, draft)
        elif self._goals.outcome(rule, draft) is wanted:
            yield draft
        if is_scalar_rule:
            # Parts that read the same value cannot be met one by one.
            yield from self._probing.ways(rule, wanted, draft)

    def ways_apart(self, rule: Term, variant: Node, guide: Node, draft: Draft) -> Drafts:
        """Drafts that meet the guide, in which the rule and its variant may well disagree."""
        plans: list[list[Goal]] = [
            [(rule, wanted), (rule.part(variant), not wanted)] for wanted in (True, False)
        ]
        starts = []
        for start in islice(self.rule_ways(rule.part(guide), True, draft), WAYS_KEPT):
            starts.append(start)
            yield start
        # Inside a loop, a guide speaks of one member, and the others may yet decide.
        if any(isinstance(part, Comprehension) for part in within(rule.expression)):
            yield from round_robin(self._goals.one_of(plans, start) for start in starts)

    def _proposals(self, term: Term, wanted: RuleResult, draft: Draft) -> Drafts:
        match term.expression:
            case Call(function="!_", args=[operand]):
                opposite = wanted if wanted is Fault.ERROR else not wanted
                return self._goals.ways(term.part(operand), opposite, draft)
            case Call(function="_&&_" | "_||_" as function, args=[left, right]):
                plans = _plans(term.part(left), term.part(right), function == "_||_", wanted)
                return self._goals.one_of(plans, draft)
            case Call(function="_?_:_", args=[condition, then, otherwise]):
                test = term.part(condition)
                plans = [[(test, True), (term.part(then), wanted)]]
                plans.append([(test, False), (term.part(otherwise), wanted)])
                if self._goals.outcome(test, draft) is False:
                    plans.reverse()
                return self._goals.one_of(
                    plans + [[(test, wanted)]] * (wanted is Fault.ERROR), draft
                )
            case Select(operand=operand, field=field, test_only=True) if wanted is not Fault.ERROR:
                if slot := self._goals.evaluator.field(term.part(operand), field, draft):
                    return self._presence(slot, wanted, draft)
            case Comprehension(macro=macro, predicate=predicate) if macro in QUANTIFIERS:
                if predicate and (loop := loop_of(term, self._goals.evaluator, draft)):
                    return self._quantifiers.proposals(loop, macro, predicate, wanted, draft)
        return self._probing.ways(term, wanted, draft)

    def _presence(self, slot: Slot, wanted: bool, draft: Draft) -> Drafts:
        if wanted:
            yield self._candidates.filled(draft, slot)
        elif slot.parent:
            held = self._candidates.filled(draft, slot.parent)
            yield self._candidates.placed(held, slot, ABSENT)
            yield from self._candidates.emptied(held, slot)


def _plans(left: Term, right: Term, decisive: bool, wanted: RuleResult) -> list[list[Goal]]:
    """Return the ways to give `&&` or `||` an outcome. A decisive side hides the other's error."""
    if wanted is decisive:
        return [[(left, wanted)], [(right, wanted)]]
    if wanted is Fault.ERROR:
        sides = ((left, right), (right, left))
        return [[(other, not decisive), (one, wanted)] for one, other in sides] + [
            [(left, wanted), (right, wanted)]
        ]
    return [[(left, wanted), (right, wanted)]]


# How many drafts that an edit did not bring to the goal get a further edit.
_DETOURS = 12


class _Probing:
    def __init__(self, goals: Goals, candidates: Candidates, spared: Spared) -> None:
        self._goals = goals
        self._candidates = candidates
        self._quantifiers = Quantifiers(goals, candidates)
        self._spared = spared

    def ways(self, term: Term, wanted: RuleResult, draft: Draft) -> Drafts:
        """Tries one edit, and if none will do, a few in a row."""
        yield from self._by_filling_lists(term, wanted, draft)
        whole = draft
        for slot in self._slots_read(term, draft):
            whole = self._candidates.filled(whole, slot)
        starts = [whole]
        if whole is not draft and Fault.ERROR not in (wanted, self._goals.outcome(term, draft)):
            starts.insert(0, draft)
        seen = {key_of(start) for start in starts}
        first_starts, is_found = len(starts), False
        for detour in range(_DETOURS):
            if not starts or (is_found and detour >= first_starts):
                return
            start = starts.pop(0)
            if start is not draft and self._goals.outcome(term, start) is wanted:
                is_found = True
                yield start
            misses: list[Draft] = []
            for each in self._edits(term, wanted, start, misses):
                is_found = True
                yield each
            if wanted is not Fault.ERROR and not self._reads_one_scalar(term, start):
                fresh = [each for each in distinct(misses) if key_of(each) not in seen]
                seen.update(map(key_of, fresh))
                starts += fresh
                if detour + 1 >= first_starts and not is_found:
                    starts.sort(key=partial(self._distance, term))

    def _distance(self, term: Term, draft: Draft) -> float:
        """How far apart two numbers that are compared are. The nearer, the fewer edits remain."""
        sides = [
            self._goals.evaluator.value(term.part(each), draft)
            for each in operands(term.expression)
        ]
        match sides:
            case [int(left) | float(left), int(right) | float(right)]:
                return abs(left - right)
        return math.inf

    def _by_filling_lists(self, term: Term, wanted: RuleResult, draft: Draft) -> Drafts:
        """Fill one list after another, as a sum of sizes may need several to pass its limit."""
        limit = max(clues_in(term.expression).sizes, default=0)
        slots = dict.fromkeys(self._slots_read(term, draft) if limit else ())
        lists = [
            slot
            for slot in slots
            if slot.node.items and slot.node.raw.get("maxItems", limit + 1) <= limit
        ]
        for slot in sorted(lists, key=lambda slot: -len(slot.path)):
            if full := self._candidates.resized(slot.node, [], slot.node.raw["maxItems"]):
                draft = self._candidates.placed(draft, slot, full)
            if self._goals.outcome(term, draft) is wanted:
                yield draft
                return

    def _edits(self, term: Term, wanted: RuleResult, draft: Draft, misses: list[Draft]) -> Drafts:
        """Single edits to what `term` reads that meet the goal. Some that do not go to `misses`."""
        candidates, clues = self._candidates, self._clues(term, draft)

        def meets(each: Draft) -> bool:
            return self._goals.outcome(term, each) is wanted

        def in_slot(slot: Slot, start: Draft) -> Drafts:
            place = partial(candidates.placed, start, slot)
            values = partial(candidates.values, slot.node, slot.read(start), clues)
            if wanted is Fault.ERROR:
                yield from filter(meets, candidates.emptied(start, slot))
            hits = (value for value in values() if meets(place(value)))
            yield from map(place, candidates.ranked(slot.node, hits, self._spared.location))
            if wanted is not Fault.ERROR:
                yield from filter(meets, islice(candidates.emptied(start, slot), 1))
                misses.extend(map(place, islice(candidates.ranked(slot.node, values()), 2)))

        def checked(drafts: Drafts) -> Drafts:
            for each in drafts:
                if meets(each):
                    yield each
                else:
                    misses.append(each)

        sources, slots = [], set()
        for start, target in self._inputs(term, draft, clues, is_whole=True):
            if isinstance(target, Slot):
                if (target, id(start)) not in slots:
                    slots.add((target, id(start)))
                    sources.append(in_slot(target, start))
            elif target is None:
                sources.append(checked(iter([start])))
            else:
                flipped = self._goals.outcome(target, start) is not True
                outcome = Fault.ERROR if wanted is Fault.ERROR else flipped
                sources.append(checked(islice(self._goals.ways(target, outcome, start), WAYS_KEPT)))
                if outcome is Fault.ERROR:
                    sources.append(checked(islice(self._goals.ways(target, flipped, start), 1)))
        return round_robin(sources)

    def _inputs(
        self, term: Term, draft: Draft, clues: Clues, *, is_whole: bool = False
    ) -> Iterator[tuple[Draft, Slot | Term | None]]:
        """Ways to change a term's value, each with the draft that it starts from.

        A slot is to be set and a condition flipped. With None, the draft is tried as it is.
        """
        term = unbound(term)
        expression = term.expression
        if slot := self._goals.evaluator.slot(term, draft):
            yield draft, slot
        elif not is_whole and is_condition(expression) and not _is_on_scalar(term):
            yield draft, term
        elif isinstance(expression, Comprehension):
            yield from self._loop_inputs(term, expression, draft, clues)
        else:
            for operand in operands(expression):
                yield from self._inputs(term.part(operand), draft, clues)

    def _loop_inputs(
        self, term: Term, expression: Comprehension, draft: Draft, clues: Clues
    ) -> Iterator[tuple[Draft, Slot | Term | None]]:
        parts = operands(expression)[1:]
        loop = loop_of(term, self._goals.evaluator, draft)
        if loop is None:
            for part in (expression.range, *parts):
                yield from self._inputs(term.part(part), draft, clues, is_whole=part in parts)
            return
        grown = list(loop.grown(draft, self._candidates))
        yield from ((each, None) for each in grown)
        pairs = [(draft, member) for member in loop.members(draft)[:MOST_MEMBERS]]
        for start, member in pairs + [(each, loop.members(each)[-1]) for each in grown[:1]]:
            for inner in (*member.guards, *(Term(part, member.scope) for part in parts)):
                yield from self._inputs(inner, start, clues)
        if expression.predicate:
            # A count of the members that pass may need many of them.
            quantifiers, predicate = self._quantifiers, expression.predicate
            for start in islice(quantifiers.some_member(loop, predicate, True, draft), 2):
                for member in quantifiers.members_giving(loop, predicate, True, start)[:1]:
                    for size in near(clues.sizes):
                        yield loop.with_copies(start, member.slot, size - 1, self._candidates), None
        yield draft, loop.slot

    def _slots_read(self, term: Term, draft: Draft) -> Iterator[Slot]:
        """The slots that a term reads outside of conditions and loops."""
        term = unbound(term)
        if slot := self._goals.evaluator.slot(term, draft):
            yield slot
        elif isinstance(term.expression, Comprehension):
            yield from self._slots_read(term.part(term.expression.range), draft)
        else:
            for operand in operands(term.expression):
                yield from self._slots_read(term.part(operand), draft)

    def _reads_one_scalar(self, term: Term, draft: Draft) -> bool:
        slots = set(self._slots_read(term, draft))
        return len(slots) == 1 and is_scalar(slots.pop().node)

    def _clues(self, term: Term, draft: Draft) -> Clues:
        """The term's literals, and what its operands hold now, as one may have to match another."""
        held: list[Any] = [
            slot.read(draft) for slot in dict.fromkeys(self._slots_read(term, draft))
        ]
        for operand in operands(term.expression):
            value = self._goals.evaluator.value(term.part(operand), draft)
            computed = value[:MOST_MEMBERS] if isinstance(value, list) else [value]
            held += [each for each in computed if type(each) in (str, int, float)]
        held = [value for value in held if value is not ABSENT]
        written = clues_in(term.expression)
        sizes = [each for each in held if type(each) is int and "size" in written.kinds]
        return written | Clues(values=tuple(held), sizes=tuple(sizes)) | self._spared.clues


def _is_on_scalar(term: Term) -> bool:
    """Whether the term is part of a rule on a text or a number."""
    slot = term.scope.get("self")
    return isinstance(slot, Slot) and is_scalar(slot.node)
