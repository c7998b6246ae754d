"""Whether each Deployment's account may do what its own config will make it do."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import NamedTuple

from upgradegate._commands.doctor.observations import REINSTALL, Observation, ok, problem
from upgradegate._commands.live import config_of
from upgradegate._gates import (
    Config,
    LeaseSettings,
    permissions_of,
    permissions_to_read,
    permissions_to_release,
    roster_query,
)
from upgradegate._kube.client import Account, Client
from upgradegate._kube.files import InputError
from upgradegate._kube.objects import JsonObject
from upgradegate._server.admission import harm, migration, probe
from upgradegate._server.cluster import leases
from upgradegate._server.reconcile import DEPLOYERS


class Need(NamedTuple):
    """A right, as the resourceAttributes of a SubjectAccessReview."""

    verb: str
    group: str
    resource: str
    subresource: str = ""
    namespace: str = ""
    name: str = ""

    def __str__(self) -> str:
        resource = ".".join(filter(None, (self.resource, self.group)))
        return f"{self.verb} {'/'.join(filter(None, (resource, self.name, self.subresource)))}"


def check_permissions(
    client: Client, component: str, deployment: JsonObject
) -> Iterator[Observation]:
    namespace, pod = deployment["metadata"]["namespace"], deployment["spec"]["template"]["spec"]
    try:
        config = config_of(deployment)
    except InputError as error:
        yield problem(
            f"the {component} pods cannot start with their config: {error.cause}",
            f"correct the chart's values, then {REINSTALL}",
        )
        return
    account = pod.get("serviceAccountName", "default")
    needs = needs_of(component, config, namespace)
    may = partial(Account(namespace, account).may, client)
    if refused := [str(need) for need in sorted(needs) if not may(need._asdict())]:
        yield problem(f"RBAC forbids {namespace}/{account} to {', '.join(refused)}", REINSTALL)
    else:
        yield ok(f"RBAC lets {namespace}/{account} do all that it needs")


def needs_of(component: str, config: Config, namespace: str) -> set[Need]:
    """Return every right that a component's pods use, when they run in `namespace`."""
    needs = _webhook_needs if component == "webhook" else _reconcile_needs
    return set(needs(config, config.settings.leases or LeaseSettings(namespace)))


def _webhook_needs(config: Config, claims: LeaseSettings) -> Iterator[Need]:
    if config.settings.record_events:
        yield Need("create", "", "events")
    yield Need("create", "authorization.k8s.io", "subjectaccessreviews")
    yield Need("get", harm.FLUX_GROUP, "helmreleases")
    yield Need("get", "", "configmaps", name=probe.PROOF_CONFIG_MAP)
    for plural in (migration.EXTENSIONS, *migration.PLURALS.values()):
        yield Need("get", migration.GROUP, plural)
    yield from _lookup_needs(config)
    if config.groups:
        yield _for_the_roster("get", claims)
    yield Need("create", leases.GROUP, leases.PLURAL, namespace=claims.namespace)
    for verb, name in product(("get", "update"), leases.lease_names(claims)):
        yield Need(verb, leases.GROUP, leases.PLURAL, namespace=claims.namespace, name=name)


def _lookup_needs(config: Config) -> Iterator[Need]:
    for gate in config.gates:
        yield from (Need(each.verb, each.group, each.plural) for each in permissions_of(gate))
    for gate in config.watched_gates:
        yield from (Need(*each) for each in permissions_to_read(gate, "get", "list"))


def _for_the_roster(verb: str, claims: LeaseSettings) -> Need:
    name = roster_query(claims).name or ""
    return Need(verb, leases.GROUP, leases.PLURAL, namespace=claims.namespace, name=name)


def _group_needs(config: Config, claims: LeaseSettings) -> Iterator[Need]:
    for gate in config.watched_gates:
        yield from (Need(*each) for each in permissions_to_read(gate, "watch"))
    for gate in config.holding_gates:
        yield from (Need(*each) for each in permissions_to_release(gate))
    if config.groups:
        yield Need("create", leases.GROUP, leases.PLURAL, namespace=claims.namespace)
        yield from (_for_the_roster(verb, claims) for verb in ("get", "update"))


def _reconcile_needs(config: Config, claims: LeaseSettings) -> Iterator[Need]:
    yield from _group_needs(config, claims)
    for plural in migration.PLURALS.values():
        for verb in ("get", "list", "watch"):
            yield Need(verb, migration.GROUP, plural)
        for verb in ("update", "patch"):
            yield Need(verb, migration.GROUP, plural, "status")
    for gate in config.gates if config.settings.survey_seconds else ():
        yield from (Need("list", each.group, each.plural) for each in gate.definition.resources)
    if config.settings.survey_seconds or config.settings.resume_deployers or config.watched_gates:
        yield from _lookup_needs(config)
    if config.settings.resume_deployers:
        for deployer, verb in product(DEPLOYERS, ("list", "watch", "patch")):
            yield Need(verb, deployer.group, deployer.plural)
    if kept := config.settings.certificates:
        yield Need("create", "", "secrets", namespace=kept.namespace)
        for verb in ("get", "update"):
            yield Need(verb, "", "secrets", namespace=kept.namespace, name=kept.secret)
        group = "admissionregistration.k8s.io"
        for name in kept.webhook_configurations:
            for plural in ("validatingwebhookconfigurations", "mutatingwebhookconfigurations"):
                for verb in ("get", "watch", "patch"):
                    yield Need(verb, group, plural, name=name)
