"""Where a part of a built object was written: in its file, in a patch, or in a value."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from upgradegate._commands.manifests import identify
from upgradegate._commands.validate.kustomize import places_under, values_under
from upgradegate._commands.validate.patches import (
    Patch,
    all_patches,
    inline_documents,
    inline_patches,
    targets_of,
)
from upgradegate._commands.validate.rendering.builds import Built, HelmBuild, KustomizeBuild
from upgradegate._commands.validate.rendering.flux import FluxBuild
from upgradegate._commands.validate.repository import Repository, folder_of, joined
from upgradegate._kube.files import START, Document, Position, Source
from upgradegate._kube.objects import DataPath, value_at

_ABSENT = object()
_ITEM_KEYS = ("name", "mountPath", "containerPort", "port", "key", "type")
_SET_VALUES = (
    "namespace",
    "targetNamespace",
    "namePrefix",
    "nameSuffix",
    "commonLabels",
    "commonAnnotations",
    "commonMetadata",
    "labels",
    "images",
    "replicas",
)


class Place(NamedTuple):
    document: Document
    path: DataPath

    @property
    def value(self) -> Any:
        return value_at(self.document.data, self.path)


class Line(NamedTuple):
    source: Source
    position: Position


class Tracer:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def line_of(self, built: Built, path: DataPath, message: str, *, key: bool) -> Line:
        if isinstance(built.build, HelmBuild):
            return self._in_chart(built, built.build, path, key=key)
        if place := self.place_of(built, path, message, key=key):
            return Line(place.document.source, place.document.locate(place.path, key=key))
        return Line(self.source(built.origin), START)

    def source(self, path: str) -> Source:
        return Source(self._repository.file(path).name, self._repository.text(path))

    def place_of(
        self, built: Built, path: DataPath, message: str = "", *, key: bool = False
    ) -> Place | None:
        """Return what wrote the value at a path, or else what came nearest to writing it."""
        original = self._original(built)
        places = [_along(each, built.data, path) for each in self._patch_parts(built, original)]
        own = _along(original, built.data, path) if original else None
        whole = [each for each in (own, *places) if each and len(each.path) == len(path)]
        value = value_at(built.data, path, _ABSENT)
        if value is _ABSENT:
            found = self._removal(built, original, path) if whole else None
        elif key:
            found = next(iter(whole), None)
        elif isinstance(value, dict | list):
            found = next((each for each in whole if _adds_to(each, own, message)), None)
        else:
            found = next((each for each in whole if _is_same(each.value, value)), None)
            latest = next(iter(whole[1:] if whole[:1] == [own] else whole), own)
            found = found or self._variable(built, latest) or self._setting(built, value)
            if original and not found:
                found = self._chart_value(built, original, path)
        deepest = max(filter(None, (own, *places)), key=lambda e: len(e.path), default=None)
        return found or deepest

    def _original(self, built: Built) -> Document | None:
        """Return the document of an object, or the entry that generates it. Its name may grow."""
        identity, documents = built.identity, self._repository.documents(built.origin)
        found = [
            (each, other.name, other.namespace)
            for each in documents
            if (other := identify(each.data)) and other.kind == identity.kind
        ]
        for each in documents if not found else ():
            key = {"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}.get(
                identity.kind
            )
            entries = places_under(each.data, key or "helmCharts")
            found += [(each.child(*at), str(value_at(e, ["name"])), "") for at, e in entries]
        likeness = {
            each: (name in identity.name, len(name), space == identity.namespace)
            for each, name, space in found
        }
        return max(likeness, key=likeness.__getitem__, default=next(iter(documents), None))

    def patches(self, build: KustomizeBuild, folders: list[str]) -> Iterator[Patch]:
        """Yield the patches of a build's parent and of some folders, the last applied first."""
        if override := next((each for each in build.spec_files if "patches" in each.data), None):
            yield from reversed(list(inline_patches(override)))
        elif build.parent:
            for at, entry in reversed(list(places_under(build.spec, "patches"))):
                place = self.place_of(build.parent, (*build.spec_place, *at, "patch"))
                if place and isinstance(place.value, str):
                    yield from (Patch(each, targets_of(entry)) for each in inline_documents(*place))
        for folder in folders:
            settings = build.plan.kustomizations[folder]
            yield from reversed(list(all_patches(self._repository, folder, settings)))

    def _aimed(self, built: Built, original: Document | None) -> Iterator[Patch]:
        if isinstance(build := built.build, KustomizeBuild):
            names = {
                built.identity.name,
                str(original and value_at(original.data, ["metadata", "name"])),
            }
            for patch in self.patches(build, _lineage(built, build)):
                if any(_chooses(each, built.identity.kind, names) for each in patch.selectors):
                    yield patch

    def _patch_parts(self, built: Built, original: Document | None) -> Iterator[Document]:
        for patch in self._aimed(built, original):
            yield from (each for readings in reversed(list(patch.parts())) for each in readings)

    def _removal(self, built: Built, original: Document | None, path: DataPath) -> Place | None:
        for document, _ in self._aimed(built, original):
            if isinstance(document.data, dict):
                place = _along(document, built.data, path)
                if len(place.path) == len(path) and place.value is None:
                    return place
            for index, each in enumerate(document.data if isinstance(document.data, list) else ()):
                if value_at(each, ["path"]) == "".join(f"/{part}" for part in path):
                    return Place(document, (index, "path"))
        return None

    def _variable(self, built: Built, place: Place | None) -> Place | None:
        """Return the value of the variable that is written at a place, or else that place."""
        names = re.findall(r"\$\{(\w+)", str(place.value)) if place else []
        if names and isinstance(build := built.build, FluxBuild) and build.parent:
            for path in (("spec", "postBuild", "substitute", name) for name in names):
                if value_at(build.parent.data, path) is not None:
                    return self.place_of(build.parent, path)
        return place if names else None

    def _setting(self, built: Built, value: Any) -> Place | None:
        """Return the setting, such as a prefix or a label, that a value comes from."""
        if not isinstance(build := built.build, KustomizeBuild):
            return None
        if path := _setting_in(build.spec, value):
            return self.place_in_spec(build, path)
        documents = (build.plan.kustomizations[each] for each in _lineage(built, build))
        return next(
            (Place(e, path) for e in documents if (path := _setting_in(e.data, value))), None
        )

    def place_in_spec(self, build: KustomizeBuild, path: DataPath) -> Place | None:
        """Return where one of the parent's settings for a build is written."""
        for each in build.spec_files:
            if value_at(each.data, path) is not None:
                return Place(each, path)
        return self.place_of(build.parent, (*build.spec_place, *path)) if build.parent else None

    def _chart_value(self, built: Built, entry: Document, path: DataPath) -> Place | None:
        """Return the value that an entry of `helmCharts` gives, if the path has a key of its."""
        keys = ("valuesFile", "additionalValuesFiles")
        names = (name for key in keys for name in values_under(entry.data, key))
        files = (joined(folder_of(built.origin), str(name)) for name in names)
        layers = [Place(each, ()) for file in files for each in self._repository.documents(file)]
        value = value_at(built.data, path)
        for layer in (Place(entry, ("valuesInline",)), *reversed(layers)):
            for at, each in _walk(layer.value):
                if _is_same(each, value) and not set(path).isdisjoint(at):
                    return Place(layer.document, (*layer.path, *at))
        return None

    def _in_chart(self, built: Built, build: HelmBuild, path: DataPath, *, key: bool) -> Line:
        """Return the line of the template that spells a fault out, or else of the value."""
        source = self.source(built.origin)
        position, is_whole = _in_template(source, path)
        value, line = value_at(built.data, path), source.line(position.line)
        is_a_value = key or not isinstance(value, dict | list | None)
        if is_a_value and not (is_whole and (key or "{{" not in line)):
            hints = set(re.findall(r"\w+", line)) | set(map(str, path))
            candidates = [
                (len(hints.intersection(at)), -order, place)
                for order, (data, place_of) in enumerate(self._values(build))
                for at, each in _walk(data)
                if (at[-1:] == path[-1:] if key else each == value and type(each) is type(value))
                if hints.intersection(at) and (place := place_of(at))
            ]
            if candidates:
                document, at = max(candidates, key=lambda each: each[:2])[2]
                return Line(document.source, document.locate(at, key=key))
        return Line(source, position)

    def _values(self, build: HelmBuild) -> Iterator[tuple[Any, Any]]:
        """Yield each layer of values, the last first, with a function that places a path in it."""
        if parent := build.parent:
            for keys in ("spec.values", "spec.source.helm.valuesObject"):
                start = tuple(keys.split("."))
                yield (
                    value_at(parent.data, start),
                    lambda at, s=start: self.place_of(parent, (*s, *at)),
                )
        own = self._repository.documents(joined(build.chart.folder, "values.yaml"))
        for each in reversed([*own, *build.values]):
            if isinstance(each, Document):
                yield each.data, lambda at, document=each: Place(document, at)


