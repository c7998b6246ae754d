"""The kinds of warning that `lint` gives, apart from the checks, so that options load quickly."""

from enum import StrEnum

from upgradegate._kube.files.spelling import did_you_mean


class HazardCode(StrEnum):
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


WARNING_CODES = (
    *HazardCode,
    *("NoCRD", "RepeatedKey", "UnknownField"),
    *("DefaultChanged", "EndpointChanged", "MergeChanged", "NewValue", "Undecided"),
)


def warning_code(text: str) -> str:
    """Raises ValueError if neither `lint` nor `diff` has a warning with this code."""
    if text in WARNING_CODES:
        return text
    advice = did_you_mean(text, WARNING_CODES) or f"use one of {', '.join(WARNING_CODES)}"
    raise ValueError(f'no warning has the code "{text}": {advice}')
