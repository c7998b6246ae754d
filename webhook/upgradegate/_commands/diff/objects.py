"""A result for each object of an export."""

from collections.abc import Iterable, Iterator
from functools import cache

from upgradegate._analysis.diff.differences import Effect
from upgradegate._analysis.diff.stored import EndpointPair, harm_to
from upgradegate._commands.diff.releases import Succession
from upgradegate._commands.findings import CheckResult, Finding, Status
from upgradegate._commands.manifests.identity import identify
from upgradegate._kube.files import Document, InputError
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.install.usability import require_usable


class ExportCheck:
    def __init__(self, successions: Iterable[Succession], release: KubeVersion) -> None:
        self._release = release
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
            findings = list(self._findings(document, *crds, identity.version))
        except InputError as error:
            return CheckResult(file, str(identity), Status.SKIPPED, skip_reason=error.cause)
        return CheckResult.judged(file, str(identity), findings)

    def _findings(
        self, document: Document, old: Crd, new: Crd | None, version: str
    ) -> Iterator[Finding]:
        source = document.source
        if new is None:
            message = "its CRD is removed, and it would be deleted with that"
            yield Finding.at(source, document.locate(["kind"]), Effect.DROPPED.value, message)
            return
        if version not in new.served_versions or old.kind != new.kind:
            message = f"{old.kind} is no longer served in {version}"
            yield Finding.at(
                source, document.locate(["apiVersion"]), Effect.NOT_SERVED.value, message
            )
            return
        for crd in (old, new):
            require_usable(crd, self._release)
        for harm in harm_to(document.data, self._upgrade(old, new, version, self._release)):
            yield Finding.at(
                source,
                document.locate(harm.location),
                harm.effect.value,
                harm.message,
                field=harm.field,
                detail="\n".join(harm.notes),
            )
