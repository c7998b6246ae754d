"""What the proofs know of CEL's library."""

from functools import lru_cache

from upgradegate._kube.cel import CompileError, Program, nodes

_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_NAME_FORMATS: dict[str, tuple[str, int]] = {
    "dns1123Label": (f"^{_LABEL}$", 63),
    "dns1123Subdomain": (rf"^{_LABEL}(\.{_LABEL})*$", 253),
    "dns1035Label": ("^[a-z]([-a-z0-9]*[a-z0-9])?$", 63),
}


def as_pattern(node: nodes.Call) -> nodes.Call | None:
    """`format.dns1123Label().validate(text).hasValue()` is true of text that breaks a pattern."""
    match node:
        case nodes.Call(_, "hasValue", _, nodes.Call(_, "validate", [text], nodes.Call() as named)):
            if named.function in _NAME_FORMATS:
                pattern, longest = (
                    nodes.Literal(0, each) for each in _NAME_FORMATS[named.function]
                )
                is_long = nodes.Call(0, "_>_", [nodes.Call(0, "size", [text]), longest])
                is_other = nodes.Call(0, "!_", [nodes.Call(0, "matches", [text, pattern])])
                return nodes.Call(0, "_||_", [is_long, is_other])
    return None


@lru_cache(maxsize=256)
def program_for(function: str, count: int, is_method: bool) -> Program | None:
    """One call, on parameters. The result of `sum` depends on a type that is not known here."""
    names = [f"a{index}" for index in range(count)]
    operator = "_ in _" if function == "@in" else function
    if operator.count("_") == count and not operator[0].isalpha():
        source = operator.replace("_", "{}").format(*names)
    elif is_method:
        source = f"a0.{function}({', '.join(names[1:])})"
    else:
        source = f"{function}({', '.join(names)})"
    try:
        return None if function == "sum" else Program(source, parameters=names)
    except CompileError:
        return None
