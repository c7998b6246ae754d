"""The checks of each rule: its expressions against their schema, and the fields around them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from upgradegate._kube.cel import CelFeatures, CompileError
from upgradegate._kube.cel.checker import (
    BOOL,
    STRING,
    Checked,
    Type,
    check,
    optional_of,
    preparation_fault,
)
from upgradegate._kube.go.text import trim_space
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.declarations import Declaration, resolve_field_path
from upgradegate._schema.errors import (
    FieldPath,
    Reason,
    Violation,
    invalid,
    not_supported,
    required,
)
from upgradegate._schema.install.crd_errors import rule_text, shortened
from upgradegate._schema.install.keywords import is_never_structural
from upgradegate._schema.tree import LIST_TYPE, MAP_TYPE, RULES, Schema

_REASONS = (Reason.DUPLICATE, Reason.FORBIDDEN, Reason.INVALID, Reason.REQUIRED)
_LINE_BREAK = re.compile("[\n\r]")


class _Role(NamedTuple):
    result: Type
    not_compiled: str
    wrong_result: str
    not_prepared: str


_ROLES = {
    "rule": _Role(
        BOOL,
        "compilation failed",
        "cel expression must evaluate to a bool",
        "program instantiation failed",
    ),
    "messageExpression": _Role(
        STRING,
        "messageExpression compilation failed",
        "messageExpression must evaluate to a string",
        "messageExpression instantiation failed",
    ),
}
_UNTYPED = (
    f"internal error: failed to construct type information for {RULES} rules: "
    "unable to convert structural schema to CEL declarations"
)
_STRAY = "failed to convert to declType for CEL validation rules"


class Expression(NamedTuple):
    """The `rule` or the `messageExpression` of one entry, and what checking it gave."""

    node: Schema
    declared: Declaration
    position: int
    keyword: str
    checked: Checked | None
    fault: str

    @property
    def entry(self) -> JsonObject:
        return self.node.rules[self.position]

    @property
    def source(self) -> str:
        return str(self.entry.get(self.keyword, ""))

    def at(self, keyword: str) -> FieldPath:
        return self.node.at(RULES).index(self.position).child(keyword)

    @property
    def path(self) -> FieldPath:
        return self.at(self.keyword)

    @property
    def error(self) -> Violation | None:
        if not self.fault:
            return None
        if not self.has_typed_schema:
            return Violation(self.node.at(RULES), Reason.INTERNAL, detail=self.fault)
        if not trim_space(self.entry.get("rule", "")):
            return required(self.path, "rule is not specified")
        return invalid(self.path, rule_text(self.entry), self.fault)

    @property
    def has_typed_schema(self) -> bool:
        return self.fault not in (_UNTYPED, _STRAY)


def compile_rules(node: Schema, features: CelFeatures) -> Iterator[Expression]:
    """Yield each expression of a node's rules, type-checked.

    A message expression is looked at only once its rule compiles.
    """
    declared = Declaration.of_rules_at(node)
    if (fault := typing_fault(node)) or declared.type is None:
        yield Expression(node, declared, 0, "rule", None, fault or _UNTYPED)
        return
    for position, entry in enumerate(node.rules):
        old = optional_of(declared.type) if entry.get("optionalOldSelf") else declared.type
        for keyword, role in _ROLES.items():
            checked, fault = _compile(entry.get(keyword, ""), role, declared.type, old, features)
            yield Expression(node, declared, position, keyword, checked, fault)
            if fault or not entry.get("messageExpression"):
                break


def typing_fault(node: Schema) -> str:
    """Return why the node's rules cannot be typed, or "".

    Below other rules, a rule needs a type for every value on the way down to its own.
    """
    for parent, child in pairwise(node.rule_scope()):
        holder = Declaration(parent).type
        if holder is None:
            return _UNTYPED
        if child.keyword != "properties" and not holder.params:
            return _STRAY
    return ""


@lru_cache(maxsize=2048)
def _compile(
    source: str, role: _Role, new: Type, old: Type, features: CelFeatures
) -> tuple[Checked | None, str]:
    try:
        checked = check(source, {"self": new, "oldSelf": old}, features)
    except CompileError as error:
        return None, f"{role.not_compiled}: {error}"
    if checked.result != role.result:
        return None, role.wrong_result
    if fault := preparation_fault(checked):
        return checked, f"{role.not_prepared}: {fault}"
    return checked, ""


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
