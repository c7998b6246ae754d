"""Finding the gates' refusals in a deployer's error message."""

import re
from typing import NamedTuple

# An overlay's denial, or one for want of a permission, would only come again.
_REFUSAL = re.compile(
    r'failed calling webhook "(?!needs-permission)(?:[\w-]+\.)*gate-[\w.-]+\.validate\.upgradegate"'
    r'|admission webhook "[\w.-]+\.validate\.upgradegate" denied the request: '
    r"(?:(?P<kind>\w+) cannot move to |this \w+ has changed or gone )"
)
# How Helm names the object before a server-side and a client-side error. A replacement has no name.
_HELMS_SUBJECT = re.compile(
    r'(?:for object (?P<namespace>[^/\s]*)/(?P<applied>\S+) \S+ Kind=\w+|patch "(?P<patched>\S+)" '
    r"with kind \w+): \Z"
)


class Denied(NamedTuple):
    """An object whose upgrade a gate denied."""

    kind: str
    namespace: str
    name: str


def is_refusal(message: str) -> bool:
    """Whether it holds a denial that time can end, or a failed call to a gate."""
    return bool(_REFUSAL.search(message))


def is_denial(message: str) -> bool:
    return any(found["kind"] for found in _REFUSAL.finditer(message))


def denied_to_helm(message: str, namespace: str) -> tuple[Denied, ...]:
    """Those that the message names. `namespace` is the release's."""
    return tuple(
        Denied(found["kind"], named["namespace"] or namespace, named["applied"] or named["patched"])
        for found in _REFUSAL.finditer(message)
        if found["kind"] and (named := _HELMS_SUBJECT.search(message, 0, found.start()))
    )
