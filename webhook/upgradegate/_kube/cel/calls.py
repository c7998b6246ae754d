"""Steps that call library functions.

The caller has paid 1, which is the whole price of an overload with no cost formula. The
commonest shapes of call have steps of their own, which are only faster.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from upgradegate._kube.cel.cost import Frame, Step
from upgradegate._kube.cel.errors import CostLimitError, EvaluationError
from upgradegate._kube.cel.library.registry import Function, Overload


class HostFunction(NamedTuple):
    """A function that the caller adds. It gives a value or an EvaluationError, and its cost."""

    arity: int
    run: Callable[[Sequence[Any]], tuple[Any, int]]


def call_host(name: str, function: HostFunction, args: Sequence[Step]) -> Step:
    def run(frame: Frame) -> Any:
        result, cost = function.run([arg(frame) for arg in args])
        frame[0] -= cost
        if frame[0] < 0:
            raise CostLimitError
        if isinstance(result, EvaluationError):
            raise EvaluationError(f"{result}, in {name}")
        return result

    return run


def call(function: Function, args: Sequence[Step]) -> Step:
    if len(args) == 1:
        return _unary(function, *args)
    if len(args) == 2:
        return _binary(function, *args)
    return lambda frame: _apply(frame, function, *[arg(frame) for arg in args])


def sum_from(zero: Any, function: Function, operand: Step) -> Step:
    """`sum`, where only the static type can tell what an empty list adds up to."""
    return lambda frame: _apply(frame, function, operand(frame) or [zero])


def with_constant(function: Function, left: Step, second: Any) -> Step:
    """A call whose second operand is constant, so that the first alone chooses the overload."""
    chosen: dict[type, Overload] = {}

    def run(frame: Frame) -> Any:
        first = left(frame)
        overload = chosen.get(type(first))
        if overload is None:
            overload = chosen[type(first)] = function.choose((first, second))
        if overload.cost:
            frame[0] -= overload.cost(first, second) - 1
            if frame[0] < 0:
                raise CostLimitError
        return overload.run(first, second)

    return run


def _unary(function: Function, operand: Step) -> Step:
    flat_rate = {kind: run for (kind,), run in function.flat_rate.items()}

    def run(frame: Frame) -> Any:
        value = operand(frame)
        if type(value) in flat_rate:
            return flat_rate[type(value)](value)
        return _apply(frame, function, value)

    return run


def _binary(function: Function, left: Step, right: Step) -> Step:
    flat_rate = function.flat_rate

    def run(frame: Frame) -> Any:
        first, second = left(frame), right(frame)
        if implementation := flat_rate.get((type(first), type(second))):
            return implementation(first, second)
        return _apply(frame, function, first, second)

    return run


def _apply(frame: Frame, function: Function, *values: Any) -> Any:
    overload = function.known.get(tuple(map(type, values))) or function.choose(values)
    if overload.cost:
        frame[0] -= overload.cost(*values) - 1
        if frame[0] < 0:
            raise CostLimitError
    return overload.run(*values)
