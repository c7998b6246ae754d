"""A result for each CRD of two releases, and for each exported object."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from upgradegate._analysis.causes import Cause
from upgradegate._analysis.codes import Effect
from upgradegate._analysis.diff import (
    Difference,
    EndpointPair,
    compare,
    harm_to,
)
from upgradegate._commands.diff.releases import Release, Succession, pair_up
from upgradegate._commands.findings import CheckResult, Finding, Severity, Status
from upgradegate._commands.lint.results import crd_findings
from upgradegate._commands.manifests import identify
from upgradegate._kube.files import Document, InputError
from upgradegate._kube.objects import JsonObject, same
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.install import require_usable


class DiffOptions(NamedTuple):
    kube_version: KubeVersion
    ignored_warnings: Collection[str] = ()


def diff_releases(
    old: Release, new: Release, exported: Iterable[Document | InputError], options: DiffOptions
) -> Iterator[CheckResult]:
    yield from map(CheckResult.unreadable, [*old.problems, *new.problems])
    new_names = {crd.name for crd in new.crds}
    compared: list[Succession] = []
    for before, after in pair_up(old, new):
        try:
            if after:
                yield _result(after, _findings(before, after, options))
            # The successor may be in a file that could not be read.
            elif before and not new.problems:
                yield _result(before, [_removal(before, has_others=before.name in new_names)])
        except InputError as error:
            yield CheckResult.unreadable(error)
            continue
        if before and (after or not (new.problems or before.name in new_names)):
            compared.append((before, after))
    check = ExportCheck(compared, options)
    for found in exported:
        yield check.result(found) if isinstance(found, Document) else CheckResult.unreadable(found)


def _result(crd: Crd, findings: list[Finding]) -> CheckResult:
    return CheckResult.judged(crd.document.source.name, crd.name, findings)


def _removal(crd: Crd, *, has_others: bool) -> Finding:
    source, position = crd.document.source, crd.document.locate(("metadata", "name"))
    if has_others:
        message = "the new release has several files for this CRD, and none clearly replaces this"
        hint = "name the two files to compare them"
        return Finding.at(
            source, position, "AmbiguousCRD", message, severity=Severity.WARNING, hint=hint
        )
    message = "the CRD is removed, and deleting it from a cluster deletes all of its objects"
    return Finding.at(source, position, Effect.NOT_SERVED.value, message, cause=Cause(message))


def _findings(old: Crd | None, new: Crd, options: DiffOptions) -> list[Finding]:
    release = options.kube_version
    if old and same(old.document.data["spec"], new.document.data["spec"]):
        return []
    findings = _install_errors(new, release)
    if old is None:
        return findings
    if findings:
        inherited = {finding.message for finding in _install_errors(old, release)}
        note = "the old CRD has this fault too, and a server forgives some that it already holds"
        findings = [
            replace(each, severity=Severity.WARNING, hint=note)
            if each.message in inherited
            else each
            for each in findings
        ]
    try:
        require_usable(new, release)
    except InputError:
        if any(each.severity is Severity.ERROR for each in findings):
            return findings
        raise
    require_usable(old, release)
    found = (it for it in compare(old, new, release) if it.effect not in options.ignored_warnings)
    return findings + [_finding(new.document, each) for each in found]


def _install_errors(crd: Crd, release: KubeVersion) -> list[Finding]:
    return [each for each in crd_findings(crd.document, release) if each.severity is Severity.ERROR]


def _finding(document: Document, difference: Difference) -> Finding:
    return Finding.at(
        document.source,
        document.locate(difference.location),
        difference.effect.value,
        difference.message,
        severity=Severity.ERROR if difference.effect.is_breaking else Severity.WARNING,
        field=difference.field,
        hint=difference.hint,
        detail="\n".join(difference.notes),
        witness=difference.witness,
        focus=difference.focus,
        cause=difference.cause,
    )


class ExportCheck:
    def __init__(self, successions: Iterable[Succession], options: DiffOptions) -> None:
        self._options = options
        self._upgrade = cache(EndpointPair.of)
        self._by_type = {
            (f"{old.group}/{version}", old.kind): (old, new)
            for old, new in successions
            if old
            for version in old.served_versions
        }

    def result(self, document: Document) -> CheckResult:
        file, identity = document.source.name, identify(document.data)
        crds = identity and self._by_type.get((identity.api_version, identity.kind))
        if not (identity and crds):
            reason = "no old CRD serves its kind and version"
            return CheckResult(file, str(identity or ""), Status.SKIPPED, skip_reason=reason)
        try:
            harms = self._harms(document.data, *crds, identity.version)
        except InputError as error:
            return CheckResult(file, str(identity), Status.SKIPPED, skip_reason=error.cause)
        findings = [_finding(document, harm) for harm in harms]
        return CheckResult.judged(file, str(identity), findings)

    def _harms(self, obj: JsonObject, old: Crd, new: Crd | None, version: str) -> list[Difference]:
        if new is None:
            message = "its CRD is removed, and it would be deleted with that"
            return [Difference(Effect.DROPPED, message, ("kind",))]
        if version not in new.served_versions or old.kind != new.kind:
            message = f"{old.kind} is no longer served in {version}"
            return [Difference(Effect.NOT_SERVED, message, ("apiVersion",))]
        release = self._options.kube_version
        for crd in (old, new):
            require_usable(crd, release)
        return list(harm_to(obj, self._upgrade(old, new, version, release)))
