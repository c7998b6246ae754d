"""Running every rule that an object reaches, parents first, within one cost budget."""

from contextlib import suppress
from functools import cached_property
from typing import Any, TypeAlias

from upgradegate._cel import CompileError, EvaluationError, Program
from upgradegate._cel.errors import CostLimitError
from upgradegate._cel.go.text import quote, trim_space
from upgradegate._cel.values import NONE, Optional, Unreadable
from upgradegate._crd.errors import FieldError, FieldPath
from upgradegate._crd.ratchet import ABSENT, Change, old_field, old_items
from upgradegate._crd.rules.rule import Rule, compile_rule
from upgradegate._crd.rules.typed import converter
from upgradegate._crd.schema import Schema
from upgradegate._crd.versions import KubeVersion
from upgradegate._crd.walk import occurs_in
from upgradegate._manifests import JsonObject

OBJECT_BUDGET = 10_000_000

_STOPPING = "no further validation rules will be run"
_OUT_OF_BUDGET = f"failed due to running out of cost budget, {_STOPPING}"
_NO_OLD_SELF = Unreadable("no such attribute(s): oldSelf")

# The way back to the root: (the parent's trail, a name or index, whether it is a map's key).
# Most values have no error, and this is far cheaper to build than a FieldPath.
_Trail: TypeAlias = "tuple[_Trail, str | int, bool] | None"


def check_rules(
    schema: Schema,
    value: Any,
    old: Any,
    *,
    path: FieldPath,
    version: KubeVersion,
    ratcheted: list[FieldError] | None = None,
) -> list[FieldError]:
    """The errors of a resource's rules. `old` is ABSENT on create.

    Violations that an update leaves unchanged go to `ratcheted`: the server warns of them.
    """
    plan = schema.compiled.get(_Plan)
    if plan is None:
        plan = schema.compiled[_Plan] = _Plan(schema, is_resource=not path.parts)
    run = _Run(schema, value, old, path, version)
    with suppress(_BudgetSpentError):
        run.visit(plan, value, old, None)
    if ratcheted is not None:
        ratcheted += run.ratcheted
    return run.errors


def has_rules(raw: JsonObject) -> bool:
    return bool(raw.get("x-kubernetes-validations"))


class _BudgetSpentError(Exception):
    pass


class _Plan:
    """What there is to do at a schema node. Each part is worked out when first reached."""

    def __init__(self, schema: Schema, *, is_resource: bool = False) -> None:
        self.schema = schema
        self.is_resource = is_resource

    @cached_property
    def rules(self) -> list[Rule]:
        return [
            Rule(self.schema, index)
            for index, raw in enumerate(self.schema.rules)
            if trim_space(raw.get("rule") or "")
        ]

    @cached_property
    def rules_without_old(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.optional_old or not rule.is_transition]

    @cached_property
    def properties(self) -> dict[str, "_Plan"]:
        return {
            name: plan
            for name, child in self.schema.properties.items()
            if (plan := _plan_below(child))
        }

    @cached_property
    def elements(self) -> "_Plan | None":
        """For the items of a list, or the values of a map."""
        return _plan_below(self.schema.items or self.schema.additional)


def _plan_below(schema: Schema | None) -> _Plan | None:
    return _Plan(schema) if schema and occurs_in(has_rules, schema.raw) else None


class _Run:
    def __init__(
        self, schema: Schema, value: Any, old: Any, path: FieldPath, version: KubeVersion
    ) -> None:
        self.errors: list[FieldError] = []
        self.ratcheted: list[FieldError] = []
        self._root = (schema, value, old)
        self._is_create = old is ABSENT
        self._path = path
        self._version = version
        self._budget = OBJECT_BUDGET

    def visit(self, plan: _Plan, value: Any, old: Any, trail: _Trail) -> None:
        if value is None:
            return
        has_old = old is not ABSENT and old is not None
        if rules := plan.rules if has_old else plan.rules_without_old:
            self._apply(rules, plan, value, old if has_old else None, trail)
        if type(value) is dict:
            if properties := plan.properties:
                for name, item in value.items():
                    if name in properties:
                        self.visit(
                            properties[name], item, old_field(old, name), (trail, name, False)
                        )
            elif elements := plan.elements:
                for key, item in value.items():
                    self.visit(elements, item, old_field(old, key), (trail, key, True))
        elif type(value) is list and (elements := plan.elements):
            olds = old_items(plan.schema, value, old)
            for index, item in enumerate(value):
                self.visit(elements, item, olds[index], (trail, index, False))

    def _apply(self, rules: list[Rule], plan: _Plan, value: Any, old: Any, trail: _Trail) -> None:
        convert = converter(plan.schema, well_typed=self._is_create, is_resource=plan.is_resource)
        bindings = {"self": convert(value) if convert else value, "oldSelf": _NO_OLD_SELF}
        if old is not None and any(rule.is_transition for rule in rules):
            bindings["oldSelf"] = convert(old) if convert else old
        for rule in rules:
            program = rule.program
            if isinstance(program, CompileError):
                detail = f"rule compile error: compilation failed: {program}"
                self.errors.append(rule.fault(self._locate(trail), detail))
                continue
            if rule.optional_old:
                old_self = NONE if old is None else Optional(bindings["oldSelf"])
                result, cost = program.run(bindings | {"oldSelf": old_self})
            else:
                result, cost = program.run(bindings)
            self._budget -= cost
            if result is not True or self._budget < 0:
                self._report(rule, result, value, bindings, self._locate(trail))

    def _report(
        self, rule: Rule, result: Any, value: Any, bindings: dict[str, Any], path: FieldPath
    ) -> None:
        if self._budget < 0:
            self.errors.append(rule.fault(path, f"validation {_OUT_OF_BUDGET}"))
            raise _BudgetSpentError
        if isinstance(result, EvaluationError):
            self.errors.append(rule.fault(path, rule.describe(result)))
            if isinstance(result, CostLimitError):
                raise _BudgetSpentError
            return
        found = self.ratcheted if self._is_ratcheted(rule, path) else self.errors
        message = None
        if rule.message_source and isinstance(
            program := compile_rule(rule.message_source), Program
        ):
            message, cost = program.run(bindings)
            self._budget -= cost
        if self._budget < 0:
            detail = f"messageExpression evaluation {_OUT_OF_BUDGET}"
        elif isinstance(message, CostLimitError):
            source = quote(rule.message_source)
            detail = f"{_STOPPING} due to call cost exceeds limit for messageExpression: {source}"
        else:
            found.append(rule.violation(path, value, message, self._version))
            return
        found.append(rule.fault(rule.blamed(path), detail))
        raise _BudgetSpentError

    def _is_ratcheted(self, rule: Rule, path: FieldPath) -> bool:
        # The old object was converted to this version, so these two never show a change.
        if self._is_create or rule.is_transition or path.parts in (("apiVersion",), ("kind",)):
            return False
        return self._change.leaves_alone(path.parts[len(self._path.parts) :])

    @cached_property
    def _change(self) -> Change:
        return Change(*self._root)

    def _locate(self, trail: _Trail) -> FieldPath:
        if trail is None:
            return self._path
        parent, part, is_key = trail
        path = self._locate(parent)
        return path.key(str(part)) if is_key else path.join([part])
