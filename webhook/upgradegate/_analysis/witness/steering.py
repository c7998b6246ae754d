"""Edits that make a rule true, false or an error, found by walking its syntax tree.

Logic and quantifiers are taken apart into smaller goals. Anything else is left to probing.
"""

from upgradegate._analysis.witness.candidates import Candidates
from upgradegate._analysis.witness.clues import Spared
from upgradegate._analysis.witness.effort import Effort
from upgradegate._analysis.witness.expressions import Evaluator, Term
from upgradegate._analysis.witness.goals import Drafts, Fault, Goal, Goals, RuleResult
from upgradegate._analysis.witness.loops import loop_of
from upgradegate._analysis.witness.probing import Probing, is_on_scalar
from upgradegate._analysis.witness.quantifiers import QUANTIFIERS, Quantifiers
from upgradegate._analysis.witness.slots import Draft, Slot
from upgradegate._analysis.witness.syntax import reads_old_self
from upgradegate._kube.cel.nodes import Call, Comprehension, Select
from upgradegate._schema.write.ratchet import ABSENT


class Steering:
    def __init__(self, candidates: Candidates, effort: Effort, spared: Spared) -> None:
        self._goals = Goals(Evaluator(candidates.version, effort), self._proposals)
        self._candidates = candidates
        self._quantifiers = Quantifiers(self._goals, candidates)
        self._probing = Probing(self._goals, candidates, spared)

    def has_outcome(self, rule: Term, wanted: RuleResult, draft: Draft) -> bool:
        """A rule does not run where its node has no value."""
        slot = rule.scope["self"]
        is_run = isinstance(slot, Slot) and slot.read(draft) not in (ABSENT, None)
        return is_run and self._goals.outcome(rule, draft) is wanted

    def rule_ways(self, rule: Term, wanted: RuleResult, draft: Draft) -> Drafts:
        """Drafts in which a whole rule has this outcome."""
        is_scalar_rule = is_on_scalar(rule)
        if not is_scalar_rule or reads_old_self(rule.expression):
            yield from self._goals.ways(rule, wanted, draft)
        elif self._goals.outcome(rule, draft) is wanted:
            yield draft
        if is_scalar_rule:
            # Parts that read the same value cannot be met one by one.
            yield from self._probing.ways(rule, wanted, draft)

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
    """For `||`, true is decisive, and for `&&`, false. A decisive side hides the other's error."""
    if wanted is decisive:
        return [[(left, wanted)], [(right, wanted)]]
    if wanted is Fault.ERROR:
        sides = ((left, right), (right, left))
        return [[(other, not decisive), (one, wanted)] for one, other in sides] + [
            [(left, wanted), (right, wanted)]
        ]
    return [[(left, wanted), (right, wanted)]]
