"""What the suites of `--missing-from` already show of a CRD."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from upgradegate._analysis.witness import Constraint, NodeValues, Theme, Twin, variant_refuses
from upgradegate._commands.test.coverage import accepted_values, tripped, values_sent
from upgradegate._commands.test.runner import CaseRun, Runner
from upgradegate._commands.test.suite import is_gate_suite, only_document, read_suite
from upgradegate._kube.cel import Node
from upgradegate._kube.files import Source
from upgradegate._kube.objects import DataPath
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd


@dataclass
class Existing:
    suites: int = 0
    versions: set[str] = field(default_factory=set)
    """Those for which some case's writes are accepted."""
    refused: dict[DataPath | None, list[NodeValues]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """By constraint, the writes that broke it."""
    accepted: list[NodeValues] = field(default_factory=list)
    compared: list[NodeValues] = field(default_factory=list)
    """The accepted writes of the cases that say what is stored."""

    def add(self, run: CaseRun) -> None:
        if run.write is None:
            return
        for location in tripped(run):
            self.refused[location].append(values_sent(run.write, run.crd, run.version))
        if run.write.outcome.stored:
            self.versions.add(run.version)
        if not run.case.patches:
            values = list(accepted_values(run))
            self.accepted += values
            self.compared += values if run.case.expected else []

    def shows(self, twin: Twin) -> bool:
        # A new default, or a field that is pruned, shows only in the stored object.
        needs_stored = twin.theme in (Theme.OMISSIONS, Theme.SMALLEST_VALUES)
        return any(map(twin.is_in, self.compared if needs_stored else self.accepted))

    def tells_apart(self, rule: Constraint, variant: Node, release: KubeVersion) -> bool:
        """Return whether some write that the rule refused would pass the variant."""
        return any(
            not any(variant_refuses(rule, variant, release, pair) for pair in values[rule.node])
            for values in self.refused.get(rule.location, ())
        )


def read_existing(files: Iterable[Path], crd: Crd, release: KubeVersion) -> Existing:
    """Run the suites that are for this CRD. Raises InputError for one that cannot be read."""
    existing, runner = Existing(), Runner(kube_version=release)
    applies = runner.chooser.applies
    for file in files:
        document = only_document(Source.from_file(file))
        if is_gate_suite(document) or not applies(suite := read_suite(document), crd):
            continue
        existing.suites += 1
        for run in runner.run(suite, suite.cases, [crd]):
            existing.add(run)
    return existing
