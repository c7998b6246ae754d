"""The reads of a rule that can meet an absent field, and the rule with guards on them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from upgradegate._analysis.rules import (
    AND,
    COMPARISONS,
    OR,
    Condition,
    Read,
    is_call,
    is_has,
    reads_of,
)
from upgradegate._analysis.warnings.rule_text import span_of
from upgradegate._kube.cel import Call, Comprehension, Literal, Node, children
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.tree import Schema

_ZEROS = {"string": "", "integer": 0, "number": 0.0, "boolean": False}

# What a condition is to give where a field that it reads is absent.
_AnswerIfAbsent = Callable[[Condition, Sequence[Read]], bool]


def guarded_forms(
    rule: str, reads: Sequence[Read], answers: Sequence[_AnswerIfAbsent]
) -> dict[str, str]:
    """Each guarded form of the rule, with the form whose guards give the opposite answers."""
    unguarded = unguarded_reads(reads)
    exposed = _sharing_a_gap(reads, unguarded)
    return {
        _guarded(rule, unguarded, answer): _guarded(rule, exposed, answer, against=True)
        for answer in answers
        if any(_can_help(test, own, answer) for test, own in by_test(unguarded).items())
    }


def unguarded_reads(reads: Sequence[Read]) -> list[Read]:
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


def by_test(reads: Sequence[Read]) -> dict[Condition, list[Read]]:
    found: dict[Condition, list[Read]] = {}
    for read in reads:
        found.setdefault(read.test, []).append(read)
    return found


def _can_help(test: Condition, reads: Sequence[Read], answer: _AnswerIfAbsent) -> bool:
    """Return whether a guard with this answer lets more pass than the error does."""
    return test.wanted in (None, answer(test, reads)) or compares_unguarded_pair(test, reads)


def reading_zeros(node: Schema, entry: JsonObject) -> JsonObject:
    unguarded = unguarded_reads(reads_of(node, entry))
    return entry | {"rule": _guarded(entry["rule"], unguarded, as_if_empty)}


def as_if_empty(test: Condition, reads: Sequence[Read]) -> bool:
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


def in_favour(test: Condition, reads: Sequence[Read]) -> bool:
    """The answer that lets the rule pass, unless the test is there to ask for the field.

    `self.kind != 'A' || self.mode == 'B'` asks for a mode, and `self.port > 80` asks for no port.
    """
    is_optional = (test.is_decisive or _limits_a_value(test.node)) and not _asks_for_a_value(test)
    is_on_presence = is_has(test.node) or _compares_with_null(test.node)
    if test.wanted is None or not is_optional or is_on_presence or _compares_with_old(test):
        return as_if_empty(test, reads)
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


def compares_unguarded_pair(test: Condition, reads: Sequence[Read]) -> bool:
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
    for test, own in by_test(reads).items():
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
    if compares_unguarded_pair(test, reads):
        one, other = (f"({side})" if " " in side else side for side in sides)
        return f"({' && '.join(guards)} ? ", f" : {one} {'!=' if is_opposite else '=='} {other})"
    if answer != is_opposite:
        negated = (f"!({guard})" if " " in guard else f"!{guard}" for guard in guards)
        before, joiner = "".join(f"{each} || " for each in negated), OR
    else:
        before, joiner = "".join(f"{guard} && " for guard in guards), AND
    stands_alone = test.joined_by == joiner or (not test.joined_by and test.wanted is not None)
    return (before, "") if stands_alone else (f"({before}", ")")
