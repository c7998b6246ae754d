"""A test call that anyone who may create a ConfigMap can make through the apiserver.

It is a dry run. The answer comes back as a warning, and says how the gates are set.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import orjson

from upgradegate._admission.review import Request
from upgradegate._admission.verdict import Verdict
from upgradegate._gates import Reader
from upgradegate._gates.gate import Action, Gate, NamespaceSettings
from upgradegate._gates.metadata import metadata_entry

# Its value is the name of one webhook configuration, or `ANY_INSTALLATION`.
LABEL = "upgradegate/probe"
ANY_INSTALLATION = "any"

_PREFIX = "upgradegate answers: "


class UnreadableAnswer(Exception):
    """It was cut short, or comes from a later release."""


class GateReport(NamedTuple):
    action: Action
    # Its settings in the probe's namespace. Those of other namespaces are not the caller's to see.
    here: NamespaceSettings


def answer(gates: Sequence[Gate], request: Request, reader: Reader | None) -> Verdict | None:
    is_probe = request.dry_run and (request.group, request.kind) == ("", "ConfigMap")
    if not is_probe or metadata_entry(request.object, "labels", LABEL) is None:
        return None
    here = request.namespace
    # Terse, as the apiserver cuts a reply's warnings short at 4,096 characters.
    reports = {
        gate.name: [gate.action, gate.action_in(here), here in gate.opted_in_namespaces]
        for gate in gates
    }
    return Verdict(warnings=(_PREFIX + orjson.dumps(reports).decode(),))


def read_answers(warnings: Iterable[str]) -> dict[str, GateReport] | None:
    """By gate. None if no server answered."""
    answers = [text.removeprefix(_PREFIX) for text in warnings if text.startswith(_PREFIX)]
    try:
        reports = {
            name: GateReport(Action(action), NamespaceSettings(Action(action_here), opt_in))
            for text in answers
            for name, (action, action_here, opt_in, *_) in orjson.loads(text).items()
        }
    except ValueError as error:
        raise UnreadableAnswer(f"the webhook's answer cannot be read: {error}") from error
    return reports if answers else None


def as_reported(
    gates: Iterable[Gate], reports: Mapping[str, GateReport], namespace: str
) -> tuple[Gate, ...]:
    """Those of `gates` that the server runs, with its settings."""
    return tuple(
        replace(gate, action=report.action, namespaces={namespace: report.here})
        for gate in gates
        if (report := reports.get(gate.name))
    )
