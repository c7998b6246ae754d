"""Checking a whole release, again and again for as long as waiting could help."""

import math
from collections.abc import Sequence
from dataclasses import replace

from upgradegate._commands.check.blind_spots import is_changed
from upgradegate._commands.check.dry_runs import DryRunner
from upgradegate._commands.check.groups import judge_together
from upgradegate._commands.check.manifests import Manifest
from upgradegate._commands.check.report import Report
from upgradegate._commands.check.results import DryRun
from upgradegate._commands.live import Enforcement, Waiter, find_enforcement, gaps_in_coverage
from upgradegate._gates import Config
from upgradegate._kube.client import Client


def check_release(
    client: Client, manifests: Sequence[Manifest], config: Config | None, wait: Waiter
) -> Report:
    """Report on the last full pass, as anything may have changed during the wait."""
    release = [manifest for manifest in manifests if not manifest.is_hook]
    while True:
        runs = DryRunner(client, release).run(release)
        enforcement = find_enforcement(client, _namespaces(client, runs), config)
        report = judge_together(client, enforcement, runs)
        if report.clashes or not wait.pause(reasons_to_wait(report.runs, wait.deadline)):
            warnings = _warnings(client, release, enforcement)
            return replace(report, hooks=len(manifests) - len(release), warnings=warnings)
        # Until they clear, only the refused objects are sent again.
        runs = report.runs
        while True:
            runs = DryRunner(client, release).run([run.manifest for run in runs if run.refusal])
            if not wait.pause(reasons_to_wait(runs, wait.deadline)):
                break


def reasons_to_wait(runs: Sequence[DryRun], deadline: float = math.inf) -> list[str]:
    """A line for each refusal, or nothing if any of them would still be there at the deadline."""
    refused = [(run.title, run.refusal) for run in runs if run.refusal]
    reasons = [
        f"{title}: {refusal.message}"
        for title, refusal in refused
        if refusal.may_clear and not refusal.outlasts(deadline)
    ]
    return reasons if len(reasons) == len(refused) else []


def _namespaces(client: Client, runs: Sequence[DryRun]) -> list[str]:
    """The namespaces to ask the webhook about, with the caller's for a cluster-scoped object."""
    changing = [each for each in runs if each.doubt or is_changed(each)] or runs
    names = [each.manifest.namespace or client.namespace for each in changing]
    return list(dict.fromkeys(names or [client.namespace]))


def _warnings(client: Client, release: Sequence[Manifest], enforcement: Enforcement) -> list[str]:
    kinds = {(manifest.group, manifest.kind) for manifest in release}
    gates = [
        gate
        for gate in enforcement.gates
        if any((each.group, each.kind) in kinds for each in gate.definition.resources)
    ]
    exemption = ["you are exempt, so this says nothing of another user's writes"]
    return [
        *enforcement.webhook_warnings,
        *(exemption if enforcement.is_exempt else ()),
        *gaps_in_coverage(client, gates),
    ]
