"""The fields that a rule reads, each with the tests that it lacks to be sure that they exist."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from upgradegate._analysis.rules.syntax import (
    AND,
    COMPARISONS,
    IF,
    NOT,
    is_call,
    is_comparison,
    is_has,
    syntax_tree,
    unfiltered,
)
from upgradegate._kube.cel import (
    RESERVED_WORDS,
    Call,
    Comprehension,
    Ident,
    Literal,
    Node,
    Select,
    children,
)
from upgradegate._kube.objects import JsonObject
from upgradegate._schema.declarations import Declaration
from upgradegate._schema.tree import RESOURCE_FIELDS, Schema

_MOST_INDEXES = 64


class ObjectPart(NamedTuple):
    """A part of the object. `guards` are the tests, as CEL, that all pass where it exists."""

    spelling: str
    declared: Declaration
    guards: tuple[str, ...] = ()
    guards_before_optional: tuple[str, ...] | None = None
    """After a `.?` nothing more can fail, so only these are needed."""

    @property
    def needs(self) -> tuple[str, ...]:
        before = self.guards_before_optional
        return self.guards if before is None else before


class Condition(NamedTuple):
    """The smallest part of a rule around a read that is true or false."""

    node: Node
    wanted: bool | None
    """The answer that helps the rule to pass, or None if that depends."""
    joined_by: str = ""
    is_decisive: bool = False
    """Whether the rule needs that answer whatever its other parts give."""


class Read(NamedTuple):
    node: Node
    value: ObjectPart
    test: Condition
    known: frozenset[str]
    """The guards that have passed wherever the read can matter."""
    missing_guards: tuple[str, ...] = ()


_Variables = Mapping[str, ObjectPart]


def reads_of(node: Schema, entry: JsonObject) -> list[Read]:
    declared = Declaration.of_rules_at(node)
    old = ObjectPart(
        "oldSelf", declared, guards_before_optional=() if entry.get("optionalOldSelf") else None
    )
    tree = syntax_tree(entry["rule"])
    scope = {"self": ObjectPart("self", declared), "oldSelf": old}
    return list(_reads(tree, scope, frozenset(), Condition(tree, True, is_decisive=True)))


def _reads(node: Node, scope: _Variables, known: frozenset[str], test: Condition) -> Iterator[Read]:
    if node is not test.node and (is_comparison(node) or is_has(node)):
        test = Condition(node, None)
    if value := _value(node, scope):
        missing = tuple(each for each in value.needs if each not in known)
        yield Read(node, value, test, known, missing)
        return
    wanted, is_decisive = (test.wanted, test.is_decisive) if node is test.node else (None, False)
    match node:
        case Call(function="_&&_" | "_||_", args=[left, right]):
            is_decisive &= wanted is (node.function == AND)
            # Either side can decide, even when the other ends in an error.
            for side, other in ((left, right), (right, left)):
                sure = _implied(other, node.function == AND, scope)
                # In `has(self.a.b) && has(self.a.c)`, neither side may trust the other for `a`.
                sure = known | (sure - _needs(other, scope) if side is left else sure)
                yield from _reads(
                    side, scope, sure, Condition(side, wanted, node.function, is_decisive)
                )
        case Call(function="!_", args=[operand]):
            opposite = None if wanted is None else not wanted
            yield from _reads(operand, scope, known, Condition(operand, opposite, NOT, is_decisive))
        case Call(function="_?_:_", args=[condition, *branches]):
            yield from _reads(condition, scope, known, Condition(condition, None, IF))
            for branch, answer in zip(branches, (True, False), strict=True):
                sure = known | _implied(condition, answer, scope)
                around = Condition(branch, wanted, IF) if node is test.node else test
                yield from _reads(branch, scope, sure, around)
        case Comprehension():
            yield from _reads_in_macro(node, scope, known, test)
        case Select(test_only=True) if holder := _value(node.operand, scope):
            yield from _reads(node.operand, scope, known, test)
            if tested := _field(holder, node.field):
                yield Read(node, tested, test, known)
        case _:
            for child in children(node):
                yield from _reads(child, scope, known, test)


def _reads_in_macro(
    macro: Comprehension, scope: _Variables, known: frozenset[str], test: Condition
) -> Iterator[Read]:
    names = [*macro.variables, macro.accumulator]
    inner = {name: value for name, value in scope.items() if name not in names}
    if macro.macro == "bind":
        yield from _reads(macro.initial, scope, known, test)
        return
    yield from _reads(macro.range, scope, known, test)
    whole = _value(unfiltered(macro.range), scope)
    elements = whole.declared.elements if whole else None
    if elements and (len(macro.variables) == 2 or elements.node.keyword == "items"):
        inner[macro.variables[-1]] = ObjectPart(macro.variables[-1], elements)
    if predicate := macro.predicate:
        wanted = test.wanted if macro is test.node and macro.macro in ("all", "exists") else None
        is_decisive = test.is_decisive and wanted is (macro.macro == "all")
        yield from _reads(predicate, inner, known, Condition(predicate, wanted, "", is_decisive))
        known |= _implied(predicate, True, inner)
    if macro.transform:
        for read in _reads(macro.transform, inner, known, test):
            # A guard around the whole macro could not name its variable.
            if read.test is test:
                value = read.value._replace(guards_before_optional=())
                yield read._replace(value=value, missing_guards=())
            else:
                yield read


def _needs(node: Node, scope: _Variables) -> set[str]:
    if value := _value(node, scope):
        return set(value.needs)
    return {guard for child in children(node) for guard in _needs(child, scope)}


def _implied(node: Node, answer: bool, scope: _Variables) -> frozenset[str]:
    """The guards that are sure to pass where the node gives this answer."""
    match node:
        case Call(function="!_", args=[operand]):
            return _implied(operand, not answer, scope)
        case Call(function="_&&_" | "_||_", args=[left, right]):
            one, other = _implied(left, answer, scope), _implied(right, answer, scope)
            return one | other if (node.function == AND) is answer else one & other
        case Select(test_only=True) if answer:
            tested: Node = Select(node.offset, node.operand, node.field)
        case Call(function="@in", args=[key, holder]) if answer:
            tested = Call(node.offset, "_[_]", [holder, key])
        case Call(function="hasValue", target=Ident() as target) if answer:
            tested = Call(node.offset, "value", [], target)
        case Call(function="hasValue", target=Call() | Select() as chain) if answer:
            tested = chain
        case Call(function=function, args=[left, Literal(value=literal)]) if (
            function in COMPARISONS
        ):
            return _implied_by_comparison(
                left, lambda it: COMPARISONS[function](it, literal) is answer, scope
            )
        case _:
            return frozenset()
    value = _value(tested, scope)
    return frozenset(value.guards if value else ())


def _implied_by_comparison(
    node: Node, holds: Callable[[Any], bool], scope: _Variables
) -> frozenset[str]:
    """Return the guards that a comparison implies, of a size or of what `orValue` gives."""
    is_size = is_call(node, "size")
    inner = children(node)[0] if is_size else node
    with suppress(TypeError):
        match inner:
            case Call(function="orValue", target=chain, args=[stand_in]) if chain:
                empty: Any = stand_in.value if isinstance(stand_in, Literal) else children(stand_in)
                value = _value(chain, scope)
                if value and not holds(len(empty) if is_size else empty):
                    return frozenset(value.guards)
            case _ if is_size and (value := _value(inner, scope)):
                too_small = takewhile(lambda size: not holds(size), range(_MOST_INDEXES))
                return frozenset(f"size({value.spelling}) > {size}" for size in too_small)
    return frozenset()


def _value(node: Node, scope: _Variables) -> ObjectPart | None:
    match node:
        case Ident():
            return scope.get(node.name)
        case Select(test_only=False) if holder := _value(node.operand, scope):
            return _field(holder, node.field)
        case Call(function="_?._", args=[operand, Literal(value=str(name))]):
            holder = _value(operand, scope)
            if holder and holder.guards_before_optional is None:
                holder = holder._replace(guards_before_optional=holder.guards)
            return holder and _field(holder, name)
        case Call(function="_[_]", args=[operand, Literal(value=key)]):
            holder = _value(operand, scope)
            return holder and _element(holder, key)
        case Call(function="value", target=Ident(name="oldSelf")) if "oldSelf" in scope:
            return ObjectPart("oldSelf.value()", scope["oldSelf"].declared, ("oldSelf.hasValue()",))
    return None


def _field(holder: ObjectPart, name: str) -> ObjectPart | None:
    fields = holder.declared.fields
    declared = fields.get(f"__{name}__" if name in RESERVED_WORDS else name)
    is_sure = declared is not None and _is_always_there(declared.node)
    if not (declared := declared or holder.declared.elements):
        return None
    is_bare = name.isidentifier() and name not in ("in", "true", "false", "null")
    spelling = f"{holder.spelling}.{name}" if is_bare else f"{holder.spelling}.`{name}`"
    guard = () if is_sure else (f"has({spelling})",)
    return ObjectPart(spelling, declared, (*holder.guards, *guard), holder.guards_before_optional)


def _element(holder: ObjectPart, key: object) -> ObjectPart | None:
    elements = holder.declared.elements
    if not elements or holder.guards_before_optional is not None:
        return None
    if type(key) is not int:
        guards = [f"{key!r} in {holder.spelling}"]
    elif key >= (holder.declared.node.raw.get("minItems") or 0):
        guards = [f"size({holder.spelling}) > {key}"]
    else:
        guards = []
    return ObjectPart(f"{holder.spelling}[{key!r}]", elements, (*holder.guards, *guards))


def _is_always_there(node: Schema) -> bool:
    """Return whether a read of the field is not worth a guard."""
    # To a rule, a null is absent. Nobody wants an object with no spec, so that is there.
    parent = node.parent
    if parent is None or node.nullable:
        return False
    if node.default is not None or node.key in (parent.raw.get("required") or ()):
        return True
    if parent.parent is None:
        return node.key in (*RESOURCE_FIELDS, "spec")
    if parent.key == "status" and parent.parent.parent is None:
        # A controller writes back the status that it has read, which starts as the default.
        return node.key in (parent.default or ())
    return node.key == "name" and parent.is_resource_field and parent.parent.parent is None
