"""A quick look at whether a rule can end in an error, so that most need no search for one."""

from collections.abc import Mapping

from upgradegate._analysis.rules.syntax import field_named, operands, syntax_tree
from upgradegate._analysis.witness.proofs import field_always_set
from upgradegate._kube.cel.nodes import Call, Comprehension, Ident, Node, Select, qualified_name
from upgradegate._schema.tree import Schema

# These give an answer for any arguments of the types that the server has checked.
_NEVER_FAIL = {
    *("_==_", "_!=_", "_<_", "_<=_", "_>_", "_>=_", "@in", "!_", "_+_", "_?._", "_[?_]"),
    *("size", "matches", "contains", "startsWith", "endsWith", "split", "lowerAscii", "upperAscii"),
    *("trim", "isURL", "isIP", "isCIDR", "isQuantity", "isSemver", "hasValue", "orValue", "type"),
}

_Variables = Mapping[str, Schema | None]


def may_fault(node: Schema, index: int) -> bool:
    tree = syntax_tree(node.rules[index]["rule"])
    return not _is_safe(tree, {"self": node, "oldSelf": node}, frozenset())


def _is_safe(expression: Node, variables: _Variables, tested: frozenset[str]) -> bool:
    """`tested` holds the fields, such as `self.a`, that a `has` guards here."""

    def is_safe(part: Node, guards: frozenset[str] = frozenset()) -> bool:
        return _is_safe(part, variables, tested | guards)

    match expression:
        case Select(operand=operand, test_only=True):
            return is_safe(operand)
        case Select(operand=operand, field=field):
            owner = _node_read(operand, variables)
            is_set = owner is not None and field_always_set(owner, field_named(owner, field))
            is_there = bool(is_set) or qualified_name(expression) in tested
            return is_there and _is_of_one_type(expression, variables) and is_safe(operand)
        case Ident():
            return _is_of_one_type(expression, variables)
        case Call(function="_&&_" | "_||_" as function, args=[left, right]):
            goes_on = function == "_&&_"
            return is_safe(left, _set_if(right, goes_on)) and is_safe(right, _set_if(left, goes_on))
        case Call(function="_?_:_", args=[test, then, otherwise]):
            branches = ((then, True), (otherwise, False))
            return is_safe(test) and all(
                is_safe(part, _set_if(test, when)) for part, when in branches
            )
        case Call(function=function) if function not in _NEVER_FAIL:
            return False
        case Comprehension(macro=macro, range=over, variables=names):
            held = _node_read(over, variables)
            inner = {**variables, **dict.fromkeys(names), names[-1]: held and held.items}
            bodies = operands(expression)[1:]
            return (
                macro != "bind"
                and is_safe(over)
                and all(_is_safe(body, inner, tested) for body in bodies)
            )
    return all(map(is_safe, operands(expression)))


def _set_if(expression: Node, outcome: bool) -> frozenset[str]:
    """The fields that must be there for the expression to have this outcome."""
    match expression:
        case Select(operand=operand, field=field, test_only=True) if outcome:
            return frozenset({f"{qualified_name(operand)}.{field}"})
        case Call(function="!_", args=[operand]):
            return _set_if(operand, not outcome)
        case Call(function="_&&_" | "_||_" as function, args=[left, right]):
            one, other = _set_if(left, outcome), _set_if(right, outcome)
            return one | other if outcome == (function == "_&&_") else one & other
    return frozenset()


def _node_read(expression: Node, variables: _Variables) -> Schema | None:
    if isinstance(expression, Select) and (owner := _node_read(expression.operand, variables)):
        return owner.field(field_named(owner, expression.field))
    return variables.get(expression.name) if isinstance(expression, Ident) else None


def _is_of_one_type(expression: Node, variables: _Variables) -> bool:
    """An operator may not fit an int-or-string, or an item that is null."""
    node = _node_read(expression, variables)
    return node is None or not (node.int_or_string or (node.nullable and node.keyword == "items"))
