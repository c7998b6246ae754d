"""Keywords that leave no room for an enum's value, or for any value."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.messages import quoted
from upgradegate._analysis.warnings.keywords import BOUNDS_BY_TYPE
from upgradegate._analysis.warnings.sites import CrdWarning, Site, Suspicion
from upgradegate._kube.files import closest
from upgradegate._kube.objects import JsonObject
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.errors import ROOT, Violation
from upgradegate._schema.tree import RESOURCE_FIELDS, RULES, Schema
from upgradegate._schema.write import ABSENT, Formats, check_openapi, check_rules, type_name

_WITH_RANGES = min(each for each in KubeVersion if each.has(Feature.NUMBER_FORMATS))
# An enum of strings with no other keyword than these cannot contradict itself.
_HARMLESS = frozenset({"type", "enum", "description", "default", "nullable"})
# The server keeps a bound as a float and casts it for a whole value. On amd64 that gives -2**63.
_OVERFLOWS = {
    "maximum": (CrdWarningCode.NO_VALID_VALUE, "refuses every whole number"),
    "minimum": (CrdWarningCode.IGNORED_KEYWORD, "lets whole numbers below it pass"),
}


def suspects(site: Site) -> Iterator[Suspicion]:
    node = site.node
    if node.parent and node.raw.get("enum") and (dead := _dead_values(site)):
        copy_key = repr((node.raw["enum"], [value for value, _ in dead]))
        path = node.at("enum").index(node.raw["enum"].index(dead[0][0]))
        yield Suspicion(
            CrdWarningCode.DEAD_ENUM_VALUE, copy_key, path, partial(_dead_enum, site, dead)
        )
    for keyword, cause, hint, changes in (
        *_crossed_bounds(node),
        *_undeclared(node),
        *_out_of_range(node, site.release),
    ):
        examine = partial(_no_valid_value, site, cause, hint, changes)
        yield Suspicion(CrdWarningCode.NO_VALID_VALUE, cause, node.at(keyword), examine)
    for keyword, (code, _) in _OVERFLOWS.items():
        if _overflows(node, keyword):
            examine = partial(_overflow, keyword, node.raw[keyword])
            yield Suspicion(code, (keyword, node.raw[keyword]), node.at(keyword), examine)


def _dead_values(site: Site) -> list[tuple[Any, list[Violation]]]:
    node = site.node
    values = [value for value in node.raw["enum"] if value is not None]
    if _HARMLESS.issuperset(node.raw):
        values = [value for value in values if type_name(value) != node.type]
    return [(value, errors) for value in values if (errors := _errors_of(value, site))]


def _errors_of(value: Any, site: Site) -> list[Violation]:
    """Return the errors that the node's own keywords and rules give an enum value."""
    # A rule that names values narrows the enum on purpose, as one does for a shared type.
    node = site.node
    if errors := check_openapi(node, value, formats=Formats(site.release)):
        return errors
    if not node.rules or type(value) in (dict, list):
        return []
    spellings = [
        each for choice in node.raw["enum"] for each in (f"'{choice}'", json.dumps(choice))
    ]
    if any(each in rule["rule"] for rule in node.rules for each in spellings):
        return []
    if any(rule.get("optionalOldSelf") for rule in node.rules):
        return []
    return check_rules(node, value, ABSENT, path=ROOT, version=site.release)


def _dead_enum(site: Site, dead: list[tuple[Any, list[Violation]]]) -> CrdWarning:
    node, values = site.node, [value for value, _ in dead]
    depth = len(node.location)
    first, errors = dead[0]
    blamed = [str((error.constraint or ())[depth]) for error in errors]
    shown = ", ".join(quoted(value) for value in values)
    cause = "a rule" if blamed[0] == RULES else blamed[0]
    inner = node.items or node.additional
    if "type" not in blamed:
        hint = f"remove {shown} from the enum, or loosen {cause.replace('a rule', 'the rule')}"
        example = site.refused_unlike(site.changed(dict.fromkeys(blamed)), first)
    elif inner and not any(type(value) in (list, dict) for value in node.raw["enum"]):
        hint = f"move it under `{inner.keyword}`"
        moved = {"enum": None, inner.keyword: inner.raw | {"enum": node.raw["enum"]}}
        example = site.refused_unlike(site.changed(moved), [first] if node.items else {"a": first})
    else:
        hint = f"remove {shown} from the enum, or write each as a value of type {node.type}"
        retyped = {"type": type_name(first), "enum": [first], RULES: None, "default": None}
        example = site.refused_unlike(site.changed(retyped), first)
    return CrdWarning(
        f"the enum has {shown}, which {cause} never lets pass",
        hint,
        example,
    )


