"""Built-in kinds by release, from the `table.json` that `make kube-release` extends.

`kinds` gives each kind's scope, plural and struct, and `structs` each field's type: a leaf, a
struct, or either after `[]` for a list or `{}` for a map. What differs between releases is keyed by
the first and last minor version, as in `{"32-34": "int32", "35-": "int64"}`. What the newest
release has is left open, so the table has no list of releases to disagree with `KubeVersion`.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Final, NamedTuple

import orjson

from upgradegate._kube.cel import CostLimitError, EvaluationError
from upgradegate._kube.cel.library.quantity import parse_quantity
from upgradegate._kube.go import json_decoding as go
from upgradegate._kube.go import times
from upgradegate._kube.go.encodings import require_standard_base64
from upgradegate._kube.go.object_meta import OBJECT_META, TIME
from upgradegate._kube.go.text import marshal
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import KubeVersion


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


# The types that are no structs. Most have a decoder of their own.
_LEAVES: Final[dict[str, go.GoType]] = {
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


# A struct is entered before its fields are read, as one of them may lead back to it.
_STRUCTS: dict[tuple[str, KubeVersion], go.Struct] = {}


class KindName(NamedTuple):
    api_version: str
    kind: str

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def version(self) -> str:
        return self.api_version.rpartition("/")[2]


class BuiltInKind(NamedTuple):
    name: KindName
    plural: str
    namespaced: bool
    go_type: go.GoType
    release: KubeVersion


@cache
def find_kind(name: KindName, release: KubeVersion) -> BuiltInKind | None:
    """Return a kind as a release serves it, if it does.

    Alpha and beta APIs count, as a cluster may have switched them on.
    """
    row = _in_release(_table()["kinds"].get(" ".join(name), {}), release)
    if row is None:
        return None
    scope, plural, struct = row.split()
    return BuiltInKind(name, plural, scope == "Namespaced", _go_type(struct, release), release)


@cache
def releases_by_kind() -> dict[KindName, list[KubeVersion]]:
    return {
        KindName(*name.split()): [release for span in spans for release in _releases(span)]
        for name, spans in _table()["kinds"].items()
    }


@cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = orjson.loads(Path(__file__).with_suffix(".json").read_bytes())
    return table


@cache
def _releases(span: str) -> list[KubeVersion]:
    first, last = span.split("-")
    return [each for each in KubeVersion if int(first) <= each <= int(last or each)]


def _in_release(entry: str | dict[str, str], release: KubeVersion) -> str | None:
    if isinstance(entry, str):
        return entry
    return next((text for span, text in entry.items() if release in _releases(span)), None)


def _go_type(text: str, release: KubeVersion) -> go.GoType:
    if text in _LEAVES:
        return _LEAVES[text]
    if container := {"[]": go.list_of, "{}": go.map_of}.get(text[:2]):
        return container(_go_type(text[2:], release))
    if (text, release) not in _STRUCTS:
        struct = _STRUCTS[text, release] = go.Struct(text.partition(".")[2], {})
        for field, entry in _table()["structs"][text].items():
            if field_text := _in_release(entry, release):
                struct.fields[field] = _go_type(field_text, release)
    return _STRUCTS[text, release]


def history(having: Sequence[KubeVersion], release: KubeVersion) -> str:
    """Return when something that `release` lacks came or went, or "" if no release has it."""
    if later := [each for each in having if each > release]:
        return f"added in Kubernetes {later[0]}, and --kube-version is {release}"
    return f"removed in Kubernetes {KubeVersion(having[-1] + 1)}" if having else ""


def field_history(kind: BuiltInKind, path: DataPath) -> str:
    kinds = filter(None, (find_kind(kind.name, release) for release in KubeVersion))
    return history([each.release for each in kinds if _has(each.go_type, path)], kind.release)


def _has(go_type: go.GoType, path: DataPath) -> bool:
    for part in path:
        if isinstance(go_type, go.Container):
            go_type = go_type.element
        elif isinstance(go_type, go.Struct) and part in go_type.fields:
            go_type = go_type.fields[str(part)]
        else:
            return False
    return True
