"""`upgradegate status`."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import orjson

from upgradegate._commands.live.connecting import namespace_option, reach_cluster, warn
from upgradegate._commands.live.discovery import gaps_in_coverage
from upgradegate._commands.live.enforcement import find_enforcement
from upgradegate._commands.live.waiting import Waiter, wait_option
from upgradegate._commands.options import (
    context_option,
    installed_config_option,
    kubeconfig_option,
    text_or_json_option,
)
from upgradegate._commands.status.overview import (
    GatedKind,
    NoSuchKind,
    Overview,
    Prospect,
    Selection,
    look,
    open_namespaces,
    prospect_of,
    select_kinds,
    with_reported_groups,
)
from upgradegate._gates import messages
from upgradegate._gates.config.loading import load_config
from upgradegate._gates.survey import GatedObject
from upgradegate._gates.table import State
from upgradegate._kube.client.rest import ApiError, Client
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.text import printable

_HEADINGS = ("KIND", "NAME", "INSTALLED", "TARGET", "STATE", "UPGRADE")
_END_OF_A_DIGEST = re.compile(r"(?<=sha256:[0-9a-f]{12})[0-9a-f]{52}")
# No wait would finish a Blocked rollout.
_SETTLED = (State.COMPLETE, State.BLOCKED)
_SUBJECT = re.compile(r"([^/]+)(?:/((?!\.\.?$)[^/%]+))?")


@click.command()
@click.argument("subject", required=False, metavar="[KIND[/NAME]]")
@namespace_option("Show only this namespace.  [default: all that you may see]")
@text_or_json_option
@wait_option("Wait up to this long, such as 10m, for the rollouts. Exit 1 unless all complete.")
@installed_config_option
@kubeconfig_option
@context_option
def status(
    subject: str | None,
    namespace: str | None,
    output_format: str,
    wait_seconds: float | None,
    config_file: Path | None,
    kubeconfig: Path | None,
    context: str | None,
) -> None:
    """Show each gated object's rollout, and whether an upgrade would be admitted.

    KIND is a kind, its plural or short name, or a gate's name. With a NAME, the namespace defaults
    to kubectl's. -n without a KIND leaves out cluster-scoped kinds.

    --wait ends when each rollout is Complete or Blocked. To wait until an upgrade would be
    admitted, use `upgradegate check --wait`.

    The exit code is 2 if the cluster or a list cannot be read, or the named object is not gated.
    """
    selection = _read_selection(subject, namespace)
    config = load_config(config_file) if config_file else None
    client = reach_cluster(kubeconfig, context)
    enforcement = find_enforcement(client, [namespace or client.namespace], config)
    try:
        kinds = select_kinds(client, enforcement.gates, selection.kind)
    except (NoSuchKind, ApiError) as error:
        click.echo(printable(f"Error: {error}"), err=True)
        sys.exit(2)
    with Waiter(wait_seconds) as wait:
        overview = _look_until_settled(client, kinds, selection, wait)
    overview.objects = with_reported_groups(client, enforcement, overview.objects)

    gaps = gaps_in_coverage(client, dict.fromkeys(kind.gate for kind in kinds))
    warnings = [*enforcement.webhook_warnings, *enforcement.config_warnings, *gaps]
    warnings += _limits_of_sight(overview, client.namespace)
    if enforcement.reported_in and not all(
        enforcement.is_known_in(each.namespace) for each in overview.objects
    ):
        warnings.append(
            "the installed config cannot be read, so the settings and groups of namespaces other "
            f"than {namespace or client.namespace} may be missing. Choose one with -n"
        )
    if (opened := open_namespaces(client, enforcement, overview.objects)) is None:
        warnings.append("you may not see whether the gates are open, so this assumes they are not")
    prospects = [(each, prospect_of(each, enforcement, opened or ())) for each in overview.objects]
    errors = list(_errors(overview, selection))
    if output_format == "json":
        objects = [_as_json(*each) for each in prospects]
        report = {"objects": objects, "warnings": warnings, "errors": errors}
        click.echo(orjson.dumps(report, option=orjson.OPT_INDENT_2))
    elif overview.objects:
        _print_table([_row(*each) for each in prospects])
        _print_reasons([each for each in overview.objects if _needs_explaining(each)])
    elif not errors:
        click.echo("No gated objects found.")
    for text in warnings:
        warn(text)
    for text in errors:
        click.echo(printable(f"Error: {text}"), err=True)
    is_unfinished = any(each.rollout.state is not State.COMPLETE for each in overview.objects)
    sys.exit(2 if errors else int(wait_seconds is not None and is_unfinished))


def _read_selection(subject: str | None, namespace: str | None) -> Selection:
    if subject is None:
        return Selection(namespace=namespace)
    if not (parts := _SUBJECT.fullmatch(subject)):
        raise click.UsageError(f"{subject!r} is not KIND or KIND/NAME. Give a namespace with -n.")
    return Selection(parts[1], parts[2], namespace)


def _look_until_settled(
    client: Client, kinds: Sequence[GatedKind], selection: Selection, wait: Waiter
) -> Overview:
    while True:
        overview = look(client, kinds, selection)
        moving = [_reason(each) for each in overview.objects if each.rollout.state not in _SETTLED]
        if not wait.pause(moving + [f"the API: {error}" for error in overview.errors]):
            return overview


def _limits_of_sight(overview: Overview, own_namespace: str) -> Iterator[str]:
    if overview.in_own_namespace:
        plurals = ", ".join(overview.in_own_namespace)
        yield f"you may not list all {plurals}, so only those in {own_namespace} are shown"
    if overview.forbidden and (overview.whole or overview.in_own_namespace):
        yield f"you may not list {', '.join(overview.forbidden)}, so they are not shown"


def _errors(overview: Overview, selection: Selection) -> Iterator[str]:
    yield from overview.errors
    if overview.forbidden and not (overview.whole or overview.in_own_namespace):
        verb, plurals = "get" if selection.name else "list", ", ".join(overview.forbidden)
        yield f"cannot {verb} {plurals}: it is forbidden. Name a namespace of yours with -n"
    elif selection.name and not (overview.objects or overview.errors):
        yield f"{selection.kind}/{selection.name} does not exist, or no gate covers it"


def _target(gated: GatedObject) -> str | None:
    target = gated.upgrade.current
    return None if target.value is None else target.name or target.digest


def _as_json(gated: GatedObject, prospect: Prospect) -> JsonObject:
    return {
        "gate": gated.gate.name,
        "kind": gated.kind,
        "namespace": gated.namespace or None,
        "name": gated.name.rpartition("/")[2],
        "installed": gated.upgrade.installed or None,
        "target": _target(gated),
        "preflight": gated.upgrade.current.is_preflight,
        "state": gated.rollout.state,
        "since": gated.rollout.since or None,
        "waitingFor": gated.rollout.waiting_for or None,
        "notes": gated.upgrade.notes,
        "groups": gated.groups,
        "upgrade": prospect.words,
        "admitted": prospect.is_admitted,
    }


def _row(gated: GatedObject, prospect: Prospect) -> Sequence[str]:
    wanted = _target(gated) or "-"
    return (
        gated.kind,
        gated.name,
        gated.upgrade.installed or "-",
        f"{wanted} (preflight)" if gated.upgrade.current.is_preflight else wanted,
        gated.rollout.state,
        prospect.words,
    )


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    cells = [
        [printable(_END_OF_A_DIGEST.sub("...", cell)) for cell in row] for row in (_HEADINGS, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("   ".join(map(str.ljust, row, widths)).rstrip())


def _needs_explaining(gated: GatedObject) -> bool:
    upgrade = gated.upgrade
    return gated.rollout.state is not State.COMPLETE or bool(upgrade.notes or upgrade.wait)


def _reason(gated: GatedObject) -> str:
    wait = gated.upgrade.wait
    if wait and wait.group and not (wait.holders or wait.failure):
        cause = "comes after one that is not Complete" if wait.after else "has no free place"
        return f"{gated.kind} {gated.name}: group {wait.group.name} {cause}"
    return f"{gated.kind} {gated.name}: {messages.describe(gated.upgrade, gated.rollout)}"


def _print_reasons(unfinished: Sequence[GatedObject]) -> None:
    if unfinished:
        click.echo()
    for each in unfinished:
        click.echo(printable(_reason(each)))
