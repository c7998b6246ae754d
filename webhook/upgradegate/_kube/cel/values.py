"""Values at run time. JSON data stands for itself; these classes cover what JSON lacks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from enum import Enum
from itertools import chain
from typing import Any, ClassVar, NoReturn, Self

from upgradegate._kube.cel.errors import CostLimitError, EvaluationError
from upgradegate._kube.cel.nodes import UInt

INT_MIN, INT_MAX, UINT_MAX = -(2**63), 2**63 - 1, 2**64 - 1
NUMBERS = (int, UInt, float)

# A list can hold one value twice, so forty cheap steps can build a trillion parts. The server
# charges for none of them. This is more than a request has room for.
_MOST_PARTS = 2_000_000
_WORTH_REMEMBERING = 32


class Opaque:
    """A value that only functions can look into. Two are equal when their keys are."""

    type_name: ClassVar[str]
    key: Any

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return bool(self.key == other.key)

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"{self.type_name}({self.key!r})"


class Ordered(Opaque):
    def __lt__(self, other: Self) -> bool:
        return bool(self.key < other.key)

    def __le__(self, other: Self) -> bool:
        return bool(self.key <= other.key)


class Printable(Opaque, ABC):
    """A library's value that `string()` accepts."""

    @abstractmethod
    def __str__(self) -> str: ...


class TypeValue(Opaque):
    type_name = "type"

    def __init__(self, name: str) -> None:
        self.key = self.name = name


class Duration(Ordered):
    type_name = "google.protobuf.Duration"

    def __init__(self, nanos: int) -> None:
        self.key = self.nanos = nanos


class Timestamp(Ordered):
    """An instant, and the seconds east of UTC that it was written in."""

    type_name = "google.protobuf.Timestamp"

    def __init__(self, nanos: int, offset: int = 0) -> None:
        self.key = self.nanos = nanos
        self.offset = offset


class Optional:
    """A value, or with NONE the lack of one."""

    __slots__ = ("value",)
    type_name = "optional_type"

    def __init__(self, value: Any) -> None:
        self.value = value


NONE = Optional(None)


class Unreadable:
    """Data that does not fit its schema. It is an error only for a rule that uses it."""

    def __init__(self, message: str) -> None:
        self.message = message

    def fail(self, *_: object) -> NoReturn:
        raise EvaluationError(self.message)

    __eq__ = __ne__ = fail

    def __hash__(self) -> int:
        self.fail()


class UnorderedList(list[Any], ABC):
    """A list that, as the left operand, compares without order and concatenates by merging."""

    @abstractmethod
    def has_items(self, items: list[Any]) -> bool: ...

    @abstractmethod
    def merged(self, items: list[Any]) -> list[Any]: ...


class PartialObject(dict[str, Any]):
    """An object with fields that cannot be selected, yet count in `==`."""

    def __init__(self, fields: dict[str, Any], hidden: dict[str, Any], *, comparable: bool) -> None:
        super().__init__(fields)
        self.hidden = hidden
        self.comparable = comparable


class _BooleanKey(Enum):
    """Stands for a boolean as a map's key, where Python would take it for 0 or 1."""

    FALSE = False
    TRUE = True


_BOOLEAN_KEYS = {key.value: key for key in _BooleanKey}
_TYPE_NAMES = {
    bool: "bool",
    bytes: "bytes",
    dict: "map",
    float: "double",
    int: "int",
    list: "list",
    str: "string",
    type(None): "null_type",
    UInt: "uint",
}
TYPES = {
    name: TypeValue(name)
    for name in (
        *_TYPE_NAMES.values(),
        *(kind.type_name for kind in (TypeValue, Duration, Timestamp, Optional)),
        *("net.IP", "net.CIDR"),
    )
}


def type_name(value: Any) -> str:
    if isinstance(value, list):
        return "list"
    if isinstance(value, dict):
        return "map"
    if isinstance(value, Unreadable):
        value.fail()
    return _TYPE_NAMES.get(type(value)) or value.type_name


def go_type_name(value: Any) -> str:
    """The name of the server's own type for a value, which some of its errors show."""
    name = type_name(value).rpartition(".")[2].removesuffix("_type").title()
    return f"types.{name}"


