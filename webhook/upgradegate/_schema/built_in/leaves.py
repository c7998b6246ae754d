"""The types in the table that are no structs. Most have a decoder of their own."""

from contextlib import suppress
from typing import Any, Final

from upgradegate._kube.cel import CostLimitError, EvaluationError
from upgradegate._kube.cel.library.quantity import parse_quantity
from upgradegate._kube.go import json_decoding as go
from upgradegate._kube.go import times
from upgradegate._kube.go.encodings import require_standard_base64
from upgradegate._kube.go.object_meta import OBJECT_META, TIME
from upgradegate._kube.go.text import marshal


def _quantity(value: Any) -> Any:
    """Return a value that is a valid quantity, or raise ValueError.

    The server parses the value's JSON text, so an escape such as `\n` is not white space.
    """
    text = marshal(value)
    try:
        with suppress(CostLimitError):
            parse_quantity((text[1:-1] if isinstance(value, str) else text).strip())
    except EvaluationError as error:
        raise ValueError(str(error)) from None
    return value


def _micro_time(text: str) -> str:
    times.parse_time(text, times.RFC_3339_MICRO)
    return text


def _byte(number: int) -> int:
    if number not in range(256):
        raise ValueError(f"json: cannot unmarshal number {number} into Go value of type uint8")
    return number


def _either(name: str, usual: go.GoType, others: dict[type, go.GoType]) -> go.Either:
    return go.Either(name, dict.fromkeys(go.ANY.accepts, usual) | others)


LEAVES: Final[dict[str, go.GoType]] = {
    "any": go.ANY,
    "bool": go.BOOL,
    "bytes": _either(
        "[]uint8",
        go.Scalar("[]uint8", (str,), parse=require_standard_base64),
        {list: go.list_of(go.Scalar("uint8", (int,), bits=64, parse=_byte))},
    ),
    "float64": go.FLOAT64,
    "int32": go.INT32,
    "int64": go.INT64,
    "string": go.STRING,
    "IntOrString": _either("intstr.IntOrString", go.INT32, {str: go.STRING}),
    "MicroTime": go.Scalar("string", (str,), parse=_micro_time),
    "ObjectMeta": OBJECT_META,
    "Quantity": go.Scalar("resource.Quantity", go.ANY.accepts, parse=_quantity),
    # For a field whose source does not say which of the two it is.
    "StringOrQuantity": go.Scalar("string", (str, int, float)),
    "Time": TIME,
}
