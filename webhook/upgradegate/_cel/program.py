"""An expression compiled once, to be evaluated often and from any thread."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from upgradegate._cel.compiler import Compiler
from upgradegate._cel.cost import COST_LIMIT
from upgradegate._cel.errors import CompileError, CostLimitError, EvaluationError
from upgradegate._cel.parser import TOO_DEEP, parse
from upgradegate._cel.values import Unreadable


class Program:
    def __init__(self, source: str, variables: Collection[str]) -> None:
        compiler = Compiler(variables)
        try:
            self._step, self._fixed_cost = compiler.branch(parse(source))
        except RecursionError:
            raise CompileError(source, [TOO_DEEP]) from None
        if compiler.issues:
            raise CompileError(source, compiler.issues)
        self.source = source
        self.variables_used = frozenset(compiler.variables_used)
        self._locals = (None,) * compiler.local_count

    def evaluate(self, bindings: Mapping[str, Any]) -> Any:
        """The expression's value, or raise EvaluationError.

        A binding is read only when it is reached. The value may share parts with the
        bindings and with the program, so it must not be changed.
        """
        result, _ = self.run(bindings)
        if isinstance(result, EvaluationError):
            raise result
        return result

    def run(self, bindings: Mapping[str, Any]) -> tuple[Any, int]:
        """The value or the EvaluationError, and what finding it cost."""
        frame: list[Any] = [COST_LIMIT - self._fixed_cost, bindings, *self._locals]
        try:
            result = self._step(frame)
            if type(result) is Unreadable:
                result.fail()
        except EvaluationError as error:
            result = error
        except RecursionError:
            result = EvaluationError(TOO_DEEP.message)
        if frame[0] < 0:
            return CostLimitError(), COST_LIMIT + 1
        return result, COST_LIMIT - frame[0]


def compile_expression(source: str, variables: Iterable[str]) -> Program:
    """Raises CompileError for bad syntax and for names that are not declared. Checks no types."""
    return Program(source, frozenset(variables))
