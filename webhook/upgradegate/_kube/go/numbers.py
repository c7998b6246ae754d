"""Go's `strconv`. Python's own parsers would also take spaces and other scripts' digits."""

import math
import re
from contextlib import suppress

from upgradegate._kube.go.text import quote

_INTEGER = r"([-+]?)0*([0-9]{1,19})"
_DIGITS = "[0-9](_?[0-9])*+"
_DECIMAL = rf"[-+]?({_DIGITS}(\.({_DIGITS})?)?|\.{_DIGITS})([eE][-+]?{_DIGITS})?"
_HEX_DIGITS = "[0-9a-f](_?[0-9a-f])*"
_HEXADECIMAL = rf"(?ia)[-+]?0x(_?{_HEX_DIGITS}\.?|(_?{_HEX_DIGITS})?\.{_HEX_DIGITS})p[-+]?{_DIGITS}"
_SPECIAL = r"(?ia)[-+]?inf(inity)?|nan"


def parse_int(text: str) -> int:
    """A decimal int64. Raises ValueError."""
    match = re.fullmatch(_INTEGER, text)
    if match and -(2**63) <= (value := int(match[1] + match[2])) < 2**63:
        return value
    problem = "value out of range" if re.fullmatch("[-+]?[0-9]+", text) else "invalid syntax"
    raise ValueError(f"strconv.Atoi: parsing {quote(text)}: {problem}")


def parse_float(text: str) -> float:
    """Go's `ParseFloat`. Raises ValueError, also for a number too large to hold."""
    if re.fullmatch(_SPECIAL, text):
        return float(text)
    if re.fullmatch(_DECIMAL, text) and math.isfinite(value := float(text)):
        return value
    if re.fullmatch(_HEXADECIMAL, text):
        with suppress(OverflowError):
            return float.fromhex(text.replace("_", ""))
    raise ValueError(text)


def wrapped(number: int, bits: int = 64) -> int:
    """What is left of a number after a cast to a signed integer."""
    half = 1 << (bits - 1)
    return (number + half) % (2 * half) - half
