"""`upgradegate status`."""

import math
import sys
from collections.abc import Callable
from pathlib import Path

import click
import orjson

from upgradegate._commands.live import (
    NoSuchKind,
    Waiter,
    find_enforcement,
    gaps_in_coverage,
    kind_and_name,
    namespace_option,
    print_error,
    reach_cluster,
    select_kinds,
    wait_option,
    warn,
    with_told_turns,
)
from upgradegate._commands.options import (
    context_option,
    installed_config_option,
    kubeconfig_option,
    text_or_json_option,
)
from upgradegate._commands.status.overview import (
    Overview,
    Selection,
    errors_of,
    list_objects,
    open_namespaces,
    warnings_of,
)
from upgradegate._commands.status.queue import in_queue_order
from upgradegate._commands.status.report import as_json, as_text, explain, predict_upgrade
from upgradegate._gates import GatedObject, State, load_config
from upgradegate._kube.client import ApiError
from upgradegate._kube.text import json_without_ci_commands

# No wait would finish a Blocked rollout.
_SETTLED = (State.COMPLETE, State.BLOCKED)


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

    \b
    UPGRADE says what would happen to a write with a new target:
    admitted, denied, refused
              A reason may follow in brackets, such as a group or a freeze.
    held      It would be admitted, and wait for its turn.
    fix only  It must fix forward.
    unknown   You cannot read something that the answer depends on.

    \b
    QUEUE appears once a member of a group is more than just running:
    failed    It is Blocked, and halts its group.
    running   It is rolling out.
    soaking   It is Complete, and keeps its place until its soak ends.
    held      It waits for its turn. These are in the order of the queue.
    halted    It is held behind a failure.

    If you cannot read the installed config, it uses the built-in gates, asks the webhook for one
    namespace's settings and groups, and warns of what it had to assume. It also asks for a state
    that depends on objects that you cannot read, such as pods. With no answer, it says that the
    state may be wrong, and shows Unknown in place of Complete.

    -o json prints the lists objects, warnings and errors. An object has the keys gate, kind,
    namespace, name, groups, installed, target, preflight, state, since, waitingFor, notes, queue,
    soaksUntil, freeze, opensAt, reason, upgrade and admitted. An unknown value is null.

    --wait ends when each rollout is Complete, Blocked, or held behind a failure or a freeze that
    does not end by itself in that time. It does not wait for soaks. To wait until an upgrade would
    be admitted, use `upgradegate check --wait`.

    The exit code is 2 if the cluster or a list cannot be read, or the named object is not gated.
    """
    kind, name = ("", None) if subject is None else kind_and_name(subject)
    selection = Selection(kind, name, namespace)
    config = load_config(config_file) if config_file else None
    client = reach_cluster(kubeconfig, context)
    asked_in = namespace or client.namespace
    enforcement = find_enforcement(client, [asked_in], config)
    try:
        kinds = select_kinds(client, enforcement.gates, kind)
    except (NoSuchKind, ApiError) as error:
        print_error(str(error))
        sys.exit(2)

    def look() -> Overview:
        overview = list_objects(client, kinds, selection)
        objects = with_told_turns(client, enforcement, overview.objects, asked_in)
        overview.objects = in_queue_order(objects, enforcement.groups)
        return overview

    with Waiter(wait_seconds) as wait:
        overview = _look_until_settled(look, wait)

    gaps = gaps_in_coverage(client, dict.fromkeys(each.gate for each in kinds))
    warnings = [*enforcement.webhook_warnings, *enforcement.config_warnings, *gaps]
    warnings += warnings_of(overview, enforcement, client.namespace, asked_in)
    if (opened := open_namespaces(client, enforcement, overview.objects)) is None:
        warnings.append("you may not see whether the gates are open, so this assumes they are not")
    rows = [(each, predict_upgrade(each, enforcement, opened or ())) for each in overview.objects]
    errors = list(errors_of(overview, selection))
    if output_format == "json":
        objects = [as_json(*each) for each in rows]
        report = {"objects": objects, "warnings": warnings, "errors": errors}
        click.echo(json_without_ci_commands(orjson.dumps(report, option=orjson.OPT_INDENT_2)))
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


def _look_until_settled(look: Callable[[], Overview], wait: Waiter) -> Overview:
    while True:
        overview = look()
        moving = [explain(each) for each in overview.objects if _may_finish(each, wait.deadline)]
        if not wait.pause(moving + [f"the API: {error}" for error in overview.errors]):
            return overview


def _may_finish(gated: GatedObject, deadline: float) -> bool:
    if gated.rollout.state is not State.HELD:
        return gated.rollout.state not in _SETTLED
    wait = gated.upgrade.wait
    return not (gated.halt or (wait and wait.freeze and (wait.until or math.inf) > deadline))
