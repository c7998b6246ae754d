"""The shapes of a rule's syntax tree."""

from collections.abc import Iterator
from functools import lru_cache

from upgradegate._kube.cel import CompileError
from upgradegate._kube.cel.features import CelFeature
from upgradegate._kube.cel.nodes import Call, Comprehension, Ident, Literal, Node, Select, children
from upgradegate._kube.cel.parser import parse
from upgradegate._schema.declarations import escape
from upgradegate._schema.tree import Schema, once_per_schema

_EVERY_FEATURE = frozenset(CelFeature)


def syntax_tree(source: str) -> Node:
    """In the syntax of any release. A rule that does not parse has nothing to steer by."""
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


def terms_of(operator: str, expression: Node) -> list[Node]:
    """The terms of a run of `&&` or of `||`. Any other expression is its own one term."""
    if isinstance(expression, Call) and expression.function == operator:
        return [term for side in expression.args for term in terms_of(operator, side)]
    return [expression]


def unfiltered(expression: Node) -> Node:
    """`list`, for `list.filter(...).filter(...)`."""
    while isinstance(expression, Comprehension) and expression.macro == "filter":
        expression = expression.range
    return expression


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
