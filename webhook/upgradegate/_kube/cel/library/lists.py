"""Kubernetes' list library, the sets extension, and version 3 of the lists extension."""

from collections.abc import Callable
from functools import reduce
from itertools import pairwise, repeat
from typing import Any

from upgradegate._kube.cel.cost import NEW_LIST, traversal
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.features import CelFeature
from upgradegate._kube.cel.library import operators
from upgradegate._kube.cel.library.registry import Function, Library
from upgradegate._kube.cel.values import contains, equals, require_walkable_size, type_name

LIBRARY = Library()


def _operator(name: str) -> Callable[[Any, Any], Any]:
    function = Function(name, [each for each in operators.LIBRARY if each.name == name])
    return lambda left, right: function.choose((left, right)).run(left, right)


_add, _is_less = _operator("_+_"), _operator("_<_")


def _precedes(left: Any, right: Any) -> bool:
    """Like `<`, but false for values that have no order between them."""
    try:
        return bool(_is_less(left, right))
    except EvaluationError:
        return False


@LIBRARY.method("isSorted", list, cost=traversal)
def _is_sorted(items: list[Any]) -> bool:
    return not any(_precedes(later, earlier) for earlier, later in pairwise(items))


@LIBRARY.method("sum", list, cost=traversal)
def _sum(items: list[Any]) -> Any:
    return reduce(_add, items) if items else 0


@LIBRARY.method("min", list, cost=traversal)
def _min(items: list[Any]) -> Any:
    if not items:
        raise EvaluationError("min called on empty list")
    return reduce(lambda least, item: item if _precedes(item, least) else least, items)


@LIBRARY.method("max", list, cost=traversal)
def _max(items: list[Any]) -> Any:
    if not items:
        raise EvaluationError("max called on empty list")
    return reduce(lambda most, item: item if _precedes(most, item) else most, items)


@LIBRARY.method("indexOf", list, object, cost=traversal)
def _index_of(items: list[Any], value: Any) -> int:
    return next((index for index, item in enumerate(items) if equals(item, value)), -1)


@LIBRARY.method("lastIndexOf", list, object, cost=traversal)
def _last_index_of(items: list[Any], value: Any) -> int:
    from_end = _index_of(items[::-1], value)
    return -1 if from_end < 0 else len(items) - 1 - from_end


@LIBRARY.method("includes", object, object, cost=traversal)
def _includes(whole: Any, part: Any) -> bool:
    return contains(whole, part) if isinstance(whole, list) else equals(whole, part)


def _pairs_cost(left: list[Any], right: list[Any]) -> int:
    return 1 + len(left) * len(right)


@LIBRARY.function("sets.contains", list, list, cost=_pairs_cost)
def _is_superset(items: list[Any], subset: list[Any]) -> bool:
    return all(contains(items, item) for item in subset)


@LIBRARY.function("sets.equivalent", list, list, cost=lambda a, b: 2 * _pairs_cost(a, b) - 1)
def _is_equivalent(left: list[Any], right: list[Any]) -> bool:
    return _is_superset(left, right) and _is_superset(right, left)


@LIBRARY.function("sets.intersects", list, list, cost=_pairs_cost)
def _intersects(left: list[Any], right: list[Any]) -> bool:
    return any(contains(right, item) for item in left)


def _new_list_cost(length: int) -> int:
    return 1 + NEW_LIST + max(length, 0)


def _sorting_cost(items: list[Any], *_: Any) -> int:
    return _new_list_cost(2 * len(items) ** 2)


@LIBRARY.function("lists.range", int, cost=_new_list_cost, until=CelFeature.STRICTER_ARGUMENTS)
def _range(count: int) -> list[int]:
    return list(range(count))


@LIBRARY.function("lists.range", int, cost=_new_list_cost)
def _checked_range(count: int) -> list[int]:
    if count < 0:
        raise EvaluationError(f"lists.range: size must be non-negative, got {count}")
    return _range(count)


LIBRARY.method("reverse", list, cost=lambda items: _new_list_cost(len(items)))(
    lambda items: items[::-1]
)


@LIBRARY.method(
    "slice", list, int, int, cost=lambda items, start, end: _new_list_cost(len(items[start:end]))
)
def _slice(items: list[Any], start: int, end: int) -> list[Any]:
    if start < 0 or end < 0:
        problem = "negative indexes not supported"
    elif start > end:
        problem = "start index must be less than or equal to end index"
    elif end > len(items):
        problem = f"list is length {len(items)}"
    else:
        return items[start:end]
    raise EvaluationError(f"cannot slice({start}, {end}), {problem}")


def _flatten_cost(items: list[Any], depth: int = 1) -> int:
    return _new_list_cost(len(items) * depth)


@LIBRARY.method("flatten", list, cost=_flatten_cost)
@LIBRARY.method("flatten", list, int, cost=_flatten_cost)
def _flatten(items: list[Any], depth: int = 1) -> list[Any]:
    if depth < 0:
        raise EvaluationError("level must be non-negative")
    flat = list(items)
    # A level at a time, so that the size shows even if every list at the bottom is empty.
    while depth and any(map(isinstance, flat, repeat(list))):
        nested, flat, depth = flat, [], depth - 1
        for item in nested:
            flat += item if isinstance(item, list) else [item]
            require_walkable_size(len(flat))
    return flat


@LIBRARY.method("distinct", list, cost=_sorting_cost)
def _distinct(items: list[Any]) -> list[Any]:
    kept: list[Any] = []
    for item in items:
        if not contains(kept, item):
            kept.append(item)
    return kept


@LIBRARY.method("@sortByAssociatedKeys", list, list, cost=_sorting_cost)
def _sort_by(items: list[Any], keys: list[Any]) -> list[Any]:
    if len({type_name(key) for key in keys}) > 1:
        raise EvaluationError("list elements must have the same type")
    try:
        for key in keys[:1]:
            _is_less(key, key)
    except EvaluationError:
        raise EvaluationError("list elements must be comparable") from None
    return [items[index] for index in sorted(range(len(items)), key=keys.__getitem__)]


LIBRARY.method("sort", list, cost=_sorting_cost)(lambda items: _sort_by(items, items))
