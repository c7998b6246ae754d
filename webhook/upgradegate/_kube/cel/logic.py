"""Steps for the operators that may leave an operand unevaluated, and for equality.

A step's fixed cost is paid by whoever decides to run it, so operands that may be skipped
come as a `Branch`.
"""

from collections.abc import Sequence
from math import ceil
from typing import Any, TypeAlias

from upgradegate._kube.cel.cost import Frame, Step, scan_shorter
from upgradegate._kube.cel.errors import CostLimitError, EvaluationError
from upgradegate._kube.cel.values import NONE, Optional, contains, equals, no_overload

Branch: TypeAlias = tuple[Step, int]


def junction(terms: Sequence[Branch], *, decisive: bool) -> Step:
    """A run of `||` (true decides) or `&&`. A decisive term absorbs the others' errors."""
    neutral = not decisive

    def run(frame: Frame) -> bool:
        failure = None
        for term, cost in terms:
            frame[0] -= cost
            try:
                value = term(frame)
            except CostLimitError:
                raise
            except EvaluationError as error:
                failure = failure or error
                continue
            if value is not neutral:
                if value is decisive:
                    return not neutral
                failure = failure or no_overload(value)
        if failure:
            raise failure
        return neutral

    return run


def negation(operand: Step) -> Step:
    def run(frame: Frame) -> bool:
        value = operand(frame)
        if type(value) is not bool:
            raise no_overload(value)
        return not value

    return run


def conditional(condition: Step, if_true: Branch, if_false: Branch) -> Step:
    def run(frame: Frame) -> Any:
        value = condition(frame)
        if type(value) is not bool:
            raise no_overload(value)
        step, cost = if_true if value else if_false
        frame[0] -= cost
        return step(frame)

    return run


def fallback(optional: Step, alternative: Branch, *, unwrap: bool) -> Step:
    """`orValue` (unwrapping) and `or`."""
    step, cost = alternative

    def run(frame: Frame) -> Any:
        value = optional(frame)
        if value is NONE:
            frame[0] -= cost
            return step(frame)
        if type(value) is not Optional:
            raise no_overload(value)
        return value.value if unwrap else value

    return run


def membership(item: Step, items: list[Any]) -> Step:
    """`in` a constant list of scalars, which costs nothing on the server."""
    texts = {each for each in items if type(each) is str}

    def run(frame: Frame) -> bool:
        value = item(frame)
        return value in texts if type(value) is str else contains(items, value)

    return run


def equality(left: Step, right: Step, *, wanted: bool) -> Step:
    def run(frame: Frame) -> bool:
        first, second = left(frame), right(frame)
        if type(first) is type(second) is int:
            frame[0] -= 1
            return (first == second) is wanted
        if type(first) is type(second) is str:
            frame[0] -= ceil(min(len(first), len(second)) * 0.1)
            return (first == second) is wanted
        frame[0] -= scan_shorter(first, second)
        return equals(first, second) is wanted

    return run


def text_equality(operand: Step, text: str, *, wanted: bool) -> Step:
    """The commonest comparison: with a string literal."""
    if not text:
        # This costs nothing, as the shorter operand is empty.
        return lambda frame: (operand(frame) == "") is wanted
    length, full_cost = len(text), scan_shorter(text, text)

    def run(frame: Frame) -> bool:
        value = operand(frame)
        if value == text:
            frame[0] -= full_cost
            return wanted
        if type(value) is str:
            frame[0] -= full_cost if len(value) >= length else ceil(len(value) * 0.1)
        else:
            frame[0] -= scan_shorter(value, text)
        return not wanted

    return run
