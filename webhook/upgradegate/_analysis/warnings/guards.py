"""Rules that end in an error, such as "no such key", where they read what may be absent.

An error is no fault where the object would be refused even with a guard, where the test asks for
the field, or where nobody wants the object: one with no `spec`, or with an empty list item. Where
the rule only seems to demand the field, the warning has a code that is off by default.

A guard can void a rule, and only the author knows what an absent field means. So the hint puts
`required` and `default` first, unless the rule only asks whether the field is set or has changed.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise, takewhile
from operator import attrgetter
from typing import Any

from upgradegate._analysis.codes import CrdWarningCode
from upgradegate._analysis.rules import (
    AND,
    COMPARISONS,
    IF,
    OR,
    Condition,
    Read,
    is_call,
    is_has,
    reads_of,
)
from upgradegate._analysis.specs import requiring_spec
from upgradegate._analysis.steps import Witness, replay
from upgradegate._analysis.warnings.sites import (
    CrdWarning,
    Example,
    Site,
    Suspicion,
)
from upgradegate._kube.cel import Call, Comprehension, Literal, Node, Token, children, tokenize
from upgradegate._kube.objects import DataPath, JsonObject
from upgradegate._schema.errors import ROOT
from upgradegate._schema.tree import RULES, Schema
from upgradegate._schema.write import ABSENT, Formats, check_openapi, check_rules

_ZEROS = {"string": "", "integer": 0, "number": 0.0, "boolean": False}
_DEMANDS = re.compile(
    r"requir|needs|missing|(not be|non-?) ?empty"
    r"|must (be )?(set|specif|provid|defin|present|have|contain)",
    re.I,
)
_FIELD_GUARD = re.compile(r"has\((?!oldSelf\b)(?:self\.)?(.+)\)")
# A rule with no fault uses up all of these steps, and a far higher limit finds few more faults.
_STEPS = 400

# What a condition is to give where a field that it reads is absent.
_AnswerIfAbsent = Callable[[Condition, Sequence[Read]], bool]


def suspects(site: Site, index: int, reads: Sequence[Read]) -> Iterator[Suspicion]:
    entry = site.node.rules[index]
    unguarded = _unguarded(reads)
    gaps = sorted({guard for read in unguarded for guard in read.missing_guards})
    if all(gap.endswith(".spec)") for gap in gaps):
        return
    rule = entry["rule"]
    code = CrdWarningCode.UNGUARDED_FIELD
    rewrites = _rewrites(rule, reads, [_as_if_empty, _in_favour])
    if _is_discriminator(site.node, unguarded) or _is_the_content(site, gaps):
        code = CrdWarningCode.DEMANDED_FIELD
    elif _seems_to_demand(entry, reads, gaps):
        # Even so, it is a fault to refuse an absent field where an empty one would pass.
        milder = _rewrites(rule, reads, [_as_if_empty])
        if milder and not _refuses_empty(unguarded):
            rewrites = milder
        else:
            code = CrdWarningCode.DEMANDED_FIELD
    if rewrites:
        examine = partial(_examine, site, index, reads, rewrites, code)
        path, unsaid = site.rule_path(index), " ".join([*rule.split(), *gaps])
        yield Suspicion(code, tuple(rewrites), path, examine, unsaid)


def _rewrites(
    rule: str, reads: Sequence[Read], answers: Sequence[_AnswerIfAbsent]
) -> dict[str, str]:
    """Each guarded form of the rule, with the form whose guards give the opposite answers."""
    unguarded = _unguarded(reads)
    exposed = _sharing_a_gap(reads, unguarded)
    return {
        _guarded(rule, unguarded, answer): _guarded(rule, exposed, answer, against=True)
        for answer in answers
        if any(_can_help(test, own, answer) for test, own in _by_test(unguarded).items())
    }


def _seems_to_demand(entry: JsonObject, reads: Sequence[Read], gaps: Sequence[str]) -> bool:
    """Whether the message asks for a field, or the rule tests only one, or spares only others."""
    is_alone = all(gaps == [f"has({read.value.spelling})"] for read in reads)
    has_fallback = all(_has_fallback(test.node) for test in _by_test(_unguarded(reads)))
    return is_alone or has_fallback or bool(_DEMANDS.search(entry.get("message") or ""))


def _refuses_empty(unguarded: Sequence[Read]) -> bool:
    tests = _by_test(unguarded).items()
    return any(test.is_decisive and test.wanted != _as_if_empty(test, own) for test, own in tests)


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


def _unguarded(reads: Sequence[Read]) -> list[Read]:
    paired = {f"has({read.value.spelling})" for read in reads if _is_paired(read)}
    return [read for read in reads if _lacks_guard(read, paired)]


def _is_paired(read: Read) -> bool:
    """Whether this is a `has()` that stands in a comparison."""
    return is_has(read.node) and read.test.wanted is None and not read.test.joined_by


def _lacks_guard(read: Read, paired: set[str]) -> bool:
    """Return whether the read can meet an absent field."""
    # Below `has(self.a) == has(oldSelf.a)`, a guard of one of the two is a guard of the other.
    is_old = read.value.spelling.startswith("oldSelf")
    own, other = ("(oldSelf", "(self") if is_old else ("(self", "(oldSelf")
    twins = (guard.replace(own, other, 1) for guard in read.missing_guards)
    return not all(twin in paired and twin in read.known for twin in twins)


def _sharing_a_gap(reads: Sequence[Read], unguarded: Sequence[Read]) -> list[Read]:
    """Return the reads that need a guard which some unguarded read lacks."""
    # With the opposite guards, a test no longer shields the reads after it.
    gaps = {guard for read in unguarded for guard in read.missing_guards}
    nodes = {read.node for read in unguarded}
    return [
        read if read.node in nodes else read._replace(missing_guards=read.value.needs)
        for read in reads
        if gaps.intersection(read.value.needs) and not is_has(read.node)
    ]


def _by_test(reads: Sequence[Read]) -> dict[Condition, list[Read]]:
    found: dict[Condition, list[Read]] = {}
    for read in reads:
        found.setdefault(read.test, []).append(read)
    return found


def _can_help(test: Condition, reads: Sequence[Read], answer: _AnswerIfAbsent) -> bool:
    """Return whether a guard with this answer lets more pass than the error does."""
    return test.wanted in (None, answer(test, reads)) or _compares_unguarded_pair(test, reads)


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
        for test, own in _by_test(_unguarded(reads)).items()
        if is_demanded or not (_asks_if_set(test.node) or _compares_unguarded_pair(test, own))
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
    changes: JsonObject = {RULES: [_reading_zeros(node, entry) for entry in node.rules]}
    if not node.parent:
        changes["required"] = requiring_spec(node.raw).get("required")
    elif node.keyword == "items" and node.properties:
        changes["minProperties"] = node.raw.get("minProperties") or 1
    return site.changed(changes)


def _reading_zeros(node: Schema, entry: JsonObject) -> JsonObject:
    unguarded = _unguarded(reads_of(node, entry))
    return entry | {"rule": _guarded(entry["rule"], unguarded, _as_if_empty)}


def _as_if_empty(test: Condition, reads: Sequence[Read]) -> bool:
    """The test's answer for a zero value, which is what a Go client leaves out."""
    match test.node:
        case Comprehension(macro="all"):
            return True
        case Call(function=function) if _compares_with_null(test.node):
            return function == "_==_"
        case Call(function=function, args=[left, right]) if function in COMPARISONS:
            with suppress(LookupError, TypeError):
                return bool(COMPARISONS[function](_zero(left, reads), _zero(right, reads)))
            return function == "_!=_"
    return False


