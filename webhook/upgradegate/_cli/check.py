"""`upgradegate check`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from upgradegate._cli.connecting import namespace_option, reach_cluster, warn
from upgradegate._cli.options import MANIFESTS, context_option, kubeconfig_option
from upgradegate._cli.waiting import Waiter, wait_option
from upgradegate._cluster.check.groups import clashes_in, taken_in_turn
from upgradegate._cluster.check.manifests import Manifest, read_manifests
from upgradegate._cluster.check.rehearsal import Rehearsal
from upgradegate._cluster.check.trials import Reception, Trial, rollouts_started
from upgradegate._cluster.client import Client
from upgradegate._cluster.discovery import gaps_in_coverage
from upgradegate._cluster.installed import Enforcement, find_enforcement
from upgradegate._files import Document, InputError
from upgradegate._offline.validation.inputs import find_inputs
from upgradegate._text import printable

_COLOURS = {
    Reception.ADMITTED: "green",
    Reception.DENIED: "red",
    Reception.REFUSED: "red",
    Reception.UNCHECKED: "yellow",
    "warning": "yellow",
}


@click.command()
@click.argument("paths", type=MANIFESTS, nargs=-1, required=True, metavar="PATH... | -")
@wait_option("Wait up to this long, such as 10m, until the gates would admit every object.")
@namespace_option("The namespace of objects that name none.  [default: kubectl's]")
@kubeconfig_option
@context_option
def check(
    paths: tuple[Path, ...],
    wait_seconds: float | None,
    namespace: str | None,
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
    unchecked  2     You lack the rights, or the apiserver did not answer.

    --wait waits for a gate, a webhook that is down, or the apiserver. Empty or unreadable input
    exits with 2, so a failed render cannot pass. With no webhook installed, it warns that nothing
    is gated, and exits with 0.
    """
    documents = list(_read(paths))
    client = reach_cluster(kubeconfig, context)
    everything = list(read_manifests(documents, namespace or client.namespace))
    if not everything:
        raise InputError(", ".join(map(str, paths)), "there is no object to check")
    release = [manifest for manifest in everything if not manifest.is_hook]

    trials = Rehearsal(client, release).run(release)
    stored_in = (each.manifest.namespace for each in trials if each.stored)
    enforcement = find_enforcement(client, next(filter(None, stored_in), everything[0].namespace))
    if not (clashes := clashes_in(client, enforcement, trials)):
        with Waiter(wait_seconds) as wait:
            trials = _rehearse_until_admitted(client, enforcement, release, trials, wait)

    _print_trials(trials, enforcement)
    for clash in clashes:
        _print(Reception.DENIED, f"the release cannot be admitted in one go: {clash}")
    for caveat in _caveats(client, release, enforcement):
        warn(caveat)
    counts = Counter(trial.reception for trial in trials)
    summary = _summary(counts, len(everything) - len(release), enforcement)
    click.echo(f"{summary}, but not together" if clashes else summary)
    if counts[Reception.UNCHECKED]:
        sys.exit(2)
    sys.exit(0 if counts[Reception.ADMITTED] == len(trials) and not clashes else 1)


def _read(paths: Sequence[Path]) -> Iterator[Document]:
    for file in find_inputs(paths):
        for document in file.documents():
            if isinstance(document, InputError):
                raise document
            yield document


def _rehearse_until_admitted(
    client: Client,
    enforcement: Enforcement,
    release: list[Manifest],
    trials: list[Trial],
    wait: Waiter,
) -> list[Trial]:
    """The result is always one look at every object, as any may have changed during the wait."""
    while True:
        trials = taken_in_turn(client, enforcement, trials)
        held = [trial for trial in trials if trial.refusal]
        if not wait.pause(_reasons_to_wait(held)):
            return trials
        while True:
            trials = Rehearsal(client, release).run([trial.manifest for trial in held])
            held = [trial for trial in trials if trial.refusal]
            if not wait.pause(_reasons_to_wait(held)):
                break
        trials = Rehearsal(client, release).run(release)


def _reasons_to_wait(held: Sequence[Trial]) -> list[str]:
    """None, if any refusal is there to stay."""
    reasons = [
        f"{trial.title}: {trial.refusal.message}"
        for trial in held
        if trial.refusal and trial.refusal.may_clear
    ]
    return reasons if len(reasons) == len(held) else []


def _caveats(client: Client, release: Sequence[Manifest], enforcement: Enforcement) -> list[str]:
    kinds = {(manifest.group, manifest.kind) for manifest in release}
    gates = [
        gate
        for gate in enforcement.gates
        if any((each.group, each.kind) in kinds for each in gate.definition.resources)
    ]
    return [*enforcement.about_the_webhook, *gaps_in_coverage(client, gates)]


def _print_trials(trials: Sequence[Trial], enforcement: Enforcement) -> None:
    starting = {start.trial.title for start in rollouts_started(enforcement.gates, trials)}
    for trial in trials:
        if trial.refusal:
            _print(trial.reception, f"{trial.title}: {trial.refusal.message}")
        elif trial.title in starting:
            _print(trial.reception, f"{trial.title}: starts a rollout")
        for warning in trial.warnings:
            _print("warning", f"{trial.title}: {warning}")


def _print(label: str, text: str) -> None:
    click.echo(f"{click.style(f'{label:9}', _COLOURS[label])} {printable(text)}")


def _summary(counts: Counter[Reception], hooks: int, enforcement: Enforcement) -> str:
    parts = [f"{counts[Reception.ADMITTED]} of {counts.total()} would be admitted"]
    if enforcement.registered == {}:
        parts[0] += " with no gate asked"
    problems = (Reception.DENIED, Reception.REFUSED, Reception.UNCHECKED)
    parts += [f"{counts[each]} {each}" for each in problems if counts[each]]
    if hooks:
        parts.append(f"{hooks} {'hook' if hooks == 1 else 'hooks'} left out")
    return ", ".join(parts)
