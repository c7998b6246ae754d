"""The fields that a tree's patches write. A base may leave those for an overlay to fill in."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from upgradegate._commands.manifests import Identity
from upgradegate._commands.validate.applications import Applications
from upgradegate._commands.validate.kustomize import (
    Kustomizations,
    is_inline,
    places_under,
    values_under,
)
from upgradegate._commands.validate.patches import (
    Patch,
    all_patches,
    inline_documents,
    inline_patches,
)
from upgradegate._commands.validate.repository import Repository, joined
from upgradegate._kube.files import Document
from upgradegate._kube.objects import JsonObject, value_at
from upgradegate._schema.built_in_groups import GROUPS
from upgradegate._schema.errors import Reason, Violation

# Every item of a list is `*`, since patches find items by key as well as by position.
_Field: TypeAlias = tuple[str, ...]
_ITEM = r"[0-9]+|-|\[.*=.*\]"
_IDENTITY = {("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace")}
_DELETED = ("$patch",)
# These decide which other fields an object needs.
_VARIANTS = ("type", "clusterIP")
_SELECTED = ("spec", "selector", "matchLabels")
_POD_LABELS = ("spec", "template", "metadata", "labels")
_IN_THE_NAMESPACE = {
    ("subjects", "*", "namespace"),
    ("spec", "service", "namespace"),
    ("webhooks", "*", "clientConfig", "service", "namespace"),
}


class _Writer(NamedTuple):
    origin: str
    selector: Any
    fields: set[_Field]

    def aims_at(self, identity: Identity) -> bool:
        """Whether it may choose an object. A pattern may choose any, and a name may be prefixed."""
        kind, name = (str(value_at(self.selector, [key]) or "") for key in ("kind", "name"))
        return (kind == identity.kind or not kind.isalnum()) and (
            identity.name in name or not re.fullmatch(r"[\w.-]+", name)
        )


class PatchedFields:
    def __init__(
        self,
        repository: Repository,
        kustomizations: Kustomizations,
        flux: list[Document],
        applications: Applications,
    ) -> None:
        self._repository = repository
        self._kustomizations = kustomizations
        self._flux = flux
        self._argo = applications.settings
        of_sets = applications.settings_of_sets
        self._writers_of_sets = [w for each in of_sets for w in self._read(repository.root, each)]
        self._by_folder: dict[str, list[_Writer]] = {}

    def patch_that_mends(
        self, builders: set[str] | None, identity: Identity, data: JsonObject, error: Violation
    ) -> str:
        """The file with a patch that writes the field that is wrong or missing, if any.

        `builders` are the folders whose kustomizations include the object. With None, it is built
        already, and only Flux or an ApplicationSet can still change it.
        """
        folders = [] if builders is None else [*sorted(builders), *self._components]
        writers = (each for folder in folders for each in self._writers_in(folder))
        is_built_in = identity.group in GROUPS
        for writer in (*writers, *self._flux_writers, *self._writers_of_sets):
            if writer.aims_at(identity) and any(
                _mends(field, data, error) or (is_built_in and _bears_on(field, data, error))
                for field in writer.fields
            ):
                return writer.origin
        names = re.findall(r"\$\(([^()]+)\)", str(error.value))
        return next(filter(None, (self._origins_of_vars.get(name) for name in names)), "")

    def patch_for_its_kind(self, identity: Identity, data: JsonObject, error: Violation) -> str:
        """The file with a patch that writes the field for any object of the same kind, if any."""
        for field, origin in self._origins_by_kind[identity.kind].items():
            if _mends(field, data, error):
                return origin
        return ""

    @cached_property
    def _origins_by_kind(self) -> dict[str, dict[_Field, str]]:
        """For each kind, the first file that patches each field."""
        origins: dict[str, dict[_Field, str]] = defaultdict(dict)
        folders = self._kustomizations_with("patch")
        for writer in (each for folder in folders for each in self._writers_in(folder)):
            for field in writer.fields - {_DELETED}:
                origins[str(value_at(writer.selector, ["kind"]))].setdefault(field, writer.origin)
        return origins

    def _kustomizations_with(self, word: str) -> dict[str, Document]:
        files, text = self._kustomizations.files, self._repository.text
        folders = (folder for folder, path in files.items() if word in text(path))
        return {folder: found for folder in folders if (found := self._kustomizations.at(folder))}

    @cached_property
    def _components(self) -> list[str]:
        """A Component patches whatever is built with it, which Flux may choose."""
        found = self._kustomizations_with("Component")
        return [folder for folder, each in found.items() if each.data.get("kind") == "Component"]

    @cached_property
    def _origins_of_vars(self) -> dict[str, str]:
        return {
            str(name): each.source.name
            for each in self._kustomizations_with("vars").values()
            for name in values_under(each.data, "vars.name")
        }

    @cached_property
    def _flux_writers(self) -> list[_Writer]:
        """Flux's patches, with those that a kustomization gives to Flux Kustomizations."""
        specs = [each.child("spec") for each in self._flux]
        writers = [w for spec in specs for patch in inline_patches(spec) for w in _writers(patch)]
        placing = (spec for spec in specs if spec.data.get("targetNamespace"))
        writers += [_Writer(spec.source.name, {}, _IN_THE_NAMESPACE) for spec in placing][:1]
        for folder, each in self._kustomizations_with("patch").items() if specs else ():
            patches = list(all_patches(self._repository, folder, each))
            if any(value_at(p.selectors, [0, "kind"]) == "Kustomization" for p in patches):
                writers += [writer for patch in patches for writer in _writers(patch)]
        return writers

    def _writers_in(self, folder: str) -> list[_Writer]:
        if folder not in self._by_folder:
            settings = self._kustomizations.at(folder)
            every = [settings, *self._transformers(folder, settings)] if settings else []
            every += self._argo.get(folder, ())
            self._by_folder[folder] = [w for each in every for w in self._read(folder, each)]
        return self._by_folder[folder]

    def _read(self, folder: str, settings: Document) -> Iterator[_Writer]:
        origin, data = settings.source.name, settings.data
        for patch in all_patches(self._repository, folder, settings):
            yield from _writers(patch)
        files = (joined(folder, str(name)) for name in values_under(data, "replacements.path"))
        in_files = [each.data for file in files for each in self._repository.documents(file)]
        for target in values_under([data.get("replacements"), in_files], "targets"):
            paths = map(str, values_under(target, "fieldPaths"))
            fields = {_field(re.findall(r"\[[^][]*\]|[^.]+", path)) for path in paths}
            yield _Writer(origin, value_at(target, ["select"]), fields - {()})
        for pairs in (data.get("commonLabels"), *values_under(data, "labels.pairs")):
            keys = pairs if isinstance(pairs, dict) else {}
            yield _Writer(
                origin, {}, {(*at, key) for at in (_SELECTED, _POD_LABELS) for key in keys}
            )
        if data.get("namespace"):
            yield _Writer(origin, {}, _IN_THE_NAMESPACE)
        for each in values_under(data, "secretGenerator"):
            yield _Writer(
                origin, {"kind": "Secret", "name": value_at(each, ["name"])}, {("stringData",)}
            )

    def _transformers(self, folder: str, settings: Document) -> Iterator[Document]:
        """Yield each built-in transformer, as the kustomization that would do the same."""
        for place, entry in places_under(settings.data, "transformers"):
            if not isinstance(entry, str):
                continue
            in_a_file = (
                [] if is_inline(entry) else self._repository.documents(joined(folder, entry))
            )
            for each in in_a_file or inline_documents(settings, place):
                if isinstance(data := each.data, dict):
                    same = {
                        "patches": [data | {"patch": data.get("patch") or data.get("jsonOp")}],
                        "patchesStrategicMerge": data.get("paths"),
                        "commonLabels": data.get("labels"),
                        "namespace": data.get("kind") == "NamespaceTransformer",
                        "replacements": data.get("replacements"),
                    }
                    yield each.with_data(same)


