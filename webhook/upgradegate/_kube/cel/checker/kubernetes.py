"""The functions that Kubernetes adds to CEL."""

from collections.abc import Iterator

from upgradegate._kube.cel.checker.signatures import A, Signature, functions, methods
from upgradegate._kube.cel.checker.standard import NUMBERS, ORDERED
from upgradegate._kube.cel.checker.types import (
    BOOL,
    CIDR,
    DOUBLE,
    DURATION,
    DYN,
    FORMAT,
    INT,
    IP,
    QUANTITY,
    SEMVER,
    STRING,
    URL,
    Type,
    list_of,
    map_of,
    optional_of,
)

_FORMAT_NAMES = (
    "dns1123Label dns1123Subdomain dns1035Label qualifiedName dns1123LabelPrefix "
    "dns1123SubdomainPrefix dns1035LabelPrefix labelValue uri uuid byte date datetime"
)


def lists() -> Iterator[Signature]:
    for item in ORDERED:
        yield from methods("isSorted", list_of(item), to=BOOL)
        yield from methods("min max", list_of(item), to=item)
    for item in (*NUMBERS, DURATION):
        yield from methods("sum", list_of(item), to=item)
    yield from methods("indexOf lastIndexOf", list_of(A), A, to=INT)


def includes() -> Iterator[Signature]:
    yield from methods("includes", DYN, DYN, to=BOOL)


def regex() -> Iterator[Signature]:
    yield from methods("find", STRING, STRING, to=STRING)
    yield from methods("findAll", STRING, STRING, to=list_of(STRING))
    yield from methods("findAll", STRING, STRING, INT, to=list_of(STRING))


def urls() -> Iterator[Signature]:
    yield from _parsers("url", "isURL", URL)
    yield from methods("getScheme getHost getHostname getPort getEscapedPath", URL, to=STRING)
    yield from methods("getQuery", URL, to=map_of(STRING, list_of(STRING)))


def quantities() -> Iterator[Signature]:
    yield from _parsers("quantity", "isQuantity", QUANTITY)
    yield from _comparisons(QUANTITY)
    yield from functions("sign", QUANTITY, to=INT)
    yield from methods("asInteger", QUANTITY, to=INT)
    yield from methods("isInteger", QUANTITY, to=BOOL)
    yield from methods("asApproximateFloat", QUANTITY, to=DOUBLE)
    for operand in (QUANTITY, INT):
        yield from methods("add sub", QUANTITY, operand, to=QUANTITY)


def networks() -> Iterator[Signature]:
    yield from _parsers("ip", "isIP", IP)
    yield from _parsers("cidr", "isCIDR", CIDR)
    yield from functions("ip.isCanonical", STRING, to=BOOL)
    yield from methods("family", IP, to=INT)
    yield from methods("isUnspecified isLoopback isGlobalUnicast", IP, to=BOOL)
    yield from methods("isLinkLocalMulticast isLinkLocalUnicast", IP, to=BOOL)
    yield from methods("ip", CIDR, to=IP)
    yield from methods("masked", CIDR, to=CIDR)
    yield from methods("prefixLength", CIDR, to=INT)
    for name, parsed in (("containsIP", IP), ("containsCIDR", CIDR)):
        yield from methods(name, CIDR, STRING, to=BOOL)
        yield from methods(name, CIDR, parsed, to=BOOL)
        yield from functions("string", parsed, to=STRING)


def formats() -> Iterator[Signature]:
    for name in _FORMAT_NAMES.split():
        yield from functions(f"format.{name}", to=FORMAT)
    yield from functions("format.named", STRING, to=optional_of(FORMAT))
    yield from methods("validate", FORMAT, STRING, to=optional_of(list_of(STRING)))


def semantic_versions() -> Iterator[Signature]:
    yield from _parsers("semver", "isSemver", SEMVER)
    yield from _parsers("semver", "isSemver", SEMVER, BOOL)
    yield from _comparisons(SEMVER)
    yield from methods("major minor patch", SEMVER, to=INT)


def authorization() -> Iterator[Signature]:
    """The authorizer's functions: declared for every expression, though CRDs get none."""
    authorizer, path, group, resource, decision = (
        Type(f"kubernetes.authorization.{name}")
        for name in ("Authorizer", "PathCheck", "GroupCheck", "ResourceCheck", "Decision")
    )
    yield from methods("serviceAccount", authorizer, STRING, STRING, to=authorizer)
    yield from methods("path", authorizer, STRING, to=path)
    yield from methods("group", authorizer, STRING, to=group)
    yield from methods("resource", group, STRING, to=resource)
    narrowings = "subresource namespace name fieldSelector labelSelector"
    yield from methods(narrowings, resource, STRING, to=resource)
    for question in (path, resource):
        yield from methods("check", question, STRING, to=decision)
    yield from methods("allowed errored", decision, to=BOOL)
    yield from methods("reason error", decision, to=STRING)


def _parsers(parse: str, test: str, parsed: Type, *options: Type) -> Iterator[Signature]:
    yield from functions(parse, STRING, *options, to=parsed)
    yield from functions(test, STRING, *options, to=BOOL)


def _comparisons(ordered: Type) -> Iterator[Signature]:
    yield from methods("isGreaterThan isLessThan", ordered, ordered, to=BOOL)
    yield from methods("compareTo", ordered, ordered, to=INT)
