"""What a gate has to tell the user: the ways out that work, and its notes and warnings."""

from collections.abc import Iterable
from typing import NamedTuple

from upgradegate._gates.definition import HigherPatch, Remark, WayOut
from upgradegate._gates.gate import Gate
from upgradegate._gates.natives import versions
from upgradegate._gates.state import WriteScope
from upgradegate._gates.table import State
from upgradegate._gates.target import OVERRIDE_VERB
from upgradegate._gates.waiting.wait import Wait


class Advice(NamedTuple):
    """The words for each way out of a denial. A way that would not work has none."""

    wait: str = ""
    go_back: str = ""
    fix_forward: str = ""
    override: str = ""


def advise(scope: WriteScope, state: State, installed: str) -> Advice:
    """Word the ways out of a denial by the table."""
    definition, ways = scope.gate.definition, scope.gate.definition.ways_out
    # Without `returns`, a return is a change of name, so there is none to the current name.
    can_return = installed and (definition.returns or installed != scope.current.name)
    override = _usual_override(scope.gate)
    go_back = _way_out(scope, ways.return_, f"go back to {installed}" if can_return else "")
    if state is State.UNKNOWN:
        return Advice("try again", go_back, override=_if_permitted(scope.gate, override))
    can_fix = state is State.RETRYING and definition.fixes_forward
    return Advice(
        wait=_way_out(scope, ways.wait, "let it finish"),
        go_back=go_back,
        fix_forward=_way_out(scope, ways.fix_forward, _a_fix(scope)) if can_fix else "",
        override=_if_permitted(scope.gate, _way_out(scope, ways.override, override)),
    )


def advise_waiting(gate: Gate, wait: Wait) -> Advice:
    """Word the ways out for a write that must wait for other objects."""
    words = f"try again {wait.ends}".rstrip()
    return Advice(wait=words, override=_if_permitted(gate, _usual_override(gate)))


def remarks(scope: WriteScope, listed: Iterable[Remark]) -> tuple[str, ...]:
    """Return the texts of those notes or warnings whose conditions hold."""
    return tuple(filter(None, (scope.text(each.text) for each in listed if scope.holds(each.when))))


def _usual_override(gate: Gate) -> str:
    holder = gate.definition.override_from
    return f"override (on this object or its {holder})" if holder else "override"


def _way_out(scope: WriteScope, way: WayOut, usual_words: str) -> str:
    return scope.text(way.advice, usual_words) if scope.holds(way.when, default=True) else ""


def _if_permitted(gate: Gate, override: str) -> str:
    if override and gate.override_needs_permission:
        return f'{override}, if you have the RBAC verb "{OVERRIDE_VERB}" on it,'
    return override


def _a_fix(scope: WriteScope) -> str:
    rule = scope.gate.definition.fixes_forward
    if not isinstance(rule, HigherPatch):
        return "fix forward with a higher patch version"
    failing = scope.text(rule.from_, default=scope.current.name)
    minor = versions.minor(failing)
    return minor and f"fix forward to a {minor} version above {failing}"
