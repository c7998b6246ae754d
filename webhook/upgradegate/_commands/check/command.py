"""`upgradegate check`."""

import sys
from pathlib import Path

import click
import orjson

from upgradegate._commands.check.manifests import read_documents, read_manifests
from upgradegate._commands.check.release import check_release
from upgradegate._commands.check.results import Result
from upgradegate._commands.live import Waiter, namespace_option, reach_cluster, wait_option, warn
from upgradegate._commands.options import (
    MANIFESTS,
    context_option,
    installed_config_option,
    kubeconfig_option,
    text_or_json_option,
)
from upgradegate._gates import load_config
from upgradegate._kube.files import InputError
from upgradegate._kube.text import json_without_ci_commands, loggable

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

    It takes rendered manifests, or the output of `helm upgrade --dry-run=server -o json`. With
    `helm template --is-upgrade`, give both commands the namespace.

    \b
    Result     Exit  Meaning
    admitted   0     It would pass. It is listed only if it starts a rollout,
                     or a group would hold it until its turn.
    warning    0     It would pass with a warning, as under a gate in Warn.
    denied     1     A gate would refuse it now.
    refused    1     Something else would, such as an immutable field,
                     another policy, or a webhook that is down.
    unchecked  2     You lack the rights, the apiserver did not answer, or
                     its groups cannot be read.

    --wait waits for a gate, a webhook that is down, or the apiserver, but not for a freeze that is
    known to outlast it. Empty or unreadable input exits with 2, so a failed render cannot pass.
    With no webhook installed, it warns that nothing is gated, and exits with 0. So it does if a
    failure has halted a group that would hold an object.

    \b
    An object is unchecked if the answer depends on a right that you lack:
    - get and patch on it, or create;
    - get and list on the related objects that decide a state;
    - list on Secrets, for a release that Helm applies client-side;
    - for groups and locks, those of the role `edit`, or else --config;
    - for a custom gate's groups and locks, reading the config, or --config.

    If the release brings a new CRD that a stored object needs, apply that first.

    \b
    -o json prints these keys:
    admitted  Whether the whole release would pass.
    objects   Each has apiVersion, kind, namespace, name, result, message,
              warnings, mayClear (a wait could help), opensAt (the end of
              a freeze) and, if it is admitted, startsRollout and held.
    clashes   Why the release can never be admitted in one go.
    warnings  Those about the cluster and the webhook.
    summary   The number of objects with each result, and of hooks left out.
    """
    documents = list(read_documents(paths))
    config = load_config(config_file) if config_file else None
    client = reach_cluster(kubeconfig, context)
    manifests = list(read_manifests(documents, namespace or client.namespace))
    if not manifests:
        raise InputError(", ".join(map(str, paths)), "there is no object to check")
    with Waiter(wait_seconds) as wait:
        report = check_release(client, manifests, config, wait)

    for warning in report.warnings:
        warn(warning)
    if output_format == "json":
        click.echo(
            json_without_ci_commands(orjson.dumps(report.as_json(), option=orjson.OPT_INDENT_2))
        )
    else:
        for label, text in report.lines():
            click.echo(f"{click.style(f'{label:9}', _COLOURS[label])} {loggable(text)}")
        click.echo(report.summary())
    sys.exit(report.exit_code)
