"""Addresses, as Go's standard library and the server's laxer parsers read them."""

import re

from upgradegate._kube.cel.patterns import compile_pattern
from upgradegate._kube.go.addresses import parse_address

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


def is_mac(text: str) -> bool:
    return bool(re.fullmatch(_MAC, text))


def is_mac_or_its_digits(text: str) -> bool:
    return is_mac(text) or (len(text) in (12, 16, 40) and bool(re.fullmatch(f"{_HEX}+", text)))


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
    """32 or 128 for an address with no zone, and 0 for anything else."""
    try:
        address, zone = parse_address(text)
    except ValueError:
        return 0
    return 0 if zone else address.max_prefixlen
