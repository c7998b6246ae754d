"""Whether each Deployment's account may do what its own config will make it do."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from upgradegate._commands.doctor.observations import REINSTALL, Level, Observation, ok, problem
from upgradegate._commands.live.installed import config_of
from upgradegate._gates.config.loading import Config
from upgradegate._gates.gate import Gate
from upgradegate._gates.permissions import permissions_of
from upgradegate._kube.client.accounts import Account
from upgradegate._kube.client.rest import Client
from upgradegate._kube.files import InputError
from upgradegate._kube.objects import JsonObject
from upgradegate._server.admission import harm, migration, probe
from upgradegate._server.cluster import leases
from upgradegate._server.reconcile.deployers import DEPLOYERS


class _Need(NamedTuple):
    """All but the last are a SubjectAccessReview's resourceAttributes."""

    verb: str
    group: str
    resource: str
    subresource: str = ""
    namespace: str = ""
    name: str = ""
    is_optional: bool = False

    def __str__(self) -> str:
        resource = ".".join(filter(None, (self.resource, self.group)))
        return f"{self.verb} {'/'.join(filter(None, (resource, self.name, self.subresource)))}"


def check_permissions(
    client: Client, component: str, deployment: JsonObject
) -> Iterator[Observation]:
    namespace, pod = deployment["metadata"]["namespace"], deployment["spec"]["template"]["spec"]
    try:
        config = config_of(client, deployment)
    except InputError as error:
        yield problem(
            f"the {component} pods cannot start with their config: {error.cause}",
            f"correct the chart's values, then {REINSTALL}",
        )
        return
    account = pod.get("serviceAccountName", "default")
    needs = _webhook_needs(config) if component == "webhook" else _reconcile_needs(config)
    refused = [
        need for need in sorted(set(needs)) if not _may(client, Account(namespace, account), need)
    ]
    needed = [str(need) for need in refused if not need.is_optional]
    optional = [str(need) for need in refused if str(need) not in needed]
    if needed:
        yield problem(f"RBAC forbids {namespace}/{account} to {', '.join(needed)}", REINSTALL)
    else:
        yield ok(f"RBAC lets {namespace}/{account} do all that it needs")
    if optional:
        text = (
            f"RBAC forbids {namespace}/{account} to {', '.join(optional)}. "
            "That is optional: it goes on working, as well as it can without"
        )
        yield Observation(Level.WARNING, text, REINSTALL)
    if component == "webhook" and not config.settings.leases:
        text = "the config has no leases.namespace, so upgrades that arrive together can all pass"
        yield Observation(Level.WARNING, text, REINSTALL)


def _webhook_needs(config: Config) -> Iterator[_Need]:
    if config.settings.record_events:
        yield _Need("create", "", "events", is_optional=True)
    yield _Need("create", "authorization.k8s.io", "subjectaccessreviews")
    yield _Need("get", harm.FLUX_GROUP, "helmreleases")
    yield _Need("get", "", "configmaps", name=probe.PROOF_CONFIG_MAP, is_optional=True)
    for plural in (migration.EXTENSIONS, *migration.PLURALS.values()):
        yield _Need("get", migration.GROUP, plural)
    for gate in config.gates:
        yield from _lookup_needs(gate)
    if claims := config.settings.leases:
        yield _Need("create", leases.GROUP, leases.PLURAL, namespace=claims.namespace)
        for verb, name in product(("get", "update"), leases.lease_names(claims)):
            yield _Need(verb, leases.GROUP, leases.PLURAL, namespace=claims.namespace, name=name)


def _lookup_needs(gate: Gate) -> Iterator[_Need]:
    for each in permissions_of(gate):
        yield _Need(each.verb, each.group, each.plural, is_optional=each.is_optional)


def _reconcile_needs(config: Config) -> Iterator[_Need]:
    for plural in migration.PLURALS.values():
        for verb in ("get", "list", "watch"):
            yield _Need(verb, migration.GROUP, plural)
        for verb in ("update", "patch"):
            yield _Need(verb, migration.GROUP, plural, "status")
    for gate in config.gates if config.settings.survey_seconds else ():
        yield from (_Need("list", each.group, each.plural) for each in gate.definition.resources)
        yield from _lookup_needs(gate)
    if config.settings.resume_deployers:
        for deployer, verb in product(DEPLOYERS, ("list", "watch", "patch")):
            yield _Need(verb, deployer.group, deployer.plural)
    if kept := config.settings.certificates:
        yield _Need("create", "", "secrets", namespace=kept.namespace)
        for verb in ("get", "update"):
            yield _Need(verb, "", "secrets", namespace=kept.namespace, name=kept.secret)
        group = "admissionregistration.k8s.io"
        for name in kept.webhook_configurations:
            for plural in ("validatingwebhookconfigurations", "mutatingwebhookconfigurations"):
                for verb in ("get", "patch"):
                    yield _Need(verb, group, plural, name=name)
                yield _Need("watch", group, plural, name=name, is_optional=True)


def _may(client: Client, account: Account, need: _Need) -> bool:
    return account.may(client, {k: v for k, v in need._asdict().items() if k != "is_optional"})
