"""A webhook whose rules name no version that the cluster serves is never called."""

from collections.abc import Iterator

from upgradegate._commands.doctor.observations import Observation, ok, problem
from upgradegate._commands.live.discovery import uncovered_kinds
from upgradegate._gates.definition import Collection
from upgradegate._kube.client.rest import Client
from upgradegate._kube.objects import JsonObject


def check_versions(client: Client, configuration: JsonObject) -> Iterator[Observation]:
    """The registered rules decide, so this sees custom gates and overlays, and no disabled gate."""
    gaps = [gap for hook in configuration.get("webhooks", ()) for gap in _gaps(client, hook)]
    yield from gaps or [ok("each gate and overlay covers a served version of its installed kinds")]


def _gaps(client: Client, hook: JsonObject) -> Iterator[Observation]:
    # The chart names a webhook gate-NAME or overlay-NAME, before the first dot.
    kind, _, name = hook["name"].partition(".")[0].partition("-")
    if kind not in ("gate", "overlay"):
        return
    covered = (
        Collection(group=group, plural=plural, versions=tuple(rule["apiVersions"]))
        for rule in hook.get("rules", ())
        for group in rule["apiGroups"]
        for plural in rule["resources"]
    )
    for gap in uncovered_kinds(client, covered):
        yield problem(
            f"the {kind} {name} checks nothing: {gap}",
            "upgrade that kind's controller, or write a replacement for a served version "
            f"under the chart value custom{kind.title()}s",
        )
