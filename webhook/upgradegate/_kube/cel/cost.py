"""The server's units of run-time cost, and the frame in which an evaluation counts them."""

from collections.abc import Callable
from math import ceil
from typing import Any, TypeAlias

from upgradegate._kube.cel.errors import CostLimitError
from upgradegate._kube.cel.values import NONE, Optional, add_up

# A frame is the state of one evaluation: the budget left, the caller's bindings, then one
# slot for each parameter and comprehension variable. Hot paths index it with 0 and 1 directly.
Frame: TypeAlias = list[Any]
Step: TypeAlias = Callable[[Frame], Any]
FIRST_LOCAL = 2

COST_LIMIT = 1_000_000
NEW_LIST, NEW_MAP = 10, 30

# The server prices some results below their size. These would exhaust memory first.
_MAX_RESULT_SIZE = 30_000_000


def require_room(size: int) -> None:
    if size > _MAX_RESULT_SIZE:
        raise CostLimitError


def size_of(value: Any) -> int:
    if isinstance(value, (str, list, dict, bytes)):
        return len(value)
    return size_of(value.value) if type(value) is Optional and value is not NONE else 1


def scan(length: float) -> int:
    """The cost of reading so many characters."""
    return ceil(length * 0.1)


def scan_first(text: str | bytes, *_: Any) -> int:
    return ceil(len(text) * 0.1)


def scan_first_twice(text: str, *_: Any) -> int:
    return scan(len(text) * 2)


def scan_product(text: str, part: str) -> int:
    return ceil(len(text) * 0.1) * ceil(len(part) * 0.1)


def scan_shorter(left: Any, right: Any) -> int:
    return scan(min(size_of(left), size_of(right)))


def traversal(value: Any, *_: Any) -> int:
    """The cost of visiting everything in a value."""
    return add_up(value, _reading, 0, {}) if isinstance(value, (list, dict)) else _reading(value)


def _reading(leaf: Any) -> int:
    if isinstance(leaf, (str, bytes)):
        return int(len(leaf.encode() if isinstance(leaf, str) else leaf) * 0.1)
    return 1


def regex_cost(text_length: int, pattern_length: int) -> int:
    return scan(text_length + 1) * ceil(pattern_length * 0.25)
