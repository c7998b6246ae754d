"""Running every rule that an object reaches, parents first, within one cost budget."""

import re
from contextlib import suppress
from functools import cached_property
from typing import Any

from upgradegate._kube.cel import (
    GATE_FEATURES,
    NONE,
    CompileError,
    CostLimitError,
    Duration,
    EvaluationError,
    Optional,
    Program,
    UInt,
    Unreadable,
)
from upgradegate._kube.cel.checker import check, types
from upgradegate._kube.go.text import quote, trim_space
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.declarations import Declaration, resolve_field_path
from upgradegate._schema.errors import OMITTED, FieldPath, Reason, Violation
from upgradegate._schema.tree import (
    RULES,
    Breadcrumbs,
    Schema,
    follow,
    has_rules,
    once_per_schema,
    reaches,
)
from upgradegate._schema.unknown import UnknownText, unknown_places
from upgradegate._schema.write.ratchet import ABSENT, Comparison, old_field, old_items
from upgradegate._schema.write.rules.typed import Converter, converter

OBJECT_BUDGET = 10_000_000

_STOPPING = "no further validation rules will be run"
_OUT_OF_BUDGET = f"failed due to running out of cost budget, {_STOPPING}"
_NO_OLD_SELF = Unreadable("no such attribute(s): oldSelf")
_PARAMETERS = ("self", "oldSelf")
_ZEROS = {types.DOUBLE: 0.0, types.DURATION: Duration(0), types.UINT: UInt(0)}
_MAX_MESSAGE_BYTES = 5 * 1024
_REASONS = {
    reason.value: reason for reason in (Reason.FORBIDDEN, Reason.REQUIRED, Reason.DUPLICATE)
}


class Rule:
    def __init__(self, schema: Schema, index: int, version: KubeVersion) -> None:
        self._version = version
        self._schema = schema
        self._raw = raw = schema.rules[index]
        self._index = index
        self.source: str = raw.get("rule") or ""
        self.message_source: str = raw.get("messageExpression") or ""
        self.optional_old = bool(raw.get("optionalOldSelf"))
        self.program = self._compile(self.source)
        self.is_transition = (
            isinstance(self.program, Program) and "oldSelf" in self.program.parameters_used
        )

    @cached_property
    def message_program(self) -> Program | None:
        program = self._compile(self.message_source) if self.message_source else None
        return program if isinstance(program, Program) else None

    def _compile(self, source: str) -> Program | CompileError:
        zeros = self._empty_sums(source) if re.search(r"\bsum\s*\(", source) else {}
        try:
            return Program(source, parameters=_PARAMETERS, zeros=zeros, features=self._version.cel)
        except CompileError as error:
            return error

    def _empty_sums(self, source: str) -> dict[int, Any]:
        """Return what each `sum` of an empty list gives, by its offset.

        It is the one result that depends on a static type.
        """
        new = Declaration(self._schema).type or types.DYN
        old = types.optional_of(new) if self.optional_old else new
        try:
            checked = check(source, {"self": new, "oldSelf": old}, GATE_FEATURES)
        except CompileError:
            return {}
        sums = {
            call.offset: checked.types[call] for call in checked.calls if call.function == "sum"
        }
        return {offset: _ZEROS[result] for offset, result in sums.items() if result in _ZEROS}

    @property
    def _constraint(self) -> DataPath:
        return (*self._schema.location, RULES, self._index)

    def fault(self, path: FieldPath, detail: str) -> Violation:
        """An error for a rule that gave no answer."""
        return Violation(path, Reason.INVALID, self._schema.type, detail, self._constraint)

    def describe(self, error: EvaluationError) -> str:
        name = trim_space(self._raw.get("message") or self.source)
        if isinstance(error, CostLimitError):
            return f"'{error}': {_STOPPING} due to call cost exceeds limit for rule: {name}"
        if str(error).startswith("no such overload"):
            cause = "call arguments did not match a supported operator, function or macro signature"
            return f"'{error}': {cause} for rule: {name}"
        return f"{error} evaluating rule: {name}"

    def blamed(self, path: FieldPath) -> FieldPath:
        """Where a violation of the rule at `path` is reported."""
        below = resolve_field_path(self._raw.get("fieldPath") or "", self._schema)
        if below is None or not below.parts:
            return path
        return FieldPath(path.child(below.text).text, (*path.parts, *below.parts))

    def violation(self, path: FieldPath, value: Any, computed_message: Any) -> Violation:
        """An error for a rule that gave false. An unfit computed message is passed over."""
        reason = _REASONS.get(self._raw.get("reason") or "", Reason.INVALID)
        detail = "" if reason is Reason.DUPLICATE else self._message(computed_message)
        return Violation(self.blamed(path), reason, self._shown(value), detail, self._constraint)

    def _shown(self, value: Any) -> object:
        if not self._version.has(Feature.VALUES_IN_RULE_ERRORS):
            return self._schema.type
        return OMITTED if self._schema.type in ("object", "array") else value

    def _message(self, computed: Any) -> str:
        if isinstance(computed, str):
            message = trim_space(computed)
            if 0 < len(message.encode()) <= _MAX_MESSAGE_BYTES and "\n" not in message:
                return message
        return trim_space(self._raw.get("message") or f"failed rule: {trim_space(self.source)}")


