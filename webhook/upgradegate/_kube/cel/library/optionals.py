"""Optional values. `or`, `orValue` and the `?` syntax are the compiler's."""

from typing import Any

from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.library.registry import Library
from upgradegate._kube.cel.values import NONE, Duration, Optional, Timestamp, no_overload

LIBRARY = Library()

_ZERO_TIMES = (Duration(0), Timestamp(-62_135_596_800 * 10**9))

LIBRARY.function("optional.none")(lambda: NONE)
LIBRARY.function("optional.of", object)(Optional)
LIBRARY.method("hasValue", Optional)(lambda optional: optional is not NONE)
LIBRARY.method("first", list)(lambda items: Optional(items[0]) if items else NONE)
LIBRARY.method("last", list)(lambda items: Optional(items[-1]) if items else NONE)


@LIBRARY.function("optional.ofNonZeroValue", object)
def _of_non_zero(value: Any) -> Optional:
    return NONE if not value or value in _ZERO_TIMES else Optional(value)


@LIBRARY.method("value", Optional)
def _value(optional: Optional) -> Any:
    if optional is NONE:
        raise EvaluationError("optional.none() dereference")
    return optional.value


@LIBRARY.function("optional.unwrap", list)
@LIBRARY.method("unwrapOpt", list)
def _unwrap(optionals: list[Any]) -> list[Any]:
    if any(type(item) is not Optional for item in optionals):
        raise no_overload(*optionals)
    return [optional.value for optional in optionals if optional is not NONE]