def _lineage(built: Built, build: KustomizeBuild) -> list[str]:
    is_listed = built.origin in build.plan.resources
    return build.plan.lineage(built.origin if is_listed else folder_of(built.origin))


def _chooses(selector: Any, kind: str, names: set[str]) -> bool:
    with suppress(re.error):
        return bool(re.fullmatch(str(selector.get("kind") or ".*"), kind)) and any(
            re.fullmatch(str(selector.get("name") or ".*"), name) for name in names
        )
    return False


def _along(document: Document, built: Any, path: DataPath) -> Place:
    """Return as much of a built object's path as a document has. A list's items may have moved."""
    written, found = document.data, list[str | int]()
    for part in path:
        built = value_at(built, [part])
        step = _index_of(built, written, part) if isinstance(part, int) else part
        if step is None or not isinstance(written, dict | list):
            break
        if (written := value_at(written, [step], _ABSENT)) is _ABSENT:
            break
        found.append(step)
    return Place(document, tuple(found))


def _index_of(item: Any, items: Any, index: int) -> int | None:
    if not isinstance(items, list):
        return None
    if item in items:
        return index if items[index : index + 1] == [item] else items.index(item)
    key = next((each for each in _ITEM_KEYS if isinstance(item, dict) and each in item), "")
    names = [value_at(each, [key]) for each in items]
    if key and item[key] in names:
        return names.index(item[key])
    # A JSON patch sets a part of one item, which it does not name.
    index = min(index, len(items) - 1)
    return index if items and (names[index] is None or "${" in str(names[index])) else None


