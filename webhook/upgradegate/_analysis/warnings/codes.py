"""The kinds of warning that `lint` gives, apart from the checks, so that options load quickly."""

from enum import StrEnum


class CrdWarningCode(StrEnum):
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
