"""One spelling of a pod template, whether a person, a Go client or the apiserver wrote it."""

from collections.abc import Container
from decimal import ROUND_UP
from typing import Any

from upgradegate._gates.natives import pod_fields
from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.cel.library.quantity import EXACT, parse_quantity
from upgradegate._kube.objects import JsonObject

# The names of the fields that lead to a value, without list positions.
_Path = tuple[str, ...]

_OTHER_CONTAINERS = ("initContainers", "ephemeralContainers")
_DEEPEST_FIELD = 10
# Go keeps nine decimal places of a quantity, and the apiserver three of a resource's.
_PLACES, _RESOURCE_PLACES = 9, 3


def canonical(template: JsonObject) -> JsonObject:
    """Without what Go omits or the apiserver fills in, and with quantities as decimals."""
    return _struct(template, ())


def _struct(written: JsonObject, path: _Path) -> JsonObject:
    holder = _key_in(pod_fields.IN_VOLUMES, path) if "volumes" in path else None
    fields = {}
    for name, raw in written.items():
        if raw is None or (holder and name not in pod_fields.IN_VOLUMES[holder]):
            continue
        inner = (*path, "containers" if name in _OTHER_CONTAINERS else name)
        value = [_value(item, inner) for item in raw] if type(raw) is list else _value(raw, inner)
        if value or _counts_when_empty(value, inner):
            fields[name] = value
    if path == ("spec",) and (account := fields.pop("serviceAccount", None)):
        fields.setdefault("serviceAccountName", account)
    defaults = _defaults(fields, path[-1] if path else "")
    return {name: value for name, value in fields.items() if value != defaults.get(name)}


def _value(raw: Any, path: _Path) -> Any:
    if path[-1] in pod_fields.QUANTITIES:
        return _quantity(raw, _PLACES)
    if not isinstance(raw, dict) or len(path) > _DEEPEST_FIELD:
        return raw
    if path[-1] in pod_fields.RESOURCE_MAPS:
        return {name: _quantity(amount or 0, _RESOURCE_PLACES) for name, amount in raw.items()}
    if _key_in(pod_fields.TEXT_MAPS, path):
        return {name: text or "" for name, text in raw.items()}
    return _struct(raw, path)


def _counts_when_empty(value: Any, path: _Path) -> bool:
    if isinstance(value, dict):
        return not _key_in(pod_fields.NOTHING_WHEN_EMPTY, path)
    return not isinstance(value, list) and bool(_key_in(pod_fields.KEEP_A_ZERO, path))


def _defaults(fields: JsonObject, holder: str) -> JsonObject:
    defaults = pod_fields.DEFAULTS.get(holder, {})
    if holder == "containers":
        return {**defaults, "imagePullPolicy": _pull_policy(fields.get("image"))}
    if holder == "image":
        return {"pullPolicy": _pull_policy(fields.get("reference"))}
    return defaults


def _pull_policy(image: Any) -> str:
    name, _, digest = str(image or "").partition("@")
    _, _, tag = name.rpartition("/")[2].partition(":")
    return "Always" if tag == "latest" or (name and not tag and not digest) else "IfNotPresent"


def _quantity(raw: Any, places: int) -> Any:
    try:
        amount = parse_quantity(str(raw).strip()).key
    except EvaluationError:
        return raw
    rounded = amount.scaleb(places, EXACT).to_integral_value(ROUND_UP)
    return str(rounded.scaleb(-places, EXACT).normalize(EXACT))


def _key_in(table: Container[str], path: _Path) -> str | None:
    """The longest ending of `path` that the table has."""
    endings = (".".join(path[-length:]) for length in (3, 2, 1))
    return next((ending for ending in endings if ending in table), None)
