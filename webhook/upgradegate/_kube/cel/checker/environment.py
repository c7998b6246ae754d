"""The names that a new expression may use: CEL's own, its extensions', and Kubernetes'."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Final, NamedTuple

from upgradegate._kube.cel.checker.types import (
    BOOL,
    BYTES,
    CIDR,
    DOUBLE,
    DURATION,
    DYN,
    FORMAT,
    INT,
    IP,
    NULL,
    QUANTITY,
    SEMVER,
    STRING,
    TIMESTAMP,
    UINT,
    URL,
    Type,
    list_of,
    map_of,
    optional_of,
    type_of,
    variable,
)
from upgradegate._kube.cel.features import CelFeature, CelFeatures

A: Final = variable("A")
B: Final = variable("B")


class Signature(NamedTuple):
    """One overload. A method's first parameter is its receiver."""

    name: str
    is_method: bool
    params: tuple[Type, ...]
    result: Type


def functions(names: str, *params: Type, to: Type) -> list[Signature]:
    return [Signature(name, False, params, to) for name in names.split()]


def methods(names: str, *params: Type, to: Type) -> list[Signature]:
    return [Signature(name, True, params, to) for name in names.split()]


_NUMBERS = (INT, UINT, DOUBLE)
_ORDERED = (*_NUMBERS, BOOL, DURATION, TIMESTAMP, STRING, BYTES)
_ORDERINGS = "_<_ _<=_ _>_ _>=_"
_CLOCK = "getHours getMinutes getSeconds getMilliseconds"
_CALENDAR = "getFullYear getMonth getDayOfYear getDayOfMonth getDate getDayOfWeek"


def operators() -> Iterator[Signature]:
    yield from functions("_?_:_", BOOL, A, A, to=A)
    yield from functions("!_ @not_strictly_false", BOOL, to=BOOL)
    yield from functions("_==_ _!=_", A, A, to=BOOL)
    yield from functions(_ORDERINGS, BOOL, BOOL, to=BOOL)
    for left, right in product(_NUMBERS, repeat=2):
        yield from functions(_ORDERINGS, left, right, to=BOOL)
    for same in (STRING, BYTES, TIMESTAMP, DURATION):
        yield from functions(_ORDERINGS, same, same, to=BOOL)
    # The first overload that fits settles an open type, so the order shows in messages.
    arithmetic = {
        BYTES: "_+_",
        DOUBLE: "_+_ _-_ _*_ _/_",
        DURATION: "_+_ _-_",
        INT: "_+_ _-_ _*_ _/_ _%_",
        list_of(A): "_+_",
        STRING: "_+_",
        UINT: "_+_ _-_ _*_ _/_ _%_",
    }
    for same, names in arithmetic.items():
        yield from functions(names, same, same, to=same)
    yield from functions("_+_", DURATION, TIMESTAMP, to=TIMESTAMP)
    yield from functions("_+_ _-_", TIMESTAMP, DURATION, to=TIMESTAMP)
    yield from functions("_-_", TIMESTAMP, TIMESTAMP, to=DURATION)
    for same in (DOUBLE, INT):
        yield from functions("-_", same, to=same)
    yield from functions("_[_]", list_of(A), INT, to=A)
    yield from functions("_[_]", map_of(A, B), A, to=B)
    yield from functions("@in", A, list_of(A), to=BOOL)
    yield from functions("@in", A, map_of(A, B), to=BOOL)


def built_ins() -> Iterator[Signature]:
    for sized in (BYTES, list_of(A), map_of(A, B), STRING):
        yield from functions("size", sized, to=INT)
        yield from methods("size", sized, to=INT)
    yield from methods("contains startsWith endsWith matches", STRING, STRING, to=BOOL)
    yield from functions("matches", STRING, STRING, to=BOOL)
    yield from methods(f"{_CALENDAR} {_CLOCK}", TIMESTAMP, to=INT)
    yield from methods(f"{_CALENDAR} {_CLOCK}", TIMESTAMP, STRING, to=INT)
    yield from methods(_CLOCK, DURATION, to=INT)


def conversions() -> Iterator[Signature]:
    yield from functions("dyn", A, to=DYN)
    yield from functions("type", A, to=type_of(A))
    sources = {
        BOOL: (BOOL, STRING),
        BYTES: (BYTES, STRING),
        DOUBLE: (DOUBLE, INT, STRING, UINT),
        DURATION: (DURATION, INT, STRING),
        INT: (*_NUMBERS, STRING, DURATION, TIMESTAMP),
        STRING: (STRING, *_NUMBERS, BOOL, BYTES, DURATION, TIMESTAMP),
        TIMESTAMP: (TIMESTAMP, INT, STRING),
        UINT: (UINT, DOUBLE, INT, STRING),
    }
    for target, accepted in sources.items():
        for source in accepted:
            yield from functions(target.name, source, to=target)


