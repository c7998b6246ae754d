"""`upgradegate release`."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

import click

from upgradegate._commands.live import (
    VALIDATING,
    GatedKind,
    NoSuchKind,
    installed_configs,
    kind_and_name,
    namespace_option,
    print_error,
    reach_cluster,
    select_kinds,
    warn,
    webhook_configurations,
)
from upgradegate._commands.options import context_option, installed_config_option, kubeconfig_option
from upgradegate._gates import Config, Gate, Member, load_config, noted_hold
from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject, metadata_of, namespace_of, owner_uids
from upgradegate._kube.text import loggable
from upgradegate._server.cluster import annotated, end_hold, has_annotation, remove_annotation

# The chart's entries let this manager end a hold, if its user may override.
_MANAGER = "upgradegate-release"
_REGISTRATION = "admissionregistration.k8s.io"
# For the apiservers and the controllers to see the last writes.
_SETTLING_SECONDS = 1
_ROUNDS = 8


class _Subject(NamedTuple):
    kind: GatedKind
    namespace: str | None
    name: str | None

    def path(self, namespace: str | None, name: str | None = None) -> str:
        resource, version = self.kind.resource, self.kind.served["version"]
        return resource_path(resource.group, version, resource.plural, namespace, name)


@click.command()
@click.argument("words", nargs=-1, metavar="[KIND[/NAME]]...")
@click.option("--all", "everything", is_flag=True, help="Release every object, or all of a KIND.")
@namespace_option("Only in this namespace.  [default: kubectl's for a NAME, and else all]")
@click.option(
    "--unregister",
    "installation",
    metavar="NAME",
    help="First delete the webhook configurations of this name, as `helm uninstall` does.",
)
@installed_config_option
@kubeconfig_option
@context_option
def release(
    words: tuple[str, ...],
    everything: bool,
    namespace: str | None,
    installation: str | None,
    config_file: Path | None,
    kubeconfig: Path | None,
    context: str | None,
) -> None:
    """End holds now, out of turn, even while the webhook is down.

    It puts back what each hold changed, so the rollout starts whatever its groups or a freeze say.
    That takes the RBAC verb `override`. Without it, the webhook judges a release as any start.
    You also need get and patch on the object, list and patch on a Deployment's ReplicaSets, and
    list for --all.

    It resumes nothing that a person paused, and is safe to run again. It records no Event, but the
    audit log shows the field manager upgradegate-release.

    The exit code is 1 if something is still held, and 2 if the cluster or an object cannot be read.
    """
    selections = _read_selections(words, everything=everything)
    config = load_config(config_file) if config_file else None
    client = reach_cluster(kubeconfig, context)
    try:
        gates = _gates_that_hold(config or _installed_config(client))
        subjects = [
            _Subject(kind, _namespace_for(kind, namespace or (name and client.namespace)), name)
            for word, name in selections
            for kind in select_kinds(client, gates, word)
            # A namespace has none of a cluster-scoped kind.
            if name or (kind.served.get("namespaced") if namespace else kind.served)
        ]
        _check_names(client, subjects)
        if installation:
            _unregister(client, installation)
        failures = _release_all(client, subjects)
    except (NoSuchKind, ApiError) as error:
        print_error(str(error))
        sys.exit(2)
    for text in failures:
        print_error(text)
    sys.exit(1 if failures else 0)


def _read_selections(words: Sequence[str], *, everything: bool) -> list[tuple[str, str | None]]:
    selections = list(map(kind_and_name, words)) or [("", None)]
    if any(bool(name) == everything for _, name in selections):
        raise click.UsageError("Give either KIND/NAME or --all.")
    return selections


def _installed_config(client: Client) -> Config:
    """Without a readable installation, the built-in gates still say how their holds are undone."""
    try:
        configurations = webhook_configurations(client, VALIDATING)
    except ApiError:
        configurations = []
    if configs := installed_configs(client, configurations):
        return configs[0]
    warn("no installed config can be read, so custom gates are left out. Give --config for those")
    return load_config(None)


def _gates_that_hold(config: Config) -> list[Gate]:
    return [gate for gate in (*config.gates, *config.disabled_gates) if gate.definition.hold]


def _namespace_for(kind: GatedKind, namespace: str | None) -> str | None:
    return namespace if kind.served.get("namespaced") else None


def _check_names(client: Client, subjects: Sequence[_Subject]) -> None:
    for each in (each for each in subjects if each.name):
        if not each.kind.served:
            raise NoSuchKind(f"the cluster does not serve {each.kind.resource.plural}")
        client.get(each.path(each.namespace, each.name))


def _unregister(client: Client, name: str) -> None:
    """`reconcile` loses its right to release first, as it counts on the webhook."""
    for group, plural, each in (
        ("rbac.authorization.k8s.io", "clusterrolebindings", f"{name}-release"),
        (_REGISTRATION, "mutatingwebhookconfigurations", name),
        (_REGISTRATION, "validatingwebhookconfigurations", name),
    ):
        client.delete(resource_path(group, "v1", plural, name=each))
        time.sleep(_SETTLING_SECONDS)


def _release_all(client: Client, subjects: Sequence[_Subject]) -> list[str]:
    """Go round until nothing is left to do, and return what has failed."""
    failures: dict[str, str] = {}
    for number in range(_ROUNDS):
        steps = {title: step for each in subjects for title, step in _steps(client, each)}
        failures = {title: text for title, text in failures.items() if title in steps}
        if steps.keys() <= failures.keys():
            if not (number or steps):
                click.echo("Nothing is held.")
            return list(failures.values())
        for title in sorted(steps.keys() - failures.keys()):
            try:
                steps[title]()
            except ApiError as error:
                if error.status not in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
                    failures[title] = f"cannot release {title}: {error}"
        time.sleep(_SETTLING_SECONDS)
    return [*failures.values(), "objects kept changing, so some may still be held. Run this again"]


def _steps(client: Client, subject: _Subject) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield each write that is due. A ReplicaSet's is due once its owner is no longer held."""
    gate, resource, _ = subject.kind
    # These come first, so that none is of a hold that began after its owner was read.
    replica_sets = list(_annotated_replica_sets(client, subject))
    if subject.name:
        named = client.get(subject.path(subject.namespace, subject.name))
        replica_sets = [e for e in replica_sets if metadata_of(named)["uid"] in owner_uids(e)]
        held = list(filter(has_annotation, [named]))
    else:
        held = list(annotated(client, subject.path(subject.namespace)))
    for each in held:
        title = str(Member.of(gate, resource, each))
        path = subject.path(namespace_of(each), metadata_of(each)["name"])
        yield title, partial(_release, client, gate, path, title)
    uids = {metadata_of(each)["uid"] for each in held}
    for each in (each for each in replica_sets if uids.isdisjoint(owner_uids(each))):
        place = namespace_of(each), metadata_of(each)["name"]
        path = resource_path("apps", "v1", "replicasets", *place)
        yield f"ReplicaSet {'/'.join(place)}", partial(remove_annotation, client, path, each)


def _annotated_replica_sets(client: Client, subject: _Subject) -> Iterator[JsonObject]:
    rule = subject.kind.gate.definition.hold
    if rule and rule.keep_replica_sets:
        yield from annotated(client, resource_path("apps", "v1", "replicasets", subject.namespace))


def _release(client: Client, gate: Gate, path: str, title: str) -> None:
    if not has_annotation(stored := client.get(path)):
        return
    end_hold(client, gate, path, stored, _MANAGER)
    click.echo(loggable(f"released {title}"))
    if not noted_hold(gate, stored):
        warn(
            f"{title} had a damaged or copied hold. Apply its manifest again to restore its fields"
        )
