"""Transition rules that can be escaped: the server runs none on a value that was or is absent.

What looks deliberate is left out: removing a list item, a map entry or a deprecated field, a rule
on presence alone, `self == oldSelf || valid`, and a field whose message or description says that
it "may be cleared". In `status`, only `self == oldSelf` on an optional field counts.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.messages import field_name
from upgradegate._analysis.rules import (
    OR,
    Read,
    is_presence_test,
    is_unchanged_test,
    syntax_tree,
    terms_of,
)
from upgradegate._analysis.steps import Witness, send
from upgradegate._analysis.warnings.sites import (
    CrdWarning,
    Example,
    Site,
    Suspicion,
    description_of,
    is_deprecated,
    replaced,
)
from upgradegate._kube.cel import Node
from upgradegate._kube.objects import DataPath, JsonObject, value_at
from upgradegate._schema.declarations import escape
from upgradegate._schema.tree import RULES, Schema

_MAY_BE_REMOVED = re.compile(
    r"\b(may|can) (only |later )?be (\w+ (or|and) )?(cleared|removed|unset)"
    r"|(?<!not )(?<!never )\b(clear|remove|unset) (it|th(is|e) field) to\b",
    re.I,
)
_PROMISE = re.compile(r"immutable|can(not|'t) be (changed|updated|modified)", re.I)


def suspects(site: Site, index: int, reads: Sequence[Read]) -> Iterator[Suspicion]:
    entry = site.node.rules[index]
    if entry.get("optionalOldSelf") or not _holds_a_value(syntax_tree(entry["rule"]), reads):
        return
    removable = [each for each in _fields_up(site.node) if _is_removable(each)]
    if site.is_in_a_status:
        # Its one writer is a controller, which clears no parent to get around its own rule.
        removable = [each for each in removable if each is site.node and _is_immutable(each)]
    is_meant = bool(_MAY_BE_REMOVED.search(entry.get("message") or ""))
    is_meant = is_meant or is_deprecated(site.node)
    # Whatever is added above a documented way out would close it.
    removable = list(takewhile(lambda each: not _is_way_out(each), removable))
    if removable and not is_meant and not any(map(_is_immutable, site.node.lineage()[:-1])):
        path, rule = site.rule_path(index), " ".join(entry["rule"].split())
        held = None if _holds_only_parts(site.node, reads) else site.node
        codes = {each: _code(each, held) for each in removable}
        for code in dict.fromkeys(codes.values()):
            examine = partial(_examine, site, index, codes, code)
            yield Suspicion(code, field_name(removable[0]), path, examine, rule, _rank(site.node))


def _is_way_out(node: Schema) -> bool:
    """Whether the description offers removal. There, "may be unset" only means optional."""
    offers = _MAY_BE_REMOVED.finditer(" ".join(description_of(node).split()))
    return any(offer[0].lower() != "may be unset" for offer in offers)


def _holds_only_parts(node: Schema, reads: Sequence[Read]) -> bool:
    """Whether the rule is about fields within the node, which is then their parent."""
    parts = (read.value.declared.node for read in reads)
    has_parts = any(part is not node and part.keyword == "properties" for part in parts)
    return has_parts and not any(is_unchanged_test(read.test.node) for read in reads)


def _rank(node: Schema) -> tuple[int, ...]:
    """First a text, which mostly names something; then a field near the top, said to be fixed."""
    is_promised = bool(_PROMISE.search(description_of(node)))
    return node.type != "string", len(node.lineage()), not is_promised


def _code(removed: Schema, held: Schema | None) -> CrdWarningCode:
    """A field is lost by a slip. Who removes its parent, or all of `spec`, mostly means to."""
    if field_name(removed) == "spec":
        return CrdWarningCode.ESCAPABLE_BY_SPEC
    if removed is held:
        return CrdWarningCode.ESCAPABLE_RULE
    return CrdWarningCode.ESCAPABLE_BY_PARENT


def _is_immutable(node: Schema) -> bool:
    """Return whether a rule keeps the node, and so all below it, from changing."""
    return any(is_unchanged_test(syntax_tree(entry["rule"])) for entry in node.rules)


def _holds_a_value(rule: Node, reads: Sequence[Read]) -> bool:
    """Return whether the rule limits how a value may change."""
    # Not a rule on presence alone, nor `self == oldSelf || valid`, which spares old values.
    old = [read for read in reads if read.value.spelling.startswith("oldSelf")]
    if len(old) == 1 and rule is not old[0].test.node and is_unchanged_test(old[0].test.node):
        return old[0].test.node not in terms_of(OR, rule)
    return any(not is_presence_test(read.test.node) for read in old)


def _fields_up(node: Schema) -> list[Schema]:
    """The node and its parents, up to a list or a map: to remove an item is to mean it."""
    fields = []
    while node.keyword == "properties" and node.parent and escape(node.key):
        fields.append(node)
        node = node.parent
    return fields


def _is_removable(node: Schema) -> bool:
    required = node.parent is not None and node.key in (node.parent.raw.get("required") or ())
    return node.nullable or not (required or node.is_resource_field)


def _examine(
    site: Site, index: int, removable: dict[Schema, CrdWarningCode], code: CrdWarningCode
) -> CrdWarning | None:
    """Return a warning if the smallest removal that escapes the rule has this code."""
    rule = site.constraint(RULES, index)
    direct = rule and site.search.breaking(rule)
    if not rule or not direct:
        return None
    errors = direct[-1].result.errors
    place = next(error.path.parts for error in errors if error.constraint == rule.location)
    for node in removable:
        if witness := _detour(site, direct, place[: len(node.lineage()) - 1], node):
            if removable[node] is not code:
                return None
            is_own = code is CrdWarningCode.ESCAPABLE_RULE
            what = "the field" if is_own else field_name(node)
            is_parent = code is CrdWarningCode.ESCAPABLE_BY_PARENT
            return CrdWarning(
                f"the rule can be escaped by removing {what} and setting it again",
                f"if nobody should remove {what} once it is set, " * is_parent + _hint(node),
                Example(witness),
                # An author marks one optional field after another in the same way.
                cause=what,
            )
    return None


def _detour(site: Site, direct: Witness, path: DataPath, node: Schema) -> Witness | None:
    """The refused write once more, after a write that removes what is at the path."""
    steps, refused = list(direct), direct[-1]
    for obj in (_without(refused.object, path, node), refused.object):
        steps.append(send(site.search.resource, refused.write, obj, steps))
        if not steps[-1].accepted:
            return None
    return steps


def _without(obj: JsonObject, path: DataPath, node: Schema) -> Any:
    holder = value_at(obj, path[:-1])
    if type(holder) is not dict:
        return obj
    rest = {key: value for key, value in holder.items() if key != path[-1]}
    return replaced(obj, path[:-1], rest | {path[-1]: None} if node.nullable else rest)


def _hint(removed: Schema) -> str:
    """Word the rule that closes the gap, on a parent that cannot itself be removed."""
    fields = _fields_up(removed)
    while fields[1:] and not _is_removable(fields[-1]):
        fields.pop()
    names = [escape(each.key) for each in reversed(fields)]
    holder = field_name(fields[-1].lineage()[-2]) or "the root of the schema"
    near = f"!has(oldSelf.{names[-1]}) || has(self.{names[-1]})"
    if len(names) == 1:
        return f"add the rule `{near}` to {holder}"
    chain = "".join(f".?{each}" for each in names)
    far = f"add the rule `!oldSelf{chain}.hasValue() || self{chain}.hasValue()` to {holder}"
    if (parent := field_name(fields[1])) == "spec":
        return far
    return f"if {parent} may be removed whole, give it the rule `{near}`; otherwise {far}"
