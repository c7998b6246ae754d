"""What the server tells a caller about the states and waits of objects that the caller can read.

The caller may be unable to read pods, other members, claims, the roster or Freezes. An object's uid
shows that the caller has read it, and no object of another namespace is named.
"""

import hmac
import json
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from upgradegate._gates import (
    Advice,
    Answer,
    ClaimsSeenOnce,
    ClaimStore,
    Gate,
    GatedObject,
    Group,
    LookupFailed,
    Member,
    Reader,
    Rollout,
    Snapshot,
    State,
    Wait,
    in_any_version,
    is_covered,
    look_at,
    messages,
)
from upgradegate._kube.objects import metadata_of
from upgradegate._server.admission.disclosure import naming_only_in

MOST_OBJECTS = 25
_PREFIX = "upgradegate turns: "
_LONGEST_WORDS = 500
_NOT_TOLD = "something in related objects that you cannot read"


class Turn(NamedTuple):
    """The parts of an object's outlook that depend on other objects."""

    answer: Answer
    wait: Wait | None
    halt: Wait | None
    soaks_until: float | None
    state: State
    is_paused: bool

    def applied_to(self, gated: GatedObject) -> GatedObject:
        upgrade, rollout = gated.upgrade, gated.rollout
        if rollout.unread and rollout.state is not self.state:
            cause = "" if self.state is State.COMPLETE else _NOT_TOLD
            rollout = Rollout(self.state, rollout.subject, "", cause, is_paused=self.is_paused)
            upgrade = upgrade._replace(rollout=rollout, installed="", advice=Advice())
        if gated.rollout.unread or upgrade.starts_a_rollout:
            upgrade = upgrade._replace(answer=self.answer, wait=self.wait)
        return gated._replace(
            upgrade=upgrade,
            rollout=rollout._replace(unread=None),
            halt=self.halt,
            soaks_until=self.soaks_until,
        )


def write_question(objects: Iterable[GatedObject]) -> str:
    return json.dumps([[*each.member, each.uid] for each in objects])


def write_turns(
    gates: Sequence[Gate],
    question: str,
    here: str,
    reader: Reader,
    claims: ClaimStore | None,
    length: int,
) -> str:
    """Answer for the first objects, as many as time and `length` allow. Raises LookupFailed."""
    snapshot = Snapshot.of(reader)
    seen = ClaimsSeenOnce(claims, reader.remaining()) if claims else None
    # Most objects get the same answer, so each answer is written once.
    distinct: list[object] = []
    choices: list[int] = []
    text = _PREFIX + json.dumps([distinct, choices])
    with suppress(LookupFailed):
        for member, uid in _asked_about(question):
            gated = _find(gates, member, uid, snapshot, seen)
            snapshot.remaining()
            if (told := gated and _told(gated, here)) not in distinct:
                distinct.append(told)
            choices.append(distinct.index(told))
            longer = _PREFIX + json.dumps([distinct, choices], ensure_ascii=False)
            if len(longer) > length:
                break
            text = longer
    return text


def read_turns(warnings: Iterable[str]) -> list[Turn | None]:
    """Return the turns of the first objects, with the worst that any server says of each."""
    answers = []
    for text in (each for each in warnings if each.startswith(_PREFIX)):
        try:
            distinct, choices = json.loads(text.removeprefix(_PREFIX))
            answers.append([distinct[each] and _turn(*distinct[each]) for each in choices])
        except (LookupError, TypeError, ValueError):
            return []
    return [
        max(
            filter(None, turns), key=lambda t: (t.answer is Answer.DENY, bool(t.wait)), default=None
        )
        for turns in zip(*answers, strict=False)
    ]


def _asked_about(question: str) -> list[tuple[Member, str]]:
    try:
        rows = [[*map(str, row)] for row in json.loads(question)[:MOST_OBJECTS]]
        return [(Member(*row[:-1]), row[-1]) for row in rows]
    except (LookupError, RecursionError, TypeError, ValueError):
        return []


def _find(
    gates: Sequence[Gate], member: Member, uid: str, reader: Reader, claims: ClaimStore | None
) -> GatedObject | None:
    for gate in (each for each in gates if each.name == member.gate):
        for resource in (e for e in gate.definition.resources if e.kind == member.kind):
            found = in_any_version(gate, resource, reader.find, member.namespace, member.name)
            for stored in found:
                own = str(metadata_of(stored).get("uid", "")).encode()
                is_proven = hmac.compare_digest(own, uid.encode(errors="replace"))
                if is_proven and is_covered(gate, stored):
                    return look_at(gate, resource, stored, reader, time.time(), claims)
    return None


def _told(gated: GatedObject, here: str) -> list[object]:
    def words(wait: Wait | None) -> list[object] | None:
        if not wait:
            return None
        # The failure may name what the server could not read.
        public = naming_only_in(here, wait)._replace(failure=None)
        text = messages.waiting(public)[:_LONGEST_WORDS]
        return [text, wait.group and wait.group.name, wait.freeze, wait.until, bool(wait.failure)]

    waits = words(gated.upgrade.wait), words(gated.halt), gated.soaks_until
    return [gated.upgrade.answer, *waits, gated.rollout.state, gated.rollout.is_paused]


def _turn(
    answer: str,
    wait: list[Any] | None,
    halt: list[Any] | None,
    soak: float | None,
    state: str,
    is_paused: bool,
) -> Turn:
    waits = _wait(*wait) if wait else None, _wait(*halt) if halt else None
    return Turn(Answer(answer), *waits, soak, State(state), is_paused)


def _wait(text: str, group: str | None, freeze: str, until: float | None, has_failed: bool) -> Wait:
    failure = LookupFailed("the webhook cannot read all that it needs") if has_failed else None
    named = Group(group, ()) if group else None
    return Wait(text, group=named, failure=failure, until=until, freeze=freeze)
