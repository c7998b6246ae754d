"""Which builds a repository deploys, and making those that some files can change.

Flux Kustomizations come first, from the top down, since a parent may patch its children. Then
come the kustomizations and charts that nothing has built. A base is never built alone.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

from upgradegate._commands.validate.kustomize import RESOURCE, is_flux_kustomization
from upgradegate._commands.validate.rendering.argo import Argo, ArgoBuild
from upgradegate._commands.validate.rendering.builds import Build, Built, KustomizeBuild
from upgradegate._commands.validate.rendering.flux import Flux, FluxBuild
from upgradegate._commands.validate.rendering.plans import Plan
from upgradegate._commands.validate.rendering.programs import sharing_a_folder
from upgradegate._commands.validate.rendering.releases import Releases, by_hand, is_helm_release
from upgradegate._commands.validate.rendering.sources import Sources
from upgradegate._commands.validate.repository import folder_of, folders_above, is_under, joined
from upgradegate._commands.validate.tree import Tree
from upgradegate._kube.files import Document
from upgradegate._kube.releases import KubeVersion

# A patch that may send a Flux Kustomization to another folder.
_MOVES_A_PATH = re.compile(
    r"/spec/path|spec\.path|^ {4,}kind: Kustomization$(?s:.*)^ {6,}path: \./", re.M
)


class Deployment:
    def __init__(
        self, tree: Tree, wanted: set[str], release: KubeVersion, jobs: int | None
    ) -> None:
        self._tree, self._repository = tree, tree.repository
        self._wanted = wanted
        self._release = release
        self._jobs = jobs or os.cpu_count()
        sources = Sources(tree)
        self._plans: dict[str, Plan] = {}
        self._flux = Flux(tree, sources, self._plans)
        self._releases = Releases(tree.repository, sources)
        self._argo = Argo(tree, self._releases, self._plans)
        self._builds: list[Build] = []
        self.clusters: set[str] = set()
        """Where deployers' builds go, even those that were not needed."""
        self._claimed: set[str] = set()
        """The files of the builds so far, even of those that were not needed."""
        self._as_written: dict[str, list[FluxBuild]] = {}

    @sharing_a_folder()
    def builds(self) -> list[Build]:
        pending = {start: reach for start in self._flux_starts() if (reach := self._reach(start))}
        while pending:
            first = _outermost(pending)
            self._make([each for start in first for each in self._from(start)], with_flux=True)
            pending = {
                start: reach
                for start, reach in pending.items()
                if start not in first and start not in self._claimed
            }
        self._builds = self._without_repeats()
        self._excuse_archives()
        self._claimed -= self._files_of_unbuilt()
        self._make([*self._plain_roots(), *self._loose_releases()], with_flux=False)
        self._make(list(self._plain_charts()), with_flux=False)
        return self._without_what_argo_builds()

    def _make(self, wave: Sequence[Build], *, with_flux: bool) -> None:
        while wave:
            needed = [each for each in wave if self._is_needed(each, with_flux=with_flux)]
            self._claimed.update(*(each.files for each in wave))
            self.clusters.update(each.cluster for each in wave if each.parent)
            pool = ThreadPoolExecutor(self._jobs)
            try:
                list(pool.map(lambda build: build.run(self._release), needed))
            finally:
                pool.shutdown(cancel_futures=True)
            self._builds += needed
            wave = [child for each in needed for child in self._children(each, with_flux=with_flux)]

    def _is_needed(self, build: Build, *, with_flux: bool) -> bool:
        if isinstance(build, FluxBuild):
            self._flux.set_variables(build)
        return not (
            self._wanted.isdisjoint(build.files | build.inherited_causes)
            and self._local_releases.isdisjoint(build.files)
            and (not with_flux or self._flux_files.keys().isdisjoint(build.files))
        )

    def _children(self, build: Build, *, with_flux: bool) -> Iterator[Build]:
        above = {_name(each.parent) for each in (build, *build.ancestors()) if each.parent}
        for each in build.objects:
            if _name(each) in above:
                continue
            if with_flux and is_flux_kustomization(each.data):
                yield self._flux.build_for(each, build.cluster)
            yield from self._released_by(each, build.cluster)

    def _released_by(self, asker: Built, cluster: str) -> Iterator[Build]:
        if is_helm_release(asker):
            yield self._releases.by_flux(asker, cluster)
        yield from self._argo.builds_for(asker, cluster)

    @cached_property
    def _flux_files(self) -> dict[str, list[Document]]:
        files: dict[str, list[Document]] = {}
        for each in self._tree.flux_kustomizations:
            files.setdefault(os.path.abspath(each.source.name), []).append(each)  # noqa: PTH100
        return files

    @cached_property
    def _local_releases(self) -> set[str]:
        """The files with a release that may install a wanted chart, or use wanted values.

        Any Application may build a wanted file, by way of a kustomization or a patch to its path.
        """
        files = set(self._tree.applications.files)
        folders = {each for path in self._wanted for each in folders_above(path)}
        names = {Path(each).name for each in folders & self._charts}
        names |= {Path(path).name for path in self._wanted if "values" in path and self._charts}
        if not names:
            return files
        pattern = re.compile("|".join(map(re.escape, sorted(names))))
        releases = self._repository.mentioning("HelmRelease")
        return files.union(path for path in releases if pattern.search(self._repository.text(path)))

    @cached_property
    def _charts(self) -> set[str]:
        return {folder_of(p) for p in self._repository.paths if p.endswith(f"{os.sep}Chart.yaml")}

    def _flux_starts(self) -> list[str]:
        """Return the files at which Flux may be started: kustomizations, and loose files.

        A file that is left out of the folder that holds it is switched off, and starts nothing.
        """
        kustomizations = self._tree.kustomizations
        starts: dict[str, None] = {}
        for path in self._flux_files:
            if (role := kustomizations.role_of(path)) == RESOURCE:
                roots = filter(self._is_a_root, sorted(kustomizations.building(path)))
                starts |= dict.fromkeys(map(kustomizations.file_in, roots))
            elif not role and not self._tree.chart_of_template(path):
                starts[path] = None
        builds = [each for path in self._flux_files for each in self._written_in(path)]
        listed = set().union(*(each.files for each in builds))
        folders = {each.plan.folder for each in builds} - {self._repository.root}
        return [
            start
            for start in starts
            if start in listed or folders.isdisjoint(folders_above(start))
            if not self._repository.is_excluded(start)
        ]

    def _is_a_root(self, folder: str) -> bool:
        document = self._tree.kustomizations.at(folder)
        if not document or document.data.get("kind") == "Component":
            return False
        kustomizations = self._tree.kustomizations
        is_used = any(each.folder != folder for each in kustomizations.references_to(folder))
        # A cycle may have no root, and only a build reports it.
        is_top = not is_used or folder in kustomizations.building(folder)
        return is_top and not self._tree.chart_of_template(joined(folder, "any"))

    def _written_in(self, path: str) -> list[FluxBuild]:
        """Return the builds of a file's Flux Kustomizations, as if nothing patched those."""
        if path not in self._as_written:
            written = (Built(each.data, path) for each in self._flux_files.get(path, ()))
            self._as_written[path] = [self._flux.build_for(e, folder_of(path)) for e in written]
        return self._as_written[path]

    def _from(self, start: str) -> Sequence[Build]:
        return self._written_in(start) or [self._plain(folder_of(start))]

    def _reach(self, start: str) -> set[str]:
        """Return the files that a start leads to, or none if it cannot lead to a wanted one."""
        files = {start}.union(*(each.files for each in self._from(start)))
        unread = files & self._flux_files.keys()
        is_open = False
        while unread:
            builds = self._written_in(unread.pop())
            more = set().union(*(each.files for each in builds))
            for path in (str(each.spec.get("path")) for each in builds):
                if "${" in path:
                    below = folder_of(joined(self._repository.root, path.partition("${")[0] + "_"))
                    more.update(p for p in self._repository.paths if is_under(below, p))
            is_open |= any(each.complaint for each in builds)
            unread |= (more - files) & self._flux_files.keys()
            files |= more
        if is_open or not files.isdisjoint(self._wanted | self._local_releases):
            return files
        texts = (self._repository.text(path) for path in files)
        if any("Kustomization" in text and _MOVES_A_PATH.search(text) for text in texts):
            return files
        return set()

    def _without_repeats(self) -> list[Build]:
        """Leave out each start that Flux turned out to build too, as it does its own folder."""
        by_flux = [each for each in self._builds if isinstance(each, FluxBuild) and each.is_built]
        users: dict[str, set[Build]] = {}
        for build in by_flux:
            for path in build.files:
                users.setdefault(path, set()).add(_first(build))
        starts = {each: self._start_of(each) for each in self._builds if each is _first(each)}

        def is_below_another(first: Build) -> bool:
            others = (
                each for each in users.get(starts[first], ()) if starts[each] != starts[first]
            )
            return any(first not in users.get(starts[each], ()) for each in others)

        dropped = set(filter(is_below_another, starts))
        return [
            each
            for each in self._builds
            if _first(each) not in dropped and (each.parent or starts[each] not in users)
        ]

    def _without_what_argo_builds(self) -> list[Build]:
        """Leave out each kustomization that an Application turned out to build, and its children.

        An Application that deploys itself stays, with its own children.
        """
        by_argo = [each for each in self._builds if isinstance(each, ArgoBuild)]
        folders = {each.plan.folder for each in by_argo}
        plain = (each for each in self._builds if type(each) is KustomizeBuild)
        replaced = {each for each in plain if each.plan.folder in folders}
        self_deployed = {each for each in by_argo if _first(each).cluster == each.plan.folder}
        return [
            each
            for each in self._builds
            if _first(each) not in replaced or self_deployed & {each, *each.ancestors()}
        ]

    def _excuse_archives(self) -> None:
        """Let off the Flux Kustomizations of a folder in which none has a path that is here."""
        written = (each for builds in self._as_written.values() for each in builds)
        live = (each for each in (*written, *self._builds) if isinstance(each, FluxBuild))
        folders = {each.cluster for each in live if each.plan.folder}
        for each in self._builds:
            if isinstance(each, FluxBuild) and each.complaint and each.cluster not in folders:
                each.obstacle, each.complaint = "Flux Kustomizations whose folders have gone", ""

    def _start_of(self, build: Build) -> str:
        return (
            build.parent.origin
            if build.parent
            else self._tree.kustomizations.file_in(build.cluster)
        )

    def _files_of_unbuilt(self) -> set[str]:
        """Return what Flux could not build. Kustomize may manage."""
        unbuilt = (
            each.files for each in self._builds if isinstance(each, FluxBuild) and each.obstacle
        )
        made = (
            each.files
            for each in self._builds
            if not (isinstance(each, FluxBuild) and each.obstacle)
        )
        return set().union(*unbuilt).difference(*made)

    def _plain(self, folder: str) -> KustomizeBuild:
        plan = Plan(self._tree, folder, self._plans)
        plan.add(folder)
        return KustomizeBuild(title=os.path.relpath(folder), cluster=folder, plan=plan)

    def _plain_roots(self) -> Iterator[Build]:
        for folder, path in self._tree.kustomizations.files.items():
            if self._is_free(path) and self._is_a_root(folder):
                yield self._plain(folder)

    def _is_free(self, path: str) -> bool:
        return path not in self._claimed and not self._repository.is_excluded(path)

    def _loose_releases(self) -> Iterator[Build]:
        for path in sorted(filter(self._is_free, self._releases_to_try())):
            if not self._tree.kustomizations.role_of(path) and not self._tree.chart_of_template(
                path
            ):
                written = (
                    e.data for e in self._repository.documents(path) if isinstance(e.data, dict)
                )
                for data in written:
                    yield from self._released_by(Built(data, path), folder_of(path))

    def _releases_to_try(self) -> Iterable[str]:
        text = self._repository.text
        return self._local_releases.union(p for p in self._wanted if "HelmRelease" in text(p))

    def _plain_charts(self) -> Iterator[Build]:
        paths = self._wanted.union(filter(self._tree.chart_of_template, self._local_releases))
        folders = {each for path in paths for each in folders_above(path)}
        for folder in sorted(folders & self._charts):
            is_inner = (
                any(each in self._charts for each in folders_above(folder))
                and Path(folder).parent.name == "charts"
            )
            if self._is_free(joined(folder, "Chart.yaml")) and not is_inner:
                build = by_hand(folder, f"the chart {os.path.relpath(folder)}")
                if build.chart.settings.get("type") != "library":
                    yield build


def _outermost(reaches: dict[str, set[str]]) -> list[str]:
    """Return the starts to which no other leads. Of those that lead to each other, the first."""
    chosen: list[str] = []
    reached: set[str] = set()
    for start in sorted(reaches, key=lambda each: -len(reaches[each])):
        if start not in reached:
            chosen.append(start)
            reached |= reaches[start]
    return sorted(chosen)


def _first(build: Build) -> Build:
    return [build, *build.ancestors()][-1]


def _name(built: Built) -> tuple[str, str, str]:
    return built.identity.kind, built.identity.namespace or "flux-system", built.identity.name
