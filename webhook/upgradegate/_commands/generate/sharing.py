"""Writing each object briefly: as a patch to a named object that is nearly the same."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import orjson

from upgradegate._analysis.witness.constraints import fields_of
from upgradegate._analysis.witness.search import Search
from upgradegate._commands.test.merging import short_patch
from upgradegate._commands.test.repeats import folded
from upgradegate._kube.objects import JsonObject, same
from upgradegate._schema.tree import Schema

# Each named object is one more thing for a reader to look up.
_LEAST_SAVING = 300


class Spelling:
    """The shortest way found so far to write `obj`."""

    def __init__(self, obj: JsonObject, bases: Iterable[tuple[str, JsonObject]]) -> None:
        self.obj = obj
        self.written: Any = obj if same(short := folded(obj), obj) else [short]
        self._is_whole = True
        for name, base in bases:
            self.consider(name, base)

    def saving(self, name: str, base: JsonObject) -> int:
        parts = self._as_patch(name, base)
        return max(0, _size(self.written) - _size(parts)) if parts else 0

    def consider(self, name: str, base: JsonObject) -> None:
        parts = self._as_patch(name, base)
        if parts and (self._is_whole or _size(parts) < _size(self.written)):
            self.written, self._is_whole = parts, False

    def _as_patch(self, name: str, base: JsonObject) -> str | list[Any] | None:
        if (patch := short_patch(base, self.obj)) is None:
            return None
        return [name, folded(patch)] if patch else name


def share_objects(
    spellings: Iterable[tuple[Schema, Spelling]],
    schema: Schema,
    search: Search,
    minimal: tuple[str, JsonObject],
    prefix: str,
) -> dict[str, Spelling]:
    """Name a valid object for each field whose cases get much shorter by it, and respell those.

    Each of `spellings` comes with the node that its case is about.
    """
    under: defaultdict[Schema, list[Spelling]] = defaultdict(list)
    for node, spelling in spellings:
        for step in node.lineage():
            under[step].append(spelling)
    bases = [minimal]
    named: dict[str, Spelling] = {}
    for field, node in fields_of(schema):
        has_fields = field and (node.properties or node.additional)
        if not has_fields or len(under[node]) < 2 or not (placed := search.reaching(node)):
            continue
        name, base = _unused_name(prefix, field, named), Spelling(placed.object, bases)
        if name in named or any(same(base.obj, obj) for _, obj in bases):
            continue
        saving = sum(spelling.saving(name, base.obj) for spelling in under[node])
        if saving - _size(base.written) >= _LEAST_SAVING:
            named[name] = base
            bases.append((name, base.obj))
            for spelling in under[node]:
                spelling.consider(name, base.obj)
    return named


def _unused_name(prefix: str, field: str, taken: Iterable[str]) -> str:
    """Such as `with-azure`, or else `with-platform.azure`."""
    words = field.replace("[*]", "").split(".")
    names = [f"{prefix}with-{'.'.join(words[start:])}" for start in reversed(range(len(words)))]
    return next((name for name in names if name not in taken), names[-1])


def _size(written: object) -> int:
    return len(orjson.dumps(written))
