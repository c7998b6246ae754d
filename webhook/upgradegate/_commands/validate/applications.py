"""A repository's Argo CD Applications, as they are written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from os.path import normpath
from pathlib import Path
from typing import Any
from urllib.parse import quote

from upgradegate._commands.validate.kustomize import places_under, values_under
from upgradegate._commands.validate.repository import Repository, is_ours, is_top, joined
from upgradegate._kube.files import Document, InputError, is_folder
from upgradegate._kube.objects import DataPath, JsonObject, value_at

ARGO_GROUP = "argoproj.io"
_APPLICATION = r"""kind"?: *["']?Application(Set)?\b"""


def sources_of(data: Any) -> Iterator[tuple[DataPath, JsonObject]]:
    """Yield each source with its place, or none if the data is no Application."""
    match data:
        case {"kind": "Application", "apiVersion": str(version)} if version.startswith(ARGO_GROUP):
            key = "sources" if value_at(data, ("spec", "sources")) else "source"
            found = places_under(data, f"spec.{key}")
            yield from ((place, each) for place, each in found if isinstance(each, dict))


def kustomize_settings_of(document: Document) -> Iterator[Document]:
    for place, source in sources_of(document.data):
        if isinstance(source.get("kustomize"), dict):
            yield document.child(*place, "kustomize")


def templated_settings_of(data: Any) -> list[DataPath]:
    """The places of an ApplicationSet's `kustomize` settings, which may be for any folder."""
    if value_at(data, ["kind"]) != "ApplicationSet":
        return []
    keys = (f"spec.template.spec.{key}.kustomize" for key in ("source", "sources"))
    found = (each for key in keys for each in places_under(data, key))
    return [place for place, each in found if each and isinstance(each, dict)]


def target_of(application: JsonObject) -> str:
    """An Application's name and destination, as one step of a path."""
    keys = ("metadata.name", *(f"spec.destination.{e}" for e in ("name", "server", "namespace")))
    parts = (str(value_at(application, key.split(".")) or "") for key in keys)
    return " ".join(quote(each, safe="", errors="replace") for each in parts)


def override_files(folder: str, application: str) -> list[str]:
    """Files in the source's folder change its settings. The image updater writes them."""
    names = (".argocd-source.yaml", f".argocd-source-{application.replace('/', ' ')}.yaml")
    return [joined(folder, name) for name in names]


class Applications:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    @cached_property
    def files(self) -> list[str]:
        """The files that may hold an Application or a set of them, or a patch of one."""
        files = self._repository.mentioning(ARGO_GROUP)
        return [path for path in files if re.search(_APPLICATION, self._repository.text(path))]

    @cached_property
    def _documents(self) -> list[Document]:
        return [each for path in self.files for each in self._repository.documents(path)]

    def is_this_repository(self, source: JsonObject) -> bool:
        """Whether a source is this repository. Its path is here, and a patch may have set it."""
        answers, path = self._are_here.get(_url_of(source), {}), normpath(str(source["path"]))
        is_known = path in answers or is_top(path)
        return is_ours(answers.values() if is_known else [*answers.values(), True])

    @cached_property
    def _are_here(self) -> dict[str, dict[str, bool]]:
        """For each URL, whether each path that is asked of it is in this repository."""
        answers: dict[str, dict[str, bool]] = defaultdict(dict)
        for _, source in (each for e in self._documents for each in sources_of(e.data)):
            if isinstance(path := source.get("path"), str) and not is_top(path):
                folder = Path(joined(self._repository.root, path))
                answers[_url_of(source)][normpath(path)] = is_folder(folder)
        return answers

    @cached_property
    def settings(self) -> dict[str, list[Document]]:
        """What Applications may write into kustomizations, by folder."""
        by_folder: dict[str, list[Document]] = defaultdict(list)
        for application in self._documents:
            for place, source in sources_of(application.data):
                if not isinstance(path := source.get("path"), str):
                    continue
                if _url_of(source) in self._are_here and not self.is_this_repository(source):
                    continue
                folder = joined(self._repository.root, path)
                name = str(value_at(application.data, ("metadata", "name")))
                overrides, _ = self.overrides(folder, name)
                by_folder[folder] += settings_in_force([application.child(*place), *overrides])
        return dict(by_folder)

    def overrides(self, folder: str, application: str) -> tuple[list[Document], list[InputError]]:
        """Return what is in a source's overriding files, and what does not parse there."""
        files = filter(self._repository.holds, override_files(folder, application))
        contents = [each for path in files for each in self._repository.contents(path)]
        return (
            [
                each
                for each in contents
                if isinstance(each, Document) and isinstance(each.data, dict)
            ],
            [each for each in contents if isinstance(each, InputError)],
        )

    @cached_property
    def settings_of_sets(self) -> list[Document]:
        return [e.child(*at) for e in self._documents for at in templated_settings_of(e.data)]

    @cached_property
    def patch_entries(self) -> dict[str, list[JsonObject]]:
        """The entries of `patches` that name each file."""
        by_file = defaultdict(list)
        for folder, settings in self.settings.items():
            for entry in values_under([each.data for each in settings], "patches"):
                if isinstance(name := value_at(entry, ["path"]), str):
                    by_file[joined(folder, name)].append(entry)
        return dict(by_file)


def settings_in_force(sources: Sequence[Document]) -> Iterator[Document]:
    """Yield each layer's `kustomize` settings, the last first, less the lists that are replaced."""
    replaced: set[str] = set()
    for source in reversed(sources):
        if isinstance(settings := source.data.get("kustomize"), dict):
            kept = {key: each for key, each in settings.items() if key not in replaced}
            yield source.child("kustomize").with_data(kept)
            replaced.update(key for key, each in settings.items() if isinstance(each, list))


def _url_of(source: JsonObject) -> str:
    return str(source.get("repoURL")).removesuffix(".git")
