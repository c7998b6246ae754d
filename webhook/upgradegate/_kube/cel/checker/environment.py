"""The names that a new expression may use."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Final

from upgradegate._kube.cel.checker import kubernetes, standard, types
from upgradegate._kube.cel.checker.signatures import Signature
from upgradegate._kube.cel.checker.types import DYN, Type, list_of, map_of
from upgradegate._kube.cel.features import CelFeature, CelFeatures

# Each with the feature that it needs. Their order settles which overload is tried first.
_LIBRARIES = {
    standard.operators: None,
    standard.built_ins: None,
    standard.conversions: None,
    kubernetes.urls: None,
    kubernetes.regex: None,
    kubernetes.lists: None,
    kubernetes.authorization: None,
    standard.optionals: None,
    kubernetes.quantities: None,
    standard.strings: None,
    standard.sets: None,
    kubernetes.networks: CelFeature.NETWORK_LIBRARY,
    kubernetes.formats: CelFeature.FORMAT_LIBRARY,
    standard.two_variable_comprehensions: CelFeature.TWO_VARIABLE_MACROS,
    standard.optional_lists: CelFeature.OPTIONAL_LIST_FUNCTIONS,
    kubernetes.semantic_versions: CelFeature.SEMVER_LIBRARY,
    standard.lists: CelFeature.LISTS_EXTENSION,
    kubernetes.includes: CelFeature.INCLUDES,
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
def declared_functions(features: CelFeatures) -> Mapping[str, Sequence[Signature]]:
    by_name = defaultdict(list)
    for library, needed in _LIBRARIES.items():
        if needed is None or needed in features:
            for signature in library():
                by_name[signature.name].append(signature)
    if CelFeature.STRICTER_ARGUMENTS in features:
        by_name["duration"].remove(Signature("duration", False, (types.INT,), types.DURATION))
    return dict(by_name)
