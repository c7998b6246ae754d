"""Open gates admit every write while the webhook is down. A binding to one account opens them."""

import re
from collections.abc import Iterable

from upgradegate._kube.client.accounts import Account
from upgradegate._kube.client.rest import Client
from upgradegate._kube.objects import JsonObject

_ASKED_ABOUT = re.compile(r'authorizer\.serviceAccount\("([^"]+)", "([^"]+)"\)')


def opening_account(configurations: Iterable[JsonObject]) -> Account | None:
    """The one that the apiserver asks about. None if no gate fails closed."""
    hooks = (hook for each in configurations for hook in each.get("webhooks", ()))
    expressions = (each["expression"] for hook in hooks for each in hook.get("matchConditions", ()))
    found = next(filter(None, map(_ASKED_ABOUT.search, expressions)), None)
    return Account(found[1], found[2]) if found else None


def are_open(client: Client, account: Account, namespace: str) -> bool:
    """In one namespace, or with none, everywhere. Raises ApiError."""
    gates = {"group": "policy.upgradegate", "resource": "gates"}
    return account.may(client, {"verb": "open", "namespace": namespace, **gates})


def how_to_open(account: Account) -> str:
    """The role has the account's name."""
    name = account.name
    return (
        "If upgrades cannot wait, open the gates with `kubectl create clusterrolebinding "
        f"{name} --clusterrole {name} --serviceaccount {account.namespace}:{name}`"
    )