class RulePlan:
    """The rules of one schema node, and the children that lead to more. Built as reached."""

    def __init__(self, schema: Schema, version: KubeVersion) -> None:
        self._version = version
        self.schema = schema

    @cached_property
    def rules(self) -> list[Rule]:
        return [
            Rule(self.schema, index, self._version)
            for index, raw in enumerate(self.schema.rules)
            if trim_space(raw.get("rule") or "")
        ]

    @cached_property
    def rules_without_old(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.optional_old or not rule.is_transition]

    @cached_property
    def convert(self) -> Converter | None:
        return converter(self.schema, self._version)

    @cached_property
    def converts_fields_alike(self) -> bool:
        """Whether a field of the converted object is what its own converter would make of it."""
        # A resource has implied fields, and an escaped name can stand in another's place.
        is_usual = not (self.schema.is_resource or any("__" in name for name in self.properties))
        return is_usual and self.convert is not None

    @cached_property
    def properties(self) -> dict[str, "RulePlan"]:
        return {
            name: plan
            for name, child in self.schema.properties.items()
            if (plan := self._below(child))
        }

    @cached_property
    def elements(self) -> "RulePlan | None":
        """The plan for the items of a list, or the values of a map."""
        return self._below(self.schema.items or self.schema.additional)

    def _below(self, schema: Schema | None) -> "RulePlan | None":
        return plan_for(schema, self._version) if schema and reaches(schema, has_rules) else None


plan_for = once_per_schema(RulePlan)


def check_rules(
    schema: Schema,
    value: Any,
    old: Any,
    *,
    path: FieldPath,
    version: KubeVersion,
    ratcheted: list[Violation] | None = None,
) -> list[Violation]:
    """Return the errors of a resource's rules. `old` is ABSENT on create.

    Violations that an update leaves unchanged go to `ratcheted`: the server warns of them.
    """
    run = _Run(schema, value, old, path)
    with suppress(_BudgetSpentError):
        run.visit(plan_for(schema, version), value, None, old, None)
    if ratcheted is not None:
        ratcheted += run.ratcheted
    return run.errors


def _hangs_on_unknown(result: Any, *values: Any) -> bool:
    """Whether a rule's failure may be due to an unknown value or key.

    A rule that reads an unknown value ends in an error. An unknown key, it reads as text.
    """
    places = (place for value in values for place in unknown_places(value))
    if isinstance(result, EvaluationError):
        return not isinstance(result, CostLimitError) and next(places, None) is not None
    return any(type(part) is UnknownText for place in places for part in place[-1:])


class _BudgetSpentError(Exception):
    pass


class _Run:
    def __init__(self, schema: Schema, value: Any, old: Any, path: FieldPath) -> None:
        self.errors: list[Violation] = []
        self.ratcheted: list[Violation] = []
        self._root = (schema, value, old)
        self._is_create = old is ABSENT
        self._path = path
        self._budget = OBJECT_BUDGET

    def visit(self, plan: RulePlan, value: Any, typed: Any, old: Any, crumbs: Breadcrumbs) -> None:
        """Run the rules at and below a value. `typed` is its converted form, if a parent has it."""
        if value is None:
            return
        if old is ABSENT:
            old = None
        if rules := plan.rules_without_old if old is None else plan.rules:
            if typed is None and plan.convert:
                typed = plan.convert(value)
            self._apply(rules, plan, value, value if typed is None else typed, old, crumbs)
        if type(value) is dict:
            if properties := plan.properties:
                parts: Any = typed if type(typed) is dict and plan.converts_fields_alike else None
                for name, item in value.items():
                    if name in properties:
                        old_item = old.get(name) if type(old) is dict else None
                        below: Breadcrumbs = (crumbs, name, False)
                        self.visit(properties[name], item, parts and parts[name], old_item, below)
            elif elements := plan.elements:
                for key, item in value.items():
                    self.visit(elements, item, None, old_field(old, key), (crumbs, key, True))
        elif type(value) is list and (elements := plan.elements):
            parts = typed if isinstance(typed, list) and plan.convert else None
            olds = None if old is None else old_items(plan.schema, value, old)
            for index, item in enumerate(value):
                below = (crumbs, index, False)
                self.visit(elements, item, parts and parts[index], olds and olds[index], below)

    def _apply(
        self,
        rules: list[Rule],
        plan: RulePlan,
        value: Any,
        typed: Any,
        old: Any,
        crumbs: Breadcrumbs,
    ) -> None:
        typed_old = _NO_OLD_SELF
        if old is not None and any(rule.is_transition for rule in rules):
            typed_old = plan.convert(old) if plan.convert else old
        arguments = (typed, typed_old)
        for rule in rules:
            program = rule.program
            if type(program) is not Program:
                detail = f"rule compile error: compilation failed: {program}"
                self.errors.append(rule.fault(follow(self._path, crumbs), detail))
                continue
            if rule.optional_old:
                result, cost = program.run((typed, NONE if old is None else Optional(typed_old)))
            else:
                result, cost = program.run(arguments)
            self._budget -= cost
            if self._budget < 0 or not (result is True or _hangs_on_unknown(result, value, old)):
                self._report(rule, result, value, arguments, follow(self._path, crumbs))

    def _report(
        self, rule: Rule, result: Any, value: Any, arguments: tuple[Any, Any], path: FieldPath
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
        message, cost = rule.message_program.run(arguments) if rule.message_program else (None, 0)
        self._budget -= cost
        if self._budget < 0:
            detail = f"messageExpression evaluation {_OUT_OF_BUDGET}"
        elif isinstance(message, CostLimitError):
            source = quote(rule.message_source)
            detail = f"{_STOPPING} due to call cost exceeds limit for messageExpression: {source}"
        else:
            found.append(rule.violation(path, value, message))
            return
        found.append(rule.fault(rule.blamed(path), detail))
        raise _BudgetSpentError

    def _is_ratcheted(self, rule: Rule, path: FieldPath) -> bool:
        # The old object was converted to this version, so these two never show a change.
        if self._is_create or rule.is_transition or path.parts in (("apiVersion",), ("kind",)):
            return False
        return self._comparison.leaves_alone(path.parts[len(self._path.parts) :])

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(*self._root)
