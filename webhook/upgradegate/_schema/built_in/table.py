"""Built-in kinds by release, from the `table.json` that `make kube-release` extends.

`kinds` gives each kind's scope, plural and struct, and `structs` each field's type: a leaf, a
struct, or either after `[]` for a list or `{}` for a map. What differs between releases is keyed by
the first and last minor version, as in `{"32-34": "int32", "35-": "int64"}`. What the newest
release has is left open, so the table has no list of releases to disagree with `KubeVersion`.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from upgradegate._kube.go import json_decoding as go
from upgradegate._kube.go.json_decoding import Container, GoType, Struct
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in.leaves import LEAVES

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
    if text in LEAVES:
        return LEAVES[text]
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


def _has(go_type: GoType, path: DataPath) -> bool:
    for part in path:
        if isinstance(go_type, Container):
            go_type = go_type.element
        elif isinstance(go_type, Struct) and part in go_type.fields:
            go_type = go_type.fields[str(part)]
        else:
            return False
    return True
