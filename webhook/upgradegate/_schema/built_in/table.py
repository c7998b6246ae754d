"""Built-in kinds by release, from the `table.json` that `make kube-release` extends.

`kinds` gives each kind's scope, plural and struct, and `structs` each field's type: a leaf, a
struct, or either after `[]` for a list or `{}` for a map. A list with keys ends in ` by` and their
names, of which a set has none. What differs between releases is keyed by the first and last minor
version, as in `{"32-34": "int32", "35-": "int64"}`. What the newest release has is left open, so
the table has no list of releases to disagree with `KubeVersion`.

`enforced.json` has, in the same way, the required fields and the enums that the server enforces.

The types come from each release's OpenAPI document, as kubernetes-client/python keeps it, and for
1.37 from the models of that package's 37.0.3. They decode every fixture in kubernetes/api's
`testdata/HEAD`, and were compared with real servers of 1.30 and 1.34.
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
from upgradegate._kube.objects import DataPath, JsonObject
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

# What rules and server-side apply see of the metadata.
_METADATA: Final = {
    **dict.fromkeys(OBJECT_META.fields, "any"),
    **dict.fromkeys(("name", "generateName", "namespace"), "string"),
    **dict.fromkeys(("labels", "annotations"), "{}string"),
    "finalizers": "[]string by",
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
    struct: str


@cache
def find_kind(name: KindName, release: KubeVersion) -> BuiltInKind | None:
    """Return a kind as a release serves it, if it does.

    Alpha and beta APIs count, as a cluster may have switched them on.
    """
    row = _in_release(_table()["kinds"].get(" ".join(name), {}), release)
    if row is None:
        return None
    scope, plural, struct = row.split()
    go_type = _go_type(struct, release)
    return BuiltInKind(name, plural, scope == "Namespaced", go_type, release, struct)


@cache
def releases_by_kind() -> dict[KindName, list[KubeVersion]]:
    return {
        KindName(*name.split()): [release for span in spans for release in _releases(span)]
        for name, spans in _table()["kinds"].items()
    }


def is_struct(text: str) -> bool:
    return "." in text or text == "ObjectMeta"


@cache
def field_types(struct: str, release: KubeVersion) -> dict[str, str]:
    """Return each field's type. A field of another release is among them, so a rule can read it."""
    return {
        field: (_in_release(entry, release) or [*entry.values()][-1]).partition(" ")[0]
        for field, entry in _fields(struct).items()
    }


@cache
def list_keys(struct: str, release: KubeVersion) -> dict[str, list[str]]:
    """Return the keys by which server-side apply tells the items of a struct's lists apart."""
    texts = {field: _in_release(entry, release) or "" for field, entry in _fields(struct).items()}
    return {field: text.split()[2:] for field, text in texts.items() if " " in text}


def enforced_in(struct: str, release: KubeVersion) -> list[JsonObject]:
    """Return what the server enforces of a struct's OpenAPI, in the form of rules."""
    return [
        {"field": name.split()[0]} | rule
        for name, spans in _table("enforced")["structs"].get(struct, {}).items()
        if (rule := _in_release(spans, release))
    ]


def _fields(struct: str) -> dict[str, Any]:
    fields: dict[str, Any] = _table()["structs"].get(struct, _METADATA)
    return fields


@cache
def _table(name: str = "table") -> dict[str, Any]:
    table: dict[str, Any] = orjson.loads(Path(__file__).with_name(f"{name}.json").read_bytes())
    return table


@cache
def _releases(span: str) -> list[KubeVersion]:
    first, last = span.split("-")
    return [each for each in KubeVersion if int(first) <= each <= int(last or each)]


def _in_release(entry: str | dict[str, Any], release: KubeVersion) -> Any:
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
                struct.fields[field] = _go_type(field_text.partition(" ")[0], release)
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
