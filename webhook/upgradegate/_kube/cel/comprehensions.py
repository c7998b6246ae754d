"""Steps for the macros that loop. Each pays what the server's fold would for a round."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from upgradegate._kube.cel.access import constant, map_key
from upgradegate._kube.cel.cost import Frame, Step
from upgradegate._kube.cel.errors import CostLimitError, EvaluationError
from upgradegate._kube.cel.logic import Branch
from upgradegate._kube.cel.values import entries, go_type_name, no_overload
from upgradegate._kube.go.text import plain


class Loop(NamedTuple):
    """What to loop over, and where in the frame each round's one or two variables go."""

    range: Step
    target: int | slice

    def rounds(self, frame: Frame) -> Iterable[Any]:
        items = self.range(frame)
        one_variable = type(self.target) is int
        if isinstance(items, list):
            return items if one_variable else enumerate(items)
        if isinstance(items, dict):
            return (key for key, _ in entries(items)) if one_variable else entries(items)
        raise EvaluationError(f"got '{go_type_name(items)}', expected iterable type")


def quantifier(loop: Loop, predicate: Branch, *, decisive: bool) -> Step:
    """`exists` (true decides) or `all`. A decisive round absorbs the others' errors."""
    test, cost = predicate
    loop_condition_cost = 3 if decisive else 2
    cost += loop_condition_cost + 1
    rounds, target, neutral = loop.rounds, loop.target, not decisive

    def run(frame: Frame) -> bool:
        failure = None
        remaining = iter(rounds(frame))
        for frame[target] in remaining:
            frame[0] -= cost
            if frame[0] < 0:
                raise CostLimitError
            try:
                value = test(frame)
            except CostLimitError:
                raise
            except EvaluationError as error:
                failure = failure or error
                continue
            if value is decisive:
                if next(remaining, remaining) is not remaining:
                    frame[0] -= loop_condition_cost
                return not neutral
            if value is not neutral:
                failure = failure or no_overload(value)
        if failure:
            raise failure
        return neutral

    return run


def _collect(loop: Loop, predicate: Branch | None, step: Step, cost: int) -> Step:
    """A step that lists what `step` gives, for `cost`, in each round that the predicate accepts."""
    test, test_cost = predicate or (None, 0)
    test_cost = max(test_cost, test is not None)  # or `filter(x, false)` could spin for free
    rounds, target = loop.rounds, loop.target

    def run(frame: Frame) -> list[Any]:
        results = []
        items = rounds(frame)
        for frame[target] in items:
            frame[0] -= test_cost
            if frame[0] < 0:
                raise CostLimitError
            value = test is None or test(frame)
            if value is True:
                frame[0] -= cost
                results.append(step(frame))
            elif value is not False:
                raise no_overload(value)
        return results

    return run


def exists_one(loop: Loop, predicate: Branch) -> Step:
    accepted = _collect(loop, predicate, constant(None), 2)
    return lambda frame: len(accepted(frame)) == 1


def collect_list(loop: Loop, predicate: Branch | None, transform: Branch) -> Step:
    step, cost = transform
    return _collect(loop, predicate, step, cost + 2)


def collect_map(loop: Loop, predicate: Branch | None, transform: Branch, key: Step | None) -> Step:
    """A step that builds a map. The transform gives the value for `key`, or else entries."""
    step, cost = transform
    cost += 3 if key else 2

    def run(frame: Frame) -> dict[Any, Any]:
        result: dict[Any, Any] = {}

        def insert(frame: Frame) -> None:
            added = {map_key(key(frame)): step(frame)} if key else step(frame)
            if not isinstance(added, dict):
                raise no_overload(added)
            for name, value in entries(added):
                if map_key(name) in result:
                    raise EvaluationError(f"insert failed: key {plain(name)} already exists")
                result[map_key(name)] = value

        _collect(loop, predicate, insert, cost)(frame)
        return result

    return run


def binding(slot: int, value: Step, body: Step) -> Step:
    def run(frame: Frame) -> Any:
        frame[slot] = value(frame)
        return body(frame)

    return run
