"""Calls that are really syntax: `has`, and the comprehensions."""

from collections.abc import Sequence

from upgradegate._kube.cel.nodes import (
    ACCUMULATOR,
    Call,
    Comprehension,
    Element,
    Ident,
    ListLiteral,
    Literal,
    MapLiteral,
    Node,
    Select,
)

# By name and number of arguments: how many of those are variables.
_VARIABLES = {
    **{(name, 2): 1 for name in ("all", "exists", "exists_one", "filter", "map")},
    **{(name, 2): 1 for name in ("optMap", "optFlatMap", "sortBy")},
    ("map", 3): 1,
    **{(name, 3): 2 for name in ("all", "exists", "exists_one", "existsOne")},
    **{
        (name, count): 2
        for name in ("transformList", "transformMap", "transformMapEntry")
        for count in (3, 4)
    },
}


class MacroError(Exception):
    def __init__(self, argument: Node, message: str) -> None:
        super().__init__(message)
        self.offset = argument.offset


def expand(call: Call) -> Node:
    """What the call stands for; the call itself if it is no macro."""
    if call.target is None:
        return _has(call) if call.function == "has" and len(call.args) == 1 else call
    count = _VARIABLES.get((call.function, len(call.args)))
    if count is None:
        return call
    variables = _variable_names(call, count)
    body = call.args[count:]
    match call.function:
        case "all" | "exists" | "exists_one" | "existsOne":
            return _quantifier(call, call.target, variables, body[0])
        case "optMap" | "optFlatMap":
            return _optional_map(call, call.target, variables[0], body[0])
        case "sortBy":
            return _sort_by(call, call.target)
        case "filter":
            return _collector(call, call.target, variables, body[0], call.args[0])
    return _collector(call, call.target, variables, body[0] if body[1:] else None, body[-1])


def _has(call: Call) -> Node:
    argument = call.args[0]
    if not isinstance(argument, Select):
        raise MacroError(argument, "invalid argument to has() macro")
    return Select(call.offset, argument.operand, argument.field, test_only=True)


def _variable_names(call: Call, count: int) -> list[str]:
    names: list[str] = []
    for argument in call.args[:count]:
        if not isinstance(argument, Ident):
            raise MacroError(argument, _not_a_name(call.function))
        if argument.name in names:
            raise MacroError(argument, f"duplicate variable name: {argument.name}")
        if argument.name == "__result__":
            raise MacroError(argument, "iteration variable overwrites accumulator variable")
        names.append(argument.name)
    return names


def _not_a_name(macro: str) -> str:
    if macro in ("optMap", "optFlatMap"):
        return f"{macro}() variable name must be a simple identifier"
    if macro in ("map", "filter", "sortBy"):
        return "argument is not an identifier"
    return "argument must be a simple name"


def _quantifier(call: Call, over: Node, variables: Sequence[str], predicate: Node) -> Node:
    at = call.offset

    def so_far() -> Node:
        return Ident(at, ACCUMULATOR)

    macro, result = call.function, so_far()
    condition: Node
    if macro == "all":
        initial, step = Literal(at, True), Call(at, "_&&_", [so_far(), predicate])
        condition = Call(at, "@not_strictly_false", [so_far()])
    elif macro == "exists":
        initial, step = Literal(at, False), Call(at, "_||_", [so_far(), predicate])
        condition = Call(at, "@not_strictly_false", [Call(at, "!_", [so_far()])])
    else:
        macro, initial, condition = "exists_one", Literal(at, 0), Literal(at, True)
        step = Call(at, "_?_:_", [predicate, Call(at, "_+_", [so_far(), Literal(at, 1)]), so_far()])
        result = Call(at, "_==_", [so_far(), Literal(at, 1)])
    return Comprehension(
        at, macro, over, variables, ACCUMULATOR, initial, condition, step, result, predicate
    )


def _collector(
    call: Call, over: Node, variables: Sequence[str], predicate: Node | None, transform: Node
) -> Node:
    at = call.offset
    initial: Node = MapLiteral(at, [])
    so_far = Ident(at, ACCUMULATOR)
    if call.function == "transformMap":
        step = Call(at, "cel.@mapInsert", [so_far, Ident(at, variables[0]), transform])
    elif call.function == "transformMapEntry":
        step = Call(at, "cel.@mapInsert", [so_far, transform])
    else:
        initial = ListLiteral(at, [])
        step = Call(at, "_+_", [so_far, ListLiteral(at, [Element(transform)])])
    if predicate is not None:
        step = Call(at, "_?_:_", [predicate, step, Ident(at, ACCUMULATOR)])
    fold = (initial, Literal(at, True), step, Ident(at, ACCUMULATOR))
    return Comprehension(
        at, call.function, over, variables, ACCUMULATOR, *fold, predicate, transform
    )


def bind(at: int, name: str, value: Node, body: Node) -> Node:
    """`body`, with `name` standing for `value`."""
    fold = (value, Literal(at, False), Ident(at, name), body)
    return Comprehension(at, "bind", ListLiteral(at, []), ["#unused"], name, *fold)


def _optional_map(call: Call, optional: Node, variable: str, transform: Node) -> Node:
    at = call.offset
    mapped = bind(at, variable, Call(at, "value", [], optional), transform)
    if call.function == "optMap":
        mapped = Call(at, "optional.of", [mapped])
    present = Call(at, "hasValue", [], optional)
    return Call(at, "_?_:_", [present, mapped, Call(at, "optional.none", [])])


def _sort_by(call: Call, items: Node) -> Node:
    at, name = call.offset, "@__sortBy_input__"
    keys = expand(Call(at, "map", call.args, Ident(at, name)))
    return bind(at, name, items, Call(at, "@sortByAssociatedKeys", [keys], Ident(at, name)))
