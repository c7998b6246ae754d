"""Asking a gate about a case, and holding its answers to what the case expects."""

import json
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from upgradegate._commands.findings import CheckResult, Finding
from upgradegate._commands.test.gates.cluster import as_stored, reader_of
from upgradegate._commands.test.gates.definition import VerdictName
from upgradegate._commands.test.gates.suite import Attempt, FaultyCase, GateCase, Wording
from upgradegate._commands.test.objects import merge_parts
from upgradegate._gates import (
    OPT_IN_LABEL,
    OPT_IN_VALUE,
    Answer,
    Decision,
    Gate,
    LookupFailed,
    Reader,
    Write,
    WriteScope,
    decide,
    holding_groups,
    is_covered,
    lifted,
    look_at,
    messages,
    obstacle_to_holding,
)
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.files import Document, InputError
from upgradegate._kube.objects import JsonObject, merge_patch
from upgradegate._server.admission import Outcome, Verdict, verdict_of

_VERDICTS = {
    Outcome.ALLOWED: VerdictName.ALLOW,
    Outcome.WARNED: VerdictName.WARN,
    Outcome.OVERRIDDEN: VerdictName.OVERRIDE,
    Outcome.HELD: VerdictName.HOLD,
    Outcome.DENIED: VerdictName.DENY,
}


class GateRun(NamedTuple):
    result: CheckResult
    decisions: list[Decision]


def run_case(case: GateCase | FaultyCase) -> GateRun:
    file = case.document.source.name
    if isinstance(case, FaultyCase):
        finding = Finding(case.fault.file, case.fault.position, "BadCase", case.fault.cause)
        return GateRun(CheckResult.judged(file, case.name, [finding]), [])
    objects = [*case.related, case.stored.old] if case.stored else case.related
    reader = reader_of(objects, case.unreadable)
    now = time.time() if case.now is None else case.now
    try:
        status, findings = _look_at_stored(case, reader, now)
        writes = [each.write for each in case.attempts]
        writes = [each._replace(new=as_stored(case.gate, each, reader, now)) for each in writes]
        answers = [_decide(case.gate, each, reader, now) for each in writes]
        findings += _judge_case(case, status, answers)
        for attempt, write, decision in zip(case.attempts, writes, answers, strict=True):
            findings += _judge_attempt(case, attempt, decision)
            findings += _judge_stored(attempt, write.new or {})
    except RecursionError:
        fault = case.document.error([], "an object is nested too deeply")
        return run_case(FaultyCase(case.document, case.name, fault))
    except InputError as fault:
        return run_case(FaultyCase(case.document, case.name, fault))
    decisions = list(filter(None, (status, *answers)))
    return GateRun(CheckResult.judged(file, case.name, findings), decisions)


def _look_at_stored(
    case: GateCase, reader: Reader, now: float
) -> tuple[Decision | None, list[Finding]]:
    """Return what `status` finds, if the case asks, and whether its health is as expected."""
    is_described = case.state or case.wording.says or case.wording.never_says
    if not (case.stored and (is_described or case.healthy is not None)):
        return None, []
    status = look_at(case.gate, case.stored.resource, case.stored.old, reader, now).upgrade
    if case.healthy is None:
        return status, []
    scope = WriteScope(case.gate, case.stored, reader, now, trace=status.trace)
    if scope.holds(case.gate.definition.healthy, default=True) is case.healthy:
        return status, []
    message = f"the object is {'not ' if case.healthy else ''}healthy"
    return status, [_finding(case.document.child("healthy"), "OtherState", message)]


def _decide(gate: Gate, write: Write, reader: Reader, now: float) -> Decision | None:
    """Decide a write, and add to its trace what the clauses of `hold` made of it."""
    decision, rule = decide(gate, write, reader, now), gate.definition.hold
    if not (decision and rule and write.new):
        return decision
    trace, plain = decision.trace, write._replace(new=lifted(gate, write.old, write.new))
    scope = WriteScope(gate, plain, reader, now, trace=trace)
    if decision.starts_when_resumed and holding_groups(gate, write):
        scope.holds(rule.while_paused)
    if not (decision.starts_a_rollout or decision.answer is Answer.HOLD):
        return decision
    if decision.answer is Answer.HOLD:
        trace.held.add((gate.name, ("hold",)))
    elif decision.audit.get("hold") == "emergency":
        trace.held.add((gate.name, ("hold", "emergency")))
    elif holding_groups(gate, write) and obstacle_to_holding(scope):
        trace.held.add((gate.name, ("hold", "obstacle")))
    elif holding_groups(gate, write):
        # One that fails keeps the write from being held.
        for expression in rule.set.values():
            with suppress(EvaluationError, LookupFailed):
                scope.evaluate(expression)
    return decision


