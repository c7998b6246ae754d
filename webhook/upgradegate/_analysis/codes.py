"""The codes of findings, apart from the analyses, so that options load quickly."""

from enum import StrEnum


class CrdWarningCode(StrEnum):
    """What `lint` warns of."""

    UNGUARDED_FIELD = "UnguardedField"
    ESCAPABLE_RULE = "EscapableRule"
    VALUE_NOT_IN_ENUM = "ValueNotInEnum"
    UNMATCHABLE_PATTERN = "UnmatchablePattern"
    LOOSE_PATTERN = "LoosePattern"
    DEAD_ENUM_VALUE = "DeadEnumValue"
    NO_VALID_VALUE = "NoValidValue"
    IGNORED_KEYWORD = "IgnoredKeyword"
    UNKNOWN_FORMAT = "UnknownFormat"
    SET_OF_NON_SCALARS = "SetOfNonScalars"
    TOO_LARGE_TO_APPLY = "TooLargeToApply"


class Effect(StrEnum):
    """What a change does to clients or to stored objects."""

    REFUSED = "NowRefused"
    STUCK = "Stuck"
    DROPPED = "DataDropped"
    NOT_SERVED = "NotServed"
    IMMUTABLE = "UpdateRefused"
    DEFAULT = "DefaultChanged"
    NEW_VALUE = "NewValue"
    MERGE = "MergeChanged"
    ENDPOINT = "EndpointChanged"
    UNDECIDED = "Undecided"

    @property
    def is_breaking(self) -> bool:
        cls = type(self)
        return self in (cls.REFUSED, cls.STUCK, cls.DROPPED, cls.NOT_SERVED, cls.IMMUTABLE)
