"""Rules that compare a field with a value that its enum lacks."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.messages import quoted
from upgradegate._analysis.rules import Read
from upgradegate._analysis.warnings.sites import CrdWarning, Example, Site, Suspicion
from upgradegate._kube.cel import Call, ListLiteral, Literal, Node, children
from upgradegate._kube.files import closest
from upgradegate._schema.tree import RULES


def suspects(site: Site, index: int, reads: Sequence[Read]) -> Iterator[Suspicion]:
    """Yield each literal that a rule compares with a field whose enum lacks it."""
    # An empty string stands for no value, and a stored object may hold a value of the past.
    source, seen = site.node.rules[index]["rule"], {""}
    for read in reads:
        choices = read.value.declared.node.raw.get("enum")
        if not choices or read.value.spelling.startswith("oldSelf"):
            continue
        for value in _compared_with(read):
            if type(value) is str and value not in (*choices, *seen):
                seen.add(value)
                examine = partial(_examine, site, index, read, value)
                yield Suspicion(
                    CrdWarningCode.VALUE_NOT_IN_ENUM,
                    (source, value),
                    site.rule_path(index),
                    examine,
                )


def _compared_with(read: Read) -> list[object]:
    """The literals, less one that `orValue` gives for an absent field."""
    test = read.test.node
    if not isinstance(test, Call) or test.function not in ("_==_", "_!=_", "@in"):
        return []
    for side, other in permutations(test.args):
        if side is read.node:
            return _literals(other)
        if isinstance(side, Call) and side.function == "orValue" and side.target is read.node:
            return [each for each in _literals(other) if each not in _literals(side.args[0])]
    return []


def _literals(node: Node) -> list[object]:
    nodes = children(node) if isinstance(node, ListLiteral) else [node]
    return [each.value for each in nodes if isinstance(each, Literal)]


def _examine(site: Site, index: int, read: Read, value: str) -> CrdWarning:
    node, source = read.value.declared.node, site.node.rules[index]["rule"]
    choices = [each for each in node.raw["enum"] if type(each) is str]
    shown = quoted(value)
    hint = f"add {shown} to the enum of {read.value.spelling}, or drop the comparison"
    example = None
    if close := closest(value, choices):
        meant = quoted(close)
        hint = f"write {meant} in place of {shown}"
        hint += f", or add {shown} to the enum" * (close.lower() != value.lower())
        corrected = re.sub(f"(['\"]){re.escape(value)}\\1", lambda _: meant, source)
        example = _difference(site, site.with_rule(index, corrected), index)
    if not example:
        field = Site(site.search, node)
        example = field.refused_unlike(field.changed({"enum": [value], "default": None}), value)
    return CrdWarning(
        f"the rule compares {read.value.spelling} with {shown}, which its enum lacks",
        hint,
        example,
    )


def _difference(site: Site, changed: Site, index: int) -> Example | None:
    """Writes on which the rule and the corrected rule disagree."""
    if example := site.accepted_despite(changed, RULES, index):
        return example
    rule = site.constraint(RULES, index)
    witness = rule and site.search.breaking(rule, accepted_by=changed.search.resource)
    return Example(witness) if witness else None
