"""One entry of `x-kubernetes-validations`, and the words of its errors."""

import re
from functools import cached_property
from typing import Any

from upgradegate._kube.cel import (
    GATE_FEATURES,
    CompileError,
    CostLimitError,
    Duration,
    EvaluationError,
    Program,
    UInt,
)
from upgradegate._kube.cel.checker import check, types
from upgradegate._kube.go.text import trim_space
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.declarations import Declaration, resolve_field_path
from upgradegate._schema.errors import OMITTED, FieldPath, Reason, Violation
from upgradegate._schema.tree import RULES, Schema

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
            consequence = "no further validation rules will be run due to call cost exceeds limit"
            return f"'{error}': {consequence} for rule: {name}"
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
