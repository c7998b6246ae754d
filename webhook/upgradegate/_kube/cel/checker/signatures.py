"""How a library states the types of its functions."""

from typing import Final, NamedTuple

from upgradegate._kube.cel.checker.types import Type, variable

A: Final = variable("A")
B: Final = variable("B")


class Signature(NamedTuple):
    """One overload. A method's first parameter is its receiver."""

    name: str
    is_method: bool
    params: tuple[Type, ...]
    result: Type


def functions(names: str, *params: Type, to: Type) -> list[Signature]:
    return [Signature(name, False, params, to) for name in names.split()]


def methods(names: str, *params: Type, to: Type) -> list[Signature]:
    return [Signature(name, True, params, to) for name in names.split()]
