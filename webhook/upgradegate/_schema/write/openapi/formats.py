"""The `format` values that the server checks. It ignores any other."""

import re
from collections.abc import Callable
from typing import NamedTuple

from upgradegate._kube.cel import compile_pattern
from upgradegate._kube.go import encodings, names, times, urls
from upgradegate._kube.go.addresses import parse_address
from upgradegate._kube.go.text import parses_with
from upgradegate._kube.releases import DEFAULT_RELEASE, Feature, KubeVersion
from upgradegate._schema.tree import Schema

_HEX = "[0-9a-fA-F]"
_MAC = "|".join(
    f"{_HEX}{{{width}}}({separator}{_HEX}{{{width}}}){{{octets * 2 // width - 1}}}"
    for separator, width in ((":", 2), ("-", 2), (r"\.", 4))
    for octets in (6, 8, 20)
)

# Users' text is matched with RE2 wherever a pattern could backtrack.
_HOST_CHARACTER = r"[0-9\pS\pL]"
_HOST_LABEL = rf"{_HOST_CHARACTER}(({_HOST_CHARACTER}|-)*{_HOST_CHARACTER})?"
_HOSTNAME = rf"^({_HOST_CHARACTER}-?{_HOST_CHARACTER}*|({_HOST_LABEL}\.)+\pL\pL+)$"

_ATOM = r'[^\x00- \x7f()<>\[\]:;@\\,".]+'
_QUOTED = r'"([^\x00-\x08\n-\x1f\x7f"\\]|\\[^\x00-\x08\n-\x1f\x7f])+"'
_DOTTED = rf"{_ATOM}(\.{_ATOM})*"
_GAP = r"[ \t]*"
_COMMENT = r"\(([^()\\]|\\.)*\)"
_ADDRESS = rf"{_GAP}({_DOTTED}|{_QUOTED})@{_GAP}({_DOTTED}|\[[0-9a-fA-F.:]+\])"
_NAME = rf'(({_ATOM}|\.|{_QUOTED}|""){_GAP})+({_COMMENT}{_GAP})*'
_MAILBOX = rf"{_GAP}({_ADDRESS}|({_NAME})?<{_ADDRESS}>)({_GAP}{_COMMENT})*{_GAP}"
_EMAIL = rf"^({_MAILBOX}|{_GAP}{_NAME}:{_MAILBOX};{_GAP})$"


Test = Callable[[str], object]

_SPACE = "[ \t\n\f\r]"
_BYTE = f"{_SPACE}*(0|[1-9][0-9]?|1[0-9][0-9]|2[0-4][0-9]|25[0-5]){_SPACE}*"
_CARD_NUMBERS = {
    "Visa": "4[0-9]{12}([0-9]{3})?",
    "Mastercard": "5[1-5][0-9]{14}",
    "Discover": "6(011|5[0-9]{2})[0-9]{12}",
    "American Express": "3[47][0-9]{13}",
    "Diners Club": "3(0[0-5]|[68][0-9])[0-9]{11}",
    "JCB": "(2131|1800|35[0-9]{3})[0-9]{11}",
}


def is_email(text: str) -> bool:
    """An RFC 5322 mailbox, which may have a display name, or a group of one."""
    return compile_pattern(_EMAIL).matches(text)


def is_hostname(text: str) -> bool:
    encoded = text.encode()
    if len(encoded) > 255 or any(len(label) > 63 for label in encoded.split(b".")):
        return False
    return compile_pattern(_HOSTNAME).matches(text)


def is_ipv4(text: str) -> bool:
    return "." in text and bool(_address_bits(_without_leading_zeros(text)))


def is_ipv6(text: str) -> bool:
    return ":" in text and bool(_address_bits(text))


def is_cidr(text: str) -> bool:
    address, _, length = _without_leading_zeros(text).partition("/")
    bits = _address_bits(address)
    return bool(bits and re.fullmatch("[0-9]{1,3}", length)) and int(length) <= bits


def _without_leading_zeros(text: str) -> str:
    return re.sub("(?<![0-9a-fA-F])0+(?=[0-9a-fA-F])", "", text)


def _address_bits(text: str) -> int:
    """Return 32 or 128 for an IP address with no zone, and 0 for anything else."""
    try:
        address, zone = parse_address(text)
    except ValueError:
        return 0
    return 0 if zone else address.max_prefixlen


def _matches(pattern: str) -> Test:
    return lambda text: re.fullmatch(pattern, text)


def _uuid(version: str, variants: str) -> Test:
    def test(text: str) -> bool:
        digits = text.replace("-", "").lower()
        return encodings.is_uuid(text) and digits[12] == version and digits[16] in variants

    return test


def _isbn(pattern: str, weights: list[int], modulus: int) -> Test:
    def test(text: str) -> bool:
        digits = re.sub(f"{_SPACE}|-", "", text)
        values = (10 if digit == "X" else int(digit) for digit in digits)
        return bool(re.fullmatch(pattern, digits)) and not (
            sum(value * weight for value, weight in zip(values, weights, strict=True)) % modulus
        )

    return test


