"""The fields that a tree's patches write. A base may leave those for an overlay to fill in."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from upgradegate._commands.manifests import Identity
from upgradegate._commands.validate.kustomize import values_under
from upgradegate._kube.files import InputError, is_file, read_file, read_text
from upgradegate._kube.objects import JsonObject, value_at
from upgradegate._schema.errors import Reason, Violation

# Every item of a list is `*`, since patches find items by key as well as by position.
_Field: TypeAlias = tuple[str, ...]
_ITEM = r"[0-9]+|-|\[.*=.*\]"
_IDENTITY = {("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace")}


class _Patch(NamedTuple):
    origin: str
    folder: str
    """Of the kustomization. Empty for a Component or for Flux, which may apply anywhere."""
    name: str
    """Empty if it is for every object of its kind, or chooses by a pattern."""
    fields: set[_Field]


class PatchedFields:
    def __init__(self) -> None:
        self._by_kind: dict[str, list[_Patch]] = defaultdict(list)
        self._origins_of_vars: dict[str, str] = {}

    def add(self, origin: str, folder: str, settings: Any) -> None:
        """Read a kustomization, or the spec of a Flux Kustomization, which has no folder."""
        scope = "" if value_at(settings, ["kind"]) == "Component" else folder
        for key in ("patches", "patchesStrategicMerge", "patchesJson6902"):
            for entry in values_under(settings, key):
                for patch in _contents(entry, folder, "patch"):
                    own = {"kind": value_at(patch, ["kind"])}
                    own["name"] = value_at(patch, ["metadata", "name"])
                    self._note(
                        origin, scope, value_at(entry, ["target"]) or own, _patched_by(patch)
                    )
                    # A patch to Flux's Kustomizations may give them patches of their own.
                    self.add(origin, "", value_at(patch, ["spec"]))
        for entry in values_under(settings, "replacements"):
            for target in values_under([entry, *_contents(entry, folder, "")], "targets"):
                paths = map(str, values_under(target, "fieldPaths"))
                fields = {_field(re.findall(r"\[[^][]*\]|[^.]+", path)) for path in paths}
                self._note(origin, scope, value_at(target, ["select"]), fields)
        self._origins_of_vars |= dict.fromkeys(
            map(str, values_under(settings, "vars.name")), origin
        )

    def _note(self, origin: str, folder: str, target: Any, fields: set[_Field]) -> None:
        kind, name = (str(value_at(target, [key]) or "") for key in ("kind", "name"))
        is_plain = re.fullmatch(r"[\w.-]+", name)
        self._by_kind[kind].append(_Patch(origin, folder, name if is_plain else "", fields - {()}))

    def patch_that_mends(
        self, builders: set[str], identity: Identity, data: JsonObject, error: Violation
    ) -> str:
        """The file with a patch that writes the very field that is wrong or missing, if any.

        `builders` are the folders whose kustomizations include the object.
        """
        for patch in (*self._by_kind[identity.kind], *self._by_kind[""]):
            is_aimed_here = patch.name in ("", identity.name) and patch.folder in {"", *builders}
            if is_aimed_here and any(_mends(field, data, error) for field in patch.fields):
                return patch.origin
        names = re.findall(r"\$\(([^()]+)\)", str(error.value))
        return next(filter(None, map(self._origins_of_vars.get, names)), "")


def _mends(written: _Field, data: JsonObject, error: Violation) -> bool:
    faulty = _field(error.path.parts)
    if written[: len(faulty)] != faulty:
        return False
    holder = value_at(data, error.path.parts)
    if written == faulty or (holder is None and error.reason is Reason.REQUIRED):
        return True
    # A rule such as "either chart or chartRef must be set" is reported at the fields' parent.
    added = written[len(faulty)]
    return isinstance(holder, dict) and added not in holder and added in error.detail.split()


def _contents(entry: Any, folder: str, inline_key: str) -> list[Any]:
    """Return the data of a patch or a replacement.

    An entry is text or a file's name, bare or under a key. Kustomize reports a broken one.
    """
    text = value_at(entry, [inline_key]) or value_at(entry, ["path"]) or entry
    with suppress(InputError):
        if isinstance(text, str):
            is_on_disk = folder and is_file(Path(folder, text))
            documents = read_file(Path(folder, text)) if is_on_disk else read_text(text, "")
            return [document.data for document in documents]
    return []


def _patched_by(patch: Any) -> set[_Field]:
    if not isinstance(patch, list):
        return set(_leaves(patch, ())) - _IDENTITY
    fields: set[_Field] = set()
    for operation in patch:
        steps = str(value_at(operation, ["path"])).split("/")[1:]
        start = _field(step.replace("~1", "/").replace("~0", "~") for step in steps)
        fields.update(_leaves(value_at(operation, ["value"]), start))
    return fields


def _leaves(value: Any, field: _Field) -> Iterator[_Field]:
    if value and isinstance(value, dict | list):
        for part, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*field, *_field([part])))
    else:
        yield field


def _field(parts: Any) -> _Field:
    return tuple("*" if re.fullmatch(_ITEM, str(part)) else part.strip("[]") for part in parts)
