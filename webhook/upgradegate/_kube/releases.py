"""The Kubernetes releases that we answer as, and the one table of what differs between them.

The servers that were compared are 1.30.3, 1.31.4, 1.32.3, 1.33.4 and 1.34.3. For later releases,
the validation libraries of 1.35.1 and 1.36.2 were run, as openshift/api vendors them, and the steps
around them were read in the source. 1.37 is 1.36 with cel-go 0.29.2 and the CEL, name and owner
checks of Kubernetes' main branch of July 2026.
"""

import re
import warnings
from collections.abc import Callable
from enum import Enum, IntEnum, auto
from functools import cached_property
from typing import Self

from upgradegate._kube.cel import LIBRARIES, CelFeature, CelFeatures


class Feature(Enum):
    """A behaviour of the server that older releases lack."""

    SELECTABLE_FIELDS = auto()
    CLOSED_OBJECTS_IN_JUNCTORS = auto()
    ONE_WORDING_FOR_TOO_LONG = auto()
    FINALIZER_PATH_ADVICE = auto()
    STATUS_IN_ERROR_PATHS = auto()
    STATUS_RATCHETS = auto()
    JSON_VALUES_IN_ERRORS = auto()
    SHORTER_ERROR_DETAILS = auto()
    NULL_FIELDS_COMPARE_EQUAL = auto()
    NAME_FORMATS_IN_DEFAULTS = auto()
    MAX_LENGTH_BOUNDS_INT_OR_STRING = auto()
    NAME_FORMATS = auto()
    VALUES_IN_RULE_ERRORS = auto()
    CRD_OBSERVED_GENERATION = auto()
    NUMBER_FORMATS = auto()
    MAC_WITHOUT_SEPARATORS = auto()
    EXAMPLES_ARE_STRUCTURAL = auto()
    NEAREST_WHOLE_NUMBER = auto()
    BOUNDED_RESOURCE_NAMES = auto()
    UNORDERED_LISTS_BY_VALUE = auto()
    INDEXED_OWNER_ERRORS = auto()
    SERVICE_NAMES_START_WITH_DIGITS = auto()
    ANY_PRINTABLE_ENV_NAME = auto()
    STATEFULSET_SERVICE_CHECKED = auto()
    STATEFULSET_TEMPLATES_CHECKED = auto()
    CONTAINER_RESTART_RULES = auto()
    SCALE_TARGET_HAS_GROUP = auto()
    MUTABLE_VOLUME_AFFINITY = auto()
    POD_GENERATION = auto()
    NO_MAPPED_IP_NAMES = auto()


