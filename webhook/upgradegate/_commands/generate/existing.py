"""What the suites that a CRD already has make fail."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from upgradegate._commands.test.coverage import tripped
from upgradegate._commands.test.runner import Runner
from upgradegate._commands.test.suite import is_gate_suite, only_document, read_suite
from upgradegate._kube.files import Source
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd


@dataclass
class ExistingCoverage:
    suites: int = 0
    covered: set[DataPath | None] = field(default_factory=set)
    accepted: set[str] = field(default_factory=set)
    """The versions for which some case's writes are accepted."""


def read_existing(files: Iterable[Path], crd: Crd, release: KubeVersion) -> ExistingCoverage:
    """Suites of other CRDs are passed over. Raises InputError for one that cannot be read."""
    existing, runner = ExistingCoverage(), Runner(kube_version=release)
    for file in files:
        document = only_document(Source.from_file(file))
        if is_gate_suite(document) or not runner.applies(suite := read_suite(document), crd):
            continue
        existing.suites += 1
        for run in runner.run(suite, suite.cases, [crd]):
            existing.covered |= tripped(run)
            if run.write and run.write.outcome.stored:
                existing.accepted.add(run.version)
    return existing
