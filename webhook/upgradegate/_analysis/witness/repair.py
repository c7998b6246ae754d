"""Mending a draft, one problem at a time, without losing what it was made to show."""

import heapq
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce
from itertools import count
from typing import Any, NamedTuple

from upgradegate._analysis.steps import Witness
from upgradegate._analysis.witness.candidates import Candidates, is_scalar
from upgradegate._analysis.witness.clues import Spared
from upgradegate._analysis.witness.drafts import Draft, Problem, Slot, keyword_problems
from upgradegate._analysis.witness.effort import Effort, EffortSpent, key_of
from upgradegate._analysis.witness.goals import rule_term
from upgradegate._analysis.witness.keywords import mending_values
from upgradegate._analysis.witness.steering import Steering
from upgradegate._kube.objects import same
from upgradegate._schema.tree import RULES
from upgradegate._schema.write import ABSENT

# Effort is counted in evaluations of a part of a rule. Judging a draft takes about this many.
_STEPS_TO_JUDGE = 25
# Where no value is known to meet the keywords, all are tried before one is proposed.
_STEPS_TO_TRY_EVERY_VALUE = 200
STEPS = 6000
# Often one constraint cannot fail without another, so a usable draft is not improved for long.
_STEPS_TO_IMPROVE = 900
_STEPS_TO_SHRINK = 1500
_PROBLEMS_TRIED = 3
# The search goes deeper into the stack than the write path, for the same schema or rule.
_GIVING_UP = (EffortSpent, RecursionError)
_NOTHING_SPARED = Spared()


class JudgedDraft(NamedTuple):
    """A draft with its problems. If it is `usable`, they only make it a less clear witness."""

    draft: Draft
    problems: list[Problem]
    usable: bool
    steps: Witness = ()

    @property
    def is_clean(self) -> bool:
        return self.usable and not self.problems

    @property
    def flaws(self) -> tuple[bool, int]:
        return not self.usable, sum(problem.weight for problem in self.problems)


@dataclass(frozen=True)
class Aim:
    """What a draft must show: `holds` is a quick test, and `judge` the slow, whole one."""

    judge: Callable[[Draft], JudgedDraft]
    holds: Callable[[Draft], bool] = lambda draft: True


class Repair:
    """One bounded attempt."""

    def __init__(
        self, candidates: Candidates, spared: Spared = _NOTHING_SPARED, steps: int = STEPS
    ) -> None:
        self._candidates = candidates
        self._effort = Effort(steps)
        self._spared = spared
        self.steering = Steering(candidates, self._effort, spared)

    def best(self, seeds: Iterator[Draft], aim: Aim) -> JudgedDraft | None:
        """The first clean draft that a seed leads to, or else the least flawed."""
        best = None
        with suppress(*_GIVING_UP):
            for judged in self._judged_drafts(seeds, aim):
                if best is None or judged.flaws < best.flaws:
                    best = judged
                    if judged.usable:
                        self._effort.allow(_STEPS_TO_IMPROVE)
                if judged.is_clean:
                    break
        return best

    def shrunk(self, judged: JudgedDraft, root: Slot, base: Any, aim: Aim) -> JudgedDraft:
        """The draft without those additions to `base` that it does not need."""
        self._effort.allow(_STEPS_TO_SHRINK)
        with suppress(*_GIVING_UP):
            for side in range(len(judged.draft)):
                for slot in list(_additions(root.on_side(side), judged.draft[side], base)):
                    if slot.sent(judged.draft) is ABSENT:
                        continue
                    draft = self._candidates.placed(judged.draft, slot, ABSENT)
                    if (
                        aim.holds(draft)
                        and (smaller := self._judged(draft, aim)).flaws <= judged.flaws
                    ):
                        judged = smaller
        return judged

    def _judged_drafts(self, seeds: Iterator[Draft], aim: Aim) -> Iterator[JudgedDraft]:
        """Judge drafts best first: a source loses rank with its problems, depth and tries."""
        order = count()
        queue = [(0, next(order), 0, seeds)]
        seen = set()
        while queue:
            rank, _, depth, source = heapq.heappop(queue)
            for draft in source:
                self._effort.spend(2)
                if (key := key_of(draft)) in seen or not aim.holds(draft):
                    continue
                seen.add(key)
                judged = self._judged(draft, aim)
                yield judged
                own_rank = 2 * len(judged.problems) + depth
                heapq.heappush(queue, (own_rank, next(order), depth + 1, self._mended(judged)))
                heapq.heappush(queue, (max(rank + 1, own_rank), next(order), depth, source))
                break

    def _judged(self, draft: Draft, aim: Aim) -> JudgedDraft:
        self._effort.spend(_STEPS_TO_JUDGE + len(key_of(draft)) // 500)
        return aim.judge(draft)

    def _mended(self, judged: JudgedDraft) -> Iterator[Draft]:
        problems = judged.problems[:_PROBLEMS_TRIED]
        for problem in problems:
            slot, before = problem.slot, judged.draft
            value = slot.sent(before)
            twins = [each for each in slot.counterparts(before) if same(each.sent(before), value)]
            for draft in self._without(problem, before):
                # Values that are equal on purpose, as in a duplicate, must change together.
                if len(twins) > 1 and (mended := slot.sent(draft)) is not ABSENT:
                    yield reduce(partial(self._candidates.placed, value=mended), twins, draft)
                yield draft

    def _without(self, problem: Problem, draft: Draft) -> Iterator[Draft]:
        slot, place = problem
        if place[:1] == (RULES,):
            yield from self.steering.rule_ways(rule_term(slot, int(place[1]), draft), True, draft)
        elif (current := slot.read(draft)) is not ABSENT or not place:
            plain = self._candidates.plain(slot.node) if is_scalar(slot.node) else None
            if plain is not None and keyword_problems(slot.node, plain, self._candidates.version):
                self._effort.spend(_STEPS_TO_TRY_EVERY_VALUE)
            values = mending_values(self._candidates, slot.node, place, current, self._spared)
            yield from (self._candidates.placed(draft, slot, value) for value in values)
        yield from self._candidates.emptied(draft, slot)


def _additions(slot: Slot, value: Any, base: Any) -> Iterator[Slot]:
    """The optional parts of `value` that `base` lacks, each before the parts inside it."""
    if value is base or type(value) not in (dict, list):
        return
    held = base if type(base) is type(value) else type(value)()
    # The last item goes first, so that the others keep their places.
    parts: list[Any] = list(value if type(value) is dict else range(len(value))[::-1])
    for part in parts if len(parts) <= 8 else ():
        is_new = part not in held if type(value) is dict else part >= len(held)
        if is_new and slot.child(part).is_optional:
            yield slot.child(part)
        yield from _additions(slot.child(part), value[part], ABSENT if is_new else held[part])
