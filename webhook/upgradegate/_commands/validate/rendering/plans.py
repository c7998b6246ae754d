"""The files that a kustomization needs, less what Kustomize would fetch or run a plugin for.

Builds run on a copy of these, since `flux build` rewrites the kustomization that it is given.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from upgradegate._commands.manifests import identify
from upgradegate._commands.validate.kustomize import (
    RESOURCE,
    ROLES,
    Reference,
    is_inline,
    places_under,
    references_in,
    values_under,
)
from upgradegate._commands.validate.patches import all_patches, inline_documents, targets_of
from upgradegate._commands.validate.rendering import programs
from upgradegate._commands.validate.rendering.charts import OUTSIDE, REMOTE_CHARTS, Chart
from upgradegate._commands.validate.repository import folder_of, folders_above, joined
from upgradegate._commands.validate.tree import Tree
from upgradegate._kube.files import Document, is_file, is_folder
from upgradegate._kube.objects import DataPath, JsonObject, deep_copy, value_at

REMOTE_BASES = "remote bases"
SUBMODULES = "submodules that are not checked out"
_PLUGINS = "Kustomize plugins"
_PLUGIN_KEYS = ("generators", "transformers", "validators")
# Without one of these, a build has fewer objects. Without any other, it has different ones.
_DISPENSABLE = (
    "resources",
    "bases",
    "generators",
    "validators",
    "helmCharts",
    "helmChartInflationGenerator",
)
# Kustomize gives these to Helm as they are, so a leading dash would make an option.
_HELM_ARGUMENTS = ("helmCharts.name", "helmCharts.releaseName")
_HELM_HOMES = ("helmGlobals.chartHome", "helmGlobals.configHome")
_IN_BUILT_INS = ("path", "paths", "files", "envs", "replacements.path", "targetFilePath")
_KEYS_READ = {
    key.casefold(): key
    for keys in (
        *ROLES,
        *_DISPENSABLE,
        *_HELM_ARGUMENTS,
        *_HELM_HOMES,
        *_IN_BUILT_INS,
        "repo",
        "version",
    )
    for key in keys.split(".")
}
_HOLD_PATHS = {keys.partition(".")[0] for keys in (*ROLES, *_HELM_HOMES) if "." in keys}
_REMOTE = re.compile(r"(git::|[\w+]+://|[\w.-]+@[\w.-]+[:/]|([\w-]+\.)+[a-z]+[:/][^/]+/)", re.I)


class Plan:
    """What one build reads. Every path is absolute."""

    def __init__(self, tree: Tree, folder: str, known: dict[str, "Plan"]) -> None:
        self.folder = folder
        self.kustomizations: dict[str, Document] = {}
        """By folder, in the order in which they change objects."""
        self.resources: dict[str, None] = {}
        self.settings: dict[str, set[str]] = {}
        """The other files, such as patches, by the folder of their kustomization."""
        self.included_by: dict[str, set[str]] = {}
        self.missing: list[Reference] = []
        self.left_out: dict[str, str] = {}
        """What the build goes without, and the file that asks for it."""
        self.obstacle = ""
        """What it cannot go without."""
        self.charts: dict[str, Chart] = {}
        self._tree = tree
        self._known = known
        """The plans of the folders that were read before, which all builds share."""
        self._edits: dict[str, dict[DataPath, str | None]] = {}
        """For each kustomization, a new value for an entry, or None to take it out."""

    @property
    def files(self) -> set[str]:
        return set(self.resources).union(*self.settings.values())

    def add(self, path: str, includer: str = "", *, edited: Document | None = None) -> None:
        """Add a file of objects, or the folder of a kustomization with all that it names.

        `edited` stands in for that kustomization.
        """
        self.included_by.setdefault(path, set()).update(filter(None, [includer]))
        if not self._tree.repository.holds(path):
            self.obstacle = OUTSIDE
        elif not is_folder(Path(path)):
            self.resources[path] = None
        elif file := self._tree.kustomizations.file_in(path):
            self.settings[path] = {file}
            if document := edited or self._tree.kustomizations.at(path):
                self._add_kustomization(path, file, document)
                self.kustomizations[path] = document

    def _add_kustomization(self, folder: str, file: str, document: Document) -> None:
        if obstacle := self._why_unsafe(folder, document.data):
            self.obstacle = obstacle
        absent: dict[DataPath, str] = {}
        for each in references_in(folder, document):
            if each.place[0] != "helmCharts" or self._chart_folder(
                folder, document, each.place[:2]
            ):
                absent[each.place] = self._add_reference(each)
        for key in _PLUGIN_KEYS:
            for place, entry in places_under(document.data, key):
                if isinstance(entry, str) and not self._add_built_in(folder, document, place):
                    absent[place] = _PLUGINS
        for place, _ in places_under(document.data, "helmChartInflationGenerator"):
            absent[place] = REMOTE_CHARTS
        for place, _ in places_under(document.data, "helmCharts"):
            if chart := self._chart_folder(folder, document, place):
                self.charts[chart] = Chart.at(chart)
                self.settings[folder].update(self.charts[chart].files.values())
            for what in self.charts[chart].left_out if chart else [REMOTE_CHARTS]:
                self.left_out.setdefault(what, file)
            absent[place] = "" if chart else REMOTE_CHARTS
        self._leave_out(folder, file, document, absent)

    def _why_unsafe(self, folder: str, settings: JsonObject) -> str:
        """Return what in a kustomization would lead Kustomize or Helm away from the copy."""
        # Kustomize takes a key in any case.
        lists = (values_under(settings, key) for key in _HOLD_PATHS)
        holders = (each for each in chain([settings], *lists) if isinstance(each, dict))
        if any(_KEYS_READ.get(key.casefold(), key) != key for each in holders for key in each):
            return "kustomizations with a key in the wrong case"
        arguments = (each for keys in _HELM_ARGUMENTS for each in values_under(settings, keys))
        if any(str(each).startswith("-") for each in arguments):
            return "charts whose names start with a dash"
        home = str(value_at(settings, ["helmGlobals", "chartHome"]) or "charts")
        charts = (f"{home}/{name}" for name in values_under(settings, "helmCharts.name"))
        paths = (*charts, *map(str, values_under(settings, "helmGlobals.configHome")))
        return OUTSIDE if any(self._leaves_the_copy(folder, each) for each in paths) else ""

    def _leaves_the_copy(self, folder: str, name: str) -> bool:
        """Whether a path starts or passes above the repository, even if it comes back."""
        repository = self._tree.repository
        way = os.path.normpath(f"{os.path.relpath(folder, repository.root)}/{name}")
        is_copied_alone = repository.has_a_top and repository.is_below_root(folder)
        return Path(name).is_absolute() or (is_copied_alone and way.partition(os.sep)[0] == "..")

    def _leave_out(
        self, folder: str, file: str, document: Document, absent: dict[DataPath, str]
    ) -> None:
        for place, what in absent.items():
            if what and (place[0] in _DISPENSABLE or place[::2] == ("configMapGenerator", "files")):
                self.left_out.setdefault(what, file)
                self._edits.setdefault(folder, {})[place] = None
            elif what:
                self.obstacle = what
        if self.left_out and not self.charts:
            for place in self._patches_for_what_is_left_out(folder, document):
                self._edits.setdefault(folder, {})[place] = None

    def _add_reference(self, reference: Reference) -> str:
        """Add what a reference names, or return why that is not here."""
        folder, path = reference.folder, _followed(reference.folder, reference.path)
        if Path(reference.name).is_absolute():
            self.obstacle = OUTSIDE
        elif "://" in reference.name:
            return REMOTE_BASES
        elif not is_file(Path(path)) and not self._tree.kustomizations.file_in(path):
            if not (what := _why_absent(reference)):
                self.missing.append(reference)
            return what
        elif self._leaves_the_copy(folder, reference.name):
            self.obstacle = OUTSIDE
        elif reference.role != RESOURCE:
            if reference.place[0] not in _PLUGIN_KEYS:
                self._add_setting(folder, reference.path)
        elif is_file(Path(path)):
            self.add(reference.path, folder)
        else:
            inner = self._inner(path)
            if inner.obstacle:
                return inner.obstacle
            self._take(inner)
            self.included_by.setdefault(path, set()).add(folder)
            if path != reference.path:
                self._edits.setdefault(folder, {})[reference.place] = os.path.relpath(path, folder)
        return ""

    def _inner(self, path: str) -> "Plan":
        if path not in self._known:
            # A cycle finds this while it is unfinished, and Kustomize then reports the cycle.
            self._known[path] = Plan(self._tree, path, self._known)
            self._known[path].add(path)
        return self._known[path]

    def _take(self, inner: "Plan") -> None:
        self.kustomizations |= inner.kustomizations
        self.resources |= inner.resources
        self.settings |= inner.settings
        self.missing = self.missing or inner.missing[:]
        self.left_out = inner.left_out | self.left_out
        self.charts |= inner.charts
        self._edits |= inner._edits
        for path, folders in inner.included_by.items():
            self.included_by.setdefault(path, set()).update(folders)

    def _patches_for_what_is_left_out(self, folder: str, settings: Document) -> Iterator[DataPath]:
        """Yield the patches that name no object that is here. Kustomize would stop at them."""
        repository = self._tree.repository
        documents = (each for path in self.resources for each in repository.documents(path))
        here = {(e.kind, e.name) for e in map(identify, (d.data for d in documents)) if e}
        for each in (*self.kustomizations.values(), settings):
            for kind, key in (("ConfigMap", "configMapGenerator"), ("Secret", "secretGenerator")):
                here |= {(kind, str(name)) for name in values_under(each.data, f"{key}.name")}
        for key in ("patches", "patchesStrategicMerge"):
            for place, entry in places_under(settings.data, key):
                only = settings.with_data({key: [entry]})
                patches = [] if targets_of(entry) else list(all_patches(repository, folder, only))
                names = [identify(each.document.data) for each in patches]
                if names and not any(
                    wanted and wanted.kind == kind and name in wanted.name
                    for wanted in names
                    for kind, name in here
                ):
                    yield place

    def _add_setting(self, folder: str, path: str) -> None:
        if not self._tree.repository.holds(path):
            self.obstacle = OUTSIDE
        elif is_file(Path(path)):
            self.settings[folder].add(path)

    def _add_built_in(self, folder: str, holder: Document, place: DataPath) -> bool:
        """Add a generator or a transformer, unless it needs a plugin."""
        entry = value_at(holder.data, place)
        inner = Plan(self._tree, folder, self._known)
        if is_inline(entry):
            configs = inline_documents(holder, place)
        else:
            if is_file(Path(path := joined(folder, entry))) or is_folder(Path(path)):
                inner = self._inner(path)
            configs = [
                each for file in inner.resources for each in self._tree.repository.documents(file)
            ]
        kinds = [(value_at(e.data, ["apiVersion"]), value_at(e.data, ["kind"])) for e in configs]
        if any(version != "builtin" or str(kind).startswith("Helm") for version, kind in kinds):
            return False
        self.obstacle = self.obstacle or inner.obstacle or next(iter(inner.left_out), "")
        for path in inner.files:
            self._add_setting(folder, path)
        for each in configs:
            self.obstacle = self.obstacle or self._why_unsafe(folder, each.data)
        for key in _IN_BUILT_INS:
            for _, name in places_under([each.data for each in configs], key):
                if _REMOTE.match(name := str(name).split("=", 1)[-1]):
                    self.obstacle = REMOTE_BASES
                elif self._leaves_the_copy(folder, name):
                    self.obstacle = OUTSIDE
                elif not is_inline(name):
                    self._add_setting(folder, joined(folder, name))
        return True

    def _chart_folder(self, folder: str, document: Document, place: DataPath) -> str | None:
        home = value_at(document.data, ["helmGlobals", "chartHome"]) or "charts"
        name, version, repository = (
            value_at(document.data, [*place, key]) for key in ("name", "version", "repo")
        )
        path = joined(
            folder,
            f"{home}/{name}-{version}/{name}" if version and repository else f"{home}/{name}",
        )
        is_here = is_file(Path(path, "Chart.yaml")) and self._tree.repository.holds(path)
        return path if is_here else None

    def lineage(self, path: str) -> list[str]:
        """Return the folders whose kustomizations may change a file's objects, the last first."""
        folders = {self.folder}
        paths = [path]
        while paths:
            paths += (more := self.included_by.get(paths.pop(), set()) - folders)
            folders |= more
        components = [
            f for f, each in self.kustomizations.items() if each.data.get("kind") == "Component"
        ]
        for each in reversed(components):
            if self.included_by[each] & folders:
                folders.add(each)
        return [each for each in reversed(self.kustomizations) if each in folders or each == path]

    def copy(self, **generated: Any) -> tuple[str, dict[str, bytes]]:
        """Return the folder that holds all the files, and the content of each by its path there.

        `generated` are the settings of a folder that has no kustomization.
        """
        file_in = self._tree.kustomizations.file_in
        rewritten = {
            file_in(folder): _edited(document.data, self._edits.get(folder, {}))
            for folder, document in self.kustomizations.items()
            if folder in self._edits or folder == self.folder
        }
        if not file_in(self.folder):
            rewritten[joined(self.folder, "kustomization.yaml")] = _edited(generated, {})
        contents = {path: programs.content_of(path) for path in sorted(self.files)}
        for folder, chart in self.charts.items():
            contents |= {joined(folder, name): each for name, each in chart.copy().items()}
        contents |= {path: orjson.dumps(data) for path, data in rewritten.items()}
        # A path such as `../app` leaves a folder that it then enters again.
        is_in_root = all(map(self._tree.repository.is_below_root, [self.folder, *contents]))
        top = (
            self._tree.repository.root if is_in_root and self._tree.repository.has_a_top else os.sep
        )
        return top, {os.path.relpath(path, top): each for path, each in contents.items()}


