"""Rules that are one slip away from a given rule, and the condition under which two disagree.

One object that passes a rule and one that breaks it say little about a rule of several clauses.
Objects that tell it from each of its variants make every clause, bound and listed value matter.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from upgradegate._analysis.rules import (
    AND,
    IF,
    NOT,
    OR,
    QUANTIFIERS,
    is_call,
    is_condition,
    reads_old_self,
    syntax_tree,
    within,
)
from upgradegate._kube.cel import Call, Comprehension, ListLiteral, Literal, Node

NEVER = Literal(0, False)
_ALWAYS = Literal(0, True)
_UNCHANGED = syntax_tree("self == oldSelf")
_MOST_VARIANTS = 120
_NEAR_FUNCTIONS = {
    "_<_": ("_<=_", "_!=_"),
    "_<=_": ("_<_", "_==_"),
    "_>_": ("_>=_", "_!=_"),
    "_>=_": ("_>_", "_==_"),
    "startsWith": ("contains",),
    "endsWith": ("contains",),
}
_NEAR_FOR_NUMBERS = {"_==_": ("_<=_", "_>=_"), "_!=_": ("_<_", "_>_")}
_NEAR_MACROS = {"all": "exists", "exists": "all", "exists_one": "exists"}


def variants_of(rule: Node) -> list[Node]:
    """Return the rule's variants. The first is NEVER, which any value that passes tells it from."""
    variants: list[Node] = [NEVER, *[_UNCHANGED] * reads_old_self(rule)]
    try:
        changed = islice(_changed(rule, is_test=True), _MOST_VARIANTS)
        return variants + [each for each in changed if not isinstance(each, Literal)]
    except RecursionError:
        return variants


def _changed(part: Node, *, is_test: bool) -> Iterator[Node]:
    """Yield the part with one change in it. `is_test` says that it is true or false."""
    if isinstance(part, Literal):
        yield from [Literal(0, not part.value)] if is_test else ()
    elif (is_test or is_condition(part)) and not is_call(part, AND, OR, NOT, IF):
        yield from (NEVER, _ALWAYS)
    match part:
        case Call():
            yield from _changed_call(part, is_test=is_test)
        case ListLiteral(elements=elements) if elements[1:]:
            for index in range(len(elements)):
                yield replace(part, elements=[*elements[:index], *elements[index + 1 :]])
        case Comprehension():
            yield from _changed_macro(part, is_test=is_test)


def _changed_call(call: Call, *, is_test: bool) -> Iterator[Node]:
    functions = _NEAR_FUNCTIONS.get(call.function, ())
    if any(_is_whole_number(each) or is_call(each, "size") for each in call.args):
        functions += _NEAR_FOR_NUMBERS.get(call.function, ())
    yield from (replace(call, function=function) for function in functions)
    for index, argument in enumerate(call.args):
        takes_test = is_call(call, AND, OR, NOT) or (call.function == IF and (is_test or not index))
        for each in (*_near_literals(call, argument), *_changed(argument, is_test=takes_test)):
            yield replace(call, args=[*call.args[:index], each, *call.args[index + 1 :]])
    if call.target:
        yield from (replace(call, target=each) for each in _changed(call.target, is_test=False))


def _changed_macro(macro: Comprehension, *, is_test: bool) -> Iterator[Node]:
    if macro.macro == "bind":
        yield from (replace(macro, result=each) for each in _changed(macro.result, is_test=is_test))
        yield from (replace(macro, initial=each) for each in _changed(macro.initial, is_test=False))
        return
    if macro.predicate:
        for each in _changed(macro.predicate, is_test=True):
            yield replace(macro, predicate=each)
    if macro.macro in _NEAR_MACROS:
        yield replace(macro, macro=_NEAR_MACROS[macro.macro])
    yield from (replace(macro, range=each) for each in _changed(macro.range, is_test=False))


def _near_literals(call: Call, argument: Node) -> Iterator[Node]:
    match argument:
        case Literal(value=int(limit)) if _is_whole_number(argument) and is_condition(call):
            yield from (Literal(0, limit + step) for step in (1, -1) if abs(limit + step) < 2**63)
        case Literal(value=str(pattern)) if call.function == "matches":
            unanchored = (pattern.removeprefix("^"), pattern.removesuffix("$"))
            yield from (Literal(0, each) for each in unanchored if each != pattern)


def _is_whole_number(part: Node) -> bool:
    return isinstance(part, Literal) and type(part.value) is int


def guides_to(rule: Node, variant: Node) -> list[Node]:
    """Return conditions under which the two may disagree, the likeliest first."""
    guides = (_disagreement(rule, variant, heeds_later=each) for each in (True, False))
    return list({len(list(within(guide))): guide for guide in guides}.values())


def _disagreement(rule: Node, variant: Node, *, heeds_later: bool) -> Node:
    """Return a condition under which the change in `variant` is reached and has an effect.

    It is a guide for the search, and no proof. With `heeds_later`, the clauses after the change
    must not hide it either. That cannot be asked where the change is to their guard.
    """

    def below(part: Node, changed: Node) -> Node:
        match part, changed:
            case Call(), Call() if is_call(part, AND, OR, NOT, IF) and is_call(
                changed, part.function
            ):
                sides = zip(part.args, changed.args, strict=True)
                index = next((at for at, (old, new) in enumerate(sides) if old is not new), 0)
                inner = below(part.args[index], changed.args[index])
                context = _lets_through(part, index) if index or heeds_later else None
                if context is None:
                    return inner
                return Call(0, AND, [context, inner] if index else [inner, context])
            case Comprehension(predicate=old), Comprehension(predicate=new) if (
                old and new and old is not new and changed.macro in QUANTIFIERS
            ):
                return replace(part, macro="exists", predicate=below(old, new))
        return _either(part, changed)

    is_whole = variant in (NEVER, _UNCHANGED)
    return _either(rule, variant) if is_whole else below(rule, variant)


def _lets_through(call: Call, index: int) -> Node | None:
    """Return what the other arguments must meet for the one at `index` to decide the call."""
    if call.function == NOT:
        return None
    if call.function == IF:
        condition, then, otherwise = call.args
        return (_either(then, otherwise), condition, _negated(condition))[index]
    other = call.args[1 - index]
    return other if call.function == AND else _negated(other)


def _either(one: Node, other: Node) -> Node:
    """Return the condition that exactly one of two holds."""
    for constant, rest in ((one, other), (other, one)):
        if isinstance(constant, Literal):
            return _negated(rest) if constant.value else rest
    only_one, only_other = [one, _negated(other)], [other, _negated(one)]
    return Call(0, OR, [Call(0, AND, only_one), Call(0, AND, only_other)])


def _negated(condition: Node) -> Node:
    return Call(0, NOT, [condition])
