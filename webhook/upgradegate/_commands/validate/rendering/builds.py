"""One run of Kustomize, Flux or Helm, and the objects that it prints."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from upgradegate._commands.manifests import Identity, identify
from upgradegate._commands.validate.rendering import programs
from upgradegate._commands.validate.rendering.charts import REMOTE_CHARTS, Chart, template
from upgradegate._commands.validate.rendering.plans import Plan
from upgradegate._commands.validate.rendering.programs import BuildError, NotBuilt
from upgradegate._commands.validate.repository import folder_of, joined
from upgradegate._commands.validate.unknown_values import GIT_CRYPT
from upgradegate._kube.files import Document, InputError, expand_lists, is_folder, read_text
from upgradegate._kube.objects import DataPath, JsonObject, value_at, with_value
from upgradegate._kube.releases import KubeVersion

NEEDS_VALUES = "charts whose values are not at hand"
_ABOUT_VALUES = ("execution error at", "executing ", "specifications of the schema")
_ORIGIN = ("metadata", "annotations", "config.kubernetes.io/origin")
# How Kustomize refuses a Helm that is newer than it knows.
_OTHER_HELM = ("unknown shorthand flag", "requires helm V3")


@dataclass(eq=False)
class Built:
    """An object as it is deployed."""

    data: JsonObject
    origin: str
    """The file or template that it comes from, or the kustomization that generates it."""
    build: "Build | None" = None
    """None for one that is deployed as it is written."""

    @cached_property
    def identity(self) -> Identity:
        return identify(self.data) or Identity("", "", "", "")

    @cached_property
    def causes(self) -> set[str]:
        """The files that can change it."""
        return {self.origin} | (self.build.causes_of(self.origin) if self.build else set())


@dataclass(eq=False, kw_only=True)
class Build:
    title: str
    cluster: str
    """A path that stands for where the objects go. Objects of one name there are the same."""
    parent: Built | None = None
    """The object that asks for this build, such as a Flux Kustomization."""
    extra_causes: set[str] = field(default_factory=set)
    objects: list[Built] = field(default_factory=list)
    obstacle: str = ""
    """What is not checked because this cannot be built here."""
    complaint: str = ""
    """Why it is broken."""

    @property
    def files(self) -> set[str]:
        raise NotImplementedError

    @property
    def left_out(self) -> dict[str, str]:
        """What the build goes without, and the file that asks for it."""
        return {}

    @property
    def is_built(self) -> bool:
        return not (self.obstacle or self.complaint)

    @cached_property
    def inherited_causes(self) -> set[str]:
        return self.extra_causes | (self.parent.causes if self.parent else set())

    def causes_of(self, origin: str) -> set[str]:
        raise NotImplementedError

    def run(self, release: KubeVersion) -> None:
        try:
            if self.is_built:
                self.objects = list(self._objects(release))
        except NotBuilt as error:
            self.obstacle = str(error)
        except BuildError as error:
            self.obstacle = self._excuse(str(error))
            self.complaint = "" if self.obstacle else str(error)

    def _objects(self, release: KubeVersion) -> Iterator[Built]:
        raise NotImplementedError

    def _excuse(self, complaint: str) -> str:
        """Return what the build lacks, if that may be why it failed."""
        raise NotImplementedError

    def ancestors(self) -> Iterator["Build"]:
        if self.parent and self.parent.build:
            yield self.parent.build
            yield from self.parent.build.ancestors()


@dataclass(eq=False, kw_only=True)
class KustomizeBuild(Build):
    plan: Plan
    spec: JsonObject = field(default_factory=dict)
    """The parent's settings for this build."""
    spec_place: DataPath = ("spec",)
    spec_files: Sequence[Document] = ()
    """Settings that override the parent's own, the strongest first."""

    @cached_property
    def files(self) -> set[str]:
        return self.plan.files

    @property
    def left_out(self) -> dict[str, str]:
        return self.plan.left_out

    def causes_of(self, origin: str) -> set[str]:
        lineage = self.plan.lineage(origin if origin in self.plan.resources else folder_of(origin))
        settings = (self.plan.kustomizations[each].data for each in lineage)
        # These copy values from one object to another.
        if any(each.get("replacements") or each.get("vars") for each in settings):
            return self.inherited_causes | self.files
        return self.inherited_causes.union(*(self.plan.settings[each] for each in lineage))

    def _objects(self, release: KubeVersion) -> Iterator[Built]:
        if self.plan.missing:
            first = self.plan.missing[0]
            fault = "has no kustomization" if is_folder(Path(first.path)) else "is not there"
            raise BuildError(f"{first.name} {fault}")
        if self.plan.obstacle:
            raise NotBuilt(self.plan.obstacle)
        for data in objects_in(self._print(release)):
            notes = objects_in(str(value_at(data, _ORIGIN) or ""))
            name = next((each.get("path") or each.get("configuredIn") for each in notes), None)
            origin = joined(self.plan.folder, name) if name else self._guess_origin(data)
            yield Built(self._as_sent(with_value(data, _ORIGIN, None)), origin, self)

    def _guess_origin(self, data: JsonObject) -> str:
        """A patch that replaces all annotations takes the origin with them."""
        kind = f"kind: {data.get('kind')}".encode()
        likely = (path for path in self.plan.resources if kind in programs.content_of(path))
        return next(likely, min(self.files))

    def _as_sent(self, data: JsonObject) -> JsonObject:
        return data

    def _print(self, release: KubeVersion) -> str:
        program = programs.find("kustomize", "kubectl")
        verb = "kustomize" if "kubectl" in program.rpartition(os.sep)[2] else "build"
        flags = ["--load-restrictor=LoadRestrictionsNone"]
        if self.plan.charts:
            flags += ["--enable-helm", f"--helm-command={programs.working('helm')}"]
        top, files = self.plan.copy()
        folder = f"./{os.path.relpath(self.plan.folder, top)}"
        try:
            return programs.run(files, program, verb, folder, *flags)
        except BuildError as error:
            if any(sign in str(error) for sign in _OTHER_HELM):
                cause = "cannot run this Helm for helmCharts; install kustomize 5.8, or Helm 3"
                raise InputError(program, cause) from None
            raise

    def _excuse(self, complaint: str) -> str:
        if self.plan.missing:
            return ""
        is_locked = any(
            programs.content_of(e).startswith(GIT_CRYPT.encode())
            for e in self.files
            if os.access(e, os.R_OK)
        )
        if is_locked or "ENC[" in complaint or "**SOPS**" in complaint:
            return "builds that need decrypting"
        return next(iter(self.left_out), "")


