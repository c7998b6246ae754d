"""Running cases against the CRD files that apply."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from upgradegate._commands.findings import CheckResult, Finding
from upgradegate._commands.test.crd_choice import CrdChooser
from upgradegate._commands.test.expectations import judge
from upgradegate._commands.test.suite import Case, Suite
from upgradegate._commands.test.writes import (
    ApiServer,
    Engine,
    StepResult,
    create_initial,
    serve_patched,
    store_initial,
    write_update,
)
from upgradegate._kube.files import InputError
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion
from upgradegate._schema.definition import Crd
from upgradegate._schema.install import require_usable


@dataclass(frozen=True)
class CaseRun:
    """One case against one CRD file. A case that is written wrongly makes no write."""

    case: Case
    crd: Crd
    version: str
    write: StepResult | None
    failure: Finding | None

    def result(self, *, name_the_file: bool) -> CheckResult:
        name = self.case.name
        if name_the_file:
            name += f" [{Path(self.crd.document.source.name).name}]"
        findings = [self.failure] if self.failure else []
        return CheckResult.judged(self.case.document.source.name, name, findings)


def by_case(runs: Sequence[CaseRun]) -> list[tuple[Case, list[CaseRun]]]:
    """Return each case with its runs, one for each CRD file."""
    grouped: dict[int, tuple[Case, list[CaseRun]]] = {}
    for run in runs:
        grouped.setdefault(id(run.case), (run.case, []))[1].append(run)
    return list(grouped.values())


class Runner:
    def __init__(
        self,
        crd_paths: Sequence[Path] = (),
        kube_version: KubeVersion = DEFAULT_RELEASE,
        server: ApiServer | None = None,
        spare_crd_paths: Sequence[Path] = (),
    ) -> None:
        """Read the CRDs of `crd_paths`. Raises InputError if that fails."""
        self._kube_version = kube_version
        self._server = server or Engine(kube_version)
        self.chooser = CrdChooser(crd_paths, spare_crd_paths)

    def crds_for(self, suite: Suite) -> list[Crd]:
        """Return the suite's CRD files. Raises InputError if none applies, or one is unusable."""
        crds = self.chooser.choose(suite)
        for crd in crds:
            require_usable(crd, self._kube_version)
        return crds

    def run(self, suite: Suite, cases: Sequence[Case], crds: Sequence[Crd]) -> list[CaseRun]:
        return [
            self._run_case(case, crd, version)
            for crd in crds
            for case in cases
            if (version := suite.version or _version_for(case, crd, crds))
        ]

    def _run_case(self, case: Case, crd: Crd, version: str) -> CaseRun:
        source = case.document.source
        try:
            write = self.run_steps(case, crd, version)
        except InputError as fault:
            position = fault.position or case.document.locate()
            failure = Finding.at(source, position, "BadCase", fault.cause)
            return CaseRun(case, crd, version, None, failure)
        if mismatch := judge(case, write):
            code, message, detail, hint = mismatch
            position = case.document.locate()
            failure = Finding(source.name, position, code, message, detail=detail, hint=hint)
            return CaseRun(case, crd, version, write, failure)
        return CaseRun(case, crd, version, write, None)

    def run_steps(self, case: Case, crd: Crd, version: str) -> StepResult:
        """The case's last write. Raises InputError if the case is written wrongly."""
        if case.fault:
            raise case.fault
        if case.updated is None:
            return create_initial(self._server.serve(crd, version), case.initial)
        if case.patches:
            write = store_initial(serve_patched(self._server, crd, version, case), case.initial)
        else:
            write = store_initial(self._server.serve(crd, version), case.initial)
        if write.outcome.stored is None:
            return write
        return write_update(self._server.serve(crd, version), case.updated, write)


def _version_for(case: Case, crd: Crd, crds: Sequence[Crd]) -> str | None:
    """The version of the case's object, or else the stored one. None if another file has it."""
    named = str(case.initial.get("apiVersion")).rpartition("/")[2]
    if named in crd.versions:
        return named
    if any(named in other.versions for other in crds):
        return None
    return max(crd.versions, key=lambda name: bool(crd.versions[name].get("storage")))