_Conflict = tuple[str, str, str, JsonObject]
"""The keyword, what is wrong, the hint, and changes that leave room for a value."""


def _crossed_bounds(node: Schema) -> Iterator[_Conflict]:
    raw = node.raw
    if node.type not in BOUNDS_BY_TYPE:
        return
    low, high = BOUNDS_BY_TYPE[node.type]
    least, most = raw.get(low), raw.get(high)
    if low == "minimum" and (factor := raw.get("multipleOf")) is not None and factor <= 0:
        yield "multipleOf", f"multipleOf is {factor}", "remove it", {"multipleOf": None}
    if least is None or most is None:
        return
    excluded = sum(bool(raw.get(end)) for end in ("exclusiveMinimum", "exclusiveMaximum"))
    is_closed = {"integer": most - least < excluded, "number": most == least and excluded}
    if most < least or is_closed.get(node.type):
        cause = f"nothing lies between {low} {least} and {high} {most}"
        yield high, cause, f"raise it above {least}, or lower {low}", {high: None}


def _undeclared(node: Schema) -> Iterator[_Conflict]:
    """Yield each required field that the schema lacks, which is pruned and then missed."""
    required = node.raw.get("required")
    if not required or node.type != "object":
        return
    if node.keeps_unknown_fields or node.raw.get("additionalProperties"):
        return
    declared = {*node.properties, *(RESOURCE_FIELDS if node.is_resource else ())}
    for name in (name for name in required if name and name not in declared):
        meant = closest(name, sorted(declared.difference(required)))
        shown = quoted(name)
        hint = f"remove {shown} from required, or declare it"
        if meant:
            hint = f"did you mean {quoted(meant)}?"
        kept = [each for each in (*required, meant) if each in declared]
        yield "required", f"{shown} is required, but is not a property", hint, {"required": kept}


def _out_of_range(node: Schema, release: KubeVersion) -> Iterator[_Conflict]:
    """Yield each bound that the node's number format cannot hold."""
    # Older releases are told too, as a CRD outlives the release that it was written for.
    for keyword in ("minimum", "maximum", "multipleOf"):
        if (bound := node.raw.get(keyword)) is None or _overflows(node, keyword):
            continue
        room = Formats(max(release, _WITH_RANGES)).number_range(node)
        if room and not room.holds(float(bound)):
            cause = f"{keyword} {bound} does not fit {room}, which matters from {_WITH_RANGES} on"
            wider = {"int32": "int64", "float": "double"}.get(room.format)
            fits_wider = wider and room._replace(format=wider).holds(float(bound))
            hint = (
                f"write `format: {wider}`"
                if fits_wider
                else "remove it, or make it a whole number in range"
            )
            yield keyword, cause, hint, {keyword: None}


def _overflows(node: Schema, keyword: str) -> bool:
    is_numeric = node.type in ("integer", "number") or node.int_or_string
    return is_numeric and keyword in _OVERFLOWS and float(node.raw.get(keyword) or 0) >= 2**63


def _overflow(keyword: str, bound: float) -> CrdWarning:
    """There is no witness, as the answer depends on the server's processor."""
    return CrdWarning(
        f"{keyword} {bound} overflows in the server, which on amd64 {_OVERFLOWS[keyword][1]}",
        f"remove it, or lower it to {2**53} or less",
    )


def _no_valid_value(site: Site, cause: str, hint: str, changes: JsonObject) -> CrdWarning:
    example = site.refused_unlike(site.changed(changes))
    return CrdWarning(f"no value can pass: {cause}", hint, example)
