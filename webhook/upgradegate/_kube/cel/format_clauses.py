"""The clauses of a `format` string, for the checker and the library alike."""

import re
from typing import Final

CLAUSE: Final = re.compile(r"%(?:%|(?:\.(?P<precision>[0-9]*))?(?P<verb>.?))", re.DOTALL)
_HEX = ("int uint string bytes", "only integers, byte buffers, and strings can be formatted as hex")
# By verb: the types that it takes, and what the server says of any other.
VERBS = {
    "s": (
        "string bool bytes int uint double map list type duration timestamp null",
        "string clause can only be used on strings, bools, bytes, ints, doubles, maps, lists, "
        "types, durations, and timestamps",
    ),
    "d": ("int uint", "decimal clause can only be used on integers"),
    "f": ("double string", "fixed-point clause can only be used on doubles"),
    "e": ("double string", "scientific clause can only be used on doubles"),
    "b": ("int uint bool", "only integers and bools can be formatted as binary"),
    "o": ("int uint", "octal clause can only be used on integers"),
    "x": _HEX,
    "X": _HEX,
}


def syntax_fault(clause: re.Match[str]) -> str | None:
    if clause[0] == "%":
        return "unexpected end of string"
    if not clause["verb"]:
        fault = "error while parsing precision: could not find end of precision specifier"
    elif clause["precision"] == "":
        fault = (
            "error while parsing precision: error while converting precision to integer: "
            'strconv.Atoi: parsing "": invalid syntax'
        )
    elif clause["verb"] not in VERBS:
        fault = f'unrecognized formatting clause "{clause["verb"]}"'
    else:
        return None
    return f"could not parse formatting clause: {fault}"


def misfit_fault(verb: str, given: str) -> str:
    return f"error during formatting: {VERBS[verb][1]}, was given {given}"
