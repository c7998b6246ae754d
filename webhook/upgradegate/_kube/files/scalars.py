"""What a YAML scalar means to kubectl: go-yaml's reading of it, after a trip through JSON."""

import base64
import math
import re

Scalar = str | int | float | bool | None

_INT64 = range(-(2**63), 2**63)
_CORE_TAG = "tag:yaml.org,2002:"


def _spellings(value: Scalar, *words: str) -> dict[str, Scalar]:
    return {form: value for word in words for form in (word, word.title(), word.upper())}


KEYWORDS = {
    **_spellings(True, "y", "yes", "on", "true"),
    **_spellings(False, "n", "no", "off", "false"),
    **_spellings(None, "", "~", "null"),
}
# YAML 1.2, which Kustomize reads, has these as text.
OLD_BOOLEANS = frozenset(_spellings(None, "y", "yes", "on", "n", "no", "off"))
DATE = re.compile("[0-9]{4}-[0-9]{2}-[0-9]{2}")
NUMBER_STARTS = frozenset("0123456789+-.")
_SMALL_NUMBER = re.compile("0|[1-9][0-9]{0,17}")
# Most text that starts like a number is a quantity, a duration, a version or an address.
_MAY_BE_A_NUMBER = re.compile(r"[-+_]*+(0_*+[xXoObB].*|\.[iInN].*|[0-9_]*+\.?[0-9_]*+([eE].*)?)")
_NOT_FINITE = r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)"
_PREFIXED = r"[-+]?0([xX][0-9a-fA-F]+|[oO][0-7]+|[bB][01]+)"
_OCTAL = r"[-+]?0[0-7]+"
_BETWEEN_DIGITS = r"(?<=[0-9])_(?=[0-9])"
_INTEGER = r"[-+]?[0-9]{1,20}"
_FLOAT = r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"


def json_number(number: int | float) -> int | float:
    """A number as the server decodes it: an integer if it is whole and fits in 64 bits."""
    if isinstance(number, int):
        return number if number in _INT64 else float(number)
    if not number.is_integer() or abs(number) >= 2**63:
        return number
    if abs(number) <= 2**53:
        return int(number)
    # Go writes a large float's shortest digits followed by zeros, not its exact value.
    from decimal import Decimal

    return int(Decimal(repr(number)))


def plain_scalar(text: str) -> Scalar:
    """The value of an unquoted scalar. Raises ValueError for one that JSON cannot hold."""
    if text in KEYWORDS:
        return KEYWORDS[text]
    if text[0] not in NUMBER_STARTS:
        return text
    if _SMALL_NUMBER.fullmatch(text):
        return int(text)
    if not _MAY_BE_A_NUMBER.fullmatch(text):
        return text
    if re.fullmatch(_NOT_FINITE, text):
        raise ValueError(f"{text} is a number that JSON cannot hold; quote it if it is text")
    number = _number(re.sub(_BETWEEN_DIGITS, "", text) if text[0] == "." else text.replace("_", ""))
    return text if number is None else json_number(number)


def _number(digits: str) -> int | float | None:
    for form, base in ((_PREFIXED, 0), (_OCTAL, 8), (_INTEGER, 10)):
        if re.fullmatch(form, digits):
            if -(2**63) <= (integer := int(digits, base)) < 2**64:
                return integer
            break
    if re.fullmatch(_FLOAT, digits) and math.isfinite(number := float(digits)):
        return number
    return None


def tagged_scalar(text: str, tag: str) -> Scalar:
    """The value of a scalar with a tag such as `!!str`. Unknown tags leave it as text."""
    name = tag.removeprefix(_CORE_TAG)
    if name == "binary":
        return base64.b64decode(text).decode(errors="replace")
    types = {"bool": (bool,), "int": (int,), "float": (int, float), "null": (type(None),)}
    if name not in types:
        return text
    value = plain_scalar(text)
    if type(value) not in types[name]:
        raise ValueError(f"{text!r} is not a valid !!{name}")
    return value


def key_text(key: object) -> str:
    """A mapping key as JSON has it. Raises ValueError for a key that cannot be text."""
    if isinstance(key, str):
        return key
    if isinstance(key, bool | int | float):
        return str(key).lower()
    raise ValueError(
        "a key must be text, a number or a boolean; "
        "if this is a template such as {{ x }}, render it first"
    )
