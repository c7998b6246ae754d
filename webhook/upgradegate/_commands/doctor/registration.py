"""Checks that the apiserver calls the webhook: for the served versions, and with no bypass."""

from collections.abc import Iterator

from upgradegate._commands.doctor.observations import REINSTALL, Level, Observation, ok, problem
from upgradegate._commands.live import (
    are_open,
    how_to_open,
    opening_account,
    send_probe,
    service_of,
    uncovered_kinds,
)
from upgradegate._gates import Collection
from upgradegate._kube.client import Account, ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject

_PROBE_HOOK = "probe.validate.upgradegate"


def check_versions(client: Client, configuration: JsonObject) -> Iterator[Observation]:
    """Report the registered gates and overlays whose rules name no served version."""
    gaps = [
        gap for hook in configuration.get("webhooks", ()) for gap in _version_gaps(client, hook)
    ]
    yield from gaps or [ok("each gate and overlay covers a served version of its installed kinds")]


def _version_gaps(client: Client, hook: JsonObject) -> Iterator[Observation]:
    # The chart names a webhook gate-NAME or overlay-NAME, before the first dot.
    kind, _, name = hook["name"].partition(".")[0].partition("-")
    if kind not in ("gate", "overlay"):
        return
    covered = (
        Collection(group=group, plural=plural, versions=tuple(rule["apiVersions"]))
        for rule in hook.get("rules", ())
        for group in rule["apiGroups"]
        for plural in rule["resources"]
    )
    for gap in uncovered_kinds(client, covered):
        yield problem(
            f"the {kind} {name} checks nothing: {gap}",
            "upgrade that kind's controller, or write a replacement for a served version "
            f"under the chart value custom{kind.title()}s",
        )


def check_registered_call(client: Client, configuration: JsonObject) -> Iterator[Observation]:
    name = configuration["metadata"]["name"]
    hook = next((h for h in configuration.get("webhooks", ()) if h["name"] == _PROBE_HOOK), None)
    if hook is None:
        yield problem(f"the webhook configuration {name} lacks the entry {_PROBE_HOOK}", REINSTALL)
        return
    service = service_of(hook["clientConfig"])
    namespace = service.namespace if service else client.namespace
    yield check_call(client, namespace, name, opening_account([configuration]))


def check_call(
    client: Client, namespace: str, installation: str, opener: Account | None = None
) -> Observation:
    """Call the webhook through the apiserver, which finds what no reading of objects can."""
    try:
        result = send_probe(client, namespace, installation)
    except ApiError as error:
        return problem(
            f"cannot make a real call, which is a dry run of a ConfigMap in {namespace}: {error}",
            "run doctor as a cluster administrator, and let that ConfigMap past any other policy",
        )
    if result.failure:
        fix = _fix_for_failed_call(result.failure) + (f". {how_to_open(opener)}" if opener else "")
        return problem(f"the apiserver cannot call the webhook: {result.failure}", fix)
    if not result.is_answered:
        return problem(
            f"no server answered a call to the webhook configuration {installation}",
            f"if the configuration is gone, {REINSTALL}",
        )
    return ok("the apiserver called the webhook, which answered")


def _fix_for_failed_call(failure: str) -> str:
    if "x509" in failure or "tls:" in failure:
        return "see that the caBundle verifies the certificate that is being served"
    return (
        "see that a webhook pod is ready, that the Service's targetPort is the pods' port, "
        "and that no firewall or NetworkPolicy keeps the apiserver from it"
    )


def check_open_gates(client: Client, configuration: JsonObject) -> Iterator[Observation]:
    """Warn of gates left open after an outage. It asks the authorizer, to see wildcard roles."""
    if (account := opening_account([configuration])) is None:
        return
    if are_open(client, account, ""):
        yield _open_gates_warning(account, "", _bindings(client, "clusterrolebindings", account))
        return
    bindings = _bindings(client, "rolebindings", account)
    candidates = sorted({each["metadata"]["namespace"] for each in bindings})
    opened = [namespace for namespace in candidates if are_open(client, account, namespace)]
    for namespace in opened:
        own = [each for each in bindings if each["metadata"]["namespace"] == namespace]
        yield _open_gates_warning(account, namespace, own)
    if not opened:
        yield ok("the gates have not been opened for an outage")


def _bindings(client: Client, plural: str, account: Account) -> list[JsonObject]:
    def is_meant(subject: JsonObject, binding: JsonObject) -> bool:
        if subject["kind"] == "ServiceAccount":
            namespace = subject.get("namespace") or binding["metadata"].get("namespace")
            return (namespace, subject["name"]) == account
        return subject["name"] in (account.user, *account.groups)

    found = client.items(resource_path("rbac.authorization.k8s.io", "v1", plural), {})
    return [each for each in found if any(is_meant(s, each) for s in each.get("subjects") or ())]


def _open_gates_warning(
    account: Account, namespace: str, bindings: list[JsonObject]
) -> Observation:
    names = [b["metadata"]["name"] for b in bindings if b["roleRef"]["name"] == account.name]
    kind = f"-n {namespace} rolebinding" if namespace else "clusterrolebinding"
    return Observation(
        Level.WARNING,
        f"the gates are open in {namespace or 'every namespace'}, "
        "so any upgrade there passes whenever the webhook does not answer",
        f"close them with `kubectl delete {kind} {' '.join(names)}`"
        if names
        else f"narrow the role that gives {account.user} every verb on gates.policy.upgradegate",
    )