def _judge_stored(attempt: Attempt, stored: JsonObject) -> Iterator[Finding]:
    """Raises InputError if `stores` cannot be merged."""
    if not attempt.stores:
        return
    if actual := merge_patch(_pruned(merge_parts(attempt.stores, stored)), _pruned(stored)):
        message, detail = "the write stores other values", f"actual: {json.dumps(actual)}"
        yield _finding(attempt.document.child("stores"), "OtherVerdict", message, detail)


def _pruned(source: JsonObject) -> JsonObject:
    """Drop empty mappings, such as a patch leaves where it removes a key that was never there."""
    pruned = {key: _pruned(v) if isinstance(v, dict) else v for key, v in source.items()}
    return {key: value for key, value in pruned.items() if value != {}}


def _judge_case(
    case: GateCase, status: Decision | None, answers: list[Decision | None]
) -> Iterator[Finding]:
    """With nothing stored, the state is the one that the writes find."""
    decisions = list(filter(None, answers))
    if case.state:
        yield from _judge_state(case, [status] if status else decisions)
    if status and status.rollout:
        described = messages.describe(status, status.rollout)
        yield from _judge_words(case.wording, "the status", described)
        yield from _unexpected_errors(case.document, _errors([status]), case.wording.errors)
        decisions.append(status)
    yield from _missing_errors(case.wording.errors, _errors(decisions))


def _judge_state(case: GateCase, decisions: list[Decision]) -> Iterator[Finding]:
    expectation = case.document.child("state")
    found = {each.rollout.state: (each, each.rollout) for each in decisions if each.rollout}
    if not found:
        yield _finding(expectation, "BadCase", "no write starts an upgrade, so none finds a state")
    for state, (decision, rollout) in found.items():
        if state is not case.state:
            detail = f"actual: {messages.describe(decision, rollout)}"
            message = f"the state is {state}, not {case.state}"
            yield _finding(expectation, "OtherState", message, detail)


def _judge_attempt(
    case: GateCase, attempt: Attempt, decision: Decision | None
) -> Iterator[Finding]:
    kind = attempt.write.resource.kind
    verdict = verdict_of(case.gate, kind, decision) if decision else Verdict()
    said = "\n".join(verdict.warnings if verdict.allowed else (verdict.message, *verdict.warnings))
    subject = f'the write "{attempt.name}"' if attempt.name else "the write"
    actual = _VERDICTS[verdict.outcome]
    if actual is attempt.verdict:
        yield from _judge_words(attempt.wording, f"the answer to {subject}", said)
    else:
        message = f"{subject} gets {actual}, not {attempt.verdict}"
        why = f"actual: {said}" if said else _why_allowed(case.gate, attempt.write, decision)
        yield _finding(attempt.document.child("verdict"), "OtherVerdict", message, why)
    errors, expected = _errors([decision] if decision else []), attempt.wording.errors
    yield from _unexpected_errors(attempt.document, errors, expected + case.wording.errors)
    yield from _missing_errors(expected, errors)


def _why_allowed(gate: Gate, write: Write, decision: Decision | None) -> str:
    if decision and decision.rollout:
        return f"the state is {decision.rollout.state}, and the change is {decision.change}"
    if decision:
        return "it does not change the target, so the gate always allows it"
    if not (is_covered(gate, write.old) or is_covered(gate, write.new or {})):
        return f"the gate covers only objects with the label {OPT_IN_LABEL}={OPT_IN_VALUE}"
    return f"the gate covers only the operation {gate.definition.operations[0]}"


def _judge_words(wording: Wording, subject: str, said: str) -> Iterator[Finding]:
    detail = f"actual: {said}" if said else "it says nothing"
    for text in wording.says:
        if not _is_in(text, said):
            yield _finding(text, "OtherWords", f'{subject} lacks "{text.data.strip()}"', detail)
    for text in wording.never_says:
        if _is_in(text, said):
            yield _finding(text, "OtherWords", f'{subject} says "{text.data.strip()}"', detail)


def _errors(decisions: Iterable[Decision]) -> list[str]:
    failures = (each for decision in decisions for each in decision.trace.errors.items())
    return list(dict.fromkeys(f"{place}: {error}" for place, error in failures))


def _unexpected_errors(
    owner: Document, errors: list[str], expected: list[Document]
) -> Iterator[Finding]:
    for error in errors:
        if not any(_is_in(text, error) for text in expected):
            yield _finding(owner, "ExpressionFailed", f"an expression failed: {error}")


def _missing_errors(expected: list[Document], errors: list[str]) -> Iterator[Finding]:
    for text in expected:
        if not any(_is_in(text, error) for error in errors):
            message = f'no expression failed with "{text.data.strip()}"'
            yield _finding(text, "OtherWords", message, "\n".join(f"actual: {e}" for e in errors))


def _is_in(expected: Document, actual: str) -> bool:
    """Line breaks count as spaces, so that a long text can be written as a block."""
    return " ".join(expected.data.split()) in " ".join(actual.split())


def _finding(entry: Document, code: str, message: str, detail: str = "") -> Finding:
    return Finding.at(entry.source, entry.locate(), code, message, detail=detail)
