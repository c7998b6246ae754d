"""The parts of CEL that some Kubernetes releases lack. `_kube/releases.py` says which."""

from enum import Enum, auto
from typing import Final, TypeAlias


class CelFeature(Enum):
    NETWORK_LIBRARY = auto()
    FORMAT_LIBRARY = auto()
    KEYWORDS_AS_FIELDS = auto()
    TWO_VARIABLE_MACROS = auto()
    OPTIONAL_LIST_FUNCTIONS = auto()
    SEMVER_LIBRARY = auto()
    LISTS_EXTENSION = auto()
    INCLUDES = auto()

    COST_OF_LIBRARY_VALUES = auto()
    COST_FOLLOWS_SIZES = auto()
    COST_OF_AFFIX = auto()
    COST_OF_GLOBAL_MATCHES = auto()

    FORMAT_STRINGS_CHECKED = auto()
    CHECK_SKIPS_COMPUTED_FORMATS = auto()
    CHAINED_OPT_MAP = auto()
    SEARCH_PAST_THE_END = auto()
    CONTAINS_ANY_SUBNET = auto()
    LAST_INDEX_IN_EMPTY_STRING = auto()
    LABEL_KEY_WORDING = auto()
    BACKQUOTED_FIELDS = auto()
    STRICTER_ARGUMENTS = auto()


CelFeatures: TypeAlias = frozenset[CelFeature]

# What a server runs in a stored rule one release before it accepts it in a new one.
LIBRARIES: Final = frozenset(
    {
        CelFeature.NETWORK_LIBRARY,
        CelFeature.FORMAT_LIBRARY,
        CelFeature.KEYWORDS_AS_FIELDS,
        CelFeature.TWO_VARIABLE_MACROS,
        CelFeature.OPTIONAL_LIST_FUNCTIONS,
        CelFeature.SEMVER_LIBRARY,
        CelFeature.LISTS_EXTENSION,
        CelFeature.INCLUDES,
    }
)
# What a gate has on any cluster: every library, and the behaviour of the default release.
GATE_FEATURES: Final = frozenset(CelFeature) - {
    CelFeature.COST_OF_AFFIX,
    CelFeature.COST_OF_GLOBAL_MATCHES,
    CelFeature.LABEL_KEY_WORDING,
    CelFeature.BACKQUOTED_FIELDS,
    CelFeature.STRICTER_ARGUMENTS,
}
