"""The codes of findings, apart from the analyses, so that options load quickly."""

from enum import StrEnum


class CrdWarningCode(StrEnum):
    """What `lint` warns of, the most harmful first."""

    NO_VALID_VALUE = "NoValidValue"
    UNMATCHABLE_PATTERN = "UnmatchablePattern"
    SET_OF_NON_SCALARS = "SetOfNonScalars"
    UNGUARDED_FIELD = "UnguardedField"
    DEAD_ENUM_VALUE = "DeadEnumValue"
    VALUE_NOT_IN_ENUM = "ValueNotInEnum"
    IGNORED_KEYWORD = "IgnoredKeyword"
    LOOSE_PATTERN = "LoosePattern"
    ESCAPABLE_RULE = "EscapableRule"
    UNKNOWN_FORMAT = "UnknownFormat"
    TOO_LARGE_TO_APPLY = "TooLargeToApply"
    ESCAPABLE_BY_PARENT = "EscapableByParent"
    ESCAPABLE_BY_SPEC = "EscapableBySpec"
    LAX_STATUS = "LaxStatus"
    RULE_IN_TEMPLATE = "RuleInTemplate"
    DEMANDED_FIELD = "DemandedField"
    LAX_PATTERN = "LaxPattern"
    IDLE_KEYWORD = "IdleKeyword"


# These are true, but few authors would change a CRD for one.
OFF_BY_DEFAULT = (
    CrdWarningCode.TOO_LARGE_TO_APPLY,
    CrdWarningCode.ESCAPABLE_BY_PARENT,
    CrdWarningCode.ESCAPABLE_BY_SPEC,
    CrdWarningCode.LAX_STATUS,
    CrdWarningCode.RULE_IN_TEMPLATE,
    CrdWarningCode.DEMANDED_FIELD,
    CrdWarningCode.LAX_PATTERN,
    CrdWarningCode.IDLE_KEYWORD,
)


class Effect(StrEnum):
    """What a change does to clients or to stored objects, the most harmful first."""

    DROPPED = "DataDropped"
    STUCK = "Stuck"
    IMMUTABLE = "UpdateRefused"
    NOT_SERVED = "NotServed"
    REFUSED = "NowRefused"
    APPLY = "ApplyRefused"
    MAYBE_STORED = "MaybeStored"
    VERSIONS_DIFFER = "VersionsDiffer"
    DEFAULT = "DefaultChanged"
    MERGE = "MergeChanged"
    ENDPOINT = "EndpointChanged"
    UNDECIDED = "Undecided"
    NEEDS_SPEC = "NeedsSpec"
    NEW_VALUE = "NewValue"

    @property
    def is_breaking(self) -> bool:
        cls = type(self)
        return self in (cls.REFUSED, cls.STUCK, cls.DROPPED, cls.NOT_SERVED, cls.IMMUTABLE)