def _writers(patch: Patch) -> Iterator[_Writer]:
    data = patch.document.data
    fields = set(_leaves(data, ())) - _IDENTITY if isinstance(data, dict) else set()
    for operation in data if isinstance(data, list) else ():
        steps = str(value_at(operation, ["path"])).split("/")[1:]
        start = _field(step.replace("~1", "/").replace("~0", "~") for step in steps)
        fields.update(_leaves(value_at(operation, ["value"]), start))
    fields = {_DELETED} if value_at(data, ["$patch"]) == "delete" else fields - {()}
    for selector in patch.selectors:
        yield _Writer(patch.document.source.name, selector, fields)


def _mends(written: _Field, data: JsonObject, error: Violation) -> bool:
    faulty = _field(error.path.parts)
    if written == _DELETED:
        return error.reason is Reason.REQUIRED
    if written[: len(faulty)] != faulty:
        return False
    holder = value_at(data, error.path.parts)
    if written == faulty or (not holder and error.reason is Reason.REQUIRED):
        return True
    # A rule such as "either chart or chartRef must be set" is reported at the fields' parent.
    added = written[len(faulty)]
    words = re.findall(r"\w+", error.detail)
    return isinstance(holder, dict) and added not in holder and added in words


def _bears_on(written: _Field, data: JsonObject, error: Violation) -> bool:
    """Whether a field may settle a built-in kind's rule about several fields."""
    faulty = _field(error.path.parts)
    if error.reason is Reason.BAD_REQUEST:
        return False
    if error.reason is Reason.NOT_FOUND:
        return any(part.startswith("volume") for part in written)
    chosen = value_at(data, _SELECTED)
    if faulty == _POD_LABELS and isinstance(chosen, dict) and chosen:
        return written[:-1] in (_SELECTED, _POD_LABELS) and written[-1] in chosen
    is_above = written[:-1] == faulty[: len(written) - 1]
    if error.reason in (Reason.REQUIRED, Reason.FORBIDDEN):
        is_a_key = faulty[:1] == ("data",) and written[0] == "stringData"
        if is_a_key or (is_above and written[-1] in _VARIANTS):
            return True
    if isinstance(value_at(data, error.path.parts), dict | list | None):
        return bool(faulty) and written[: len(faulty)] == faulty
    # The message names the other field: a sibling, or the limit beside a request.
    is_a_cousin = written[:-2] == faulty[:-2] and written[-1:] == faulty[-1:]
    return (is_above or is_a_cousin) and written[-1] in re.findall(r"\w+", error.detail)


def _leaves(value: Any, field: _Field) -> Iterator[_Field]:
    if value and isinstance(value, dict | list):
        for part, item in value.items() if isinstance(value, dict) else enumerate(value):
            # A directive deletes or replaces what holds it.
            yield from [field] if part == "$patch" else _leaves(item, (*field, *_field([part])))
    else:
        yield field


def _field(parts: Any) -> _Field:
    return tuple("*" if re.fullmatch(_ITEM, str(part)) else part.strip("[]") for part in parts)
