"""Finding CRDs in files and among the bundled ones, and choosing the one for an object."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from upgradegate._kube.bundled import bundled_folder
from upgradegate._kube.files import (
    Document,
    InputError,
    Source,
    absolute,
    cache_with_errors,
    expand_lists,
    find_manifests,
    iter_manifests,
)
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.definition import Crd, is_crd

if TYPE_CHECKING:
    from upgradegate._schema.write import WritePath

NO_CRD = "no CustomResourceDefinition is here"


class CrdMatch(NamedTuple):
    crd: Crd
    write_path: "WritePath"
    passed_over: Crd | None
    """An earlier CRD that serves the same version, and differs."""


class CrdRegistry:
    """The CRDs of a run. A kind comes from `crds`, else from `fallback`, else from those bundled.

    It may have several files, such as one for each version or for each feature set.
    """

    def __init__(
        self,
        crds: Iterable[Crd],
        fallback: Iterable[Crd] = (),
        kube_version: KubeVersion = DEFAULT_RELEASE,
    ) -> None:
        self._preferred = _by_kind(crds)
        self._by_kind = _by_kind(fallback) | self._preferred
        self._by_name: dict[str, list[Crd]] = {}
        for crd in chain.from_iterable(self._by_kind.values()):
            self._by_name.setdefault(crd.name, []).append(crd)
        self._kube_version = kube_version
        self._match = cache_with_errors(self._find_match)
        self._by_folder = cache(self._split_by_folder)

    def kinds(self) -> list[tuple[str, str]]:
        """Return each group and kind, the bundled ones aside."""
        return list(self._by_kind)

    def has_name(self, name: str) -> bool:
        return name in self._by_name

    def named(self, name: str, *, or_bundled: bool = False) -> list[Crd]:
        if name in self._by_name or not or_bundled:
            return self._by_name.get(name, [])
        plural, _, group = name.partition(".")
        return [crd for crd in _bundled(group, plural) if crd.name == name]

    def defining(self, group: str, kind: str) -> list[Crd]:
        given = self._by_kind.get((group, kind))
        return given or [crd for crd in _bundled(group, kind) if crd.kind == kind]

    def match(self, api_version: str, kind: str) -> CrdMatch | None:
        """The last CRD that serves this version, if any. Raises InputError if it is unusable."""
        return self._match(api_version, kind)

    def match_near(self, file: str, api_version: str, kind: str) -> CrdMatch | None:
        """Return the match for an object in `file`.

        Each cluster's folder may hold its own copy of a `fallback` CRD: the nearest counts.
        """
        match = self.match(api_version, kind)
        if not (match and match.passed_over) or (match.crd.group, kind) in self._preferred:
            return match
        by_folder = self._by_folder(match.crd.group, kind, match.write_path.version)
        nearest = next(filter(None, map(by_folder.get, absolute(Path(file)).parents)), self)
        return nearest.match(api_version, kind)

    def _split_by_folder(self, group: str, kind: str, version: str) -> "dict[Path, CrdRegistry]":
        """Return, for each folder, the CRDs at any depth in it that serve a version."""
        inside: dict[Path, list[Crd]] = {}
        for crd in self.defining(group, kind):
            if version in crd.served_versions:
                for folder in absolute(Path(crd.document.source.name)).parents:
                    inside.setdefault(folder, []).append(crd)
        return {path: CrdRegistry(crds, (), self._kube_version) for path, crds in inside.items()}

    def _find_match(self, api_version: str, kind: str) -> CrdMatch | None:
        group, _, version = api_version.rpartition("/")
        serving = [crd for crd in self.defining(group, kind) if version in crd.served_versions]
        if not serving:
            return None
        from upgradegate._schema.install import require_usable

        *others, crd = serving
        require_usable(crd, self._kube_version)
        spec = crd.document.data["spec"]
        differing = (other for other in others if other.document.data["spec"] != spec)
        return CrdMatch(crd, crd.resource(version, self._kube_version), next(differing, None))


def patched_name(crd: JsonObject) -> str | None:
    """The name in a Kustomize patch, such as those that kubebuilder keeps beside its CRDs."""
    match crd:
        case {"spec": {"group": _} | {"names": _}}:
            return None
        case {"metadata": {"name": str(name)}}:
            return name
    return None


def crds_in(documents: Iterable[Document], problems: list[InputError] | None = None) -> list[Crd]:
    """The CRDs among some documents, less the patches to them.

    A broken one raises InputError, unless there is a list of `problems` to add that to.
    """
    found = [(doc, patched_name(doc.data)) for doc in expand_lists(documents) if is_crd(doc.data)]
    metadata = (doc.data.get("metadata") for doc, patched in found if patched is None)
    names = {str(each.get("name")) for each in metadata if isinstance(each, dict)}
    crds = []
    for document, patched in found:
        if patched is None or patched not in names:
            with _collecting(problems):
                crds.append(Crd(document))
    return crds


def load_crds(
    paths: Iterable[Path],
    problems: list[InputError] | None = None,
    read: Callable[[Path], Source] = Source.from_argument,
) -> list[Crd]:
    """Return the CRDs in files and folders, as `crds_in` does. Each path must hold one."""

    def documents(path: Path) -> Iterator[Document]:
        for file in find_manifests([path]):
            with _collecting(problems):
                yield from iter_manifests(read(file))

    crds: list[Crd] = []
    for path in paths:
        problems_before = len(problems or ())
        crds += (found := crds_in(documents(path), problems))
        with _collecting(problems):
            if not found and len(problems or ()) == problems_before:
                raise InputError(str(path), NO_CRD)
    return crds


@contextmanager
def _collecting(problems: list[InputError] | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if problems is None:
            raise
        problems.append(error)


def _by_kind(crds: Iterable[Crd]) -> dict[tuple[str, str], list[Crd]]:
    by_kind: dict[tuple[str, str], list[Crd]] = {}
    for crd in crds:
        by_kind.setdefault((crd.group, crd.kind), []).append(crd)
    return by_kind


@cache
def _bundled(group: str, kind_or_plural: str) -> list[Crd]:
    """Return the bundled CRDs that may define a kind.

    Each is in `schemas/crds/PLURAL.GROUP.yaml`, so only likely files need to be read.
    """
    stem = kind_or_plural.lower()[:-1]
    files = sorted(bundled_folder("crds").iterdir())
    return load_crds(
        file
        for file in files
        if file.name.startswith(stem) and file.stem.partition(".")[2] == group
    )
