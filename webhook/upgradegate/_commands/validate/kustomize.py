"""What a tree's kustomizations say about the files around them. Nothing is built."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from upgradegate._kube.files import Document
from upgradegate._kube.objects import JsonObject

FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
PATCH = "a Kustomize patch"
CONFIGURATION = "Kustomize configuration"
CONTENT = "the content of a generated ConfigMap or Secret"
HELM_VALUES = "Helm values"

_RESOURCES = ("resources", "bases", "components")
# The keys that lead to a file's name, through any lists on the way.
_ROLES = {
    "patches": PATCH,
    "patches.path": PATCH,
    "patchesStrategicMerge": PATCH,
    "patchesJson6902.path": PATCH,
    "configurations": CONFIGURATION,
    "generators": CONFIGURATION,
    "transformers": CONFIGURATION,
    "validators": CONFIGURATION,
    "replacements.path": CONFIGURATION,
    "configMapGenerator.files": CONTENT,
    "secretGenerator.files": CONTENT,
    "helmCharts.valuesFile": HELM_VALUES,
    "helmCharts.additionalValuesFiles": HELM_VALUES,
}


def configures_kustomize(document: Document) -> bool:
    """Whether a document is a kustomization, or the config of a Kustomize plugin.

    A kustomization needs no apiVersion. Flux's kind of that name is sometimes in such a file.
    """
    if not isinstance(document.data, dict):
        return False
    if api_version := document.data.get("apiVersion"):
        return str(api_version).partition("/")[0] in ("kustomize.config.k8s.io", "builtin")
    return document.source.name.endswith(FILE_NAMES)


def is_patch_directive(key: object) -> bool:
    return str(key).startswith(("$patch", "$retainKeys", "$setElementOrder/", "$deleteFrom"))


def values_under(value: Any, keys: str) -> Iterator[Any]:
    """What some dotted keys lead to, with every list on the way spread out."""
    if isinstance(value, list):
        for item in value:
            yield from values_under(item, keys)
    elif not keys:
        yield value
    elif isinstance(value, dict):
        first, _, rest = keys.partition(".")
        if first in value:
            yield from values_under(value[first], rest)


def files_under(folder: str, kustomization: JsonObject, keys: str) -> Iterator[str]:
    for name in values_under(kustomization, keys):
        if isinstance(name, str) and "\n" not in name:
            # A generator's file may be given as KEY=FILE.
            name = name.rpartition("=")[2] if keys.endswith(".files") else name
            yield os.path.normpath(f"{folder}/{name}")


class Kustomizations:
    """What kustomizations say of each file. Files and folders are absolute paths, as text."""

    def __init__(self, by_folder: Iterable[tuple[str, JsonObject]]) -> None:
        self.by_folder = dict(by_folder)
        self._roles: dict[str, str] = {}
        self._included_by: dict[str, list[str]] = defaultdict(list)
        for folder, data in self.by_folder.items():
            for keys, role in _ROLES.items():
                self._roles |= dict.fromkeys(files_under(folder, data, keys), role)
            for key in _RESOURCES:
                for path in files_under(folder, data, key):
                    self._included_by[path].append(folder)

    def role_of(self, file: str) -> str:
        """Return what Kustomize uses a file for.

        Empty for a file of objects, even if some kustomization has another use for it too.
        """
        if self.include(file):
            return ""
        return self._roles.get(file) or (PATCH if self._is_spare_patch(file) else "")

    def _is_spare_patch(self, file: str) -> bool:
        """Whether a file is a patch that no kustomization uses.

        Kubebuilder leaves patches beside a kustomization that names them only in comments.
        """
        if "patch" not in file:
            return False
        path = Path(file)
        if path.parent.name == "patches":
            return not self.by_folder.keys().isdisjoint(map(str, path.parents[:2]))
        return str(path.parent) in self.by_folder and "patch" in re.split("[-_.]", path.name)

    def include(self, file: str) -> bool:
        return file in self._included_by

    def building(self, file: str) -> set[str]:
        """The folders whose kustomizations include a file, directly or through others."""
        folders: set[str] = set()
        paths = [file]
        while paths:
            paths += (more := set(self._included_by.get(paths.pop(), ())) - folders)
            folders |= more
        return folders

    def set_the_namespace_of(self, file: str) -> bool:
        return any(self.by_folder[folder].get("namespace") for folder in self.building(file))
