"""Finding what the chart installed, as far as the caller may see it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from upgradegate._commands.live.opening import how_to_open, opening_account
from upgradegate._commands.live.probing import ProbeResult, ask_for_setups, send_probe
from upgradegate._gates.config.loading import Config, load_config, read_config
from upgradegate._gates.config.settings import Exempt
from upgradegate._gates.definition import FailurePolicy
from upgradegate._gates.gate import Gate
from upgradegate._gates.group import Group
from upgradegate._kube.client.accounts import Account
from upgradegate._kube.client.rest import ApiError, Client, resource_path
from upgradegate._kube.files import InputError, read_text
from upgradegate._kube.objects import JsonObject, metadata_entry
from upgradegate._server.admission.setup import CustomGate, Setup, read_setups

VALIDATING = "validatingwebhookconfiguration"
OURS = {"app.kubernetes.io/name": "upgradegate"}

_CONFIG_FILE = "config.yaml"
_GATE_HOOK = re.compile(r"gate-([^.]+)\.validate\.upgradegate")


class Service(NamedTuple):
    namespace: str
    name: str


@dataclass(frozen=True)
class Enforcement:
    """The gates, and whether the apiserver acts on them now."""

    gates: tuple[Gate, ...]
    # The gates that the apiserver calls. None if the caller cannot find out.
    registered: Mapping[str, FailurePolicy] | None
    is_down: bool
    # Sentences for the user: why a write may pass unasked, and why `gates` may be wrong.
    about_the_webhook: tuple[str, ...]
    about_the_config: tuple[str, ...]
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
        """What is told in any namespace holds for cluster-scoped objects."""
        told = self.reported_in
        return told is None or (namespace in told if namespace else bool(told))

    def calls(self, gate: Gate) -> bool:
        return self.registered is None or gate.name in self.registered

    def failure_policy(self, gate: Gate) -> FailurePolicy:
        return (self.registered or {}).get(gate.name, gate.definition.failure_policy)


def find_enforcement(
    client: Client, namespaces: Sequence[str], config: Config | None = None
) -> Enforcement:
    """`namespaces` are those that the caller is concerned with. There must be one."""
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
        about_the_webhook=tuple(_doubts_about_the_webhook(configurations, answer)),
        about_the_config=(),
        groups=groups,
        is_exempt=bool(configs) and all(_is_exempt(client, c.settings.exempt) for c in configs),
        opener=opening_account(configurations or []),
    )
    if configs or enforcement.registered == {}:
        return enforcement
    return _as_reported(client, namespaces, enforcement)


def _is_exempt(client: Client, exempt: Exempt) -> bool:
    """False too if the cluster does not say who the caller is."""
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


def _as_reported(client: Client, namespaces: Sequence[str], guess: Enforcement) -> Enforcement:
    texts: list[tuple[str, str]] = []
    cause, may_clear = "the webhook did not tell it, so it is older or cannot read the API", False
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
    doubts = [] if texts else [f"{unreadable}, so this assumes the built-in gates, in Deny"]
    if setup.custom:
        doubts.append(f"{unreadable}, so nothing is known of {', '.join(sorted(setup.custom))}")
    return replace(
        guess,
        gates=setup.gates,
        about_the_config=tuple(doubts),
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


def registered_gates(configurations: Sequence[JsonObject]) -> dict[str, FailurePolicy]:
    return {
        match[1]: FailurePolicy(hook["failurePolicy"])
        for configuration in configurations
        for hook in configuration.get("webhooks", ())
        if (match := _GATE_HOOK.fullmatch(hook["name"]))
    }


def _doubts_about_the_webhook(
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
        yield (
            "no upgradegate webhook answered a test call, so nothing is gated, "
            "unless the installed chart is older than this command"
        )


def installed_configs(client: Client, configurations: Sequence[JsonObject]) -> list[Config]:
    """Empty unless the pods' config can be read. A server outside the cluster has no pods."""
    destinations = (hook["clientConfig"] for c in configurations for hook in c.get("webhooks", ()))
    services = dict.fromkeys(map(service_of, destinations))
    configs: list[Config] = []
    try:
        for service in services:
            if service is None:
                return []
            found = client.get(resource_path("", "v1", "services", *service))
            configs += (config_of(client, d) for d in deployments_of(client, found, "webhook"))
    except (ApiError, InputError):
        return []
    return configs


def webhook_configurations(client: Client, kind: str) -> list[JsonObject]:
    return client.items(resource_path("admissionregistration.k8s.io", "v1", f"{kind}s"), OURS)


def service_of(client_config: JsonObject) -> Service | None:
    service = client_config.get("service")
    return Service(service["namespace"], service["name"]) if service else None


def deployments_of(client: Client, service: JsonObject, component: str) -> list[JsonObject]:
    """Those of the release that `service` belongs to."""
    release = service["metadata"].get("labels", {}).get("app.kubernetes.io/instance", "")
    labels = {"app.kubernetes.io/instance": release, "app.kubernetes.io/component": component}
    path = resource_path("apps", "v1", "deployments", service["metadata"]["namespace"])
    return client.items(path, OURS | labels)


def config_of(client: Client, deployment: JsonObject) -> Config:
    """Raises InputError for a config that its pods could not start with."""
    namespace, pod = deployment["metadata"]["namespace"], deployment["spec"]["template"]
    if carried := metadata_entry(pod, "annotations", f"upgradegate/{_CONFIG_FILE}"):
        return read_config(read_text(carried, _CONFIG_FILE))
    volumes = (volume for volume in pod["spec"].get("volumes", ()) if volume["name"] == "config")
    name = next((volume.get("configMap", {}).get("name") for volume in volumes), None)
    found = client.find(resource_path("", "v1", "configmaps", namespace, name)) if name else None
    if found is None or _CONFIG_FILE not in found.get("data", {}):
        raise InputError(_CONFIG_FILE, f"there is no ConfigMap with {_CONFIG_FILE}")
    return read_config(read_text(found["data"][_CONFIG_FILE], _CONFIG_FILE))
