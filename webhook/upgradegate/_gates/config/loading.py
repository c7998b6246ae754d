"""Loading the config file, with the gates, groups and overlays that it holds or includes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple, TypeVar

from upgradegate._gates.compiling import find_cycle, read_gate
from upgradegate._gates.config.groups import read_groups
from upgradegate._gates.config.overlay import Overlay, read_overlay
from upgradegate._gates.config.settings import GateSettings, Preflight, Settings
from upgradegate._gates.functions import read_functions
from upgradegate._gates.gate import Action, Gate, LeaseSettings
from upgradegate._gates.group import Group, awaited_groups
from upgradegate._gates.lookup import NAMESPACE
from upgradegate._gates.natives import NATIVES
from upgradegate._kube.bundled import bundled_folder
from upgradegate._kube.cel import HostFunction
from upgradegate._kube.files import (
    SUITE_SUFFIXES,
    Document,
    find_manifests,
    is_file,
    is_folder,
    read_file,
)
from upgradegate._kube.files.records import kind_of, read_record, require_known

RULE_KINDS = ("Gate", "Functions", "Overlay", "Group")
_Rule = TypeVar("_Rule", Gate, Overlay)


@dataclass(frozen=True)
class Config:
    settings: Settings
    gates: tuple[Gate, ...]
    overlays: tuple[Overlay, ...]
    # These are not among `gates`.
    disabled_gates: tuple[Gate, ...] = ()
    groups: tuple[Group, ...] = ()

    @property
    def watched_gates(self) -> list[Gate]:
        """The gates whose objects are in a group, come before one, or may still be held."""
        groups = awaited_groups({each.name: each for each in self.groups}).values()
        names = {name for group in groups for name in group.gates} | {*self.settings.drain_holds}
        return [each for each in (*self.gates, *self.disabled_gates) if each.name in names]

    @property
    def holding_gates(self) -> list[Gate]:
        """The gates whose objects may be held, now or since an earlier config."""
        names = {name for group in self.groups if group.hold for name in group.gates}
        names |= {*self.settings.drain_holds}
        return [each for each in self.watched_gates if each.name in names and each.definition.hold]


class _Rules(NamedTuple):
    functions: Mapping[str, HostFunction]
    gates: dict[str, Gate]
    overlays: dict[str, Overlay]


def load_config(path: Path | None, own_namespace: str = "") -> Config:
    """Load a config file, or the defaults. Raises InputError with the file, line and cause."""
    return read_config(read_file(path) if path else [], own_namespace)


def read_config(documents: Sequence[Document], own_namespace: str = "") -> Config:
    """The built-in rules and those of `documents`, of which one may be a Config.

    `own_namespace` is the default for its Leases.
    """
    configs = [each for each in documents if kind_of(each, ("Config", *RULE_KINDS)) == "Config"]
    if len(configs) > 1:
        raise configs[1].error(["kind"], "there can be only one Config")
    settings = read_record(Settings, configs[0]) if configs else Settings()
    if own_namespace and not settings.leases:
        settings = replace(settings, leases=LeaseSettings(own_namespace))
    if settings.server.client_names and not settings.server.client_ca_file:
        cause = "server.clientNames needs server.clientCaFile"
        raise configs[0].error(["server", "clientNames"], cause, key=True)
    for name in filterfalse(NAMESPACE.fullmatch, settings.namespaces):
        cause = f"{name!r} is not the name of a namespace; patterns are not supported"
        raise configs[0].error(["namespaces", name], cause, key=True)
    custom = [each for each in documents if each not in configs]
    for index in range(len(settings.include)):
        custom += read_included(configs[0].child("include", index))

    rules = _with_rules(_built_in_rules(), custom)
    for name in settings.gates:
        require_known("gate", name, rules.gates, configs[0], ("gates", name), key=True)
    _check_asked_gates(rules.gates)
    groups = read_groups(_of_kind("Group", custom), rules.gates)
    peers: dict[str, Gate] = {}
    for name, gate in rules.gates.items():
        peers[name] = replace(_configured(gate, settings), peers=peers, groups=groups)
    configured = peers.values()
    enabled = tuple(gate for gate in configured if gate.action is not Action.DISABLED)
    disabled = tuple(gate for gate in configured if gate.action is Action.DISABLED)
    return Config(
        settings, enabled, tuple(rules.overlays.values()), disabled, tuple(groups.values())
    )


def read_included(entry: Document) -> list[Document]:
    """The documents of the file or folder that an entry of `include` names."""
    path = Path(entry.source.name).parent / entry.data
    if not (is_file(path) or is_folder(path)):
        raise entry.error([], f"{path} does not exist")
    return read_documents([path])


def read_documents(paths: Iterable[Path]) -> list[Document]:
    """Read the files and folders of rules, without the suites that may lie beside them."""
    files = (file for file in find_manifests(paths) if not file.name.endswith(SUITE_SUFFIXES))
    return [document for file in files for document in read_file(file)]


@cache
def _built_in_rules() -> _Rules:
    folders = map(bundled_folder, ("functions", "gates", "overlays"))
    return _with_rules(_Rules(NATIVES, {}, {}), read_documents(folders))


def _with_rules(earlier: _Rules, documents: Sequence[Document]) -> _Rules:
    """Add rules, each replacing any of its name. An earlier gate keeps the functions it had."""
    functions = read_functions(_of_kind("Functions", documents), earlier.functions)
    gates = _by_name(partial(read_gate, functions=functions), _of_kind("Gate", documents))
    overlays = _by_name(read_overlay, _of_kind("Overlay", documents))
    return _Rules(functions, earlier.gates | gates, earlier.overlays | overlays)


def _of_kind(kind: str, documents: Iterable[Document]) -> list[Document]:
    return [each for each in documents if kind_of(each, RULE_KINDS) == kind]


def _by_name(read: Callable[[Document], _Rule], documents: Iterable[Document]) -> dict[str, _Rule]:
    rules: dict[str, _Rule] = {}
    for document in documents:
        rule = read(document)
        if rule.name in rules:
            cause = f"another {document.data['kind']} is already called {rule.name!r}"
            raise document.error(["name"], cause)
        rules[rule.name] = rule
    return rules


def _asked_by(gate: Gate) -> dict[str, str]:
    """The names of the gates that it asks, each with the entry of `related` that does."""
    return {each.gate: key for key, each in gate.definition.related.items() if each.gate}


def _check_asked_gates(gates: Mapping[str, Gate]) -> None:
    for gate in gates.values():
        for name, key in _asked_by(gate).items():
            require_known("gate", name, gates, gate.document, ("related", key, "gate"))
    if cycle := find_cycle({name: _asked_by(gate) for name, gate in gates.items()}):
        gate = gates[cycle[0]]
        cause = f"gate {gate.name} asks itself: {' -> '.join(cycle)}"
        raise gate.document.error(["related", _asked_by(gate)[cycle[1]], "gate"], cause)


def _configured(gate: Gate, settings: Settings) -> Gate:
    own, definition = settings.gates.get(gate.name, GateSettings()), gate.definition
    return replace(
        gate,
        definition=replace(
            definition,
            failure_policy=own.failure_policy or definition.failure_policy,
            blocked_after_seconds=own.blocked_after_seconds or definition.blocked_after_seconds,
        ),
        leases=settings.leases,
        action=own.action,
        admits_preflight=settings.preflight is Preflight.ALLOW,
        override_needs_permission=settings.overrides.require_permission,
        namespaces=settings.namespaces,
        restart_markers=settings.restart_markers.with_defaults(),
    )
