"""`functools.cached_property` without its lock, which on Python 3.11 slows every first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value = TypeVar("_Value")


class lazy(Generic[_Value]):  # noqa: N801
    def __init__(self, build: Callable[[Any], _Value]) -> None:
        self._build = build
        self._name = build.__name__

    def __get__(self, owner: object, _: object = None) -> _Value:
        value = owner.__dict__[self._name] = self._build(owner)
        return value
