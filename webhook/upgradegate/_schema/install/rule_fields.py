"""The fields around a rule: its message, reason and field path, and its use of `oldSelf`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from upgradegate._kube.go.text import trim_space
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.errors import (
    FieldPath,
    Reason,
    Violation,
    invalid,
    not_supported,
    required,
)
from upgradegate._schema.install.compilation import Expression
from upgradegate._schema.install.keywords import is_never_structural
from upgradegate._schema.install.wording import shortened
from upgradegate._schema.tree.field_path import resolve_field_path
from upgradegate._schema.tree.tree import LIST_TYPE, MAP_TYPE, RULES, Schema

_REASONS = (Reason.DUPLICATE, Reason.FORBIDDEN, Reason.INVALID, Reason.REQUIRED)
_LINE_BREAK = re.compile("[\n\r]")


def rule_field_errors(node: Schema) -> Iterator[Violation]:
    for position, entry in enumerate(node.rules):
        path = node.at(RULES).index(position)
        yield from _text_errors(entry, path)
        if "reason" in entry and entry["reason"] not in _REASONS:
            yield not_supported(path.child("reason"), entry["reason"], _REASONS)
        if text := entry.get("fieldPath"):
            for problem in _field_path_problems(text, node):
                yield _must(path, entry, "fieldPath", problem)


def _must(path: FieldPath, entry: JsonObject, field: str, demand: str) -> Violation:
    error = invalid(path.child(field), entry[field], f"{field} must {demand}")
    return shortened(error, f"must {demand}")


def _text_errors(entry: JsonObject, path: FieldPath) -> Iterator[Violation]:
    rule, message, at = trim_space(entry.get("rule", "")), entry.get("message", ""), path.child
    if not rule:
        yield required(at("rule"), "rule is not specified")
    elif message and not trim_space(message):
        yield _must(path, entry, "message", "be non-empty if specified")
    elif _LINE_BREAK.search(trim_space(message)):
        yield _must(path, entry, "message", "not contain line breaks")
    elif _LINE_BREAK.search(rule) and not message:
        yield required(at("message"), "message must be specified if rule contains line breaks")
    if (expression := entry.get("messageExpression")) and not trim_space(expression):
        yield required(at("messageExpression"), "messageExpression must be non-empty if specified")


def _field_path_problems(text: str, node: Schema) -> Iterator[str]:
    if not trim_space(text):
        yield "be non-empty if specified"
    if _LINE_BREAK.search(text):
        yield "not contain line breaks"
    is_missing = resolve_field_path(text, node) is None
    if is_missing and not any(map(is_never_structural, node.subtree())):
        yield "be a valid path"


def transition_errors(rule: Expression) -> Iterator[Violation]:
    if rule.checked and rule.checked.mentions("oldSelf"):
        if barrier := _first_uncorrelatable(rule.node):
            detail = "oldSelf cannot be used on the uncorrelatable portion of the schema within"
            yield invalid(rule.path, rule.source, f"{detail} {barrier.path}")
    elif "optionalOldSelf" in rule.entry:
        detail = "may not be set if oldSelf is not used in rule"
        yield invalid(rule.at("optionalOldSelf"), rule.entry["optionalOldSelf"], detail)


def _first_uncorrelatable(node: Schema) -> Schema | None:
    """The outermost value whose parts cannot be paired with their old versions."""
    for parent, child in pairwise(node.lineage()):
        if child.keyword == "items" and parent.raw.get(LIST_TYPE) != "map":
            return parent
        is_known = parent.raw.get(MAP_TYPE, "granular") in ("granular", "atomic")
        if child.keyword == "properties" and not is_known:
            return parent
    return None
