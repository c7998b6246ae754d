"""Finding what the chart installed: its webhook entries, pods, config and opening account."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from upgradegate._gates import Config, FailurePolicy, read_config
from upgradegate._kube.client import Account, ApiError, Client, resource_path
from upgradegate._kube.files import InputError, read_text
from upgradegate._kube.objects import JsonObject, metadata_entry

VALIDATING = "validatingwebhookconfiguration"
OURS = {"app.kubernetes.io/name": "upgradegate"}

_CONFIG_FILE = "config.yaml"
_CONFIG_ANNOTATION = f"upgradegate/{_CONFIG_FILE}"
_GATE_HOOK = re.compile(r"gate-([^.]+)\.validate\.upgradegate")
_ASKED_ABOUT = re.compile(r'authorizer\.serviceAccount\("([^"]+)", "([^"]+)"\)')


class Service(NamedTuple):
    namespace: str
    name: str


def registered_gates(configurations: Sequence[JsonObject]) -> dict[str, FailurePolicy]:
    return {
        match[1]: FailurePolicy(hook["failurePolicy"])
        for configuration in configurations
        for hook in configuration.get("webhooks", ())
        if (match := _GATE_HOOK.fullmatch(hook["name"]))
    }


def installed_configs(client: Client, configurations: Sequence[JsonObject]) -> list[Config]:
    """The config of each installation's pods. Empty if any has no pods, or cannot be read."""
    destinations = (hook["clientConfig"] for c in configurations for hook in c.get("webhooks", ()))
    services = dict.fromkeys(map(service_of, destinations))
    configs: list[Config] = []
    try:
        for service in services:
            if service is None:
                return []
            found = client.get(resource_path("", "v1", "services", *service))
            configs += map(config_of, deployments_of(client, found, "webhook"))
    except (ApiError, InputError):
        return []
    return configs


def webhook_configurations(client: Client, kind: str) -> list[JsonObject]:
    return client.items(resource_path("admissionregistration.k8s.io", "v1", f"{kind}s"), OURS)


def service_of(client_config: JsonObject) -> Service | None:
    service = client_config.get("service")
    return Service(service["namespace"], service["name"]) if service else None


def deployments_of(client: Client, service: JsonObject, component: str) -> list[JsonObject]:
    """A component's Deployments, in the Helm release that `service` belongs to."""
    release = service["metadata"].get("labels", {}).get("app.kubernetes.io/instance", "")
    labels = {"app.kubernetes.io/instance": release, "app.kubernetes.io/component": component}
    path = resource_path("apps", "v1", "deployments", service["metadata"]["namespace"])
    return client.items(path, OURS | labels)


def config_of(deployment: JsonObject) -> Config:
    """The config that a Deployment's pods read. Raises InputError if they could not start."""
    text = metadata_entry(deployment["spec"]["template"], "annotations", _CONFIG_ANNOTATION)
    if not text:
        raise InputError(_CONFIG_FILE, f"the pods have no annotation {_CONFIG_ANNOTATION}")
    return read_config(read_text(text, _CONFIG_FILE))


def opening_account(configurations: Iterable[JsonObject]) -> Account | None:
    """The account whose binding opens the gates while the webhook is down.

    None if no gate fails closed.
    """
    hooks = (hook for each in configurations for hook in each.get("webhooks", ()))
    expressions = (each["expression"] for hook in hooks for each in hook.get("matchConditions", ()))
    found = next(filter(None, map(_ASKED_ABOUT.search, expressions)), None)
    return Account(found[1], found[2]) if found else None


def are_open(client: Client, account: Account, namespace: str) -> bool:
    """Whether the gates are open in a namespace, or with "", everywhere. Raises ApiError."""
    gates = {"group": "policy.upgradegate", "resource": "gates"}
    return account.may(client, {"verb": "open", "namespace": namespace, **gates})


def how_to_open(account: Account) -> str:
    """Advice on opening the gates. The role has the account's name."""
    name = account.name
    return (
        "If upgrades cannot wait, open the gates with `kubectl create clusterrolebinding "
        f"{name} --clusterrole {name} --serviceaccount {account.namespace}:{name}`"
    )