def no_overload(*operands: Any, signature: str = "") -> EvaluationError:
    for operand in operands:
        if type(operand) is Unreadable:
            return EvaluationError(operand.message)
    return EvaluationError(f"no such overload: {signature}" if signature else "no such overload")


def require_walkable_size(parts: int) -> None:
    if parts > _MOST_PARTS:
        raise CostLimitError


def require_walkable(value: Any) -> None:
    if isinstance(value, (list, dict)):
        require_walkable_size(add_up(value, lambda _: 1, 1, {}))


def add_up(
    container: Any, of_leaf: Callable[[Any], int], of_container: int, known: dict[int, int]
) -> int:
    """The sum over all keys and items. A shared part counts each time, but is walked once."""
    if id(container) not in known:
        total = of_container
        is_map = isinstance(container, dict)
        for part in chain(container, container.values()) if is_map else container:
            is_leaf = not isinstance(part, (list, dict))
            total += of_leaf(part) if is_leaf else add_up(part, of_leaf, of_container, known)
        known[id(container)] = total
    return known[id(container)]


class _Comparison:
    """One `==` of lists or maps. A large shared part counts each time, but is walked once."""

    __slots__ = ("_known", "_parts")

    def __init__(self) -> None:
        self._known: dict[tuple[int, int], int] = {}
        self._parts = 0

    def same_items(self, left: Any, right: Any) -> bool:
        """Whether two lists, or two maps, of the same shape have equal items."""
        if self._known and (parts := self._known.get((id(left), id(right)))):
            self._parts += parts
            require_walkable_size(self._parts)
            return True
        before = self._parts
        self._parts = before + len(left)
        is_map = isinstance(left, dict)
        for key, item in left.items() if is_map else enumerate(left):
            if is_map and key not in right:
                return False
            kind, other = type(item), right[key]
            if kind is str or kind is type(other) is int:
                if item != other:
                    return False
            elif not equals(item, other, self):
                return False
        if self._parts - before > _WORTH_REMEMBERING:
            self._known[id(left), id(right)] = self._parts - before
        return True


def equals(left: Any, right: Any, within: _Comparison | None = None) -> bool:
    """CEL's `==`. Python's would take true for 1, and keeps digits that a double loses."""
    kind, other = type(left), type(right)
    if kind is str:
        return bool(left == right)
    if isinstance(left, dict) and isinstance(right, dict):
        same_shape = len(left) == len(right) if kind is other is dict else _agree(left, right)
        return same_shape and (within or _Comparison()).same_items(left, right)
    if isinstance(left, list) and isinstance(right, list):
        if len(left) != len(right):
            return False
        if kind is not list and isinstance(left, UnorderedList):
            return left.has_items(right)
        return (within or _Comparison()).same_items(left, right)
    if kind is other:
        if kind is Optional and left is not NONE and right is not NONE:
            return equals(left.value, right.value, within)
        return bool(left == right)
    if kind in NUMBERS and other in NUMBERS and float in (kind, other):
        return float(left) == float(right)
    return bool(left == right) and bool not in (kind, other)


def _agree(left: dict[str, Any], right: dict[str, Any]) -> bool:
    """Whether two objects' sizes and hidden fields match.

    As on the server, a hidden field that only the left one has counts in its size alone.
    """
    if isinstance(left, PartialObject) and not left.comparable:
        return False
    hidden = left.hidden if isinstance(left, PartialObject) else {}
    others = right | right.hidden if isinstance(right, PartialObject) else right
    return len(left) + len(hidden) == len(others) and all(
        equals(item, others.get(name, item)) for name, item in hidden.items()
    )


def contains(items: list[Any], value: Any) -> bool:
    if type(value) is str:
        return value in items
    return any(equals(item, value) for item in items)


def stored_key(key: Any) -> Any:
    return _BOOLEAN_KEYS[key] if type(key) is bool else key


def has_key(mapping: dict[Any, Any], key: Any) -> bool:
    return not isinstance(key, (list, dict)) and stored_key(key) in mapping


def entries(mapping: dict[Any, Any]) -> Iterable[tuple[Any, Any]]:
    """A map's keys, as CEL values again, and its values."""
    return (
        (key.value if type(key) is _BooleanKey else key, value) for key, value in mapping.items()
    )
