"""The builds of an Argo CD Application whose sources are in this repository."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from upgradegate._commands.manifests.merging import three_way
from upgradegate._commands.validate.applications import sources_of, templated_settings_of
from upgradegate._commands.validate.kustomize import values_under
from upgradegate._commands.validate.rendering.argo_settings import with_settings
from upgradegate._commands.validate.rendering.builds import Build, Built, KustomizeBuild
from upgradegate._commands.validate.rendering.plans import Plan
from upgradegate._commands.validate.rendering.programs import BuildError
from upgradegate._commands.validate.rendering.releases import Releases
from upgradegate._commands.validate.rendering.sources import Sources
from upgradegate._commands.validate.repository import joined
from upgradegate._commands.validate.tree import Tree
from upgradegate._kube.files import is_file, is_folder
from upgradegate._kube.objects import DataPath, JsonObject

_TOOLS = ("helm", "kustomize", "plugin", "directory")


@dataclass(eq=False, kw_only=True)
class ArgoBuild(KustomizeBuild):
    """A kustomization with an Application's settings in it."""


class Argo:
    def __init__(
        self, tree: Tree, sources: Sources, releases: Releases, plans: dict[str, Plan]
    ) -> None:
        self._tree, self._repository = tree, tree.repository
        self._sources = sources
        self._releases = releases
        self._plans = plans

    def builds_for(self, application: Built, cluster: str) -> Iterator[Build]:
        if templated_settings_of(application.data):
            yield ArgoBuild(
                title=f"the ApplicationSet {application.identity.name}",
                cluster=cluster,
                parent=application,
                plan=Plan(self._tree, "", self._plans),
                obstacle="the Kustomize settings of ApplicationSets",
            )
        for place, written in sources_of(application.data):
            folder = joined(self._repository.root, str(written.get("path")))
            is_here = written.get("path") and is_folder(Path(folder))
            if not (is_here and self._repository.holds(folder)):
                continue
            overrides = _override_files(folder, application.identity.name)
            source = self._overridden(written, overrides)
            tools = {each for each in _TOOLS if source.get(each) is not None}
            build: Build | None = None
            if tools <= {"kustomize"} and self._tree.kustomizations.at(folder):
                if self._sources.has_application_source(written):
                    build = self._kustomize(application, cluster, folder, source, place)
            elif is_file(Path(folder, "Chart.yaml")):
                build = self._releases.by_argo(application, cluster, folder, source)
            if build:
                build.extra_causes.update(overrides)
                yield build

    def _overridden(self, source: JsonObject, files: list[str]) -> JsonObject:
        for each in (each for path in files for each in self._repository.documents(path)):
            if isinstance(each.data, dict):
                source = three_way(source, {}, each.data)
        return source

    def _kustomize(
        self, application: Built, cluster: str, folder: str, source: JsonObject, place: DataPath
    ) -> ArgoBuild:
        settings = source["kustomize"] if isinstance(source.get("kustomize"), dict) else {}
        if settings.get("ignoreMissingComponents"):
            names = map(str, values_under(settings, "components"))
            here = [e for e in names if is_folder(Path(joined(folder, e)))]
            settings = settings | {"components": here}
        name = application.identity.name
        build = ArgoBuild(
            title=f"the Application {name}",
            cluster=joined(cluster, name.replace("/", " ")) if settings else folder,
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
        build.plan.add(folder, edited=document)
        return build


def _override_files(folder: str, application: str) -> list[str]:
    """Files in the source's folder change its settings. The image updater writes them."""
    names = (".argocd-source.yaml", f".argocd-source-{application.replace('/', ' ')}.yaml")
    return [joined(folder, name) for name in names]
