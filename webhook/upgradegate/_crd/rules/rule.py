"""One entry of `x-kubernetes-validations`, and the words of its errors."""

from functools import lru_cache
from typing import Any

from upgradegate._cel import CompileError, EvaluationError, Program, compile_expression
from upgradegate._cel.errors import CostLimitError
from upgradegate._cel.go.text import trim_space
from upgradegate._crd.errors import OMITTED, FieldError, FieldPath, Reason
from upgradegate._crd.rules.field_path import resolve_field_path
from upgradegate._crd.schema import Schema
from upgradegate._crd.versions import KubeVersion

_MAX_MESSAGE_BYTES = 5 * 1024
_REASONS = {
    reason.value: reason for reason in (Reason.FORBIDDEN, Reason.REQUIRED, Reason.DUPLICATE)
}


@lru_cache(maxsize=4096)
def compile_rule(source: str) -> Program | CompileError:
    """A program does not depend on its schema, so CRDs that repeat a rule share it."""
    try:
        return compile_expression(source, ("self", "oldSelf"))
    except CompileError as error:
        return error


class Rule:
    def __init__(self, schema: Schema, index: int) -> None:
        self._schema = schema
        self._raw = raw = schema.rules[index]
        self._constraint = (*schema.location, "x-kubernetes-validations", index)
        self.source: str = raw.get("rule") or ""
        self.message_source: str = raw.get("messageExpression") or ""
        self.optional_old = bool(raw.get("optionalOldSelf"))
        self.program = compile_rule(self.source)
        self.is_transition = (
            isinstance(self.program, Program) and "oldSelf" in self.program.variables_used
        )

    def fault(self, path: FieldPath, detail: str) -> FieldError:
        """An error for a rule that gave no answer."""
        return FieldError(path, Reason.INVALID, self._schema.type, detail, self._constraint)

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

    def violation(
        self, path: FieldPath, value: Any, computed_message: Any, version: KubeVersion
    ) -> FieldError:
        """An error for a rule that gave false. An unfit computed message is passed over."""
        reason = _REASONS.get(self._raw.get("reason") or "", Reason.INVALID)
        shown: Any = self._schema.type
        if version >= KubeVersion.V1_34:
            shown = OMITTED if shown in ("object", "array") else value
        detail = "" if reason is Reason.DUPLICATE else self._message(computed_message)
        return FieldError(self.blamed(path), reason, shown, detail, self._constraint)

    def _message(self, computed: Any) -> str:
        if isinstance(computed, str):
            message = trim_space(computed)
            if 0 < len(message.encode()) <= _MAX_MESSAGE_BYTES and "\n" not in message:
                return message
        return trim_space(self._raw.get("message") or f"failed rule: {trim_space(self.source)}")