def _zero(node: Node, reads: Sequence[Read]) -> Any:
    if isinstance(node, Literal):
        return node.value
    if is_call(node, "size"):
        return 0
    types = {read.node: read.value.declared.node.type for read in reads}
    return _ZEROS[types[node]]


def _in_favour(test: Condition, reads: Sequence[Read]) -> bool:
    """The answer that lets the rule pass, unless the test is there to ask for the field.

    `self.kind != 'A' || self.mode == 'B'` asks for a mode, and `self.port > 80` asks for no port.
    """
    is_optional = (test.is_decisive or _limits_a_value(test.node)) and not _asks_for_a_value(test)
    is_on_presence = is_has(test.node) or _compares_with_null(test.node)
    if test.wanted is None or not is_optional or is_on_presence or _compares_with_old(test):
        return _as_if_empty(test, reads)
    return test.wanted


def _asks_for_a_value(test: Condition) -> bool:
    """Return whether the test is like `self.group == 'a'`, or like a bare `self.port > 0`."""
    match test.node:
        case Call(function="_==_", args=[_, Literal()] | [Literal(), _]):
            return bool(test.wanted)
        case (
            Call(function="_>_", args=[_, Literal(value=0)])
            | Call(function="_<_", args=[Literal(value=0), _])
        ):
            return bool(test.wanted) and test.is_decisive
    return False


