"""Kubernetes' IP, CIDR and URL libraries."""

from collections.abc import Callable
from ipaddress import IPv6Address, ip_network

from upgradegate._kube.cel.cost import scan, scan_first, scan_first_twice
from upgradegate._kube.cel.errors import EvaluationError
from upgradegate._kube.cel.features import CelFeature
from upgradegate._kube.cel.library.registry import Library, succeeds
from upgradegate._kube.cel.values import Opaque, Printable, no_overload
from upgradegate._kube.go import urls
from upgradegate._kube.go.addresses import Address, parse_address, parse_prefix
from upgradegate._kube.go.text import parses_with, quote

LIBRARY = Library()

_CIDR_FAULT = "network address parse error during conversion from string"


class Ip(Printable):
    type_name = "net.IP"

    def __init__(self, address: Address) -> None:
        self.key = self.address = address

    def __str__(self) -> str:
        return str(self.address)


class Cidr(Printable):
    """An address, with its host bits kept, and a prefix length."""

    type_name = "net.CIDR"

    def __init__(self, address: Address, length: int) -> None:
        self.address = address
        self.length = length
        self.key = address, length
        self.network = ip_network((address, length), strict=False)

    def __str__(self) -> str:
        return f"{self.address}/{self.length}"


def _refuse_mapped(address: Address, text: str, prefix: str = "") -> None:
    if isinstance(address, IPv6Address) and address.ipv4_mapped is not None:
        raise EvaluationError(f"{prefix}IPv4-mapped IPv6 address {quote(text)} is not allowed")


@LIBRARY.function("ip", str, cost=scan_first)
def _ip(text: str) -> Ip:
    try:
        address, zone = parse_address(text)
    except ValueError as error:
        problem = f"parse error during conversion from string: {error}"
        raise EvaluationError(f"IP Address {quote(text)} {problem}") from None
    if zone:
        raise EvaluationError(f"IP address {quote(text)} with zone value is not allowed")
    _refuse_mapped(address, text)
    return Ip(address)


@LIBRARY.function("cidr", str, cost=scan_first)
def _cidr(text: str) -> Cidr:
    try:
        address, length = parse_prefix(text)
    except ValueError as error:
        raise EvaluationError(f"{_CIDR_FAULT}: {_CIDR_FAULT}: {error}") from None
    _refuse_mapped(address, text, f"{_CIDR_FAULT}: ")
    return Cidr(address, length)


def _is_link_local_multicast(address: Address) -> bool:
    first, second, third = address.packed[:3]
    if address.version == 4:
        return (first, second, third) == (224, 0, 0)
    return first == 0xFF and second & 0x0F == 2


def _is_global_unicast(address: Address) -> bool:
    """Go's `IsGlobalUnicast`. Unlike Python's `is_global`, it holds for private addresses."""
    return not (
        address.is_unspecified
        or address.is_loopback
        or address.is_multicast
        or address.is_link_local
        or address.packed == b"\xff" * 4
    )


LIBRARY.method("family", Ip)(lambda ip: ip.address.version)
LIBRARY.method("isUnspecified", Ip)(lambda ip: ip.address.is_unspecified)
LIBRARY.method("isLoopback", Ip)(lambda ip: ip.address.is_loopback)
LIBRARY.method("isLinkLocalUnicast", Ip)(lambda ip: ip.address.is_link_local)
LIBRARY.method("isLinkLocalMulticast", Ip)(lambda ip: _is_link_local_multicast(ip.address))
LIBRARY.method("isGlobalUnicast", Ip)(lambda ip: _is_global_unicast(ip.address))

LIBRARY.function("isIP", str, cost=scan_first)(succeeds(_ip))
LIBRARY.function("isCIDR", str, cost=scan_first)(succeeds(_cidr))
LIBRARY.function("ip.isCanonical", str, cost=scan_first_twice)(lambda text: str(_ip(text)) == text)
LIBRARY.method("ip", Cidr)(lambda cidr: Ip(cidr.address))
LIBRARY.method("prefixLength", Cidr)(lambda cidr: cidr.length)
LIBRARY.method("masked", Cidr)(lambda cidr: Cidr(cidr.network.network_address, cidr.length))


def _prefix_bytes(cidr: Cidr) -> int:
    return -(-cidr.length // 8)


def _contains_ip_cost(cidr: Cidr, other: object) -> int:
    return scan(2 * _prefix_bytes(cidr)) + (scan(len(other)) if isinstance(other, str) else 0)


def _contains_cidr_cost(cidr: Cidr, other: object) -> int:
    return _contains_ip_cost(cidr, other) + scan(_prefix_bytes(cidr)) + 1


@LIBRARY.method("containsIP", Cidr, Ip, cost=_contains_ip_cost)
def _contains_ip(cidr: Cidr, ip: Ip) -> bool:
    return ip.address in cidr.network


@LIBRARY.method("containsIP", Cidr, str, cost=_contains_ip_cost)
def _contains_ip_text(cidr: Cidr, text: str) -> bool:
    try:
        return _contains_ip(cidr, _ip(text))
    except EvaluationError:
        raise no_overload() from None  # the server loses the cause here


def _declare_contains_cidr(
    until: CelFeature | None, holds: Callable[[Cidr, Address], bool]
) -> None:
    @LIBRARY.method("containsCIDR", Cidr, Cidr, cost=_contains_cidr_cost, until=until)
    @LIBRARY.method("containsCIDR", Cidr, str, cost=_contains_cidr_cost, until=until)
    def contains(cidr: Cidr, other: Cidr | str) -> bool:
        other = _cidr(other) if isinstance(other, str) else other
        return cidr.length <= other.length and holds(cidr, other.address)


_declare_contains_cidr(None, lambda cidr, address: address in cidr.network)
_declare_contains_cidr(
    CelFeature.CONTAINS_ANY_SUBNET, lambda cidr, address: address == cidr.network.network_address
)


class UrlValue(Opaque):
    type_name = "kubernetes.URL"

    def __init__(self, parts: urls.Url) -> None:
        self.parts = parts
        self.key = parts._replace(path=parts.escaped_path())


@LIBRARY.function("url", str, cost=scan_first)
def _url(text: str) -> UrlValue:
    try:
        urls.parse_request_uri(text)
        return UrlValue(urls.parse_url(text))
    except ValueError as error:
        raise EvaluationError(f"URL parse error during conversion from string: {error}") from None


LIBRARY.function("isURL", str)(parses_with(urls.parse_request_uri))
LIBRARY.method("getScheme", UrlValue)(lambda url: url.parts.scheme)
LIBRARY.method("getHost", UrlValue)(lambda url: url.parts.host)
LIBRARY.method("getHostname", UrlValue)(lambda url: url.parts.host_and_port()[0])
LIBRARY.method("getPort", UrlValue)(lambda url: url.parts.host_and_port()[1])
LIBRARY.method("getEscapedPath", UrlValue)(lambda url: url.parts.escaped_path())
LIBRARY.method("getQuery", UrlValue)(lambda url: url.parts.query_values())
