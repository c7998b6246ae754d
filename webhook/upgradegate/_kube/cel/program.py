"""An expression compiled once, to be evaluated often and from any thread."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from upgradegate._kube.cel.calls import HostFunction
from upgradegate._kube.cel.compiler import Compiler
from upgradegate._kube.cel.cost import COST_LIMIT
from upgradegate._kube.cel.errors import CompileError, CostLimitError, EvaluationError
from upgradegate._kube.cel.features import GATE_FEATURES, CelFeatures
from upgradegate._kube.cel.nodes import Node
from upgradegate._kube.cel.parser import TOO_DEEP, parse
from upgradegate._kube.cel.values import Unreadable


class Program:
    """`variables` are looked up by name when reached; `parameters` are passed by position.

    `zeros` gives, by the offset of a call of `sum`, its result for an empty list if not 0.
    `functions` are called by their qualified names, such as `versions.minor`.
    `tree` is compiled in place of the source, to run one part of an expression.
    """

    def __init__(
        self,
        source: str,
        *,
        variables: Collection[str] = (),
        parameters: Sequence[str] = (),
        zeros: Mapping[int, Any] | None = None,
        features: CelFeatures = GATE_FEATURES,
        functions: Mapping[str, HostFunction] | None = None,
        tree: Node | None = None,
    ) -> None:
        compiler = Compiler(variables, parameters, zeros, features, functions)
        try:
            self._step, fixed_cost = compiler.branch(tree or parse(source, features))
        except RecursionError:
            raise CompileError(source, [TOO_DEEP]) from None
        if compiler.issues:
            raise CompileError(source, compiler.issues)
        self.source = source
        self.names_used = compiler.names_used
        self.parameters_used = {
            name for slot, name in enumerate(parameters) if slot in compiler.slots_used
        }
        self._budget = COST_LIMIT - fixed_cost
        self._locals = (None,) * (compiler.local_count - len(parameters))

    def evaluate(self, bindings: Mapping[str, Any]) -> Any:
        """The expression's value, or raise EvaluationError.

        A binding is read only when it is reached. The value may share parts with the
        bindings and with the program, so it must not be changed.
        """
        result, _ = self.run((), bindings)
        if isinstance(result, EvaluationError):
            raise result
        return result

    def run(
        self, arguments: Sequence[Any], bindings: Mapping[str, Any] | None = None
    ) -> tuple[Any, int]:
        """The value or the EvaluationError, and what finding it cost."""
        frame: list[Any] = [self._budget, bindings, *arguments, *self._locals]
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