def _compares_with_null(node: Node) -> bool:
    """Return whether it is like `self.a != null`, which a Go author writes for `has(self.a)`."""
    is_null = (isinstance(each, Literal) and each.value is None for each in children(node))
    return is_call(node, "_==_", "_!=_") and any(is_null)


def _limits_a_value(node: Node) -> bool:
    match node:
        case Call(function="_>_" | "_>=_" | "_!=_", args=[Call(function="size"), Literal()]):
            return False
        case Call(function="_<_" | "_<=_" | "_!=_", args=[Literal(), Call(function="size")]):
            return False
        case Call(function=function):
            return function not in ("_==_", "_!=_", "@in")
    return False


def _compares_with_old(test: Condition) -> bool:
    return is_call(test.node, "_==_") and "oldSelf" in map(_first_name, children(test.node))


def _compares_unguarded_pair(test: Condition, reads: Sequence[Read]) -> bool:
    """Whether the test is `self.a == oldSelf.a`, with a guard on neither."""
    return len(reads) == 2 and _compares_with_old(test)


def _first_name(node: Node) -> str:
    return _first_name(below[0]) if (below := children(node)) else getattr(node, "name", "")


def _guarded(
    source: str, reads: Sequence[Read], answer: _AnswerIfAbsent, *, against: bool = False
) -> str:
    """The rule, with each test giving `answer` where what it reads is absent.

    With `against`, each test in which that answer can help gives the opposite.
    """
    insertions = []
    for test, own in _by_test(reads).items():
        start, end = span_of(source, test.node)
        before, after = _guard(
            test, own, answer(test, own), against and _can_help(test, own, answer)
        )
        # Of two tests that start together, the longer opens first.
        insertions += [(start, -end, before), (end, -len(source) - start, after)]
    for offset, _, text in sorted(insertions, reverse=True):
        source = f"{source[:offset]}{text}{source[offset:]}"
    return source


def _guard(
    test: Condition, reads: Sequence[Read], answer: bool, is_opposite: bool
) -> tuple[str, str]:
    """What goes before the test, and after it."""
    guards = list(dict.fromkeys(guard for read in reads for guard in read.missing_guards))
    sides = [" && ".join(read.missing_guards) for read in reads]
    if _compares_unguarded_pair(test, reads):
        one, other = (f"({side})" if " " in side else side for side in sides)
        return f"({' && '.join(guards)} ? ", f" : {one} {'!=' if is_opposite else '=='} {other})"
    if answer != is_opposite:
        negated = (f"!({guard})" if " " in guard else f"!{guard}" for guard in guards)
        before, joiner = "".join(f"{each} || " for each in negated), OR
    else:
        before, joiner = "".join(f"{guard} && " for guard in guards), AND
    stands_alone = test.joined_by == joiner or (not test.joined_by and test.wanted is not None)
    return (before, "") if stands_alone else (f"({before}", ")")


_DEPTH = {**dict.fromkeys("([{", 1), **dict.fromkeys(")]}", -1)}


@lru_cache(maxsize=16)
def _tokens(source: str) -> list[Token]:
    return tokenize(source)[0]


def on_one_line(source: str) -> str:
    """Return a rule on one line, without its comments, which would swallow the rest."""
    tokens = _tokens(source)
    return "".join(
        token.text + " " * (token.offset + len(token.text) < following.offset)
        for token, following in pairwise(tokens)
    ).rstrip()


def span_of(source: str, node: Node) -> tuple[int, int]:
    """Where the node's text starts and ends. The tree has only one offset for each node."""
    tokens = _tokens(source)
    offsets, nodes = [], [node]
    for each in nodes:
        offsets.append(each.offset)
        nodes += children(each)
    first = bisect_left(tokens, min(offsets), key=attrgetter("offset"))
    last = bisect_right(tokens, max(offsets), key=attrgetter("offset")) - 1
    first -= tokens[first].kind == "("
    last += tokens[last].kind in (".", "-")
    depth = 0
    for token in tokens[first : last + 1]:
        depth += _DEPTH.get(token.kind, 0)
        if depth < 0:
            first, depth = first - 1, 0
    while depth:
        last += 1
        depth += _DEPTH.get(tokens[last].kind, 0)
    return tokens[first].offset, tokens[last].offset + len(tokens[last].text)
