"""`upgradegate check`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import orjson

from upgradegate._commands.check.blind_spots import is_changed
from upgradegate._commands.check.dry_runs import DryRunner
from upgradegate._commands.check.groups import Outlook, judge_together
from upgradegate._commands.check.helm_output import without_progress
from upgradegate._commands.check.manifests import Manifest, read_manifests
from upgradegate._commands.check.results import DryRun, Result, starts_a_rollout
from upgradegate._commands.live.connecting import namespace_option, reach_cluster, warn
from upgradegate._commands.live.discovery import gaps_in_coverage
from upgradegate._commands.live.enforcement import Enforcement, find_enforcement
from upgradegate._commands.live.waiting import Waiter, wait_option
from upgradegate._commands.manifests.inputs import find_inputs
from upgradegate._commands.options import (
    MANIFESTS,
    context_option,
    installed_config_option,
    kubeconfig_option,
    text_or_json_option,
)
from upgradegate._gates.config.loading import Config, load_config
from upgradegate._kube.client.rest import Client
from upgradegate._kube.files import Document, InputError, iter_manifests
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.text import printable

_COLOURS = {
    Result.ADMITTED: "green",
    Result.DENIED: "red",
    Result.REFUSED: "red",
    Result.UNCHECKED: "yellow",
    "warning": "yellow",
}


@click.command()
@click.argument("paths", type=MANIFESTS, nargs=-1, required=True, metavar="PATH... | -")
@wait_option("Wait up to this long, such as 10m, until the gates would admit every object.")
@namespace_option("The namespace of objects that name none.  [default: kubectl's]")
@text_or_json_option
@installed_config_option
@kubeconfig_option
@context_option
def check(
    paths: tuple[Path, ...],
    wait_seconds: float | None,
    namespace: str | None,
    output_format: str,
    config_file: Path | None,
    kubeconfig: Path | None,
    context: str | None,
) -> None:
    """Ask whether the gates would admit a whole release now. Nothing is changed.

    It takes rendered manifests, or the output of `helm upgrade --dry-run=server -o json`.

    \b
    Result     Exit  Meaning
    admitted   0     It would pass. It is listed only if it starts a rollout.
    warning    0     It would pass with a warning, as under a gate in Warn.
    denied     1     A gate would refuse it now.
    refused    1     Something else would, such as an immutable field,
                     another policy, or a webhook that is down.
    unchecked  2     You lack the rights, the apiserver did not answer, or
                     its groups cannot be read.

    --wait waits for a gate, a webhook that is down, or the apiserver. Empty or unreadable input
    exits with 2, so a failed render cannot pass. With no webhook installed, it warns that nothing
    is gated, and exits with 0.
    """
    documents = list(_read(paths))
    config = load_config(config_file) if config_file else None
    client = reach_cluster(kubeconfig, context)
    everything = list(read_manifests(documents, namespace or client.namespace))
    if not everything:
        raise InputError(", ".join(map(str, paths)), "there is no object to check")
    release = [manifest for manifest in everything if not manifest.is_hook]

    with Waiter(wait_seconds) as wait:
        (runs, clashes), enforcement = _look_until_admitted(client, release, config, wait)

    caveats = _caveats(client, release, enforcement)
    for caveat in caveats:
        warn(caveat)
    counts, hooks = Counter(run.result for run in runs), len(everything) - len(release)
    is_admitted = counts[Result.ADMITTED] == len(runs) and not clashes
    if output_format == "json":
        report = {
            "admitted": is_admitted,
            "objects": [_as_json(run, enforcement) for run in runs],
            "clashes": clashes,
            "warnings": caveats,
            "summary": {each.value: counts[each] for each in Result} | {"hooks": hooks},
        }
        click.echo(orjson.dumps(report, option=orjson.OPT_INDENT_2))
    else:
        _print_runs(runs, enforcement)
        for clash in clashes:
            _print(Result.DENIED, f"the release cannot be admitted in one go: {clash}")
        summary = _summary(counts, hooks, enforcement)
        click.echo(f"{summary}, but not together" if clashes else summary)
    sys.exit(2 if counts[Result.UNCHECKED] else int(not is_admitted))


def _read(paths: Sequence[Path]) -> Iterator[Document]:
    for file in find_inputs(paths):
        yield from iter_manifests(without_progress(file.source()))


def _look_until_admitted(
    client: Client, release: list[Manifest], config: Config | None, wait: Waiter
) -> tuple[Outlook, Enforcement]:
    """The result is always one look at everything, as anything may have changed during the wait."""
    while True:
        runs = DryRunner(client, release).run(release)
        enforcement = find_enforcement(client, _namespaces(client, runs), config)
        outlook = judge_together(client, enforcement, runs)
        held = [run for run in outlook.runs if run.refusal]
        if outlook.clashes or not wait.pause(_reasons_to_wait(held)):
            return outlook, enforcement
        while True:
            runs = DryRunner(client, release).run([run.manifest for run in held])
            held = [run for run in runs if run.refusal]
            if not wait.pause(_reasons_to_wait(held)):
                break


def _namespaces(client: Client, runs: Sequence[DryRun]) -> list[str]:
    """Those to ask the webhook about. The caller's own stands in for a cluster-scoped object's."""
    changing = [each for each in runs if each.doubt or is_changed(each)] or runs
    names = [each.manifest.namespace or client.namespace for each in changing]
    return list(dict.fromkeys(names or [client.namespace]))


def _reasons_to_wait(held: Sequence[DryRun]) -> list[str]:
    """None, if any refusal is there to stay."""
    reasons = [
        f"{run.title}: {run.refusal.message}"
        for run in held
        if run.refusal and run.refusal.may_clear
    ]
    return reasons if len(reasons) == len(held) else []


def _caveats(client: Client, release: Sequence[Manifest], enforcement: Enforcement) -> list[str]:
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


def _as_json(run: DryRun, enforcement: Enforcement) -> JsonObject:
    manifest = run.manifest
    return {
        "apiVersion": manifest.data["apiVersion"],
        "kind": manifest.kind,
        "namespace": manifest.namespace or None,
        "name": manifest.name or None,
        "result": run.result,
        "message": run.refusal.message if run.refusal else None,
        "mayClear": bool(run.refusal and run.refusal.may_clear),
        "startsRollout": not run.refusal and starts_a_rollout(enforcement.gates, run),
        "warnings": run.warnings,
    }


def _print_runs(runs: Sequence[DryRun], enforcement: Enforcement) -> None:
    for run in runs:
        if run.refusal:
            _print(run.result, f"{run.title}: {run.refusal.message}")
        elif starts_a_rollout(enforcement.gates, run):
            _print(run.result, f"{run.title}: starts a rollout")
        for warning in run.warnings:
            _print("warning", f"{run.title}: {warning}")


def _print(label: str, text: str) -> None:
    click.echo(f"{click.style(f'{label:9}', _COLOURS[label])} {printable(text)}")


def _summary(counts: Counter[Result], hooks: int, enforcement: Enforcement) -> str:
    parts = [f"{counts[Result.ADMITTED]} of {counts.total()} would be admitted"]
    if not enforcement.judges_the_caller:
        parts[0] += " with no gate asked"
    problems = (Result.DENIED, Result.REFUSED, Result.UNCHECKED)
    parts += [f"{counts[each]} {each}" for each in problems if counts[each]]
    if hooks:
        parts.append(f"{hooks} {'hook' if hooks == 1 else 'hooks'} left out")
    return ", ".join(parts)
