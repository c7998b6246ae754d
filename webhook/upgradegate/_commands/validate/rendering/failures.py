"""The file and line of a broken build, worked out from what the program said."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from upgradegate._commands.findings import CheckResult, Finding
from upgradegate._commands.validate.kustomize import HELM_VALUES, places_under, values_under
from upgradegate._commands.validate.rendering.argo import ArgoBuild
from upgradegate._commands.validate.rendering.builds import Build, HelmBuild, KustomizeBuild
from upgradegate._commands.validate.rendering.flux import FluxBuild
from upgradegate._commands.validate.rendering.masking import MAY_HOLD_A_SECRET, Secrets
from upgradegate._commands.validate.rendering.tracing import Line, Place, Tracer
from upgradegate._commands.validate.repository import joined
from upgradegate._commands.validate.tree import Tree
from upgradegate._kube.files import START, Document, InputError, Position
from upgradegate._kube.objects import value_at

_LONGEST_COMPLAINT = 400


def failure_of(build: Build, tree: Tree) -> CheckResult:
    tracer, complaint = Tracer(tree.repository), build.complaint
    line = None
    if isinstance(build, KustomizeBuild):
        for path in (*build.plan.resources, *map(tree.kustomizations.file_in, build.plan.settings)):
            for each in tree.repository.contents(path):
                if isinstance(each, InputError):
                    return CheckResult.unreadable(each)
        if place := next(_suspects(build, tree, tracer), None):
            line = Line(place.document.source, place.document.locate(place.path))
    elif isinstance(build, HelmBuild):
        line = _in_chart(build, tracer)
    source, position = line or _start_of(build, tree, tracer)
    secrets = _secrets_of(build, tree)
    complaint = secrets.masked(complaint)
    # Kustomize tells the whole way down to a fault, which comes last.
    if len(complaint) > _LONGEST_COMPLAINT:
        complaint = f"...{complaint[-_LONGEST_COMPLAINT:]}"
    finding = Finding.at(source, position, "BuildFailed", f"cannot be built: {complaint}")
    if MAY_HOLD_A_SECRET.search(source.text) or secrets.are_in(finding.source_line):
        finding = replace(finding, source_line="")
    return CheckResult.judged(source.name, build.title, [finding])


def _secrets_of(build: Build, tree: Tree) -> Secrets:
    secrets = Secrets({path: tree.repository.text(path) for path in build.files})
    if isinstance(build, HelmBuild):
        layers = [each.data if isinstance(each, Document) else each for each in build.values]
        parameters = [each.split("=", 2)[2:] for each in build.options]
        secrets.add_chart(build.chart.files, [layers, parameters])
    elif isinstance(build, KustomizeBuild):
        plan = build.plan
        secrets.add_manifests(
            build.files.difference(*(e.files.values() for e in plan.charts.values()))
        )
        values = [
            [*values_under(each.data, "helmCharts.valuesInline")]
            for each in plan.kustomizations.values()
        ]
        paths = (path for path in build.files if tree.kustomizations.role_of(path) == HELM_VALUES)
        values += ([each.data for each in tree.repository.documents(path)] for path in paths)
        for chart in plan.charts.values():
            secrets.add_chart(chart.files, values)
        secrets.add_settings({key: each for key, each in build.spec.items() if "patches" in key})
    if isinstance(build, FluxBuild):
        secrets.add_variables(build.variables)
    return secrets


def _start_of(build: Build, tree: Tree, tracer: Tracer) -> Line:
    if isinstance(build, ArgoBuild) and build.parent:
        named = (key for key in build.spec if key in build.complaint.split())
        if (key := next(named, "")) and (place := tracer.place_in_spec(build, (key,))):
            return Line(place.document.source, place.document.locate(place.path))
        return tracer.line_of(build.parent, build.spec_place, "", key=False)
    if build.parent:
        key = "path" if isinstance(build, KustomizeBuild) else "chart"
        key = "components" if "component" in build.complaint else key
        return tracer.line_of(build.parent, ("spec", key), "", key=False)
    file = tree.kustomizations.file_in(build.cluster) if isinstance(build, KustomizeBuild) else ""
    return Line(tracer.source(file or joined(build.cluster, "Chart.yaml")), START)


def _suspects(build: KustomizeBuild, tree: Tree, tracer: Tracer) -> Iterator[Place]:
    """Yield what a complaint may be about, the likeliest first."""
    plan, complaint = build.plan, build.complaint
    yield from _askers_of_missing(build, tracer)
    for key in re.findall(r'unknown field "(\w+)"|struct field \w+\.(\w+)', complaint):
        name = "".join(key)
        for document in plan.kustomizations.values():
            lists = [(k, v) for k, v in document.data.items() if isinstance(v, list)]
            inner = ((k, at, name) for k, v in lists for at in range(len(v)))
            for path in ((name,), *inner):
                if value_at(document.data, path) is not None:
                    yield Place(document, path)
    for key in re.findall(r'mapping key "(.+?)" already defined', complaint):
        for document in (
            each for path in plan.resources for each in tree.repository.documents(path)
        ):
            yield from (Place(document, e.path) for e in document.warnings if e.path[-1] == key)
    words = set(re.findall(r"[^\s\"':,]+", complaint))
    for patch in tracer.patches(build, list(plan.kustomizations)):
        data = patch.document.data
        for index, each in enumerate(data if isinstance(data, list) else ()):
            if str(value_at(each, ["path"])) in words:
                yield Place(patch.document, (index, "path"))
        kind, name = (re.escape(str(patch.selectors[0].get(key))) for key in ("kind", "name"))
        if "patch" in complaint and re.search(rf"\b{kind}\.\S*/{name}\.", complaint):
            yield Place(patch.document, ("metadata", "name"))
    # The complaint names each folder on the way, and the innermost is first here.
    named = [
        each
        for folder in plan.kustomizations
        for each in tree.kustomizations.references_from(folder)
        if each.name in words and (folder == plan.folder or Path(folder).name in complaint)
    ]
    yield from (Place(each.kustomization, each.place) for each in named)
    for key in ("replacements", "vars"):
        if key.removesuffix("s") in complaint or "nothing selected" in complaint:
            yield from (Place(e, (key,)) for e in plan.kustomizations.values() if key in e.data)


def _askers_of_missing(build: KustomizeBuild, tracer: Tracer) -> Iterator[Place]:
    asked = [*places_under(build.spec, "components"), *places_under(build.spec, "patches.path")]
    for missing in build.plan.missing:
        for at in (at for at, name in asked if name == missing.name):
            if place := tracer.place_in_spec(build, at):
                yield place
        yield Place(missing.kustomization, missing.place)


def _in_chart(build: HelmBuild, tracer: Tracer) -> Line | None:
    found = re.findall(r"[^/\s(]+/((?:charts|templates)/[^\s:)]+)(?::(\d+))?", build.complaint)
    for name, line in reversed(found):
        if name in build.chart.files:
            return Line(tracer.source(build.chart.files[name]), Position(int(line or 1), 1))
    return None