def _is_same(written: Any, value: Any) -> bool:
    return bool(written == value and type(written) is type(value))


def _adds_to(place: Place, own: Place | None, message: str) -> bool:
    """Whether a patch changes one of the fields that a message names."""
    before = own.value if own and len(own.path) == len(place.path) else None
    changed = place.value if isinstance(place.value, dict) else {}
    words = set(re.findall(r"\w+", message.partition(": ")[2]))
    return any(key in words and value_at(before, [key]) != each for key, each in changed.items())


def _walk(data: Any, path: DataPath = ()) -> Iterator[tuple[DataPath, Any]]:
    if isinstance(data, dict | list):
        for key, each in data.items() if isinstance(data, dict) else enumerate(data):
            yield (*path, key), each
            yield from _walk(each, (*path, key))


def _setting_in(settings: Any, value: Any) -> DataPath:
    for path, each in _walk({key: settings[key] for key in _SET_VALUES if key in settings}):
        is_a_part = path[0] in ("namePrefix", "nameSuffix") and each and str(each) in str(value)
        if _is_same(each, value) or is_a_part or each == f'"{value}"':
            return path
    return ()


def _in_template(source: Source, path: DataPath) -> tuple[Position, bool]:
    """Follow a path's keys down a template. Return where that ends, and if all were found."""
    position, offset, depth = START, 0, -1
    for key in (part for part in path if isinstance(part, str)):
        pattern = re.compile(rf"^([ -]*)[\"']?{re.escape(key)}[\"']?:", re.MULTILINE)
        deeper = (e for e in pattern.finditer(source.text, offset) if len(e[1]) > depth)
        if not (found := min(deeper, key=lambda each: len(each[1]), default=None)):
            return position, False
        offset, depth = found.end(), len(found[1])
        position = Position.after(source.text[: found.end(1)])
    return position, True
