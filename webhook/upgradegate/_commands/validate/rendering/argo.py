"""The builds of an Argo CD Application whose sources are in this repository."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from upgradegate._commands.manifests.merging import three_way
from upgradegate._commands.validate.applications import (
    override_files,
    settings_in_force,
    sources_of,
    target_of,
    templated_settings_of,
)
from upgradegate._commands.validate.kustomize import values_under
from upgradegate._commands.validate.rendering.argo_settings import with_settings
from upgradegate._commands.validate.rendering.builds import Build, Built, KustomizeBuild
from upgradegate._commands.validate.rendering.plans import Plan
from upgradegate._commands.validate.rendering.programs import BuildError, NotBuilt
from upgradegate._commands.validate.rendering.releases import Releases
from upgradegate._commands.validate.rendering.sources import OTHER_SOURCES
from upgradegate._commands.validate.repository import joined
from upgradegate._commands.validate.tree import Tree
from upgradegate._kube.files import is_file, is_folder
from upgradegate._kube.objects import DataPath, JsonObject

_TOOLS = ("helm", "kustomize", "plugin", "directory")


@dataclass(eq=False, kw_only=True)
class ArgoBuild(KustomizeBuild):
    """A kustomization with an Application's settings in it."""


class Argo:
    def __init__(self, tree: Tree, releases: Releases, plans: dict[str, Plan]) -> None:
        self._tree, self._repository = tree, tree.repository
        self._releases = releases
        self._plans = plans

    def builds_for(self, application: Built, cluster: str) -> Iterator[Build]:
        if templated_settings_of(application.data):
            yield self._not_built(application, cluster, "the Kustomize settings of ApplicationSets")
        for place, written in sources_of(application.data):
            folder = joined(self._repository.root, str(written.get("path")))
            is_here = written.get("path") and is_folder(Path(folder))
            if is_here and self._repository.holds(folder):
                yield from self._builds_of_source(application, cluster, folder, written, place)

    def _builds_of_source(
        self, application: Built, cluster: str, folder: str, written: JsonObject, place: DataPath
    ) -> Iterator[Build]:
        # Namesakes in two files are for two instances of Argo CD.
        own = joined(cluster, f"{Path(application.origin).name} {target_of(application.data)}")
        applications, name = self._tree.applications, application.identity.name
        overrides, faults = applications.overrides(folder, name)
        source = reduce(lambda have, each: three_way(have, {}, each.data), overrides, written)
        tools = {each for each in _TOOLS if source.get(each) is not None}
        is_a_kustomization = tools <= {"kustomize"} and self._tree.kustomizations.at(folder)
        build: Build
        if is_a_kustomization and applications.is_this_repository(written):
            build = self._kustomize(application, own, folder, source, place)
            build.spec_files = list(settings_in_force(overrides))
        elif is_a_kustomization and source.get("kustomize"):
            build = self._not_built(application, cluster, OTHER_SOURCES)
        elif not is_a_kustomization and is_file(Path(folder, "Chart.yaml")):
            build = self._releases.by_argo(application, own, folder, source)
        else:
            return
        build.extra_causes.update(override_files(folder, name))
        build.complaint = build.complaint or str(next(iter(faults), ""))
        yield build

    def _not_built(self, asker: Built, cluster: str, obstacle: str) -> ArgoBuild:
        title = f"the {asker.identity.kind} {asker.identity.name}"
        plan = Plan(self._tree, "", self._plans)
        return ArgoBuild(title=title, cluster=cluster, parent=asker, plan=plan, obstacle=obstacle)

    def _kustomize(
        self, application: Built, cluster: str, folder: str, source: JsonObject, place: DataPath
    ) -> ArgoBuild:
        settings = source["kustomize"] if isinstance(source.get("kustomize"), dict) else {}
        if settings.get("ignoreMissingComponents"):
            names = map(str, values_under(settings, "components"))
            here = [e for e in names if is_folder(Path(joined(folder, e)))]
            settings = settings | {"components": here}
        build = ArgoBuild(
            title=f"the Application {application.identity.name}",
            cluster=cluster,
            parent=application,
            plan=Plan(self._tree, folder, self._plans),
            spec=settings,
            spec_place=(*place, "kustomize"),
        )
        document = self._tree.kustomizations.at(folder)
        assert document
        try:
            document = document.with_data(with_settings(document.data, settings))
        except BuildError as error:
            build.complaint = str(error)
        except NotBuilt as error:
            build.obstacle = str(error)
        build.plan.add(folder, edited=document)
        return build
