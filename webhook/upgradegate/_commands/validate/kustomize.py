"""What a tree's kustomizations say about the files around them. Nothing is built."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from upgradegate._commands.validate.repository import (
    KUSTOMIZATION_NAMES,
    Repository,
    folder_of,
    folders_above,
    joined,
)
from upgradegate._kube.files import Document
from upgradegate._kube.objects import DataPath

FLUX_GROUP = "kustomize.toolkit.fluxcd.io"
DIRECTIVES = ("$patch", "$retainKeys", "$setElementOrder/", "$deleteFrom")
RESOURCE = "a resource"
PATCH = "a Kustomize patch"
CONFIGURATION = "Kustomize configuration"
CONTENT = "the content of a generated ConfigMap or Secret"
HELM_VALUES = "Helm values"

# The keys that lead to a file's name, through any lists on the way.
ROLES = {
    "resources": RESOURCE,
    "bases": RESOURCE,
    "components": RESOURCE,
    "patches": PATCH,
    "patches.path": PATCH,
    "patchesStrategicMerge": PATCH,
    "patchesJson6902.path": PATCH,
    "configurations": CONFIGURATION,
    "crds": "",
    "openapi.path": CONFIGURATION,
    "generators": CONFIGURATION,
    "transformers": CONFIGURATION,
    "validators": CONFIGURATION,
    "replacements.path": CONFIGURATION,
    "configMapGenerator.files": CONTENT,
    "secretGenerator.files": CONTENT,
    "configMapGenerator.envs": CONTENT,
    "secretGenerator.envs": CONTENT,
    "configMapGenerator.env": CONTENT,
    "secretGenerator.env": CONTENT,
    "helmCharts.valuesFile": HELM_VALUES,
    "helmCharts.additionalValuesFiles": HELM_VALUES,
}
_WORD = re.compile(r"[\w.-]+")


def configures_kustomize(document: Document) -> bool:
    """Whether a document is a kustomization, or the config of a Kustomize plugin.

    A kustomization needs no apiVersion. Flux's kind of that name is sometimes in such a file.
    """
    if not isinstance(document.data, dict):
        return False
    if api_version := document.data.get("apiVersion"):
        return str(api_version).partition("/")[0] in ("kustomize.config.k8s.io", "builtin")
    return document.source.name.endswith(KUSTOMIZATION_NAMES)


def is_patch_directive(key: object) -> bool:
    return str(key).startswith(DIRECTIVES)


def is_flux_kustomization(data: object) -> bool:
    match data:
        case {"apiVersion": str(version), "kind": "Kustomization", "spec": dict()}:
            return version.startswith(f"{FLUX_GROUP}/")
    return False


def places_under(value: Any, keys: str, place: DataPath = ()) -> Iterator[tuple[DataPath, Any]]:
    """What some dotted keys lead to, and where, with every list on the way spread out."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from places_under(item, keys, (*place, index))
    elif not keys:
        yield place, value
    elif isinstance(value, dict):
        first, _, rest = keys.partition(".")
        if first in value:
            yield from places_under(value[first], rest, (*place, first))


def values_under(value: Any, keys: str) -> Iterator[Any]:
    return (each for _, each in places_under(value, keys))


class Reference(NamedTuple):
    """A kustomization's mention of a file or a folder."""

    folder: str
    kustomization: Document
    place: DataPath
    name: str
    path: str
    role: str


