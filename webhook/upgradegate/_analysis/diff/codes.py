"""The codes of `diff`'s findings, apart from the comparison, so that options load quickly."""

from enum import StrEnum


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