def optionals() -> Iterator[Signature]:
    yield from functions("optional.of optional.ofNonZeroValue", A, to=optional_of(A))
    yield from functions("optional.none", to=optional_of(A))
    yield from methods("value", optional_of(A), to=A)
    yield from methods("hasValue", optional_of(A), to=BOOL)
    yield from methods("or", optional_of(A), optional_of(A), to=optional_of(A))
    yield from methods("orValue", optional_of(A), A, to=A)
    yield from functions("_[?_]", list_of(A), INT, to=optional_of(A))
    yield from functions("_[?_] _[_]", optional_of(list_of(A)), INT, to=optional_of(A))
    yield from functions("_[?_]", map_of(A, B), A, to=optional_of(B))
    yield from functions("_[?_] _[_]", optional_of(map_of(A, B)), A, to=optional_of(B))


def optional_lists() -> Iterator[Signature]:
    yield from methods("first last", list_of(A), to=optional_of(A))
    yield from functions("optional.unwrap", list_of(optional_of(A)), to=list_of(A))
    yield from methods("unwrapOpt", list_of(optional_of(A)), to=list_of(A))


def strings() -> Iterator[Signature]:
    yield from methods("lowerAscii upperAscii trim", STRING, to=STRING)
    yield from methods("charAt substring", STRING, INT, to=STRING)
    yield from methods("substring", STRING, INT, INT, to=STRING)
    for limit in ((), (INT,)):
        yield from methods("indexOf lastIndexOf", STRING, STRING, *limit, to=INT)
        yield from methods("replace", STRING, STRING, STRING, *limit, to=STRING)
        yield from methods("split", STRING, STRING, *limit, to=list_of(STRING))
    yield from methods("join", list_of(STRING), to=STRING)
    yield from methods("join", list_of(STRING), STRING, to=STRING)
    yield from methods("format", STRING, list_of(DYN), to=STRING)
    yield from functions("strings.quote", STRING, to=STRING)


def sets() -> Iterator[Signature]:
    names = "sets.contains sets.equivalent sets.intersects"
    yield from functions(names, list_of(A), list_of(A), to=BOOL)


def lists_extension() -> Iterator[Signature]:
    yield from methods("reverse distinct", list_of(A), to=list_of(A))
    yield from methods("slice", list_of(A), INT, INT, to=list_of(A))
    yield from methods("flatten", list_of(list_of(A)), to=list_of(A))
    yield from methods("flatten", list_of(DYN), INT, to=list_of(DYN))
    yield from functions("lists.range", INT, to=list_of(INT))
    for key in _ORDERED:
        yield from methods("sort", list_of(key), to=list_of(key))
        yield from methods("@sortByAssociatedKeys", list_of(A), list_of(key), to=list_of(A))


def two_variable_comprehensions() -> Iterator[Signature]:
    yield from functions("cel.@mapInsert", map_of(A, B), A, B, to=map_of(A, B))
    yield from functions("cel.@mapInsert", map_of(A, B), map_of(A, B), to=map_of(A, B))


_FORMAT_NAMES = (
    "dns1123Label dns1123Subdomain dns1035Label qualifiedName dns1123LabelPrefix "
    "dns1123SubdomainPrefix dns1035LabelPrefix labelValue uri uuid byte date datetime"
)


def kubernetes_lists() -> Iterator[Signature]:
    for item in _ORDERED:
        yield from methods("isSorted", list_of(item), to=BOOL)
        yield from methods("min max", list_of(item), to=item)
    for item in (*_NUMBERS, DURATION):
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


# Each with the feature that it needs. Their order settles which overload is tried first.
_LIBRARIES = {
    operators: None,
    built_ins: None,
    conversions: None,
    urls: None,
    regex: None,
    kubernetes_lists: None,
    authorization: None,
    optionals: None,
    quantities: None,
    strings: None,
    sets: None,
    networks: CelFeature.NETWORK_LIBRARY,
    formats: CelFeature.FORMAT_LIBRARY,
    two_variable_comprehensions: CelFeature.TWO_VARIABLE_MACROS,
    optional_lists: CelFeature.OPTIONAL_LIST_FUNCTIONS,
    semantic_versions: CelFeature.SEMVER_LIBRARY,
    lists_extension: CelFeature.LISTS_EXTENSION,
    includes: CelFeature.INCLUDES,
}

TYPE_NAMES: Final[Mapping[str, Type]] = {
    **{named.name: named for named in (*_NUMBERS, BOOL, BYTES, STRING, IP, CIDR)},
    **{name: Type(name) for name in ("type", "optional_type")},
    "list": list_of(DYN),
    "map": map_of(DYN, DYN),
    "null_type": NULL,
    "google.protobuf.Duration": DURATION,
    "google.protobuf.Timestamp": TIMESTAMP,
}


@cache
def declared_functions(features: CelFeatures) -> Mapping[str, Sequence[Signature]]:
    by_name = defaultdict(list)
    for library, needed in _LIBRARIES.items():
        if needed is None or needed in features:
            for signature in library():
                by_name[signature.name].append(signature)
    if CelFeature.STRICTER_ARGUMENTS in features:
        by_name["duration"].remove(*functions("duration", INT, to=DURATION))
    return dict(by_name)