def _followed(folder: str, path: str) -> str:
    """Return a path with the links in it followed, but not those on the way to `folder`."""
    return joined(folder, os.path.relpath(os.path.realpath(path), os.path.realpath(folder)))


def _why_absent(reference: Reference) -> str:
    if _REMOTE.match(reference.name) and not is_folder(Path(reference.path)):
        return REMOTE_BASES
    if "${" in reference.name or "{{" in reference.name:
        return "paths that hold an unknown variable"
    if is_absent_submodule(reference.path):
        return SUBMODULES
    # Helm's output is often saved for Kustomize to patch.
    folders = (reference.folder, folder_of(reference.folder))
    follows_helm = any(is_file(Path(each, "Chart.yaml")) for each in folders)
    if follows_helm or is_ignored(reference.path, ".gitignore"):
        return "files that are made before a build"
    return ""


def is_ignored(path: str, patterns_name: str) -> bool:
    """Whether files of patterns, such as `.gitignore`, leave a path out."""
    from pathspec import GitIgnoreSpec

    for folder in folders_above(path):
        with suppress(OSError, ValueError):
            lines = Path(folder, patterns_name).read_text().splitlines()
            name = os.path.relpath(path, folder) + "/" * is_folder(Path(path))
            verdict = GitIgnoreSpec.from_lines(lines, backend="simple").check_file(name).include
            if verdict is not None:
                return verdict
        if os.path.lexists(f"{folder}/.git"):
            break
    return False


