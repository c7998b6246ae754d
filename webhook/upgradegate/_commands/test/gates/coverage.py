"""Which states and clauses of a gate the cases have reached."""

from collections import Counter
from collections.abc import Iterable, Iterator

from upgradegate._commands.test.coverage import CLAUSE, STATE, CoverageItem, Side, Tally
from upgradegate._commands.test.gates.runner import GateRun
from upgradegate._gates import (
    Answer,
    Change,
    Condition,
    Decision,
    Gate,
    GateDefinition,
    HigherPatch,
    State,
    expressions_in,
    place_text,
)
from upgradegate._kube.objects import DataPath

# Stands for Complete, in a gate that is complete when none of its states holds.
_NO_STATE_HOLDS = ("states",)


def measure_gate(gate: Gate, runs: Iterable[GateRun]) -> Tally:
    counts: Counter[DataPath] = Counter()
    for run in runs:
        counts.update({place for each in run.decisions for place in _reached(gate, each)})
    tally: Tally = Counter()
    for place, keyword, value in _targets(gate.definition):
        file, position = gate.document.source.name, gate.document.locate(place)
        item = CoverageItem(file, position, place_text(place), keyword, value)
        tally[item, Side.REACHED] = counts[place]
    return tally


def _targets(gate: GateDefinition) -> Iterator[tuple[DataPath, str, str]]:
    for index, rule in enumerate(gate.states):
        yield ("states", index, "when"), STATE, rule.state
    if not any(each.state is State.COMPLETE or each.when == "true" for each in gate.states):
        yield _NO_STATE_HOLDS, STATE, State.COMPLETE
    for _, each in expressions_in(gate):
        # `when: "false"` is how a gate says that a way out never works.
        if isinstance(each, Condition) and each.place[0] != "states" and each != "false":
            yield each.place, CLAUSE, ""
    if gate.installed and not gate.returns:
        yield ("installed",), CLAUSE, "by going back"
    if isinstance(gate.fixes_forward, HigherPatch):
        yield ("fixesForward",), CLAUSE, ""
    if hold := gate.hold:
        yield ("hold",), CLAUSE, ""
        yield from ((each.place, CLAUSE, "") for each in (hold.obstacle, hold.emergency) if each)


def _reached(gate: Gate, decision: Decision) -> Iterator[DataPath]:
    yield from (place for name, place in decision.trace.held if name == gate.name)
    if decision.rollout and decision.rollout.state is State.COMPLETE:
        yield _NO_STATE_HOLDS
    if decision.requested.is_preflight or (decision.reason and decision.answer is Answer.WARN):
        yield ("preflight", "when")
    if decision.change is Change.RETURN:
        yield ("installed",)
    if decision.change is Change.FIX_FORWARD:
        yield ("fixesForward",)
