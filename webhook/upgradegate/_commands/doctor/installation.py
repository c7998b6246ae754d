"""Walking each installation, from its webhook configurations to its pods, through every check."""

from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from upgradegate._commands.doctor.certificates import check_secret, check_server
from upgradegate._commands.doctor.freezes import check_freezes
from upgradegate._commands.doctor.groups import check_held_objects, check_holding, check_roster
from upgradegate._commands.doctor.hazards import check_helm_releases, check_mode
from upgradegate._commands.doctor.names import check_names
from upgradegate._commands.doctor.observations import (
    REINSTALL,
    Level,
    Observation,
    attempt,
    ok,
    problem,
)
from upgradegate._commands.doctor.permissions import check_permissions
from upgradegate._commands.doctor.registration import (
    check_open_gates,
    check_registered_call,
    check_versions,
)
from upgradegate._commands.live import (
    OURS,
    VALIDATING,
    Service,
    deployments_of,
    installed_configs,
    registered_gates,
    service_of,
    webhook_configurations,
)
from upgradegate._gates import Config, load_config
from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject

_KINDS = (VALIDATING, "mutatingwebhookconfiguration")
_TIME_TO_START = timedelta(minutes=5)
# For the Service's endpoints and the caBundle to follow the first ready pod.
_TIME_TO_SETTLE = timedelta(seconds=15)


def examine(client: Client, config: Config | None) -> Iterator[Observation]:
    """Run every check. They change nothing."""
    yield from attempt("the webhook configurations", _check_installations(client, config))
    yield from attempt("the ClusterVersion CRD", check_mode(client))


def _check_installations(client: Client, config: Config | None) -> Iterator[Observation]:
    by_name: dict[str, dict[str, JsonObject]] = defaultdict(dict)
    for kind in _KINDS:
        for configuration in webhook_configurations(client, kind):
            by_name[configuration["metadata"]["name"]][kind] = configuration
    if not by_name:
        yield problem(
            "upgradegate has no webhook configuration here, so no upgrade is gated",
            "install the chart with `helm upgrade --install`",
        )
        yield from attempt("the held objects", check_held_objects(client, config, ()))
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
                yield from check_server(destination, bundle, removal)
            yield Observation(Level.SKIPPED, f"RBAC: the account of {destination} is not known")
    if validating:
        yield from check_registered_call(client, validating)
        yield from attempt("whether the gates are open", check_open_gates(client, validating))
        yield from _check_config(client, configurations, config)
    else:
        yield from attempt("the held objects", check_held_objects(client, config, ()))


def _check_config(
    client: Client, configurations: dict[str, JsonObject], config: Config | None
) -> Iterator[Observation]:
    """Check how the config fits what is in the cluster."""
    validating, both = configurations[VALIDATING], configurations.values()
    config = config or next(iter(installed_configs(client, [validating])), None)
    if config:
        yield from attempt("the names in the config", check_names(client, config))
        yield from check_holding(config, both)
        yield from attempt("the roster", check_roster(client, config))
    else:
        text = "the names in the config: it cannot be read. Pass the server's file with --config"
        yield Observation(Level.SKIPPED, text)
    yield from attempt("the held objects", check_held_objects(client, config, both))
    yield from attempt("the Freezes", check_freezes(client, config))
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
                check = check_secret(client, service, deployment, bundles)
                yield from attempt("the certificate", check)


def _readiness(deployment: JsonObject) -> Observation:
    namespace, name = deployment["metadata"]["namespace"], deployment["metadata"]["name"]
    if ready := deployment.get("status", {}).get("readyReplicas"):
        return ok(f"the Deployment {name} has {ready} of {deployment['spec']['replicas']} ready")
    return problem(
        f"the Deployment {name} has no ready pod",
        f"read `kubectl -n {namespace} describe pods -l app.kubernetes.io/name=upgradegate`",
    )


def starting_deployments(client: Client) -> Iterator[str]:
    with suppress(ApiError):
        for deployment in client.items(resource_path("apps", "v1", "deployments"), OURS):
            if is_starting(deployment, datetime.now(UTC)):
                yield f"the Deployment {deployment['metadata']['name']} to start"


def is_starting(deployment: JsonObject, now: datetime) -> bool:
    """Whether its pods are still starting, as against pods that will not start."""
    status = deployment.get("status", {})
    changes = [deployment["metadata"]["creationTimestamp"]]
    for condition in status.get("conditions", ()):
        if condition.get("reason") == "ProgressDeadlineExceeded":
            return False
        changes.append(condition.get("lastUpdateTime") or changes[0])
    patience = _TIME_TO_SETTLE if status.get("readyReplicas") else _TIME_TO_START
    is_recent = now - max(map(datetime.fromisoformat, changes)) < patience
    return is_recent and deployment["spec"]["replicas"] > 0
