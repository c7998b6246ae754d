"""The parts of a rule: the value of each in a draft, and drafts that give it a wanted outcome."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from upgradegate._analysis.rules import field_named, syntax_tree, variables_in
from upgradegate._analysis.witness.drafts import NEW, OLD, Draft, Slot, defaulted
from upgradegate._analysis.witness.effort import Effort, distinct, key_of, round_robin
from upgradegate._kube.cel import (
    NONE,
    Call,
    CompileError,
    Comprehension,
    CostLimitError,
    EvaluationError,
    Ident,
    Node,
    Optional,
    Program,
    Select,
    Unreadable,
)
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.tree import Schema
from upgradegate._schema.write import ABSENT, converter

_MISSING = Unreadable("no such key")
_STAND_FOR_THEIR_TARGET = ("value", "orValue")
_INDEXES = ("_[_]", "_[?_]", "_?._")


class Fixed(NamedTuple):
    """A variable that no edit can change."""

    value: Any


class OptionalSlot(NamedTuple):
    """`oldSelf` under `optionalOldSelf`."""

    slot: Slot


class Term(NamedTuple):
    """An expression, with what its variables stand for."""

    expression: Node
    scope: Mapping[str, Binding]

    def part(self, expression: Node, **variables: Binding) -> Term:
        return Term(expression, {**self.scope, **variables} if variables else self.scope)


Binding: TypeAlias = Slot | OptionalSlot | Term | Fixed


def rule_term(slot: Slot, index: int, draft: Draft) -> Term:
    """A rule of the slot's node. In a draft of an update, it can see the old value."""
    rule = slot.node.rules[index]
    is_update = len(draft) > OLD and slot.path[0] == NEW
    old: Binding = slot.on_side(OLD) if is_update else slot
    if rule.get("optionalOldSelf"):
        old = OptionalSlot(slot.on_side(OLD)) if is_update else Fixed(NONE)
    return Term(syntax_tree(rule.get("rule") or ""), {"self": slot, "oldSelf": old})


class Evaluator:
    def __init__(self, version: KubeVersion, effort: Effort) -> None:
        self._version = version
        self._effort = effort
        # Drafts share most parts. Each entry holds its value, so that no other gets the same id.
        self._typed: dict[tuple[Schema, int], tuple[Any, Any]] = {}

    def value(self, term: Term, draft: Draft) -> Any:
        """The value, or the EvaluationError."""
        used = variables_in(term.expression)
        names = tuple(name for name in term.scope if name in used)
        program = _program(term.expression, names, self._version)
        if program is None:
            return EvaluationError("does not compile")
        result, cost = program.run([self._bound(term.scope[name], draft) for name in names])
        self._effort.spend(1 + cost // 200)
        return result

    def slot(self, term: Term, draft: Draft) -> Slot | None:
        """The slot that the term reads, if it does nothing else."""
        match term.expression:
            case Ident(name=name):
                bound = term.scope.get(name)
                if isinstance(bound, Term):
                    return self.slot(bound, draft)
                if isinstance(bound, OptionalSlot):
                    return bound.slot
                return bound if isinstance(bound, Slot) else None
            case Select(operand=operand, field=field, test_only=False):
                return self.field(term.part(operand), field, draft)
            case Call(function=function, args=[operand, index]) if function in _INDEXES:
                return self.field(term.part(operand), self.value(term.part(index), draft), draft)
            case Call(function=function, target=target) if target:
                is_same = function in _STAND_FOR_THEIR_TARGET
                return self.slot(term.part(target), draft) if is_same else None
            case Call(function="dyn", args=[operand]):
                return self.slot(term.part(operand), draft)
        return None

    def field(self, term: Term, part: Any, draft: Draft) -> Slot | None:
        """The slot of a field or an item of what the term reads."""
        owner = self.slot(term, draft)
        if owner and type(part) is str and owner.node.type in ("object", ""):
            return owner.child(field_named(owner.node, part))
        if owner and type(part) is int and part >= 0 and owner.node.type == "array":
            return owner.child(part)
        return None

    def _bound(self, binding: Binding, draft: Draft) -> Any:
        if isinstance(binding, Fixed):
            return binding.value
        if isinstance(binding, Term):
            value = self.value(binding, draft)
            return _MISSING if isinstance(value, EvaluationError) else value
        if isinstance(binding, OptionalSlot):
            value = self._bound(binding.slot, draft)
            return NONE if value is _MISSING else Optional(value)
        value = binding.read(draft)
        if value is ABSENT:
            return _MISSING
        key = (binding.node, id(value))
        if key not in self._typed:
            convert, whole = converter(binding.node, self._version), defaulted(binding.node, value)
            self._effort.spend(len(key_of(whole)) // 200)
            self._typed[key] = (value, convert(whole) if convert else whole)
        return self._typed[key][1]


def unbound(term: Term) -> Term:
    """What a variable or a `bind` stands for; any other term as it is."""
    match term.expression:
        case Comprehension(macro="bind", accumulator=name, initial=value, result=body):
            return unbound(term.part(body, **{name: term.part(value)}))
        case Ident(name=name) if isinstance(bound := term.scope.get(name), Term):
            return unbound(bound)
    return term


@lru_cache(maxsize=2**14)
def _program(expression: Node, names: tuple[str, ...], version: KubeVersion) -> Program | None:
    try:
        return Program("", tree=expression, parameters=names, features=version.cel)
    except CompileError:
        return None


class Fault(Enum):
    ERROR = "error"


RuleResult: TypeAlias = bool | Fault
Goal: TypeAlias = tuple[Term, RuleResult]
Drafts: TypeAlias = Iterator[Draft]

# How many ways to meet one goal are each tried with the goals after it.
WAYS_KEPT = 4
_ROUNDS = 2


class Goals:
    """Finds drafts that meet goals. `propose` guesses at them, and each guess is checked."""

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
        """Yield drafts that meet every goal. One that a later goal undoes is met again."""
        undone: list[Draft] = []
        for each in self._in_order(goals, draft):
            if all(self.outcome(term, each) is wanted for term, wanted in goals[:-1]):
                yield each
            elif rounds > 1 and len(undone) < WAYS_KEPT:
                undone.append(each)
        yield from round_robin(self.all_of(goals, each, rounds - 1) for each in undone)

    def _in_order(self, goals: Sequence[Goal], draft: Draft) -> Drafts:
        first, *rest = goals
        if not rest:
            return self.ways(*first, draft)
        starts = islice(self.ways(*first, draft), WAYS_KEPT)
        return round_robin(self._in_order(rest, start) for start in starts)

    def one_of(self, plans: Sequence[Sequence[Goal]], draft: Draft) -> Drafts:
        return round_robin(self.all_of(goals, draft) for goals in plans)
