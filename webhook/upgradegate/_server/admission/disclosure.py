"""Leaving out of a decision what its reader may not see. The webhook reads with wider rights."""

from collections.abc import Callable

from upgradegate._gates import (
    MOST_HOLDERS,
    Advice,
    Answer,
    Decision,
    Gate,
    Holder,
    Member,
    Query,
    State,
    Wait,
)
from upgradegate._server.admission.context import RequestContext

_LEFT_OUT = ("details are left out, as your access to related objects could not be confirmed",)


def for_the_user(gate: Gate, decision: Decision, context: RequestContext) -> Decision:
    def may_read(query: Query) -> bool:
        return context.user_may("get" if query.name else "list", query)

    if decision.answer is Answer.ALLOW and not decision.warnings:
        return decision
    if not all(map(may_read, decision.trace.quoted)):
        decision = _without_quotes(decision)
    return _with_names(decision, lambda member: any(map(may_read, _queries(gate, member))))


def for_the_namespace(decision: Decision, namespace: str) -> Decision:
    """Keep what an Event may say, which others in the object's namespace can read."""
    if any(query.namespace not in (None, namespace) for query in decision.trace.quoted):
        decision = _without_quotes(decision)
    return _with_names(decision, lambda member: member.namespace in ("", namespace))


def naming_only_in(namespace: str, wait: Wait) -> Wait:
    return _naming_only(wait, lambda member: member.namespace == namespace)


def _without_quotes(decision: Decision) -> Decision:
    """Replace the gate's own texts with plain ones, as any may come from a related object."""
    rollout = decision.rollout
    if rollout and rollout.state is not State.UNKNOWN:
        rollout = rollout._replace(subject="", since="", waiting_for="")
    advice = decision.advice
    if not decision.wait:
        advice = Advice(advice.wait and "let it finish", override=advice.override and "override")
    is_emergency = decision.audit.get("hold") == "emergency"
    return decision._replace(
        reason="its gate finds that it cannot wait" if is_emergency else decision.reason,
        rollout=rollout,
        advice=advice,
        installed="",
        notes=_LEFT_OUT,
        warnings=_LEFT_OUT if decision.warnings else (),
    )


def _with_names(decision: Decision, is_visible: Callable[[Member], bool]) -> Decision:
    return decision._replace(wait=decision.wait and _naming_only(decision.wait, is_visible))


def _naming_only(wait: Wait, is_visible: Callable[[Member], bool]) -> Wait:
    shown = [
        each if is_visible(each.member) else Holder(Member("", each.member.kind, "", ""), None)
        for each in wait.holders[:MOST_HOLDERS]
    ]
    return wait._replace(holders=[*shown, *wait.holders[MOST_HOLDERS:]])


def _queries(asker: Gate, member: Member) -> list[Query]:
    gate = asker.peers.get(member.gate)
    return [
        Query(each.group, each.api_versions[0], each.plural, member.namespace or None, member.name)
        for each in (gate.definition.resources if gate else ())
        if each.kind == member.kind
    ]
