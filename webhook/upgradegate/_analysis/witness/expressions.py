"""The parts of a rule: what each comes to in a draft, and which slot it reads."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from upgradegate._analysis.witness.effort import Effort
from upgradegate._analysis.witness.problems import defaulted
from upgradegate._analysis.witness.slots import NEW, OLD, Draft, Slot
from upgradegate._analysis.witness.syntax import field_named, syntax_tree, variables_in
from upgradegate._kube.cel import CompileError, EvaluationError, Program
from upgradegate._kube.cel.nodes import Call, Comprehension, Ident, Node, Select
from upgradegate._kube.cel.values import NONE, Optional, Unreadable
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.tree import Schema
from upgradegate._schema.write.ratchet import ABSENT
from upgradegate._schema.write.rules.typed import converter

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
        self._version = version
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
