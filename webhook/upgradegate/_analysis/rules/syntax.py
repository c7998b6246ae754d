"""The shapes of a rule's syntax tree."""

import operator
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from upgradegate._kube.cel import (
    Call,
    CelFeature,
    CompileError,
    Comprehension,
    Ident,
    Literal,
    Node,
    Select,
    children,
    parse,
    qualified_name,
)
from upgradegate._schema.declarations import escape
from upgradegate._schema.tree import Schema, once_per_schema

AND, OR, NOT, IF = "_&&_", "_||_", "!_", "_?_:_"
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "_==_": operator.eq,
    "_!=_": operator.ne,
    "_<_": operator.lt,
    "_<=_": operator.le,
    "_>_": operator.gt,
    "_>=_": operator.ge,
}
QUANTIFIERS = ("all", "exists", "exists_one")

_EVERY_FEATURE = frozenset(CelFeature)


def syntax_tree(source: str) -> Node:
    """Parse a rule in the syntax of any release. One that does not parse is a null literal."""
    try:
        return parse(source, _EVERY_FEATURE)
    except CompileError:
        return Literal(0, None)


def operands(expression: Node) -> list[Node]:
    """The parts of an expression as they were written, and not as a macro expands them."""
    if isinstance(expression, Comprehension) and expression.macro != "bind":
        parts = (expression.range, expression.predicate, expression.transform)
        return [part for part in parts if part]
    return list(children(expression))


def within(expression: Node) -> Iterator[Node]:
    """The expression and all its parts, in the order of reading."""
    pending = [expression]
    while pending:
        yield (part := pending.pop())
        pending += reversed(operands(part))


def terms_of(function: str, expression: Node) -> list[Node]:
    """The terms of a run of `&&` or of `||`. Any other expression is its own one term."""
    if isinstance(expression, Call) and expression.function == function:
        return [term for side in expression.args for term in terms_of(function, side)]
    return [expression]


def unfiltered(expression: Node) -> Node:
    """Return `list` for `list.filter(...).filter(...)`."""
    while isinstance(expression, Comprehension) and expression.macro == "filter":
        expression = expression.range
    return expression


def is_call(expression: Node, *functions: str) -> bool:
    return isinstance(expression, Call) and expression.function in functions


def is_comparison(expression: Node) -> bool:
    return is_call(expression, *COMPARISONS, "@in")


def is_condition(expression: Node) -> bool:
    """Return whether its form alone shows that the expression is true or false."""
    if isinstance(expression, Comprehension):
        return expression.macro in QUANTIFIERS
    return is_call(expression, AND, OR, NOT) or is_comparison(expression) or is_has(expression)


def is_unchanged_test(expression: Node) -> bool:
    """Return whether it is `self == oldSelf`, either way round."""
    names = set(map(qualified_name, children(expression)))
    return is_call(expression, "_==_") and names == {"self", "oldSelf"}


def is_presence_test(expression: Node) -> bool:
    return is_has(expression) or is_call(expression, "hasValue")


def is_has(expression: Node) -> bool:
    return isinstance(expression, Select) and expression.test_only


def reads_old_self(expression: Node) -> bool:
    return "oldSelf" in variables_in(expression)


@lru_cache(maxsize=2**14)
def variables_in(expression: Node) -> frozenset[str]:
    return frozenset(part.name for part in within(expression) if isinstance(part, Ident))


def field_named(node: Schema, name: str) -> str:
    """The property that a rule spells as `name`."""
    return properties_by_spelling(node).get(name, name) if "__" in name else name


@once_per_schema
def properties_by_spelling(node: Schema) -> dict[str | None, str]:
    return {escape(name): name for name in node.properties}
