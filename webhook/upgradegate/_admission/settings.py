"""The `Config` document. Each field is a key of the file, written there in camelCase."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from upgradegate._rollout.records import Between


class Action(StrEnum):
    """What a gate does with a write that the table denies."""

    DENY = "Deny"
    WARN = "Warn"
    AUDIT = "Audit"
    DISABLED = "Disabled"


class Preflight(StrEnum):
    """Whether a request that only tries an upgrade out is admitted, or gated like a real one."""

    ALLOW = "Allow"
    GATE = "Gate"


@dataclass(frozen=True)
class GateSettings:
    action: Action


@dataclass(frozen=True)
class Settings:
    # Files or folders of gates and overlays, relative to the config file.
    include: tuple[str, ...] = ()
    gates: dict[str, GateSettings] = field(default_factory=dict)
    preflight: Preflight = Preflight.ALLOW
    # For all the lookups of one request. Keep it below the webhook's own timeout.
    lookup_timeout_seconds: Annotated[float, Between(0.01, 29)] = 3.0
