"""A decision, in words for the person whose write it was."""

import math
from collections.abc import Iterable, Sequence

from upgradegate._gates.decision import Decision
from upgradegate._gates.state import Rollout
from upgradegate._gates.table import Change, State
from upgradegate._gates.target import OVERRIDE_ANNOTATION, Target
from upgradegate._gates.waiting.wait import Holder, Wait
from upgradegate._kube.objects import timestamp
from upgradegate._kube.text import printable

NO_CLUSTER = "no cluster is configured, so this was judged without looking up related objects"

MOST_HOLDERS = 5
_LONGEST_QUOTE = 300
# A gate's own words may hold a whole command, which is no use if it is cut.
_LONGEST_REMARK = 1200
_STANDING = {
    State.COMPLETE: "has rolled out",
    State.UNOBSERVED: "has been requested, but its controller has not reported on it",
    State.ROLLING_OUT: "is still rolling out",
    State.RETRYING: "is still rolling out, and retrying after an error",
    State.BLOCKED: "is blocked or has not started",
    State.HELD: "is held",
}
_ADMITTED = {
    Change.CANCEL: "withdrawing the request",
    Change.RETURN: "going back",
    Change.FIX_FORWARD: "fixing forward to {target}",
    Change.OTHER: "moving to {target}",
    Change.OVERRIDE: f"{OVERRIDE_ANNOTATION} admits the move to {{target}}",
}


def denial(kind: str, decision: Decision, rollout: Rollout) -> str:
    """Word a denial. It ends with a way out and no full stop, so that this can be copied."""
    current, requested = decision.current, decision.requested
    is_namesake = requested.name != "" and requested.name in (current.name, decision.installed)
    wanted = title(requested) + (" with other settings" if is_namesake else "")
    sentences = [f"{kind} cannot move to {wanted}: {describe(decision, rollout)}"]
    if (failure := decision.trace.failed_lookup) and rollout.state is not State.UNKNOWN:
        sentences.append(f"A related object is unreadable: {_quote(str(failure))}")
    if choices := _choices(decision):
        sentences.append(_capitalised(choices))
    return ". ".join(sentences)


def _choices(decision: Decision) -> str:
    choices = [_line(words, _LONGEST_REMARK) for words in decision.advice if words]
    if decision.advice.override:
        choices[-1] += f" with the annotation {OVERRIDE_ANNOTATION}={decision.override}"
    if len(choices) > 1:
        choices[-1] = f"or {choices[-1]}"
    return ", ".join(choices)


def held(decision: Decision) -> str:
    """Word the warning for a write that is held. It ends with the way to start at once."""
    start = f"To start it now, set the annotation {OVERRIDE_ANNOTATION}={decision.override}"
    until = _quote(decision.reason)
    return f"{title(decision.requested)} is stored, and held until {until}. {start}"


def warning(decision: Decision, rollout: Rollout) -> str:
    """Word the warning for a write that passes in spite of a rollout."""
    if decision.reason:
        return f"{title(decision.requested)} starts out of turn, because {_quote(decision.reason)}"
    if decision.leaves:
        return f"leaving the gate counts as an override, because {describe(decision, rollout)}"
    admitted = _ADMITTED[decision.change].format(target=title(decision.requested))
    return f"{admitted}, though {describe(decision, rollout)}"


def describe(decision: Decision, rollout: Rollout) -> str:
    """Where the rollout stands, and the gate's notes on the object."""
    first = waiting(decision.wait) if decision.wait else _standing(rollout, decision.current)
    return sentences([first, *map(remark, decision.notes)])


def sentences(texts: Iterable[str]) -> str:
    """Join texts into one that can follow a colon."""
    return ". ".join(_capitalised(each) if index else each for index, each in enumerate(texts))


def waiting(wait: Wait) -> str:
    """Say what a write waits for."""
    details = _quote(str(wait.failure)) if wait.failure else _named(wait.holders)
    return f"{wait.reason} {details or _quote(wait.quote)}".rstrip()


def _named(holders: Sequence[Holder]) -> str:
    shown = holders[:MOST_HOLDERS]
    names = ", ".join(map(_holder, shown))
    return f"{names} and {len(holders) - len(shown)} more" if len(holders) > len(shown) else names


def _holder(holder: Holder) -> str:
    if not holder.member.name:
        return f"another {holder.member.kind}"
    return f"{_quote(str(holder.member))} ({standing_of(holder)})"


def standing_of(holder: Holder) -> str:
    """Word a holder's state."""
    if holder.soaks_until is None or holder.state is not State.COMPLETE:
        return holder.state or "just admitted"
    is_timed = math.isfinite(holder.soaks_until)
    return f"soaking until {timestamp(holder.soaks_until)}" if is_timed else "soaking"


def _standing(rollout: Rollout, current: Target) -> str:
    if rollout.state is State.UNKNOWN:
        return f"the state of its rollout is unknown, because {_quote(rollout.waiting_for)}"
    subject = _quote(rollout.subject or current.name) or "an earlier change"
    standing = _STANDING[rollout.state]
    if rollout.overdue_after:
        standing = f"has not finished within {rollout.overdue_after} s"
    facts = {"since": rollout.since, "requested by": rollout.requested_by}
    known = ", ".join(f"{words} {_quote(fact)}" for words, fact in facts.items() if fact)
    since = f" ({known})" if known else ""
    waiting = f". Waiting for: {_quote(rollout.waiting_for)}" if rollout.waiting_for else ""
    return f"{subject} {standing}{since}{waiting}"


def title(target: Target) -> str:
    return _quote(target.name) or f"target {target.digest}"


def remark(text: str) -> str:
    return _line(text, _LONGEST_REMARK).rstrip(".")


def _quote(text: str) -> str:
    return _line(text, _LONGEST_QUOTE).rstrip(".")


def _line(text: str, longest: int) -> str:
    """Text that comes from an object: on one line, of bounded length, and safe in a terminal."""
    line = printable(" ".join(text[:longest].split()))
    return f"{line} [...]" if len(text) > longest else line


def _capitalised(text: str) -> str:
    """Capitalise a plain first word. A name such as `spec.paused` keeps its case."""
    word = text.partition(" ")[0].rstrip(",")
    return text[0].upper() + text[1:] if word.isalpha() and word.islower() else text
