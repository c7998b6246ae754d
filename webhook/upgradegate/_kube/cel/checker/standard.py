"""The functions of the CEL specification, and of its extensions that Kubernetes turns on."""

from collections.abc import Iterator
from itertools import product

from upgradegate._kube.cel.checker.signatures import A, B, Signature, functions, methods
from upgradegate._kube.cel.checker.types import (
    BOOL,
    BYTES,
    DOUBLE,
    DURATION,
    DYN,
    INT,
    STRING,
    TIMESTAMP,
    UINT,
    list_of,
    map_of,
    optional_of,
    type_of,
)

NUMBERS = (INT, UINT, DOUBLE)
ORDERED = (*NUMBERS, BOOL, DURATION, TIMESTAMP, STRING, BYTES)
_ORDERINGS = "_<_ _<=_ _>_ _>=_"
_CLOCK = "getHours getMinutes getSeconds getMilliseconds"
_CALENDAR = "getFullYear getMonth getDayOfYear getDayOfMonth getDate getDayOfWeek"


def operators() -> Iterator[Signature]:
    yield from functions("_?_:_", BOOL, A, A, to=A)
    yield from functions("!_ @not_strictly_false", BOOL, to=BOOL)
    yield from functions("_==_ _!=_", A, A, to=BOOL)
    yield from functions(_ORDERINGS, BOOL, BOOL, to=BOOL)
    for left, right in product(NUMBERS, repeat=2):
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
        INT: (*NUMBERS, STRING, DURATION, TIMESTAMP),
        STRING: (STRING, *NUMBERS, BOOL, BYTES, DURATION, TIMESTAMP),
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


def lists() -> Iterator[Signature]:
    yield from methods("reverse distinct", list_of(A), to=list_of(A))
    yield from methods("slice", list_of(A), INT, INT, to=list_of(A))
    yield from methods("flatten", list_of(list_of(A)), to=list_of(A))
    yield from methods("flatten", list_of(DYN), INT, to=list_of(DYN))
    yield from functions("lists.range", INT, to=list_of(INT))
    for key in ORDERED:
        yield from methods("sort", list_of(key), to=list_of(key))
        yield from methods("@sortByAssociatedKeys", list_of(A), list_of(key), to=list_of(A))


def two_variable_comprehensions() -> Iterator[Signature]:
    yield from functions("cel.@mapInsert", map_of(A, B), A, B, to=map_of(A, B))
    yield from functions("cel.@mapInsert", map_of(A, B), map_of(A, B), to=map_of(A, B))
