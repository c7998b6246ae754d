"""A real call through the apiserver, which finds what no reading of objects can."""

from collections.abc import Iterator

from upgradegate._commands.doctor.observations import REINSTALL, Level, Observation, ok, problem
from upgradegate._commands.live.installed import service_of
from upgradegate._commands.live.opening import how_to_open, opening_account
from upgradegate._commands.live.probing import send_probe
from upgradegate._kube.client.accounts import Account
from upgradegate._kube.client.rest import ApiError, Client
from upgradegate._kube.objects import JsonObject

_PROBE_HOOK = "probe.validate.upgradegate"


def check_registered_call(client: Client, configuration: JsonObject) -> Iterator[Observation]:
    name = configuration["metadata"]["name"]
    hook = next((h for h in configuration.get("webhooks", ()) if h["name"] == _PROBE_HOOK), None)
    if hook is None:
        yield Observation(Level.SKIPPED, f"a real call: the chart of {name} is too old to have one")
        return
    service = service_of(hook["clientConfig"])
    namespace = service.namespace if service else client.namespace
    yield check_call(client, namespace, name, opening_account([configuration]))


def check_call(
    client: Client, namespace: str, installation: str, opener: Account | None = None
) -> Observation:
    try:
        result = send_probe(client, namespace, installation)
    except ApiError as error:
        return problem(
            f"cannot make a real call, which is a dry run of a ConfigMap in {namespace}: {error}",
            "run doctor as a cluster administrator, and let that ConfigMap past any other policy",
        )
    if result.failure:
        fix = _fix(result.failure) + (f". {how_to_open(opener)}" if opener else "")
        return problem(f"the apiserver cannot call the webhook: {result.failure}", fix)
    if not result.is_answered:
        return problem(
            f"no server answered a call to the webhook configuration {installation}",
            f"run a server as new as the chart. If the configuration is gone, {REINSTALL}",
        )
    return ok("the apiserver called the webhook, which answered")


def _fix(failure: str) -> str:
    if "x509" in failure or "tls:" in failure:
        return "see that the caBundle verifies the certificate that is being served"
    return (
        "see that a webhook pod is ready, that the Service's targetPort is the pods' port, "
        "and that no firewall or NetworkPolicy keeps the apiserver from it"
    )