class Kustomizations:
    """What kustomizations say of each file.

    Only those that could name it are parsed, so one file in a large tree is quick.
    """

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._from: dict[str, list[Reference]] = {}
        self._to: dict[str, list[Reference]] = defaultdict(list)
        self._asked: set[str] = set()
        self._roles_in = cache(self._find_roles_in)

    @cached_property
    def files(self) -> dict[str, str]:
        """The path of each folder's kustomization."""
        names = tuple(os.sep + name for name in KUSTOMIZATION_NAMES)
        return {folder_of(path): path for path in self._repository.paths if path.endswith(names)}

    def file_in(self, folder: str) -> str:
        """Return the path of a folder's kustomization, even in a hidden folder, or nothing."""
        paths = (joined(folder, name) for name in KUSTOMIZATION_NAMES)
        return self.files.get(folder) or next(filter(os.path.isfile, paths), "")

    def at(self, folder: str) -> Document | None:
        path = self.file_in(folder)
        documents = self._repository.documents(path) if path else []
        return next(filter(configures_kustomize, documents), None)

    def references_from(self, folder: str) -> list[Reference]:
        if folder not in self._from:
            document = self.at(folder)
            self._from[folder] = list(references_in(folder, document)) if document else []
            for each in self._from[folder]:
                self._to[each.path].append(each)
        return self._from[folder]

    def references_to(self, path: str) -> list[Reference]:
        """Return the references to a path, from above it or by way of `..`."""
        if path not in self._asked:
            self._asked.add(path)
            word = ["..", *_WORD.findall(path.rpartition(os.sep)[2])][-1]
            above = filter(self.files.__contains__, folders_above(path))
            for folder in (*above, *self._climbers.pop(word, ()), *self._climbers.pop(path, ())):
                self.references_from(folder)
        return sorted(self._to.get(path, ()), key=lambda each: each.folder)

    @cached_property
    def _climbers(self) -> dict[str, list[str]]:
        """The folders whose kustomizations have `..`, by each word and by each folder above."""
        climbers = defaultdict(list)
        for folder, path in self.files.items():
            if ".." in (text := self._repository.text(path)):
                for key in {*_WORD.findall(text), *folders_above(folder)}:
                    climbers[key].append(folder)
        return climbers

    def role_of(self, file: str) -> str:
        """Return what Kustomize uses a file for. A use as a resource outweighs any other."""
        roles = [each.role for each in self.references_to(file) if each.role]
        if roles:
            return RESOURCE if RESOURCE in roles else roles[-1]
        return PATCH if self._is_spare_patch(file) else ""

    def _is_spare_patch(self, file: str) -> bool:
        """Whether a file is a patch that no kustomization uses.

        Kubebuilder leaves patches beside a kustomization that names them only in comments.
        """
        if "patch" not in file:
            return False
        path = Path(file)
        if path.parent.name == "patches":
            return not self.files.keys().isdisjoint(map(str, path.parents[:2]))
        return str(path.parent) in self.files and "patch" in re.split("[-_.]", path.name)

    def lies_among_patches(self, file: str) -> bool:
        """Whether a file is unused, in a folder that Kustomize takes nothing but patches from."""
        folder = folder_of(file)
        if folder in self.files or self.references_to(file):
            return False
        return self._roles_in(folder) == {PATCH}

    def _find_roles_in(self, folder: str) -> set[str]:
        paths = self._paths_by_folder[folder]
        return {each.role for path in paths for each in self.references_to(path)}

    @cached_property
    def _paths_by_folder(self) -> dict[str, list[str]]:
        by_folder = defaultdict(list)
        for path in self._repository.paths:
            by_folder[folder_of(path)].append(path)
        return by_folder

    def including(self, path: str) -> set[str]:
        return {each.folder for each in self.references_to(path) if each.role == RESOURCE}

    def building(self, file: str) -> set[str]:
        """The folders whose kustomizations include a file, directly or through others."""
        folders: set[str] = set()
        paths = [file]
        while paths:
            paths += (more := self.including(paths.pop()) - folders)
            folders |= more
        return folders


def references_in(folder: str, document: Document) -> Iterator[Reference]:
    for keys, role in ROLES.items():
        if keys.partition(".")[0] not in document.data:
            continue
        for place, name in places_under(document.data, keys):
            if isinstance(name, str) and not is_inline(name):
                # A generator's file may be given as KEY=FILE.
                file = name.split("=", 1)[-1] if keys.endswith(".files") else name
                yield Reference(folder, document, place, file, joined(folder, file), role)


def is_inline(entry: str) -> bool:
    """Whether an entry is YAML, where a file's name could stand."""
    return "\n" in entry or "\0" in entry or entry.startswith(("{", "["))
