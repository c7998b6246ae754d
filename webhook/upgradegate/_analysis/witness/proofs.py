"""Rules that the keywords keep from failing.

Rules run only once types, enums, required fields and upper sizes hold, so a proof may assume those.
"""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

from upgradegate._analysis.rules.syntax import operands, syntax_tree, within
from upgradegate._kube.cel import CompileError, Program
from upgradegate._kube.cel.nodes import (
    Call,
    Comprehension,
    Ident,
    Literal,
    Node,
    Select,
    qualified_name,
)
from upgradegate._schema.tree import Schema

_MOST_COMBINATIONS = 1024
_UPPER_SIZES = {"string": "maxLength", "array": "maxItems"}


def always_holds(node: Schema, index: int) -> bool:
    """False means only that no proof was found."""
    rule = node.rules[index]
    if "".join(rule["rule"].split()) in ("self==oldSelf", "oldSelf==self") and _is_list_key(node):
        return True
    variables = ("self",) if rule.get("optionalOldSelf") else ("self", "oldSelf")
    return _ConstantFolder(node, variables).truth(syntax_tree(rule["rule"])) is True


def field_always_set(node: Schema, name: str) -> Schema | None:
    """The field's node, unless a rule can find the field missing or null."""
    is_sent = name in node.defaults or name in (node.raw.get("required") or ())
    # A create drops a status that has its own subresource.
    is_dropped = node.parent is None and name == "status"
    field = node.properties.get(name)
    return field if field and is_sent and not is_dropped and not field.nullable else None


def _is_list_key(node: Schema) -> bool:
    """An item is compared only with the old item that has the same keys."""
    items = node.parent
    return bool(
        items and items.parent and items.keyword == "items" and node.key in items.parent.map_keys
    )


class _ConstantFolder:
    def __init__(self, node: Schema, variables: tuple[str, ...]) -> None:
        self._node = node
        self._variables = variables

    def truth(self, expression: Node) -> bool | None:
        """The value that the expression always has, if that can be told."""
        known = self._by_form(expression)
        return self._by_every_value(expression) if known is None else known

    def _by_form(self, expression: Node) -> bool | None:
        match expression:
            case Select(operand=operand, field=field, test_only=True):
                return True if self._always_set(f"{qualified_name(operand)}.{field}") else None
            case Call(function="!_", args=[operand]):
                known = self.truth(operand)
                return None if known is None else not known
            case Call(function="_&&_" | "_||_" as function, args=sides):
                decisive, found = function == "_||_", set(map(self.truth, sides))
                return decisive if decisive in found else None if None in found else not decisive
            case Call(function="_?_:_", args=[condition, then, otherwise]):
                known = self.truth(condition)
                return None if known is None else self.truth(then if known else otherwise)
            case Call(
                function="_<=_" | "_<_" as function,
                args=[Call(function="size") as size, Literal(value=int(limit))],
            ):
                node = self._always_set(qualified_name(operands(size)[0]))
                most = node.raw.get(_UPPER_SIZES.get(node.type, "")) if node else None
                return True if most is not None and most + (function == "_<_") <= limit else None
        return None

    def _by_every_value(self, expression: Node) -> bool | None:
        """For an expression that reads only enums and booleans."""
        if any(isinstance(part, Comprehension) for part in within(expression)):
            return None
        names = list(dict.fromkeys(_names_read(expression)))
        choices = [_choices(self._always_set(name)) for name in names]
        if not 0 < prod(map(len, choices)) <= _MOST_COMBINATIONS:
            return None
        try:
            program = Program("", tree=expression, variables=names)
        except CompileError:
            return None
        results = [
            program.run((), dict(zip(names, each, strict=True)))[0] for each in product(*choices)
        ]
        return next(
            (value for value in (True, False) if all(each is value for each in results)), None
        )

    def _always_set(self, name: str | None) -> Schema | None:
        """The node that a name such as `self.a.b` reads, if it cannot be missing or null."""
        variable, *fields = (name or "").split(".")
        node = self._node
        for field in fields:
            if (child := field_always_set(node, field)) is None:
                return None
            node = child
        return node if variable in self._variables else None


def _names_read(expression: Node) -> Iterator[str]:
    if name := qualified_name(expression):
        yield name
    elif isinstance(expression, Select | Ident):
        yield ""  # A test of presence, which has no list of values.
    else:
        for operand in operands(expression):
            yield from _names_read(operand)


def _choices(node: Schema | None) -> list[Any]:
    if node is None or node.format or node.type not in ("string", "integer", "boolean"):
        return []
    return node.raw.get("enum") or ([False, True] if node.type == "boolean" else [])
