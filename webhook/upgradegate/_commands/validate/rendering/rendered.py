"""`--render`: built objects as the input of a run, and their results as those of source files."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import orjson

from upgradegate._commands.findings import CheckResult, Finding, Severity, Status, Unchecked
from upgradegate._commands.manifests import Input, find_inputs, is_secret
from upgradegate._commands.validate.objects import PATCHED
from upgradegate._commands.validate.rendering.argo import ArgoBuild
from upgradegate._commands.validate.rendering.builds import (
    NEEDS_VALUES,
    Build,
    Built,
    HelmBuild,
    KustomizeBuild,
)
from upgradegate._commands.validate.rendering.deployment import Deployment
from upgradegate._commands.validate.rendering.failures import failure_of
from upgradegate._commands.validate.rendering.flux import FluxBuild
from upgradegate._commands.validate.rendering.succession import forebears
from upgradegate._commands.validate.rendering.tracing import Tracer
from upgradegate._commands.validate.repository import joined, path_of
from upgradegate._commands.validate.tree import BuiltInput, Tree
from upgradegate._kube.files import Document, Source
from upgradegate._kube.objects import value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.errors import Reason

_AT_THE_KEY = (Reason.UNKNOWN_FIELD, "DroppedNull")


class Rendered:
    """What some files deploy."""

    def __init__(
        self,
        files: Sequence[Input],
        tree: Tree,
        release: KubeVersion,
        jobs: int | None,
        *,
        by_cluster: bool,
    ) -> None:
        self._tree, self._release, self._jobs = tree, release, jobs
        self._wanted = set(tree.repository.given)
        self._deployment = Deployment(tree, self._wanted, release, jobs)
        self._builds = self._deployment.builds()
        self._by_source: dict[str, Built] = {}
        self._twins: dict[Built, Built] = {}
        """For each object that is checked, or needs to be, the first that is the same."""
        self.objects = list(self._inputs(by_cluster=by_cluster))
        self._used = set().union(*map(_checked_by, self._builds))
        self.as_written = [f for f in files if f.is_standard_input or path_of(f) not in self._used]

    def _inputs(self, *, by_cluster: bool) -> Iterator[BuiltInput]:
        repository = self._tree.repository
        firsts: dict[object, Built] = {}
        for build in self._builds:
            for built in build.objects:
                if self._wanted.isdisjoint(built.causes) or repository.is_excluded(built.origin):
                    continue
                text = orjson.dumps(built.data).decode()
                # The same object may have another past, or meet other policies, in each cluster.
                key = text, built.origin, build.cluster if by_cluster else ""
                self._twins[built] = firsts.setdefault(key, built)
                if firsts[key] is built:
                    name = label = os.path.relpath(_place(built, build.cluster))
                    while label in self._by_source:
                        label += "'"
                    self._by_source[label] = built
                    is_final = isinstance(build, FluxBuild | ArgoBuild | HelmBuild)
                    is_forced = isinstance(build, FluxBuild) and build.spec.get("force") is True
                    source = Source(label, text)
                    yield BuiltInput(name, Path(repository.root), source, is_final, is_forced)

    def earlier(self, ref: str) -> Iterator[tuple[Input, Document]]:
        """Yield what the same builds gave in a commit. One that was broken then gave nothing."""
        from upgradegate._commands.manifests.git_base import checked_out

        root = self._tree.repository.root
        paths = self._wanted.union(*(each.files for each in self._builds))
        checked = [path for path in paths if not self._tree.repository.is_excluded(path)]
        with checked_out(ref, Path(root), checked) as copy:
            wanted = {joined(str(copy), os.path.relpath(path, root)) for path in paths}
            builds = Deployment(
                Tree(find_inputs([copy])), wanted, self._release, self._jobs
            ).builds()

        def today(path: str) -> str:
            return path and joined(root, os.path.relpath(path, copy))

        clusters = self._deployment.clusters.union(each.cluster for each in self._builds)
        moved = forebears(builds, self._builds, clusters, today)
        placed = [(today(e.cluster), e) for e in builds] + [(e.cluster, moved[e]) for e in moved]
        for cluster, build in placed:
            for built in build.objects:
                origin = f"{ref}:{os.path.relpath(built.origin, copy)}"
                source = Source(origin, orjson.dumps(built.data).decode())
                file = BuiltInput(_place(built, cluster), Path(root), source)
                yield from ((file, e) for e in file.documents() if isinstance(e, Document))

    def traced(self, results: Iterable[CheckResult]) -> Iterator[CheckResult]:
        """Yield the results, each finding once and on the line that caused it."""
        tracer = Tracer(self._tree.repository)
        gaps: dict[Built, list[str]] = {}
        others = []
        for build in filter(self._is_wanted, self._builds):
            if build.complaint:
                others.append(failure_of(build, self._tree))
            elif build.obstacle and build.parent in self._twins:
                gaps.setdefault(self._twins[build.parent], []).append(build.obstacle)
            else:
                others += self._not_built(build)
        traced = (
            self._traced(each, built, tracer, gaps.get(built, ()))
            if (built := self._by_source.get(each.file))
            else each._replace(unchecked=tuple(map(_with_no_use_for_render, each.unchecked)))
            for each in results
            if not self._is_an_applied_patch(each)
        )
        yield from _once_for_each_cause([*others, *traced])
        for path in self._tree.repository.given:
            if path in self._used and path not in self._origins:
                name = self._tree.repository.file(path).name
                yield CheckResult(name, "", Status.SKIPPED, skip_reason="a part of a build")

    def _is_an_applied_patch(self, result: CheckResult) -> bool:
        """Whether a result only says that a patch needs the build that has now been made."""
        is_a_patch = PATCHED in result.unchecked and not result.checked_as
        return is_a_patch and not result.findings and result.file in self._built_as_written

    @cached_property
    def _built_as_written(self) -> set[str]:
        """The files of the Flux Kustomizations and Applications that no kustomization lists."""
        is_whole: dict[str, bool] = {}
        for build in self._builds:
            if build.parent and not build.parent.build:
                name = self._tree.repository.file(build.parent.origin).name
                is_whole[name] = is_whole.get(name, True) and build.is_built and not build.left_out
        return {name for name in is_whole if is_whole[name]}

    @cached_property
    def _origins(self) -> set[str]:
        return {each.origin for each in self._twins}

    def _is_wanted(self, build: Build) -> bool:
        return not self._wanted.isdisjoint(build.files | build.inherited_causes)

    def _not_built(self, build: Build) -> Iterator[CheckResult]:
        start = build.parent.origin if build.parent else build.cluster
        for what, path in ({build.obstacle: start} if build.obstacle else build.left_out).items():
            reason = "cannot be built here" if build.obstacle else "left out of a build"
            name = self._tree.repository.file(path).name
            result = CheckResult(name, build.title, Status.SKIPPED, skip_reason=reason)
            yield result.apart_from(Unchecked(what))

    def _traced(
        self, result: CheckResult, built: Built, tracer: Tracer, gaps: Iterable[str]
    ) -> CheckResult:
        assert built.build
        findings = [
            _moved(each, built, tracer) if each.file == result.file else each
            for each in result.findings
        ]
        result = result._replace(
            file=self._tree.repository.file(built.origin).name,
            findings=findings,
            unchecked=tuple(map(_with_no_use_for_render, result.unchecked)),
        )
        if isinstance(built.build, HelmBuild) and result.status is Status.FAILED:
            result = _allowing_for_values(result, built, built.build)
        for what in gaps:
            result = result.apart_from(Unchecked(what))
        return result


def _place(built: Built, cluster: str) -> str:
    """Return a path for an object, by which it finds its nearest CRD and its past."""
    return joined(cluster, f"{built.identity.kind} {built.identity.name}".replace("/", " "))


def _checked_by(build: Build) -> set[str]:
    """Return the files that need no check as they are written, now that a build has used them."""
    if not build.is_built:
        return set()
    if isinstance(build, HelmBuild):
        return build.files - build.chart.bystanders
    assert isinstance(build, KustomizeBuild)
    # A patch may be for an object that was left out.
    others = set() if build.left_out else build.files
    bystanders = (each.bystanders for each in build.plan.charts.values())
    return others.difference(*bystanders).union(build.plan.resources)


def _with_no_use_for_render(gap: Unchecked) -> Unchecked:
    return Unchecked(gap.what) if gap.flag == "--render" else gap


def _moved(finding: Finding, built: Built, tracer: Tracer) -> Finding:
    assert built.build
    source, position = tracer.line_of(
        built, finding.path, finding.message, key=finding.code in _AT_THE_KEY
    )
    line, hint = source.line(position.line), finding.hint
    if (
        "quote it" in hint
        and re.search(r"\$\{|[\"']$", line[position.column - 1 :].strip())
        and isinstance(built.build, FluxBuild)
    ):
        hint = "Flux substitutes a variable after Kustomize has dropped the quotes around it"
    line = "" if is_secret(built.data) else line
    detail = "\n".join(filter(None, [finding.detail, f"built by {built.build.title}"]))
    return replace(
        finding, file=source.name, position=position, source_line=line, hint=hint, detail=detail
    )


def _allowing_for_values(result: CheckResult, built: Built, build: HelmBuild) -> CheckResult:
    """Return a result with warnings for the errors that values which are not at hand may mend."""

    def is_excused(finding: Finding) -> bool:
        if finding.severity is Severity.WARNING or finding.code in (
            Reason.UNKNOWN_FIELD,
            "NoMatch",
        ):
            return False
        value = value_at(built.data, finding.path)
        is_blank = value in (None, "", [], {}) or (
            isinstance(value, str) and value != value.strip("-.:")
        )
        return build.has_other_values or (build.lacks_values and is_blank)

    return result.excusing(is_excused, Unchecked(NEEDS_VALUES), code="LeftToValues")


def _once_for_each_cause(results: Sequence[CheckResult]) -> Iterator[CheckResult]:
    """Yield the results without repeated findings, and without failures that have no other."""

    def cause(finding: Finding) -> object:
        if finding.code == "BuildFailed":
            return finding.place
        # An overlay may move an item in its list.
        return finding.place, finding.code, re.sub(r"\[\d+\]", "", finding.field or finding.message)

    counts = Counter(key for each in results for key in set(map(cause, each.findings)))
    seen: set[object] = set()
    for result in results:
        new = [each for each in result.findings if cause(each) not in seen]
        seen.update(map(cause, new))
        is_bad = result.status in (Status.FAILED, Status.UNREADABLE)
        if not is_bad or any(each.severity is Severity.ERROR for each in new):
            yield result._replace(findings=[_with_count(e, counts[cause(e)] - 1) for e in new])


def _with_count(finding: Finding, others: int) -> Finding:
    if not (others and finding.detail):
        return finding
    return replace(finding, detail=f"{finding.detail}; {others} more like it")