def _credit_card(text: str) -> bool:
    digits = re.sub("[^0-9]", "", text)
    if not any(re.fullmatch(pattern, digits) for pattern in _CARD_NUMBERS.values()):
        return False
    luhn = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(term // 10 + term % 10 for term in luhn) % 10 == 0


_ISBN_10 = _isbn("[0-9]{9}[0-9X]", list(range(1, 11)), 11)
_ISBN_13 = _isbn("[0-9]{13}", [1, 3] * 6 + [1], 10)

# The server drops dashes from a format's name before it looks the name up.
_TESTS: dict[str, Test] = {
    "bsonobjectid": _matches("[0-9a-fA-F]{24}"),
    "byte": encodings.is_base64,
    "cidr": is_cidr,
    "creditcard": _credit_card,
    "date": times.is_date,
    "datetime": times.is_date_time,
    "duration": parses_with(times.parse_wordy_duration),
    "email": is_email,
    "hexcolor": _matches("#?([0-9a-fA-F]{3}){1,2}"),
    "hostname": is_hostname,
    "ipv4": is_ipv4,
    "ipv6": is_ipv6,
    "isbn": lambda text: _ISBN_10(text) or _ISBN_13(text),
    "isbn10": _ISBN_10,
    "isbn13": _ISBN_13,
    "mac": _matches(_MAC),
    "password": lambda text: True,
    "rgbcolor": _matches(rf"rgb\({_BYTE},{_BYTE},{_BYTE}\)"),
    "ssn": _matches("[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}"),
    "uri": parses_with(urls.parse_request_uri),
    "uuid": encodings.is_uuid,
    "uuid3": _uuid("3", "0123456789abcdef"),
    "uuid4": _uuid("4", "89ab"),
    "uuid5": _uuid("5", "89ab"),
}
_NAME_TESTS: dict[str, Test] = {
    "k8sshortname": lambda text: not names.dns1123_label(text),
    "k8slongname": lambda text: not names.dns1123_subdomain(text),
}
_NUMBER_FORMATS = {"integer": ("int32", "int64"), "number": ("float", "double")}
_FLOAT32_OVERFLOW = 2**128 - 2**103


class NumberRange(NamedTuple):
    """The numbers that a type and a format have room for."""

    type: str
    format: str

    def holds(self, number: float) -> bool:
        if self.type == "number":
            return self.format != "float" or abs(number) < _FLOAT32_OVERFLOW
        if self.format == "int32":
            return number % 1 == 0 and -(2**31) <= number < 2**31
        # The server goes by a float's shortest digits, and those of -2**63 are out of range.
        return type(number) is int or (number % 1 == 0 and abs(number) < 2**63)

    def __str__(self) -> str:
        described = f"with format {self.format}" if self.format else "(default format)"
        return f"{self.type} {described}"


class Formats(NamedTuple):
    """What a release makes of `format`. For a default, it does not first drop those it lacks."""

    version: KubeVersion
    in_default: bool = False
    in_patch: bool = False
    """No field is required, so the screen passes it without the slow wording of that error."""

    def test(self, name: str) -> Test | None:
        name = name.replace("-", "")
        if name in _NAME_TESTS:
            needed = Feature.NAME_FORMATS_IN_DEFAULTS if self.in_default else Feature.NAME_FORMATS
            return _NAME_TESTS[name] if self.version.has(needed) else None
        if name == "mac" and self.version.has(Feature.MAC_WITHOUT_SEPARATORS):
            return _matches(f"{_MAC}|{_HEX}{{12}}|{_HEX}{{16}}|{_HEX}{{40}}")
        return _TESTS.get(name)

    def kept(self, node: Schema) -> str:
        """The node's format, unless the server drops it."""
        if self.in_default or not node.format:
            return node.format
        is_text = node.type in ("", "string") or node.int_or_string
        if is_text or not self.version.has(Feature.NUMBER_FORMATS):
            return node.format if self.test(node.format) else ""
        return self._of_number(node)

    def number_range(self, node: Schema) -> NumberRange | None:
        is_number = node.type in _NUMBER_FORMATS and not node.int_or_string
        if is_number and self.version.has(Feature.NUMBER_FORMATS):
            return NumberRange(node.type, self._of_number(node))
        return None

    def _of_number(self, node: Schema) -> str:
        return node.format if node.format in _NUMBER_FORMATS.get(node.type, ()) else ""


def is_known_format(name: str, version: KubeVersion = DEFAULT_RELEASE) -> bool:
    """Whether the release checks an object's strings against it."""
    return Formats(version).test(name) is not None


def format_names(of_type: str, version: KubeVersion) -> list[str]:
    """The formats that the release knows for a type, as they are usually spelt."""
    if of_type not in ("", "string"):
        return list(_NUMBER_FORMATS.get(of_type, ()))
    names = ["date-time", "k8s-short-name", "k8s-long-name", *(_TESTS.keys() - {"datetime"})]
    return sorted(name for name in names if is_known_format(name, version))