# The first Kubernetes 1.N that has each. For a CEL library, that is the first to accept it in a new
# rule. A server can run it one release earlier, so that a cluster can be rolled back.
_SINCE: dict[Feature | CelFeature, int] = {
    CelFeature.NETWORK_LIBRARY: 31,
    CelFeature.FORMAT_STRINGS_CHECKED: 31,  # before, only when the rule runs
    Feature.CLOSED_OBJECTS_IN_JUNCTORS: 31,  # `additionalProperties: false`; before, not structural
    Feature.SELECTABLE_FIELDS: 31,  # before, dropped unchecked
    Feature.STATUS_IN_ERROR_PATHS: 31,  # before, a status write names fields from inside `status`
    CelFeature.FORMAT_LIBRARY: 32,
    CelFeature.KEYWORDS_AS_FIELDS: 32,  # before, only as `self.__namespace__`
    CelFeature.COST_OF_LIBRARY_VALUES: 32,  # before, `==` on addresses or URLs has no bound
    CelFeature.CHECK_SKIPS_COMPUTED_FORMATS: 32,  # before, that check crashes on one
    CelFeature.SEARCH_PAST_THE_END: 32,  # before, an error from `indexOf`
    CelFeature.CHAINED_OPT_MAP: 32,  # before, its target may hold no value of an open type
    Feature.ONE_WORDING_FOR_TOO_LONG: 32,
    Feature.FINALIZER_PATH_ADVICE: 32,
    Feature.ANY_PRINTABLE_ENV_NAME: 32,
    CelFeature.TWO_VARIABLE_MACROS: 33,
    CelFeature.OPTIONAL_LIST_FUNCTIONS: 33,
    CelFeature.CONTAINS_ANY_SUBNET: 33,  # before, only one that starts at the same address
    CelFeature.COST_FOLLOWS_SIZES: 33,  # through variables, `dyn` and the lists that a rule builds
    Feature.STATUS_RATCHETS: 33,  # before, a status write may not keep what has become invalid
    Feature.STATEFULSET_SERVICE_CHECKED: 33,
    Feature.POD_GENERATION: 33,
    Feature.NO_MAPPED_IP_NAMES: 33,  # an IPAddress named `::ffff:192.0.2.1`
    Feature.STATEFULSET_TEMPLATES_CHECKED: 34,  # before, only the pods and claims made of them
    Feature.SCALE_TARGET_HAS_GROUP: 34,
    Feature.CONTAINER_RESTART_RULES: 34,  # before, only a sidecar has a `restartPolicy`
    CelFeature.SEMVER_LIBRARY: 34,
    CelFeature.LAST_INDEX_IN_EMPTY_STRING: 34,  # before, an error
    Feature.JSON_VALUES_IN_ERRORS: 34,  # before, Go's syntax
    Feature.SHORTER_ERROR_DETAILS: 34,
    Feature.NULL_FIELDS_COMPARE_EQUAL: 34,  # before, an object with one did not equal itself
    Feature.NAME_FORMATS_IN_DEFAULTS: 34,  # `k8s-short-name` and `k8s-long-name`
    Feature.MAX_LENGTH_BOUNDS_INT_OR_STRING: 34,  # in the cost estimate
    CelFeature.LISTS_EXTENSION: 35,
    CelFeature.LABEL_KEY_WORDING: 35,  # in errors about metadata too
    Feature.NAME_FORMATS: 35,  # those two are checked in objects too
    Feature.MUTABLE_VOLUME_AFFINITY: 35,  # behind a feature gate
    Feature.VALUES_IN_RULE_ERRORS: 35,  # before, the value's type
    Feature.CRD_OBSERVED_GENERATION: 35,  # before, an unknown field
    Feature.NUMBER_FORMATS: 36,  # `int32`, `int64` and `float` have ranges, and so has any integer
    Feature.SERVICE_NAMES_START_WITH_DIGITS: 36,
    Feature.MAC_WITHOUT_SEPARATORS: 36,  # with Go 1.26
    Feature.EXAMPLES_ARE_STRUCTURAL: 36,  # so `metadata` may not have one, nor `externalDocs`
    CelFeature.BACKQUOTED_FIELDS: 37,
    CelFeature.COST_OF_AFFIX: 37,  # before, `startsWith` is charged for the whole text when it runs
    CelFeature.COST_OF_GLOBAL_MATCHES: 37,  # before, `matches(text, pattern)` costs 1
    CelFeature.STRICTER_ARGUMENTS: 37,  # of `duration`, `indexOf`, `lastIndexOf` and `lists.range`
    Feature.NEAREST_WHOLE_NUMBER: 37,  # before, 0.29 is no multiple of 0.01
    # The cost estimate takes `metadata.name` as at most 253 characters. Before, even a `maxLength`
    # there counts only if `apiVersion`, `kind` and `metadata.generateName` are declared as strings.
    Feature.BOUNDED_RESOURCE_NAMES: 37,
    Feature.UNORDERED_LISTS_BY_VALUE: 37,  # before, a set's items compare as they are stored
    Feature.INDEXED_OWNER_ERRORS: 37,  # and a missing part is a required value
    CelFeature.INCLUDES: 38,  # so 1.37 runs it only in stored rules
}


class KubeVersion(IntEnum):
    """The one list of the releases that we answer as. `make kube-release` adds the next."""

    V1_30 = 30
    V1_31 = 31
    V1_32 = 32
    V1_33 = 33
    V1_34 = 34
    V1_35 = 35
    V1_36 = 36
    V1_37 = 37

    @classmethod
    def parse(cls, text: str, warn: Callable[[str], object] = warnings.warn) -> Self:
        """Read `1.33`, `v1.33` or `1.33.4`. Raises ValueError for other text or too old a release.

        A release that is newer than we know is taken as the newest, and `warn` is told.
        """
        oldest, newest = min(cls), max(cls)
        match = re.fullmatch(r"v?1\.([0-9]{1,3})(\.[0-9]+)?", text)
        if not match or int(match[1]) < oldest:
            advice = f"use one from {oldest} to {newest}"
            raise ValueError(f"{text!r} is not a supported Kubernetes version: {advice}")
        if int(match[1]) > newest:
            warn(f"Kubernetes {text} is newer than upgradegate knows: answering as {newest}")
            return newest
        return cls(int(match[1]))

    def has(self, feature: Feature | CelFeature) -> bool:
        return self >= _SINCE[feature]

    @cached_property
    def cel(self) -> CelFeatures:
        """What a new rule has."""
        return frozenset(filter(self.has, CelFeature))

    @cached_property
    def stored_cel(self) -> CelFeatures:
        """What a rule has once it is stored."""
        return self.cel | {library for library in LIBRARIES if _SINCE[library] == self + 1}

    def __str__(self) -> str:
        return f"1.{self.value}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


# The newest release that was compared with a real server. The webhook always answers as this one.
DEFAULT_RELEASE = KubeVersion.V1_34
