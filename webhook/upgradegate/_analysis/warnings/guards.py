"""Rules that end in an error, such as "no such key", where they read what may be absent.

An error is no fault where the object would be refused even with a guard, where the test asks for
the field, or where nobody wants the object: one with no `spec`, or with an empty list item. Where
the rule only seems to demand the field, the warning has a code that is off by default.

A guard can void a rule, and only the author knows what an absent field means. So the hint puts
`required` and `default` first, unless the rule only asks whether the field is set or has changed.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile

from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.rules import (
    COMPARISONS,
    IF,
    Read,
    is_call,
    is_has,
)
from upgradegate._analysis.specs import requiring_spec
from upgradegate._analysis.steps import Witness, replay
from upgradegate._analysis.warnings.guarding import (
    as_if_empty,
    by_test,
    compares_unguarded_pair,
    guarded_forms,
    in_favour,
    reading_zeros,
    unguarded_reads,
)
from upgradegate._analysis.warnings.rule_text import on_one_line
from upgradegate._analysis.warnings.sites import (
    CrdWarning,
    Example,
    Site,
    Suspicion,
)
from upgradegate._kube.cel import Call, Literal, Node, children
from upgradegate._kube.objects import DataPath, JsonObject
from upgradegate._schema.errors import ROOT
from upgradegate._schema.tree import RULES, Schema
from upgradegate._schema.write import ABSENT, Formats, check_openapi, check_rules

_DEMANDS = re.compile(
    r"requir|needs|missing|(not be|non-?) ?empty"
    r"|must (be )?(set|specif|provid|defin|present|have|contain)",
    re.I,
)
_FIELD_GUARD = re.compile(r"has\((?!oldSelf\b)(?:self\.)?(.+)\)")
# A rule with no fault uses up all of these steps, and a far higher limit finds few more faults.
_STEPS = 400


def suspects(site: Site, index: int, reads: Sequence[Read]) -> Iterator[Suspicion]:
    entry = site.node.rules[index]
    unguarded = unguarded_reads(reads)
    gaps = sorted({guard for read in unguarded for guard in read.missing_guards})
    if all(gap.endswith(".spec)") for gap in gaps):
        return
    rule = entry["rule"]
    code = CrdWarningCode.UNGUARDED_FIELD
    rewrites = guarded_forms(rule, reads, [as_if_empty, in_favour])
    if _is_discriminator(site.node, unguarded) or _is_the_content(site, gaps):
        code = CrdWarningCode.DEMANDED_FIELD
    elif _seems_to_demand(entry, reads, gaps):
        # Even so, it is a fault to refuse an absent field where an empty one would pass.
        milder = guarded_forms(rule, reads, [as_if_empty])
        if milder and not _refuses_empty(unguarded):
            rewrites = milder
        else:
            code = CrdWarningCode.DEMANDED_FIELD
    if rewrites:
        examine = partial(_examine, site, index, reads, rewrites, code)
        path, unsaid = site.rule_path(index), " ".join([*rule.split(), *gaps])
        yield Suspicion(code, tuple(rewrites), path, examine, unsaid)


def _seems_to_demand(entry: JsonObject, reads: Sequence[Read], gaps: Sequence[str]) -> bool:
    """Whether the message asks for a field, or the rule tests only one, or spares only others."""
    is_alone = all(gaps == [f"has({read.value.spelling})"] for read in reads)
    has_fallback = all(_has_fallback(test.node) for test in by_test(unguarded_reads(reads)))
    return is_alone or has_fallback or bool(_DEMANDS.search(entry.get("message") or ""))


def _refuses_empty(unguarded: Sequence[Read]) -> bool:
    tests = by_test(unguarded).items()
    return any(test.is_decisive and test.wanted != as_if_empty(test, own) for test, own in tests)


def _has_fallback(node: Node) -> bool:
    """Whether it is like `self.a >= self.?b.orValue(1)`, whose author thought of absence."""
    sides = children(node) if is_call(node, *COMPARISONS) else ()
    return any(is_call(side, IF, "orValue") for side in sides)


def _is_discriminator(node: Schema, unguarded: Sequence[Read]) -> bool:
    """Whether all that may be absent is the enum that picks a member of a bare union."""
    members = {name.lower() for name in node.properties}
    fields = [read.value.declared.node for read in unguarded]
    return not node.raw.get("required") and all(
        field.parent is node
        and any(str(value).lower() in members for value in field.raw.get("enum") or ())
        for field in fields
    )


def _is_the_content(site: Site, gaps: Sequence[str]) -> bool:
    """Whether all that may be absent is a block that may not be empty, and nothing is required."""
    node = site.node
    block = next((it for key, it in node.properties.items() if gaps == [f"has(self.{key})"]), None)
    if not block or not block.properties or node.raw.get("required"):
        return False
    # With defaults, the server would not see an empty block.
    return all(each.default is None for each in block.properties.values()) and bool(
        check_openapi(block, {}, formats=Formats(site.release))
        or check_rules(block, {}, ABSENT, path=ROOT, version=site.release)
    )


def _examine(
    site: Site, index: int, reads: Sequence[Read], rewrites: dict[str, str], code: CrdWarningCode
) -> CrdWarning | None:
    """Return a warning if the rule's error refuses an object that the guarded rule accepts.

    Such an object breaks the opposite guards, and the search finds a broken rule far sooner than
    the one error among many that matters.
    """
    base = _without_other_errors(site)
    for source, opposite in rewrites.items():
        probe, changed = base.with_rule(index, opposite), base.with_rule(index, source)
        rule = probe.constraint(RULES, index)
        found = rule and probe.search.breaking(rule, changed.search.resource, steps=_STEPS)
        witness = replay(site.search.resource, found) if found else ()
        errors = witness[-1].result.errors if witness else []
        if any(rule and error.constraint == rule.location for error in errors):
            absent = errors[0].detail.partition(" evaluating rule")[0]
            return CrdWarning(
                "the rule reads what may be absent, and then refuses the object",
                f"{_other_mends(reads, code)}write the rule as `{on_one_line(source)}`",
                Example(witness, _fields_read(site.node, reads, witness)),
                # Several rules, in several kinds, often refuse the same omission.
                cause=absent,
            )
    return None


def _other_mends(reads: Sequence[Read], code: CrdWarningCode) -> str:
    """The start of a hint: what to do instead where a guard would let the wrong objects pass."""
    is_demanded = code is CrdWarningCode.DEMANDED_FIELD
    names = dict.fromkeys(
        f"`{field[1]}`"
        for test, own in by_test(unguarded_reads(reads)).items()
        if is_demanded or not (_asks_if_set(test.node) or compares_unguarded_pair(test, own))
        for read in own
        if read.value.declared.node.keyword == "properties"
        for field in map(_FIELD_GUARD.fullmatch, read.missing_guards)
        if field
    )
    if not names:
        return "if it may be absent, " * is_demanded
    return (
        f"if {' or '.join(names)} must always be set, make it `required`; if leaving it out stands "
        "for a value, make that its `default`; if the rule need not hold without it, "
    )


def _asks_if_set(node: Node) -> bool:
    """Whether it is like `has(self.a.b)`, `self.a == ''` or `size(self.a) > 0`."""
    match node:
        case Call(function="_==_" | "_!=_", args=[_, Literal(value="" | None)]):
            return True
        case Call(args=[Call(function="size"), Literal(value=0)]):
            return True
    return is_has(node)


def _fields_read(node: Schema, reads: Sequence[Read], witness: Witness) -> list[DataPath]:
    """Where in the witness's object the reads of the rule at `node` lie, up to any list or map."""
    depth = len(node.lineage())

    def path_of(read: Read) -> DataPath:
        steps = read.value.declared.node.lineage()[depth:]
        return tuple(each.key for each in takewhile(lambda it: it.keyword == "properties", steps))

    paths = dict.fromkeys(map(path_of, reads))
    holders = {path[:length] for path in paths for length in range(len(path))}
    place = witness[-1].result.errors[0].path.parts[: depth - 1]
    return [(*place, *path) for path in paths if path not in holders]


def _without_other_errors(site: Site) -> Site:
    """Guard every rule, so that no other error hides the one sought, and ask for some content."""
    node = site.node
    changes: JsonObject = {RULES: [reading_zeros(node, entry) for entry in node.rules]}
    if not node.parent:
        changes["required"] = requiring_spec(node.raw).get("required")
    elif node.keyword == "items" and node.properties:
        changes["minProperties"] = node.raw.get("minProperties") or 1
    return site.changed(changes)
