"""The values with which a chart in the repository is installed: by Flux, by Argo CD, or by hand."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import orjson

from upgradegate._commands.manifests import Identity
from upgradegate._commands.validate.kustomize import values_under
from upgradegate._commands.validate.patches import inline_documents
from upgradegate._commands.validate.rendering.builds import Built, HelmBuild, objects_in
from upgradegate._commands.validate.rendering.charts import REMOTE_CHARTS, Chart
from upgradegate._commands.validate.rendering.flux import is_named
from upgradegate._commands.validate.rendering.programs import BuildError, NotBuilt
from upgradegate._commands.validate.rendering.sources import Sources
from upgradegate._commands.validate.repository import Repository, folder_of, joined
from upgradegate._commands.validate.unknown_values import may_hold_unknown_values
from upgradegate._kube.files import Document, is_file
from upgradegate._kube.objects import DataPath, JsonObject, value_at

_NO_CHART = Chart("", {}, {}, [])


def is_helm_release(built: Built) -> bool:
    is_one = built.identity.qualified_kind == "HelmRelease.helm.toolkit.fluxcd.io"
    return is_one and isinstance(built.data.get("spec"), dict)


def by_hand(folder: str, title: str) -> HelmBuild:
    """Return the build of a chart with its own values, for want of a release that names it."""
    chart = Chart.at(folder)
    has_others = any(
        re.fullmatch(r"(.+[-./]values|values[-._/].+|\.argocd-source.*)\.ya?ml", name)
        for name in chart.files
        if not name.startswith("charts/")
    )
    return HelmBuild(
        title=title, cluster=folder, chart=chart, lacks_values=True, has_other_values=has_others
    )


class Releases:
    def __init__(self, repository: Repository, sources: Sources) -> None:
        self._repository = repository
        self._sources = sources

    def by_flux(self, release: Built, cluster: str) -> HelmBuild:
        spec, identity = release.data["spec"], release.identity
        asked, target = value_at(spec, ["chart", "spec"]), spec.get("targetNamespace")
        name = spec.get("releaseName") or "-".join(map(str, filter(None, [target, identity.name])))
        build = self._build(release, cluster, name, target or identity.namespace)
        source, path = value_at(asked, ["sourceRef"]), str(value_at(asked, ["chart"]))
        try:
            if value_at(source, ["kind"]) not in ("GitRepository", "Bucket"):
                raise NotBuilt
            folder = self._sources.folder(source, path, release.origin)
            if not (is_file(Path(folder, "Chart.yaml")) and self._repository.holds(folder)):
                raise NotBuilt
        except NotBuilt:
            build.obstacle = REMOTE_CHARTS
            return build
        except BuildError as error:
            build.obstacle, build.complaint = (
                (REMOTE_CHARTS, "") if path.endswith(".tgz") else ("", str(error))
            )
            return build
        build.chart = Chart.at(folder)
        files = (joined(self._repository.root, str(e)) for e in values_under(asked, "valuesFiles"))
        layers = [self._values_in(build, path) for path in files]
        self._give(build, [*layers, *self._values_from(build, release), spec.get("values") or {}])
        build.has_other_values |= bool(spec.get("postRenderers"))
        return build

    def _values_from(
        self, build: HelmBuild, release: Built
    ) -> Iterator[Document | JsonObject | None]:
        for each in values_under(release.data["spec"], "valuesFrom"):
            name, key = str(value_at(each, ["name"])), value_at(each, ["valuesKey"])
            wanted = Identity("v1", "ConfigMap", release.identity.namespace, name)
            beside = release.build.objects if release.build else []
            found = next((other for other in beside if is_named(other.data, wanted)), None)
            if found and value_at(each, ["kind"]) == "ConfigMap":
                build.extra_causes |= found.causes
                place = ("data", key or "values.yaml")
                yield None if value_at(each, ["targetPath"]) else self._as_written(found, place)
            else:
                yield None

    def _as_written(self, holder: Built, place: DataPath) -> Document | JsonObject | None:
        """Return the values in a ConfigMap: as their document, if a build left them unchanged."""
        values = _parsed(value_at(holder.data, place))
        documents = self._repository.documents
        inline = (
            each
            for written in documents(holder.origin)
            if isinstance(value_at(written.data, place), str)
            for each in inline_documents(written, place)
        )
        names = values_under([e.data for e in documents(holder.origin)], "configMapGenerator.files")
        paths = (joined(folder_of(holder.origin), str(name).split("=", 1)[-1]) for name in names)
        in_files = (each for path in paths if path in holder.causes for each in documents(path))
        return next((each for each in chain(inline, in_files) if each.data == values), values)

    def by_argo(self, application: Built, cluster: str, folder: str, source: Any) -> HelmBuild:
        helm, root = value_at(source, ["helm"]), self._repository.root
        name = value_at(helm, ["releaseName"]) or application.identity.name
        namespace = value_at(application.data, ["spec", "destination", "namespace"])
        build = self._build(application, cluster, name, namespace)
        build.chart = Chart.at(folder)
        # `$name/` and `/` start at the top of a repository.
        names = (re.sub(r"^\$[\w-]+/", "/", str(e)) for e in values_under(helm, "valueFiles"))
        files = (joined(root if name.startswith("/") else folder, name) for name in names)
        inline = value_at(helm, ["valuesObject"]) or _parsed(value_at(helm, ["values"]) or "")
        self._give(build, [*(self._values_in(build, path) for path in files), inline])
        for each in values_under(helm, "parameters"):
            is_text = value_at(each, ["forceString"]) or value_at(each, ["forcestring"])
            flag = "--set-string" if is_text else "--set"
            value = str(value_at(each, ["value"]) or "").replace(",", "\\,")
            build.options = [*build.options, f"{flag}={value_at(each, ['name'])}={value}"]
            build.has_other_values |= "$" in value
        build.has_other_values |= bool(
            value_at(source, ["plugin"]) or value_at(helm, ["fileParameters"])
        )
        return build

    def _build(self, release: Built, cluster: str, name: Any, namespace: Any) -> HelmBuild:
        # A name may hold a variable, and Flux shortens one that is too long for Helm.
        name, namespace = (
            re.sub("[^a-z0-9]+", "-", str(each or "default").lower())[:53].strip("-")
            for each in (name, namespace)
        )
        return HelmBuild(
            title=f"the {release.identity.kind} {release.identity.name}",
            cluster=joined(cluster, f"{namespace}.{name}"),
            parent=release,
            chart=_NO_CHART,
            name=name,
            options=[f"--namespace={namespace}"],
        )

    def _values_in(self, build: HelmBuild, path: str) -> Document | JsonObject | None:
        if not (is_file(Path(path)) and self._repository.holds(path)):
            return None
        build.extra_causes.add(path)
        return next(iter(self._repository.documents(path)), {})

    def _give(self, build: HelmBuild, layers: list[Any]) -> None:
        """Set a build's values. A layer that is not at hand is None."""
        data = [each.data if isinstance(each, Document) else each for each in layers]
        build.values = [
            each for each, held in zip(layers, data, strict=True) if isinstance(held, dict)
        ]
        is_unknown = may_hold_unknown_values(orjson.dumps(data).decode())
        build.has_other_values = is_unknown or len(build.values) < len(layers)


def _parsed(text: Any) -> JsonObject | None:
    with suppress(BuildError):
        return next(iter(objects_in(text)), {}) if isinstance(text, str) else None
    return None
