"""Steps that call library functions."""

from collections.abc import Sequence
from typing import Any

from upgradegate._cel.cost import Frame, Step, charge
from upgradegate._cel.library.registry import Function


def call(function: Function, args: Sequence[Step]) -> Step:
    """The caller has paid 1, which is the whole price of an overload with no cost formula."""
    if len(args) == 1:
        return _unary(function, *args)
    if len(args) == 2:
        return _binary(function, *args)
    return lambda frame: _apply(frame, function, *[arg(frame) for arg in args])


def _unary(function: Function, operand: Step) -> Step:
    flat_rate = function.flat_rate

    def run(frame: Frame) -> Any:
        value = operand(frame)
        if implementation := flat_rate.get(type(value)):
            return implementation(value)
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
    overload = function.overload_for(values)
    if overload.cost:
        charge(frame, overload.cost(*values) - 1)
    return overload.run(*values)
