"""Which gates and groups are in force for the caller, as far as the caller can find out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from upgradegate._commands.live.installed import (
    VALIDATING,
    how_to_open,
    installed_configs,
    opening_account,
    registered_gates,
    webhook_configurations,
)
from upgradegate._commands.live.probing import ProbeResult, ask_for_setups, send_probe
from upgradegate._gates import Config, Exempt, FailurePolicy, Gate, Group, Resource, load_config
from upgradegate._kube.client import Account, ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject
from upgradegate._server.admission import CustomGate, Setup, read_setups


@dataclass(frozen=True)
class Enforcement:
    """The gates, and whether the apiserver acts on them now."""

    gates: tuple[Gate, ...]
    # The gates that the apiserver calls. None if the caller cannot find out.
    registered: Mapping[str, FailurePolicy] | None
    is_down: bool
    # Sentences for the user: why a write may pass unasked, and why `gates` may be wrong.
    webhook_warnings: tuple[str, ...]
    config_warnings: tuple[str, ...]
    groups: Mapping[str, Group] = field(default_factory=dict)
    # The caller is one of the writers whom no gate judges.
    is_exempt: bool = False
    # The account whose rights open the gates, if the caller can find it.
    opener: Account | None = None
    # The rest is for a caller who cannot read the config. These gates are not among `gates`.
    custom: Mapping[str, CustomGate] = field(default_factory=dict)
    # The namespaces whose settings the webhook has told, and why it told no others'.
    reported_in: frozenset[str] | None = None
    why_unknown: str = ""
    may_clear: bool = False

    @property
    def judges_the_caller(self) -> bool:
        return self.registered != {} and not self.is_exempt

    @property
    def is_reported(self) -> bool:
        return self.reported_in is not None

    def is_known_in(self, namespace: str) -> bool:
        """Whether a namespace's settings are known. Any one's hold for cluster-scoped objects."""
        told = self.reported_in
        return told is None or (namespace in told if namespace else bool(told))

    def calls(self, gate: Gate) -> bool:
        return self.registered is None or gate.name in self.registered

    def gates_of(self, kind: tuple[str, str]) -> list[tuple[Gate, Resource]]:
        """Return the gates that are called for a group and a kind."""
        return [
            (gate, resource)
            for gate in filter(self.calls, self.gates)
            for resource in gate.definition.resources
            if (resource.group, resource.kind) == kind
        ]

    def failure_policy(self, gate: Gate) -> FailurePolicy:
        return (self.registered or {}).get(gate.name, gate.definition.failure_policy)


def find_enforcement(
    client: Client, namespaces: Sequence[str], config: Config | None = None
) -> Enforcement:
    """Read the installed config, or else ask the webhook about one or more `namespaces`."""
    configurations = None
    with suppress(ApiError):
        configurations = webhook_configurations(client, VALIDATING)
    answer = _first_answer(client, namespaces) if configurations != [] else None
    configs = [config] if config else installed_configs(client, configurations or [])
    # Where two installations have a gate or a group of one name, the first counts.
    gates = {gate.name: gate for each in reversed(configs) for gate in each.gates}
    groups = {group.name: group for each in reversed(configs) for group in each.groups}
    enforcement = Enforcement(
        tuple(gates.values()) if configs else load_config(None).gates,
        _registered(configurations, answer),
        is_down=bool(answer and answer.failure),
        webhook_warnings=tuple(_webhook_warnings(configurations, answer)),
        config_warnings=(),
        groups=groups,
        is_exempt=bool(configs) and all(_is_exempt(client, c.settings.exempt) for c in configs),
        opener=opening_account(configurations or []),
    )
    if configs or enforcement.registered == {}:
        return enforcement
    return _ask_the_webhook(client, namespaces, enforcement)


def _is_exempt(client: Client, exempt: Exempt) -> bool:
    """Whether the cluster says that the caller is one of the exempt."""
    if exempt.users or exempt.groups:
        with suppress(ApiError):
            path = resource_path("authentication.k8s.io", "v1", "selfsubjectreviews")
            caller = client.create(path, {})["status"]["userInfo"]
            return exempt.includes(caller.get("username", ""), caller.get("groups", ()))
    return False


def _first_answer(client: Client, namespaces: Sequence[str]) -> ProbeResult | None:
    for namespace in namespaces:
        with suppress(ApiError):
            return send_probe(client, namespace)
    return None


def _ask_the_webhook(client: Client, namespaces: Sequence[str], guess: Enforcement) -> Enforcement:
    texts: list[tuple[str, str]] = []
    cause, may_clear = "the webhook did not tell it, so it cannot read the API", False
    for namespace in namespaces:
        try:
            texts += ((namespace, text) for text in ask_for_setups(client, namespace))
        except ApiError as error:
            cause, may_clear = str(error), error.is_transient
    setup = Setup(guess.gates, {}, {})
    try:
        setup = read_setups(texts, guess.gates) if texts else setup
    except ValueError as error:
        texts, cause = [], f"the webhook's answer is unreadable: {error}"
    unreadable = "the installed config cannot be read"
    warnings = [] if texts else [f"{unreadable}, so this assumes the built-in gates, in Deny"]
    if setup.custom:
        warnings.append(f"{unreadable}, so nothing is known of {', '.join(sorted(setup.custom))}")
    return replace(
        guess,
        gates=setup.gates,
        config_warnings=tuple(warnings),
        groups=setup.groups,
        custom=setup.custom,
        is_exempt=setup.is_exempt,
        reported_in=frozenset(namespace for namespace, _ in texts),
        why_unknown=f"the groups cannot be read ({cause}). Pass the server's file with --config",
        may_clear=may_clear,
    )


def _registered(
    configurations: Sequence[JsonObject] | None, answer: ProbeResult | None
) -> dict[str, FailurePolicy] | None:
    if configurations is not None:
        return registered_gates(configurations)
    return {} if answer and not (answer.is_answered or answer.failure) else None


def _webhook_warnings(
    configurations: Sequence[JsonObject] | None, answer: ProbeResult | None
) -> Iterator[str]:
    if configurations == []:
        yield "no upgradegate webhook is registered in this cluster, so nothing is gated"
    elif answer and answer.failure:
        yield f"the webhook does not answer, so a gate that fails open admits all: {answer.failure}"
        if opener := opening_account(configurations or []):
            yield how_to_open(opener)
    elif configurations is None and answer is None:
        yield "you may not see whether an upgradegate webhook is registered in this cluster"
    elif configurations is None and answer and not answer.is_answered:
        yield "no upgradegate webhook answered a test call, so nothing is gated"
