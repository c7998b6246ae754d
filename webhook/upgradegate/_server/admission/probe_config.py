"""What the server tells a user of one namespace about its config, and the gates made from that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from upgradegate._gates import (
    Action,
    Gate,
    Group,
    NamespaceSettings,
    OnFailure,
    Operation,
    Predecessor,
    RestartMarkers,
)
from upgradegate._kube.bundled import bundled_folder


class CustomGate(NamedTuple):
    """All that is told of a gate whose definition the caller does not have."""

    # Each is a group and a kind.
    kinds: frozenset[tuple[str, str]]
    gates_creates: bool
    has_a_lock: bool


class Setup(NamedTuple):
    """The built-in gates that run, with their settings, and the custom ones by name."""

    gates: tuple[Gate, ...]
    custom: Mapping[str, CustomGate]
    groups: Mapping[str, Group]
    is_exempt: bool = False


def write_setup(gates: Sequence[Gate], here: str, *, is_exempt: bool) -> str:
    """Describe the config as it holds in one namespace, naming no other, and no user."""
    groups = gates[0].groups.values() if gates else ()
    concerned = (each for each in groups if not each.namespaces or here in each.namespaces)
    setup = {
        "exempt": is_exempt,
        "restarts": gates[0].restart_markers if gates else RestartMarkers(),
        "gates": {gate.name: _of_a_gate(gate, here) for gate in gates},
        "groups": {group.name: _of_a_group(group) for group in concerned},
    }
    return orjson.dumps(setup).decode()


def _of_a_gate(gate: Gate, here: str) -> dict[str, Any]:
    definition = gate.definition
    if not Path(gate.document.source.name).is_relative_to(bundled_folder("gates")):
        return {
            "kinds": [(each.group, each.kind) for each in definition.resources],
            "creates": Operation.CREATE in definition.operations,
            "lock": bool(definition.lock),
        }
    return {
        "action": gate.action,
        "here": (gate.action_in(here), here in gate.opted_in_namespaces),
        "blocked": definition.blocked_after_seconds,
        "preflight": gate.admits_preflight,
    }


def _of_a_group(group: Group) -> dict[str, Any]:
    return {
        "gates": group.gates,
        "everywhere": not group.namespaces,
        "labels": group.labels,
        "limit": group.max_concurrent,
        "after": [(each.group, each.gate) for each in group.after],
        "apart": group.per_namespace,
        "hold": group.hold,
        "soak": group.soak,
        "onFailure": OnFailure.HALT if group.halts else OnFailure.CONTINUE,
    }


def read_setups(texts: Iterable[tuple[str, str]], built_in: Sequence[Gate]) -> Setup:
    """Make gates from the descriptions of some namespaces. Raises ValueError.

    The gates know which groups their objects are in, but not the limits: members in namespaces that
    were not asked about are left out, so only the server can count them.
    """
    known = {gate.name: gate for gate in built_in}
    gates: dict[str, Gate] = {}
    custom: dict[str, CustomGate] = {}
    groups: dict[str, Group] = {}
    is_exempt = True
    try:
        for here, text in texts:
            setup = orjson.loads(text)
            is_exempt &= setup["exempt"]
            markers = RestartMarkers(**{key: tuple(v) for key, v in setup["restarts"].items()})
            for name, told in setup["gates"].items():
                if name in known and "kinds" not in told:
                    gate = _as_set(gates.get(name, known[name]), told, here)
                    gates[name] = replace(gate, restart_markers=markers)
                else:
                    custom[name] = _custom_gate(told)
            for name, told in setup["groups"].items():
                groups[name] = _group(name, told, here, groups.get(name))
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"it comes from another release ({error!r})") from error
    memberships = {
        name: replace(each, max_concurrent=None, after=(), soak=None, on_failure=OnFailure.CONTINUE)
        for name, each in groups.items()
    }
    peers = known | gates
    peers |= {n: replace(each, peers=peers, groups=memberships) for n, each in peers.items()}
    return Setup(tuple(peers[name] for name in gates), custom, groups, is_exempt)


def _as_set(gate: Gate, told: Any, here: str) -> Gate:
    action_here, opt_in = told["here"]
    return replace(
        gate,
        definition=replace(gate.definition, blocked_after_seconds=told["blocked"]),
        action=Action(told["action"]),
        admits_preflight=told["preflight"],
        namespaces={**gate.namespaces, here: NamespaceSettings(Action(action_here), opt_in)},
    )


def _custom_gate(told: Any) -> CustomGate:
    kinds = frozenset((group, kind) for group, kind in told["kinds"])
    return CustomGate(kinds, told["creates"], told["lock"])


def _group(name: str, told: Any, here: str, so_far: Group | None) -> Group:
    return Group(
        name,
        tuple(told["gates"]),
        () if told["everywhere"] else (*(so_far.namespaces if so_far else ()), here),
        told["labels"],
        told["limit"],
        tuple(Predecessor(*each) for each in told["after"]),
        told["apart"],
        told["hold"],
        told["soak"],
        OnFailure(told["onFailure"]),
    )
