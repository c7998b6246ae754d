"""A kustomization as Argo CD leaves it, once it has written an Application's settings into it."""

import re
from typing import Any

from upgradegate._commands.validate.kustomize import values_under
from upgradegate._commands.validate.rendering.programs import BuildError, NotBuilt
from upgradegate._kube.objects import JsonObject, value_at

_IMAGE = re.compile(
    r"(?:(?P<name>[^=]*)=)?(?P<newName>(?:[^/]+/)?[^:@]*):?(?P<newTag>[^@]*)@?(?P<digest>.*)", re.S
)
_VARIABLE = re.compile(r"\$\$|\$(\w+)")


def with_settings(kustomization: JsonObject, settings: JsonObject) -> JsonObject:
    """Raises BuildError for settings that Argo CD cannot write, or NotBuilt."""
    changes = {key: settings.get(key) for key in ("namePrefix", "nameSuffix", "namespace")}
    if patches := _items(settings, "patches"):
        changes["patches"] = _items(kustomization, "patches") + patches
    have = _items(kustomization, "components")
    asked = dict.fromkeys(map(str, _items(settings, "components")))
    if more := [each for each in asked if each not in have]:
        changes["components"] = have + more
    if replicas := list(map(_replica, _items(settings, "replicas"))):
        changes["replicas"] = _last_of_each_name(_items(kustomization, "replicas") + replicas)
    if images := _items(settings, "images"):
        have = _items(kustomization, "images")
        changes["images"] = _last_of_each_name(have + [_image(str(e), have) for e in images])
    changes |= _labels(kustomization, settings) | _annotations(kustomization, settings)
    return kustomization | {key: each for key, each in changes.items() if each}


def _items(holder: JsonObject, key: str) -> list[Any]:
    return list(filter(None, values_under(holder, key)))


def _last_of_each_name(entries: list[Any]) -> list[Any]:
    by_name = {str(value_at(each, ["name"])): each for each in entries}
    return [by_name[name] for name in sorted(by_name)]


def _replica(entry: Any) -> JsonObject:
    count = str(value_at(entry, ["count"]) or 0)
    if "${" in count:
        raise NotBuilt("settings that hold an unknown variable")
    if not re.fullmatch("[-+]?[0-9]{1,18}", count):
        raise BuildError(f"the count {count} in replicas is no whole number")
    return {"name": value_at(entry, ["name"]), "count": int(count)}


def _image(text: str, have: list[Any]) -> JsonObject:
    """Read `[NAME=]IMAGE[:TAG][@DIGEST]`, where a `*` keeps what the kustomization has."""
    found = _IMAGE.fullmatch(text := _with_unknown_variables(text))
    if not found or (found["newName"] == text and "${" not in text):
        raise BuildError(f"{text} in images has no new name, tag or digest")
    entry = found.groupdict()
    entry["name"] = entry["name"] or entry.pop("newName")
    before = next((each for each in have if value_at(each, ["name"]) == entry["name"]), None)
    parts = {key: value_at(before, [key]) if each == "*" else each for key, each in entry.items()}
    return {key: each for key, each in parts.items() if each}


def _labels(kustomization: JsonObject, settings: JsonObject) -> JsonObject:
    if not (labels := _pairs(settings, "commonLabels", has_variables=True)):
        return {}
    in_templates = bool(settings.get("labelIncludeTemplates"))
    if not settings.get("labelWithoutSelector"):
        if in_templates:
            raise BuildError("labelIncludeTemplates needs labelWithoutSelector")
        have = kustomization.get("commonLabels")
        return {"commonLabels": _added(have, labels, settings, "forceCommonLabels")}
    entries = _items(kustomization, "labels")
    for index, entry in enumerate(entries):
        reach = [bool(value_at(entry, [key])) for key in ("includeSelectors", "includeTemplates")]
        if isinstance(entry, dict) and reach == [False, in_templates]:
            pairs = _added(entry.get("pairs"), labels, settings, "forceCommonLabels")
            entries[index] = entry | {"pairs": pairs}
            return {"labels": entries}
    return {"labels": [*entries, {"pairs": labels, "includeTemplates": in_templates}]}


def _annotations(kustomization: JsonObject, settings: JsonObject) -> JsonObject:
    key, has_variables = "commonAnnotations", bool(settings.get("commonAnnotationsEnvsubst"))
    if not (pairs := _pairs(settings, key, has_variables=has_variables)):
        return {}
    return {key: _added(kustomization.get(key), pairs, settings, "forceCommonAnnotations")}


def _pairs(settings: JsonObject, key: str, *, has_variables: bool) -> dict[str, str]:
    pairs = settings.get(key)
    read = _with_unknown_variables if has_variables else str
    items = pairs.items() if isinstance(pairs, dict) else ()
    # `kustomize edit` takes a pair of quotes off each value.
    return {k: re.sub(r'(?s)\A"(.*)"\Z', r"\1", read(str(v))) for k, v in items}


def _added(have: Any, pairs: dict[str, str], settings: JsonObject, force: str) -> JsonObject:
    have = have if isinstance(have, dict) else {}
    if (both := have.keys() & pairs) and not settings.get(force):
        raise BuildError(f"the kustomization already sets {min(both)}, so {force} is needed")
    return {**have, **pairs}


def _with_unknown_variables(text: str) -> str:
    """Spell `$ARGOCD_APP_REVISION` and the like as unknown values are."""
    return _VARIABLE.sub(lambda found: f"${{{found[1]}}}" if found[1] else "$", text)