@dataclass(eq=False, kw_only=True)
class HelmBuild(Build):
    chart: Chart
    name: str = "release"
    options: Sequence[str] = ()
    values: Sequence[Document | JsonObject] = ()
    """The layers over the chart's own. A document is one that has a file."""
    lacks_values: bool = False
    """Whoever installs the chart may give values that are not at hand."""
    has_other_values: bool = False
    """Some are known to be given, so even a value that is set may change."""

    @cached_property
    def files(self) -> set[str]:
        return set(self.chart.files.values())

    @property
    def left_out(self) -> dict[str, str]:
        return dict.fromkeys(self.chart.left_out, joined(self.chart.folder, "Chart.yaml"))

    @cached_property
    def _shared_causes(self) -> set[str]:
        # Templates include one another.
        return self.inherited_causes | self.files

    def causes_of(self, origin: str) -> set[str]:
        return self._shared_causes

    def _objects(self, release: KubeVersion) -> Iterator[Built]:
        layers = [each.data if isinstance(each, Document) else each for each in self.values]
        for name, text in template(self.chart, release, layers, self.options, self.name):
            origin = self.chart.files.get(name) or joined(self.chart.folder, "Chart.yaml")
            yield from (Built(data, origin, self) for data in objects_in(text))

    def _excuse(self, complaint: str) -> str:
        if complaint.startswith("parse error at"):
            return ""
        if "requires kubeVersion" in complaint:
            return "charts for other releases of Kubernetes"
        is_about_values = any(sign in complaint for sign in _ABOUT_VALUES)
        if self.has_other_values or (self.lacks_values and is_about_values):
            return NEEDS_VALUES
        texts = map(programs.content_of, self.files if is_about_values else ())
        if any(b"lookup " in text or b".APIVersions" in text for text in texts):
            return "charts that ask the cluster"
        return REMOTE_CHARTS if self.chart.fetched else ""


def objects_in(text: str) -> list[JsonObject]:
    """Return the objects that a program printed. Raises BuildError."""
    try:
        documents = expand_lists(read_text(text, "its output"))
        return [each.data for each in documents if isinstance(each.data, dict)]
    except InputError as error:
        raise BuildError(str(error)) from None
