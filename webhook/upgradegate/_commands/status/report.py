"""What `status` says of each object: what an upgrade would meet, as a table or as JSON."""

import math
import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from upgradegate._commands.live import Enforcement
from upgradegate._commands.status.queue import Standing, reasons, standing_of
from upgradegate._gates import Action, Answer, FailurePolicy, GatedObject, messages
from upgradegate._kube.objects import JsonObject, timestamp
from upgradegate._kube.text import loggable

_HEADINGS = ("KIND", "NAME", "INSTALLED", "TARGET", "STATE", "QUEUE", "UPGRADE")
_STOPPED = (Answer.DENY, Answer.HOLD)
_END_OF_A_DIGEST = re.compile(r"(?<=sha256:[0-9a-f]{12})[0-9a-f]{52}")


class Prediction(NamedTuple):
    """What an upgrade to a new target would meet. `is_admitted` is None if that is not known."""

    text: str
    is_admitted: bool | None


def predict_upgrade(
    gated: GatedObject, enforcement: Enforcement, opened: Container[str]
) -> Prediction:
    gate, upgrade = gated.gate, gated.upgrade
    action = gate.action_in(gated.namespace)
    if not enforcement.calls(gate):
        return Prediction("admitted (no webhook)", True)
    if enforcement.is_exempt and (enforcement.is_down or upgrade.answer in _STOPPED):
        return Prediction("admitted (exempt)", True)
    if enforcement.is_down:
        if gated.namespace in opened:
            return Prediction("admitted (gates open)", True)
        if action is Action.DENY and enforcement.failure_policy(gate) is FailurePolicy.FAIL:
            return Prediction("refused (webhook down)", False)
        return Prediction("admitted (webhook down)", True)
    if upgrade.answer is Answer.HOLD and upgrade.wait and upgrade.wait.group:
        return Prediction(f"held (group {upgrade.wait.group.name})", True)
    if upgrade.answer is not Answer.DENY:
        return Prediction("admitted", True)
    if action is not Action.DENY:
        return Prediction(f"admitted ({action})", True)
    # The lookup that failed was the caller's. The webhook makes its own.
    if gated.rollout.unread or (upgrade.wait and upgrade.wait.failure):
        return Prediction("unknown", None)
    if upgrade.wait and upgrade.wait.freeze:
        opening = _time(upgrade.wait.until)
        return Prediction(f"denied (frozen{f' until {opening}' if opening else ''})", False)
    if upgrade.wait and upgrade.wait.group:
        return Prediction(f"denied (group {upgrade.wait.group.name})", False)
    return Prediction("fix only" if upgrade.advice.fix_forward else "denied", False)


def _target(gated: GatedObject) -> str | None:
    target = gated.upgrade.current
    return None if target.value is None else target.name or target.digest


def _time(seconds: float | None) -> str | None:
    return timestamp(math.ceil(seconds)) if seconds and math.isfinite(seconds) else None


def as_json(gated: GatedObject, prediction: Prediction) -> JsonObject:
    wait = gated.upgrade.wait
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
        "queue": standing_of(gated),
        "soaksUntil": _time(gated.soaks_until),
        "freeze": (wait and wait.freeze) or None,
        "opensAt": _time(wait.until) if wait and wait.freeze else None,
        "reason": messages.sentences(reasons(gated)) or None,
        "upgrade": prediction.text,
        "admitted": prediction.is_admitted,
    }


def _row(gated: GatedObject, prediction: Prediction) -> Sequence[str]:
    wanted = _target(gated) or "-"
    return (
        gated.kind,
        gated.name,
        gated.upgrade.installed or "-",
        f"{wanted} (preflight)" if gated.upgrade.current.is_preflight else wanted,
        gated.rollout.state,
        standing_of(gated) or "-",
        prediction.text,
    )


def as_text(objects: Sequence[tuple[GatedObject, Prediction]]) -> Iterator[str]:
    """The lines of the table, and then of the reasons for what is unfinished or held."""
    rows = (_HEADINGS, *(_row(*each) for each in objects))
    cells = [[loggable(_END_OF_A_DIGEST.sub("...", cell)) for cell in row] for row in rows]
    if all(standing_of(each) in (None, Standing.RUNNING) for each, _ in objects):
        for row in cells:
            del row[_HEADINGS.index("QUEUE")]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "   ".join(map(str.ljust, row, widths)).rstrip()
    if lines := [loggable(explain(each)) for each, _ in objects if any(reasons(each))]:
        yield from ("", *lines)


def explain(gated: GatedObject) -> str:
    return f"{gated.kind} {gated.name}: {messages.sentences(reasons(gated))}"
