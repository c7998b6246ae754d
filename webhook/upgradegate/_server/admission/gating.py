"""A gate's decision as an admission verdict."""

from dataclasses import replace

from upgradegate._gates import (
    OPT_IN_LABEL,
    Action,
    Answer,
    Change,
    Decision,
    Gate,
    Resource,
    Write,
    decide_alone,
    is_as_held,
    is_covered,
    messages,
    with_waits,
)
from upgradegate._server.admission import disclosure, overrides
from upgradegate._server.admission.context import RequestContext
from upgradegate._server.admission.harm import harm_of_refusing
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Outcome, Verdict

_OUTCOMES = {
    Answer.ALLOW: Outcome.ALLOWED,
    Answer.WARN: Outcome.WARNED,
    Answer.AUDIT: Outcome.OVERRIDDEN,
    Answer.HOLD: Outcome.HELD,
    Answer.DENY: Outcome.DENIED,
}


def check(gate: Gate, resource: Resource, context: RequestContext, now: float) -> Verdict | None:
    """Give a gate's verdict, or None for a write that it does not cover."""
    request = context.request
    write = Write(resource, request.old_object, request.object, request.dry_run)
    if not (alone := decide_alone(gate, write, context.reader, now)):
        return None
    if not is_as_held(alone, gate, write, context.reader, now):
        message = f"the mutating webhook has not applied the hold of this {request.kind}. Try again"
        return Verdict(gate.name, Outcome.DENIED, message)
    decision = with_waits(alone, gate, write, context.reader, now, context.claims)
    verdict = verdict_of(gate, resource.kind, disclosure.for_the_user(gate, decision, context))
    if context.is_trusted and (
        decision.audit or verdict.outcome in (Outcome.DENIED, Outcome.OVERRIDDEN)
    ):
        public = disclosure.for_the_namespace(decision, request.namespace)
        verdict = replace(verdict, event_message=verdict_of(gate, resource.kind, public).message)
    if decision.leaves and not request.may_override:
        return overrides.refuse_leaving(verdict, request)
    return verdict


def unless_harmful(
    verdict: Verdict, gate: Gate, resource: Resource, context: RequestContext
) -> Verdict:
    """Turn a denial into an override, where the writer would answer it by deleting the object."""
    request = context.request
    if verdict.outcome is not Outcome.DENIED:
        return verdict
    # The denial may be for lookups that ran out of time.
    context = replace(context, reader=context.reader and context.reader.extended())
    if not (harm := harm_of_refusing(request.old_object, request.object, context.reader)):
        return verdict
    # One who may delete the object gains nothing by this: a new object is not gated either.
    if gate.override_needs_permission and not context.user_may("delete", context.about(resource)):
        return verdict
    because = f"admitted because {harm}. It would have been denied: "
    return replace(
        verdict,
        outcome=Outcome.OVERRIDDEN,
        message=because + verdict.message,
        event_message=verdict.event_message and because + verdict.event_message,
        warnings=(because + verdict.message,),
        audit={**verdict.audit, "override": "refusal-would-delete"},
    )


def not_stored(gate: Gate, request: Request) -> Verdict:
    """Deny a review of an object that is not stored, in words that tell a stranger nothing."""
    message = f"this {request.kind} has changed or gone since the write began. Try again"
    return enforce(gate.action_in(request.namespace), Verdict(gate.name, Outcome.DENIED, message))


def verdict_of(gate: Gate, kind: str, decision: Decision) -> Verdict:
    answer, message, audit = decision.answer, decision.reason, {}
    if rollout := decision.rollout:
        target = messages.title(decision.requested)
        audit = {
            "gate": gate.name,
            "state": rollout.state.value,
            "target": target,
            **decision.audit,
        }
        if decision.wait and decision.wait.group:
            audit["group"] = decision.wait.group.name
        if decision.wait and decision.wait.freeze:
            audit["freeze"] = decision.wait.freeze
        if answer is Answer.DENY:
            message = messages.denial(kind, decision, rollout)
        elif answer is Answer.HOLD:
            message = messages.held(decision)
        elif answer is not Answer.ALLOW:
            message = messages.warning(decision, rollout)
        elif "out-of-order" in audit:
            message = decision.warnings[-1]
        elif "hold" in audit:
            message = f"the hold has ended, and {target} may roll out"
    if decision.leaves and decision.change is not Change.OVERRIDE:
        audit["override"] = f"{OPT_IN_LABEL}-"
    elif answer is Answer.AUDIT and not decision.reason:
        audit["override"] = decision.requested.override_value(decision.current)
    warnings: tuple[str, ...] = (message,) if answer not in (Answer.ALLOW, Answer.DENY) else ()
    warnings += tuple(map(messages.remark, decision.warnings))
    outcome = Outcome.WARNED if answer is Answer.ALLOW and warnings else _OUTCOMES[answer]
    if decision.trace.lacked_a_cluster:
        warnings += (messages.NO_CLUSTER,)
    errors = tuple(f"{place}: {error}" for place, error in decision.trace.errors.items())
    return Verdict(
        gate.name, outcome, message, warnings=warnings, audit=audit, expression_errors=errors
    )


def uncovered_version(gate: Gate, request: Request) -> Verdict | None:
    """Warn of a write to a gated kind, in a version that the gate does not list."""
    if not is_covered(gate, request.object):
        return None
    message = f"gate {gate.name} does not cover version {request.version}, so this was not gated"
    return Verdict(gate.name, Outcome.WARNED, message, warnings=(message,))


def enforce(action: Action, verdict: Verdict) -> Verdict:
    """Apply a gate's action: only Deny refuses, and Audit says nothing to the client."""
    if action is Action.DENY:
        return verdict
    if not verdict.allowed:
        verdict = replace(
            verdict,
            outcome=Outcome.WARNED if action is Action.WARN else Outcome.AUDITED,
            warnings=(f"would be denied: {verdict.message}", *verdict.warnings),
            audit={**verdict.audit, "would-deny": verdict.message},
        )
    return verdict if action is Action.WARN else replace(verdict, warnings=())
