"""Gates that were opened for an outage, and are still open."""

from collections.abc import Iterator

from upgradegate._commands.doctor.observations import Level, Observation, ok
from upgradegate._commands.live.opening import are_open, opening_account
from upgradegate._kube.client.accounts import Account
from upgradegate._kube.client.rest import Client, resource_path
from upgradegate._kube.objects import JsonObject


def check_open_gates(client: Client, configuration: JsonObject) -> Iterator[Observation]:
    """The authorizer decides, because a role with wildcards opens them too."""
    if (account := opening_account([configuration])) is None:
        return
    if are_open(client, account, ""):
        yield _warning(account, "", _bindings(client, "clusterrolebindings", account))
        return
    bindings = _bindings(client, "rolebindings", account)
    candidates = sorted({each["metadata"]["namespace"] for each in bindings})
    opened = [namespace for namespace in candidates if are_open(client, account, namespace)]
    for namespace in opened:
        own = [each for each in bindings if each["metadata"]["namespace"] == namespace]
        yield _warning(account, namespace, own)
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


def _warning(account: Account, namespace: str, bindings: list[JsonObject]) -> Observation:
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
