"""Checking that each webhook configuration leads to a server that can answer."""

from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import urlsplit

from upgradegate._commands.doctor import trust
from upgradegate._commands.doctor.call import check_registered_call
from upgradegate._commands.doctor.flux import check_helm_releases
from upgradegate._commands.doctor.names import check_names
from upgradegate._commands.doctor.observations import (
    REINSTALL,
    Level,
    Observation,
    attempt,
    ok,
    problem,
)
from upgradegate._commands.doctor.open_gates import check_open_gates
from upgradegate._commands.doctor.permissions import check_permissions
from upgradegate._commands.doctor.versions import check_versions
from upgradegate._commands.live.installed import (
    VALIDATING,
    Service,
    deployments_of,
    installed_configs,
    registered_gates,
    service_of,
    webhook_configurations,
)
from upgradegate._gates.config.loading import Config, load_config
from upgradegate._kube.client.rest import Client, resource_path
from upgradegate._kube.objects import JsonObject

_KINDS = (VALIDATING, "mutatingwebhookconfiguration")


def check_installations(client: Client, config: Config | None) -> Iterator[Observation]:
    by_name: dict[str, dict[str, JsonObject]] = defaultdict(dict)
    for kind in _KINDS:
        for configuration in webhook_configurations(client, kind):
            by_name[configuration["metadata"]["name"]][kind] = configuration
    if not by_name:
        yield problem(
            "upgradegate has no webhook configuration here, so no upgrade is gated",
            "install the chart with `helm upgrade --install`",
        )
    for name, configurations in by_name.items():
        yield from _check_installation(client, name, configurations, config)


def _check_installation(
    client: Client, name: str, configurations: dict[str, JsonObject], config: Config | None
) -> Iterator[Observation]:
    for kind in _KINDS:
        if kind not in configurations:
            yield problem(f"the {kind} {name} is missing", REINSTALL)
    if validating := configurations.get(VALIDATING):
        yield from attempt("the served API versions", check_versions(client, validating))
    removal = f"`kubectl delete {','.join(configurations)} {name}`"
    bundles: dict[str | Service, set[bytes]] = defaultdict(set)
    for configuration in configurations.values():
        for webhook in configuration.get("webhooks", ()):
            call = webhook["clientConfig"]
            bundles[_destination(call)].add(b64decode(call.get("caBundle", "")))
    for destination, trusted in bundles.items():
        if isinstance(destination, Service):
            check = _check_service(client, destination, sorted(trusted), removal)
            yield from attempt(f"the Service {'/'.join(destination)}", check)
        else:
            for bundle in sorted(trusted):
                yield from trust.check_server(destination, bundle, removal)
            yield Observation(Level.SKIPPED, f"RBAC: the account of {destination} is not known")
    if validating:
        yield from check_registered_call(client, validating)
        yield from attempt("whether the gates are open", check_open_gates(client, validating))
        yield from _check_use(client, validating, config)


def _check_use(
    client: Client, validating: JsonObject, config: Config | None
) -> Iterator[Observation]:
    """How the config fits what is in the cluster."""
    config = config or next(iter(installed_configs(client, [validating])), None)
    if config:
        yield from attempt("the names in the config", check_names(client, config))
    else:
        text = "the names in the config: it cannot be read. Pass the server's file with --config"
        yield Observation(Level.SKIPPED, text)
    gates = (config or load_config(None)).gates
    called = [gate for gate in gates if gate.name in registered_gates([validating])]
    yield from attempt("the HelmReleases", check_helm_releases(client, called))


def _destination(call: JsonObject) -> str | Service:
    return service_of(call) or f"https://{urlsplit(call['url']).netloc}"


def _check_service(
    client: Client, service: Service, bundles: list[bytes], removal: str
) -> Iterator[Observation]:
    found = client.find(resource_path("", "v1", "services", *service))
    if found is None:
        yield problem(
            f"an orphaned webhook configuration calls the Service {'/'.join(service)}, "
            "which does not exist, so gated upgrades are refused",
            f"install the chart again, or remove it with {removal}",
        )
        return
    for component in ("webhook", "reconcile"):
        deployments = deployments_of(client, found, component)
        if not deployments:
            yield problem(f"there is no {component} Deployment in {service.namespace}", REINSTALL)
        for deployment in deployments:
            yield _readiness(deployment)
            yield from attempt("RBAC", check_permissions(client, component, deployment))
            if component == "webhook":
                check = _check_secret(client, service, deployment, bundles)
                yield from attempt("the certificate", check)


def _readiness(deployment: JsonObject) -> Observation:
    namespace, name = deployment["metadata"]["namespace"], deployment["metadata"]["name"]
    if ready := deployment.get("status", {}).get("readyReplicas"):
        return ok(f"the Deployment {name} has {ready} of {deployment['spec']['replicas']} ready")
    return problem(
        f"the Deployment {name} has no ready pod",
        f"read `kubectl -n {namespace} describe pods -l app.kubernetes.io/name=upgradegate`",
    )


def _check_secret(
    client: Client, service: Service, deployment: JsonObject, bundles: list[bytes]
) -> Iterator[Observation]:
    """A Service cannot be reached from outside, so this reads the Secret that its pods serve."""
    volumes = deployment["spec"]["template"]["spec"].get("volumes", ())
    for name in (volume["secret"]["secretName"] for volume in volumes if volume["name"] == "tls"):
        secret = client.find(resource_path("", "v1", "secrets", service.namespace, name))
        place = f"the Secret {service.namespace}/{name}"
        if secret is None:
            yield problem(f"{place} does not exist, so no webhook pod can start", trust.RENEW)
            continue
        data = {key: b64decode(value) for key, value in secret.get("data", {}).items()}
        host = f"{service.name}.{service.namespace}.svc"
        for bundle in bundles:
            yield from trust.check_stored(place, data, host, bundle)
