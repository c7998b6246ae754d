"""IP addresses and prefixes, as Go's `netip` reads them. Parsers raise ValueError."""

import re
from ipaddress import IPv4Address, IPv6Address
from typing import TypeAlias

from upgradegate._kube.go.text import quote

Address: TypeAlias = IPv4Address | IPv6Address


class _AddressError(Exception):
    def __init__(self, problem: str, at: str = "") -> None:
        super().__init__(f"{problem} (at {quote(at)})" if at else problem)


def parse_address(text: str) -> tuple[Address, str]:
    """The address and its zone."""
    mark = re.search("[.:%]", text)
    try:
        if mark is None:
            raise _AddressError("unable to parse IP")
        if mark[0] == "%":
            raise _AddressError("missing IPv6 address")
        if mark[0] == ".":
            return IPv4Address(_octets(text)), ""
        address, percent, zone = text.partition("%")
        if percent and not zone:
            raise _AddressError("zone must be a non-empty string")
        return IPv6Address(_sixteen_octets(address)), zone
    except _AddressError as error:
        raise ValueError(f"ParseAddr({quote(text)}): {error}") from None


def parse_prefix(text: str) -> tuple[Address, int]:
    """The address, with its host bits kept, and the prefix length."""
    heading = f"netip.ParsePrefix({quote(text)})"
    address_text, slash, length = text.rpartition("/")
    if not slash:
        raise ValueError(f"{heading}: no '/'")
    try:
        address, zone = parse_address(address_text)
    except ValueError as error:
        raise ValueError(f"{heading}: {error}") from None
    if zone:
        raise ValueError(f"{heading}: IPv6 zones cannot be present in a prefix")
    if not re.fullmatch("0|[1-9][0-9]{0,18}", length) or int(length) >= 2**63:
        raise ValueError(f"{heading}: bad bits after slash: {quote(length)}")
    if int(length) > address.max_prefixlen:
        raise ValueError(f"{heading}: prefix length out of range")
    return address, int(length)


def _octets(text: str) -> bytes:
    octets: list[int] = []
    for piece in re.finditer(r"([0-9]*)(.?)", text, re.DOTALL):
        digits, after, rest = piece[1], piece[2], text[piece.start(2) :]
        if len(digits) > 1 and digits[0] == "0":
            raise _AddressError("IPv4 field has octet with leading zero")
        if int(digits[:4] or 0) > 255:
            raise _AddressError("IPv4 field has value >255")
        if after not in ("", "."):
            raise _AddressError("unexpected character", rest)
        if not digits or rest == ".":
            raise _AddressError("IPv4 field must have at least one digit", rest)
        octets.append(int(digits))
        if not after:
            break
        if len(octets) == 4:
            raise _AddressError("IPv4 address too long")
    if len(octets) < 4:
        raise _AddressError("IPv4 address too short")
    return bytes(octets)


def _sixteen_octets(text: str) -> bytes:
    gap = 0 if text.startswith("::") else None
    rest, octets = text.removeprefix("::"), b""
    while rest and len(octets) < 16:
        group = rest[: len(rest) - len(rest.lstrip("0123456789abcdefABCDEF"))]
        _check_group(group, rest)
        if rest.startswith(".", len(group)):
            octets, rest = octets + _embedded_ipv4(rest, len(octets), gap is not None), ""
            break
        octets, rest = octets + int(group, 16).to_bytes(2), _after_colon(rest[len(group) :])
        if rest.startswith(":"):
            if gap is not None:
                raise _AddressError("multiple :: in address", rest)
            gap, rest = len(octets), rest[1:]
    if rest:
        raise _AddressError("trailing garbage after address", rest)
    if gap is None and len(octets) < 16:
        raise _AddressError("address string too short")
    if gap is not None and len(octets) == 16:
        raise _AddressError("the :: must expand to at least one field of zeros")
    return octets if gap is None else octets[:gap] + bytes(16 - len(octets)) + octets[gap:]


def _check_group(group: str, rest: str) -> None:
    if len(group) > 4:
        raise _AddressError("each group must have 4 or less digits", rest)
    if not group:
        raise _AddressError("each colon-separated field must have at least one digit", rest)


def _after_colon(rest: str) -> str:
    if rest and rest[0] != ":":
        raise _AddressError("unexpected character, want colon", rest)
    if rest == ":":
        raise _AddressError("colon must be followed by more characters", rest)
    return rest[1:]


def _embedded_ipv4(rest: str, octets_before: int, has_gap: bool) -> bytes:
    if not has_gap and octets_before != 12:
        problem = "embedded IPv4 address must replace the final 2 fields of the address"
        raise _AddressError(problem, rest)
    if octets_before > 12:
        raise _AddressError(
            "too many hex fields to fit an embedded IPv4 at the end of the address", rest
        )
    return _octets(rest)