def is_absent_submodule(path: str) -> bool:
    """Whether a path leads into an empty folder, which is all that git leaves of a submodule."""
    nearest = next(filter(is_folder, map(Path, (path, *folders_above(path)))))
    return not any(nearest.iterdir())


def _edited(data: JsonObject, edits: dict[DataPath, str | None]) -> JsonObject:
    edited: JsonObject = deep_copy(data)
    for place in sorted(edits, reverse=True):
        holder = value_at(edited, place[:-1])
        if edits[place] is None:
            del holder[place[-1]]
        else:
            holder[place[-1]] = edits[place]
    # This tells where each object is from, and keeps a kustomization from being empty.
    return edited | {"buildMetadata": ["originAnnotations"]}


def scanned_by_flux(tree: Tree, top: str) -> Iterator[str]:
    """Yield the resources that Flux lists for a folder that has no kustomization."""
    for folder, subfolders, names in os.walk(top):
        below = (joined(folder, name) for name in sorted(subfolders) if name[0] != ".")
        built = [path for path in below if tree.kustomizations.file_in(path)]
        subfolders[:] = sorted(
            n for n in subfolders if n[0] != "." and joined(folder, n) not in built
        )
        files = (n for n in sorted(names) if n.endswith((".yaml", ".yml")) and n[0] != ".")
        yield from (path for name in files if is_file(Path(path := joined(folder, name))))
        yield from built
