"""Parts of a rule that are wanted true, false or in error, and the drafts in which they are."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from itertools import islice
from typing import TypeAlias

from upgradegate._analysis.witness.effort import distinct, in_turns
from upgradegate._analysis.witness.expressions import Evaluator, Term, unbound
from upgradegate._analysis.witness.slots import Draft
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.cel.errors import CostLimitError


class Fault(Enum):
    ERROR = "error"


RuleResult: TypeAlias = bool | Fault
Goal: TypeAlias = tuple[Term, RuleResult]
Drafts: TypeAlias = Iterator[Draft]

# How many ways to meet one goal are each tried with the goals after it.
WAYS_KEPT = 4
_ROUNDS = 2


class Goals:
    """`propose` guesses at drafts that meet one goal. Only those that do are passed on."""

    def __init__(
        self, evaluator: Evaluator, propose: Callable[[Term, RuleResult, Draft], Drafts]
    ) -> None:
        self.evaluator = evaluator
        self._propose = propose

    def outcome(self, term: Term, draft: Draft) -> RuleResult | None:
        value = self.evaluator.value(term, draft)
        if isinstance(value, EvaluationError):
            return None if isinstance(value, CostLimitError) else Fault.ERROR
        return value if type(value) is bool else None

    def ways(self, term: Term, wanted: RuleResult, draft: Draft) -> Drafts:
        if self.outcome(term, draft) is wanted:
            yield draft
            return
        proposed = distinct(self._propose(unbound(term), wanted, draft))
        yield from (each for each in proposed if self.outcome(term, each) is wanted)

    def all_of(self, goals: Sequence[Goal], draft: Draft, rounds: int = _ROUNDS) -> Drafts:
        """Meeting one goal may undo an earlier one, which is then met again."""
        undone: list[Draft] = []
        for each in self._in_order(goals, draft):
            if all(self.outcome(term, each) is wanted for term, wanted in goals[:-1]):
                yield each
            elif rounds > 1 and len(undone) < WAYS_KEPT:
                undone.append(each)
        yield from in_turns(self.all_of(goals, each, rounds - 1) for each in undone)

    def _in_order(self, goals: Sequence[Goal], draft: Draft) -> Drafts:
        first, *rest = goals
        if not rest:
            return self.ways(*first, draft)
        starts = islice(self.ways(*first, draft), WAYS_KEPT)
        return in_turns(self._in_order(rest, start) for start in starts)

    def one_of(self, plans: Sequence[Sequence[Goal]], draft: Draft) -> Drafts:
        return in_turns(self.all_of(goals, draft) for goals in plans)
