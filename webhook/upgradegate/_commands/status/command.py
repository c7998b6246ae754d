"""`upgradegate status`."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

import click
import orjson

from upgradegate._commands.live import (
    Waiter,
    find_enforcement,
    gaps_in_coverage,
    namespace_option,
    print_error,
    reach_cluster,
    wait_option,
    warn,
)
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
    Selection,
    errors_of,
    list_objects,
    open_namespaces,
    select_kinds,
    warnings_of,
    with_reported_groups,
)
from upgradegate._commands.status.report import as_json, as_text, explain, predict_upgrade
from upgradegate._gates import State, load_config
from upgradegate._kube.client import ApiError, Client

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
    asked_in = namespace or client.namespace
    enforcement = find_enforcement(client, [asked_in], config)
    try:
        kinds = select_kinds(client, enforcement.gates, selection.kind)
    except (NoSuchKind, ApiError) as error:
        print_error(str(error))
        sys.exit(2)
    with Waiter(wait_seconds) as wait:
        overview = _list_until_settled(client, kinds, selection, wait)
    overview.objects = with_reported_groups(client, enforcement, overview.objects)

    gaps = gaps_in_coverage(client, dict.fromkeys(kind.gate for kind in kinds))
    warnings = [*enforcement.webhook_warnings, *enforcement.config_warnings, *gaps]
    warnings += warnings_of(overview, enforcement, client.namespace, asked_in)
    if (opened := open_namespaces(client, enforcement, overview.objects)) is None:
        warnings.append("you may not see whether the gates are open, so this assumes they are not")
    rows = [(each, predict_upgrade(each, enforcement, opened or ())) for each in overview.objects]
    errors = list(errors_of(overview, selection))
    if output_format == "json":
        objects = [as_json(*each) for each in rows]
        report = {"objects": objects, "warnings": warnings, "errors": errors}
        click.echo(orjson.dumps(report, option=orjson.OPT_INDENT_2))
    elif rows:
        click.echo("\n".join(as_text(rows)))
    elif not errors:
        click.echo("No gated objects found.")
    for text in warnings:
        warn(text)
    for text in errors:
        print_error(text)
    is_unfinished = any(each.rollout.state is not State.COMPLETE for each in overview.objects)
    sys.exit(2 if errors else int(wait_seconds is not None and is_unfinished))


def _read_selection(subject: str | None, namespace: str | None) -> Selection:
    if subject is None:
        return Selection(namespace=namespace)
    if not (parts := _SUBJECT.fullmatch(subject)):
        raise click.UsageError(f"{subject!r} is not KIND or KIND/NAME. Give a namespace with -n.")
    return Selection(parts[1], parts[2], namespace)


def _list_until_settled(
    client: Client, kinds: Sequence[GatedKind], selection: Selection, wait: Waiter
) -> Overview:
    while True:
        overview = list_objects(client, kinds, selection)
        moving = [explain(each) for each in overview.objects if each.rollout.state not in _SETTLED]
        if not wait.pause(moving + [f"the API: {error}" for error in overview.errors]):
            return overview
