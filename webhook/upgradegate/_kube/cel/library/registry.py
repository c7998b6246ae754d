"""How functions are declared, and how a call finds its overload."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from upgradegate._kube.cel.errors import CostLimitError, EvaluationError
from upgradegate._kube.cel.features import CelFeature
from upgradegate._kube.cel.values import Duration, Timestamp, Unreadable, no_overload, type_name

_Implementation = TypeVar("_Implementation", bound=Callable[..., Any])
_Cost: TypeAlias = Callable[..., int] | None
_Until: TypeAlias = CelFeature | None

# For these the server asks the first operand, so its error does not list the operands' types.
_ASKED_OF_OPERAND = frozenset(
    {"_+_", "_-_", "_*_", "_/_", "_%_", "_<_", "_<=_", "_>_", "_>=_", "size"}
)
_UNEXPLAINED = frozenset(
    {"-_", "@in", "contains", "startsWith", "endsWith", "matches", "find", "findAll"}
)


class Overload(NamedTuple):
    """One form of a function. A method's target is its first parameter; `object` takes any."""

    name: str
    is_method: bool
    parameters: tuple[type, ...]
    run: Callable[..., Any]
    cost: _Cost  # of the arguments; None means 1
    until: _Until  # the feature that replaced this behaviour

    def accepts(self, kinds: Sequence[type]) -> bool:
        # Python's bool and UInt are subclasses of int, but CEL's are not ints.
        return all(
            kind is int if parameter is int else issubclass(kind, parameter)
            for kind, parameter in zip(kinds, self.parameters, strict=False)
        )


class Library(list[Overload]):
    """A module's overloads. `function` and `method` are decorators that add one."""

    def function(
        self, name: str, *parameters: type, cost: _Cost = None, until: _Until = None
    ) -> Callable[[_Implementation], _Implementation]:
        return self._adder(name, False, parameters, cost, until)

    def method(
        self, name: str, *parameters: type, cost: _Cost = None, until: _Until = None
    ) -> Callable[[_Implementation], _Implementation]:
        return self._adder(name, True, parameters, cost, until)

    def _adder(
        self, name: str, is_method: bool, parameters: tuple[type, ...], cost: _Cost, until: _Until
    ) -> Callable[[_Implementation], _Implementation]:
        def add(run: _Implementation) -> _Implementation:
            self.append(Overload(name, is_method, parameters, run, cost, until))
            return run

        return add


class Function:
    """The overloads that one form of call can mean."""

    def __init__(self, name: str, overloads: Sequence[Overload]) -> None:
        self._name = name
        self._overloads = overloads
        # By the exact classes of the arguments: what has been chosen, and what costs only 1.
        self.known: dict[tuple[type, ...], Overload] = {}
        self.flat_rate = {each.parameters: each.run for each in overloads if each.cost is None}

    def choose(self, values: Sequence[Any]) -> Overload:
        kinds = tuple(map(type, values))
        if known := self.known.get(kinds):
            return known
        if Unreadable not in kinds:
            for overload in self._overloads:
                if overload.accepts(kinds):
                    return self.known.setdefault(kinds, overload)
        raise self._mismatch(values)

    def _mismatch(self, values: Sequence[Any]) -> EvaluationError:
        if self._name in _UNEXPLAINED:
            return no_overload(*values)
        if self._name not in _ASKED_OF_OPERAND:
            return no_overload(signature=f"{self._name}({', '.join(map(type_name, values))})")
        first = type(values[0])
        answers = first in (str, Duration, Timestamp) or any(
            overload.accepts([first]) for overload in self._overloads
        )
        return no_overload(*values, signature="" if answers else self._name)


def succeeds(parse: Callable[..., object]) -> Callable[..., bool]:
    """The `isThing` that goes with a library's `thing`."""

    def test(*arguments: Any) -> bool:
        try:
            parse(*arguments)
        except CostLimitError:
            raise
        except EvaluationError:
            return False
        return True

    return test


def declare_comparisons(library: Library, kind: type) -> None:
    """The three methods by which Kubernetes' libraries order their values."""
    library.method("isLessThan", kind, kind)(lambda left, right: left < right)
    library.method("isGreaterThan", kind, kind)(lambda left, right: right < left)
    library.method("compareTo", kind, kind)(lambda left, right: (right < left) - (left < right))
