"""Which folder of this repository a path in a Flux source is, if the source is this repository."""

from collections import defaultdict
from functools import cached_property
from os.path import commonpath, normpath
from pathlib import Path
from typing import Any

from upgradegate._commands.validate.kustomize import values_under
from upgradegate._commands.validate.rendering.plans import (
    SUBMODULES,
    is_absent_submodule,
    is_ignored,
)
from upgradegate._commands.validate.rendering.programs import BuildError, NotBuilt
from upgradegate._commands.validate.repository import (
    folders_above,
    is_ours,
    is_top,
    is_under,
    joined,
)
from upgradegate._commands.validate.tree import Tree
from upgradegate._kube.files import Document, is_folder
from upgradegate._kube.objects import value_at

OTHER_SOURCES = "sources that are not this repository"
_BOOTSTRAPPED = ("GitRepository", "flux-system")


class Sources:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._repository = tree.repository

    def folder(self, source: Any, path: str, asker: str) -> str:
        """Return the folder for a path in the file `asker`. Raises NotBuilt or BuildError."""
        key = _key(source)
        if "${" in path:
            raise NotBuilt("paths that hold an unknown variable")
        if key[0] == "ExternalArtifact":
            return self._in_artifact(key[1], path, asker)
        answers = self._are_here.get(key, {}).values()
        is_this_one = is_ours(answers)
        if is_top(path):
            if key == _BOOTSTRAPPED or (is_this_one and key[0] == "GitRepository"):
                return self._repository.root
        elif folder := self._existing(path, asker):
            if is_absent_submodule(folder):
                raise NotBuilt(SUBMODULES)
            if is_this_one or not answers or key == _BOOTSTRAPPED:
                return folder
        elif is_absent_submodule(joined(self._repository.root, path)):
            raise NotBuilt(SUBMODULES)
        elif is_this_one and key[0] == "GitRepository" and not self._has_a_source_with("include"):
            raise BuildError(f"the path {path} is not in this repository")
        raise NotBuilt(OTHER_SOURCES)

    def _existing(self, path: str, asker: str) -> str:
        """An artifact may be made of a folder, so a path may start anywhere above its file."""
        root = self._repository.root
        starts = [root, *reversed([e for e in folders_above(asker) if is_under(root, e)])]
        if not is_under(root, asker):
            starts += folders_above(asker)
        return next(
            (found for start in starts if is_folder(Path(found := joined(start, path)))), ""
        )

    @cached_property
    def _are_here(self) -> dict[tuple[str, str], dict[str, bool]]:
        """For each source, whether each path that is asked of it is in this repository."""
        answers: dict[tuple[str, str], dict[str, bool]] = defaultdict(dict)
        for word, keys, name in (
            ("kustomize.toolkit.fluxcd.io", "spec", "path"),
            ("helm.toolkit.fluxcd.io", "spec.chart.spec", "chart"),
        ):
            for file in self._repository.mentioning(word):
                data = [each.data for each in self._repository.documents(file)]
                for asking in values_under(data, keys):
                    path, key = value_at(asking, [name]), _key(value_at(asking, ["sourceRef"]))
                    if isinstance(path, str) and not is_top(path) and "${" not in path:
                        answers[key][normpath(path)] = bool(self._existing(path, file))
        return answers

    def _in_artifact(self, name: str, path: str, asker: str) -> str:
        """Follow a path back through the copies that an ArtifactGenerator makes."""
        root = self._repository.root
        files = self._repository.mentioning("ArtifactGenerator")
        for file in sorted(files, key=lambda each: -len(commonpath([each, asker]))):
            data = [each.data for each in self._repository.documents(file)]
            named = (
                e for e in values_under(data, "spec.artifacts") if value_at(e, ["name"]) == name
            )
            for copy in values_under(list(named), "copy"):
                start, end = (
                    str(value_at(copy, [key])).partition("/")[2] for key in ("from", "to")
                )
                wanted, end = joined(root, path), joined(root, end)
                # As `cp` does, this puts the folder itself inside the other.
                if not start.endswith("**") and wanted != end:
                    end = joined(end, Path(start).name)
                if is_under(end, wanted):
                    inside = start.removesuffix("**") + wanted.removeprefix(end)
                    if folder := self._existing(inside.lstrip("/"), file):
                        return folder
        raise NotBuilt(OTHER_SOURCES)

    def is_shipped(self, path: str) -> bool:
        """Whether the source's artifact has a file that Flux finds by looking in a folder."""
        if is_ignored(path, ".sourceignore"):
            return False
        if is_folder(Path(path)) or not self._has_a_source_with("ignore"):
            return True
        # Which source's patterns count is not known, so what would break the build is let off.
        contents = self._repository.contents(path)
        return all(isinstance(e, Document) and value_at(e.data, ["kind"]) for e in contents)

    def _has_a_source_with(self, key: str) -> bool:
        return key in self._keys_of_sources

    @cached_property
    def _keys_of_sources(self) -> set[str]:
        files = self._repository.mentioning("source.toolkit.fluxcd.io/")
        data = [each.data for file in files for each in self._repository.documents(file)]
        ours = [each for each in data if value_at(each, ["kind"]) == "GitRepository"]
        return {
            key for spec in values_under(ours, "spec") if isinstance(spec, dict) for key in spec
        }


def _key(source: Any) -> tuple[str, str]:
    return str(value_at(source, ["kind"])), str(value_at(source, ["name"]))
