"""The names that a new expression may use, by Kubernetes release."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Final

from upgradegate._cel.checker import kubernetes, standard, types
from upgradegate._cel.checker.signatures import Signature
from upgradegate._cel.checker.types import DYN, Type, list_of, map_of

# A server admits a library to new expressions one release after it can run it, so that a
# cluster can be rolled back.
TWO_VARIABLES_SINCE: Final = 33
_LIBRARIES_SINCE = {
    0: (
        standard.operators,
        standard.built_ins,
        standard.conversions,
        kubernetes.urls,
        kubernetes.regex,
        kubernetes.lists,
        kubernetes.authorization,
        standard.optionals,
        kubernetes.quantities,
        standard.strings,
        standard.sets,
        kubernetes.networks,
        kubernetes.formats,
    ),
    TWO_VARIABLES_SINCE: (standard.two_variable_comprehensions, standard.optional_lists),
    34: (kubernetes.semantic_versions,),
}

TYPE_NAMES: Final[Mapping[str, Type]] = {
    **{
        named.name: named
        for named in (
            *standard.NUMBERS,
            *(types.BOOL, types.BYTES, types.STRING, types.IP, types.CIDR),
            *(list_of(DYN), map_of(DYN, DYN), Type("type"), Type("optional_type")),
        )
    },
    "null_type": types.NULL,
    "google.protobuf.Duration": types.DURATION,
    "google.protobuf.Timestamp": types.TIMESTAMP,
}


@cache
def declared_functions(minor: int) -> Mapping[str, Sequence[Signature]]:
    by_name = defaultdict(list)
    for since, libraries in _LIBRARIES_SINCE.items():
        for library in libraries if since <= minor else ():
            for signature in library():
                by_name[signature.name].append(signature)
    return dict(by_name)
