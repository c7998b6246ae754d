"""`upgradegate doctor`."""

import sys
from pathlib import Path

import click

from upgradegate._commands.doctor.installation import examine, starting_deployments
from upgradegate._commands.doctor.observations import Level, Observation
from upgradegate._commands.doctor.registration import check_call
from upgradegate._commands.live import Waiter, reach_cluster, wait_option
from upgradegate._commands.options import context_option, installed_config_option, kubeconfig_option
from upgradegate._gates import Config, load_config
from upgradegate._kube.client import Client
from upgradegate._kube.text import loggable

_COLOURS = {
    Level.OK: "green",
    Level.SKIPPED: "yellow",
    Level.WARNING: "yellow",
    Level.PROBLEM: "red",
}


@click.command()
@wait_option("The longest wait for pods that are still starting.", default="2m")
@click.option(
    "--call-only",
    "installation",
    metavar="NAME",
    help="Only make a call through the webhook configuration of this name, as `helm test` does.",
)
@installed_config_option
@kubeconfig_option
@context_option
def doctor(
    wait_seconds: float,
    installation: str | None,
    config_file: Path | None,
    kubeconfig: Path | None,
    context: str | None,
) -> None:
    """Check an installation, and say how to fix what is wrong.

    Run it as a cluster administrator: it reads the certificate's Secret, and asks what other
    accounts may do. It changes nothing, and checks that:

    \b
    - the webhook configurations exist and lead to a server;
    - the Deployments have ready pods, and their config loads;
    - the apiserver can call the webhook;
    - the certificate has the right name, fits every caBundle, and has at
      least 14 days left, as does its CA;
    - RBAC allows what the config needs;
    - each gate and overlay covers a served version of its kind;
    - the config's namespaces and accounts exist, its groups have members,
      and no opt-in label is misspelt;
    - each group that holds can do so, and no held object is stranded;
    - the roster is up to date, if a soak or a large group needs it;
    - no Flux HelmRelease would delete anything after a refused write;
    - the Freeze CRD is installed, and each Freeze is valid (those in force
      are listed);
    - the gates have not been left open after an outage;
    - the ClusterVersion CRD, if there is one, has spec.desiredUpdate.mode.

    It connects from this machine to a server outside the cluster, and cannot check its RBAC.

    The exit code is 1 if there is a problem, and 2 if the cluster cannot be reached.
    """
    config = load_config(config_file) if config_file else None
    client = reach_cluster(kubeconfig, context)
    with Waiter(wait_seconds) as wait:
        seen = _call(client, installation, wait) if installation else _examine(client, config, wait)
    for each in seen:
        click.echo(f"{click.style(f'{each.level:8}', _COLOURS[each.level])} {loggable(each.text)}")
        if each.fix:
            click.echo(f"{'':8} fix: {loggable(each.fix)}")
    problems = _count_problems(seen)
    click.echo(f"{problems} {'problem' if problems == 1 else 'problems'} found")
    sys.exit(1 if problems else 0)


def _examine(client: Client, config: Config | None, wait: Waiter) -> list[Observation]:
    while True:
        # In this order, so that a pod that starts during the checks earns another round.
        starting = list(starting_deployments(client))
        seen = list(examine(client, config))
        if not (_count_problems(seen) and wait.pause(starting)):
            return seen


def _call(client: Client, installation: str, wait: Waiter) -> list[Observation]:
    while True:
        seen = check_call(client, client.namespace, installation)
        if seen.level is Level.OK or not wait.pause(["the webhook to answer"]):
            return [seen]


def _count_problems(seen: list[Observation]) -> int:
    return sum(each.level is Level.PROBLEM for each in seen)
