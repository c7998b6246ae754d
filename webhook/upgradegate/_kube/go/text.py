"""Values as Go prints them, since the server's messages quote them that way."""

import json
import math
from collections.abc import Callable

ESCAPES = {
    character: f"\\{letter}"
    for character, letter in zip('\a\b\f\n\r\t\v"\\', 'abfnrtv"\\', strict=True)
}
# Python would also strip the separators \x1c to \x1f.
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_JSON_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "<>&\u2028\u2029"}
_GO_TYPES = {
    type(None): "<nil>",
    bool: "bool",
    int: "int64",
    float: "float64",
    str: "string",
    bytes: "[]uint8",
    list: "[]interface {}",
    dict: "map[string]interface {}",
}


def go_type(value: object) -> str:
    """Go's `%T` of decoded JSON."""
    return next(name for kind, name in _GO_TYPES.items() if isinstance(value, kind))


def quote(text: str) -> str:
    """Go's `%q`."""
    if text.isprintable():
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return '"' + "".join(map(_quoted_character, text)) + '"'


def _quoted_character(character: str) -> str:
    if character in ESCAPES:
        return ESCAPES[character]
    if character.isprintable():
        return character
    code = ord(character)
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:  # a control character, or a stray byte
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"


def plain(value: object) -> str:
    """Go's `%v` of decoded JSON."""
    match value:
        case None:
            return "<nil>"
        case bool():
            return str(value).lower()
        case float() if not math.isfinite(value):
            return "NaN" if math.isnan(value) else f"{value:+}".title()
        case float():
            return _float(value, plain_exponents=range(-4, 6), exponent_digits=2)
        case list():
            return f"[{' '.join(map(plain, value))}]"
        case dict():
            return f"map[{' '.join(f'{key}:{plain(value[key])}' for key in sorted(value))}]"
    return str(value)


def literal(value: object) -> str:
    """Go's `%#v` of decoded JSON."""
    match value:
        case None:
            return "interface {}(nil)"
        case str():
            return quote(value)
        case list():
            return "[]interface {}{" + ", ".join(map(literal, value)) + "}"
        case dict():
            entries = (f"{quote(key)}:{literal(value[key])}" for key in sorted(value))
            return "map[string]interface {}{" + ", ".join(entries) + "}"
    return plain(value)


def marshal(value: object) -> str:
    """Go's `json.Marshal`."""
    match value:
        case float():
            return _float(value, plain_exponents=range(-6, 21), exponent_digits=1)
        case list():
            return f"[{','.join(map(marshal, value))}]"
        case dict():
            entries = (f"{marshal(key)}:{marshal(value[key])}" for key in sorted(value))
            return "{" + ",".join(entries) + "}"
    return json.dumps(value, ensure_ascii=False).translate(_JSON_ESCAPES)


def decimal(number: float) -> str:
    """The shortest digits that read back as the number, with no exponent."""
    return _float(number, plain_exponents=range(-400, 400), exponent_digits=0)


def parses_with(parse: Callable[[str], object]) -> Callable[[str], bool]:
    """A test of whether `parse` reads a text without a ValueError."""

    def test(text: str) -> bool:
        try:
            parse(text)
        except ValueError:
            return False
        return True

    return test


def trim_space(text: str) -> str:
    return text.strip(_SPACES)


def _float(number: float, *, plain_exponents: range, exponent_digits: int) -> str:
    from decimal import Decimal

    shortest = Decimal(repr(number)).normalize()
    if shortest.adjusted() in plain_exponents:
        return f"{shortest:f}"
    mantissa = shortest.scaleb(-shortest.adjusted())
    return f"{mantissa:f}e{shortest.adjusted():+0{exponent_digits + 1}d}"
