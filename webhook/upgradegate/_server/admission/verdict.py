"""What a rule says about a request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from upgradegate._kube.objects import JsonObject


class Outcome(StrEnum):
    """What came of a request, from the mildest to the gravest."""

    ALLOWED = "allowed"
    PATCHED = "patched"
    WARNED = "warned"
    AUDITED = "audited"
    HELD = "held"
    OVERRIDDEN = "overridden"
    DENIED = "denied"
    ERROR = "error"


_GRAVITY = {outcome: rank for rank, outcome in enumerate(Outcome)}


@dataclass(frozen=True, slots=True)
class Verdict:
    """A rule's answer. `rule` and `outcome` come from fixed sets, so they can label a metric."""

    rule: str = "none"
    outcome: Outcome = Outcome.ALLOWED
    message: str = ""
    # operator-controller answers a 422 by creating another revision, and Flux a 409 or a 422 by
    # deleting the object.
    code: int = 403
    warnings: tuple[str, ...] = ()
    patch: Sequence[JsonObject] = ()
    audit: Mapping[str, str] = field(default_factory=dict)
    crash: Exception | None = None
    # For the log only. The verdict was reached without these expressions.
    expression_errors: tuple[str, ...] = ()
    # The message for an Event, which names less. None if the review may be made up.
    event_message: str | None = None

    @property
    def allowed(self) -> bool:
        return self.outcome not in (Outcome.DENIED, Outcome.ERROR)


def combine(verdicts: Sequence[Verdict]) -> Verdict:
    """The gravest verdict, carrying every rule's refusal, warning and audit annotation."""
    if len(verdicts) < 2:
        return verdicts[0] if verdicts else Verdict()
    gravest = max(verdicts, key=lambda verdict: _GRAVITY[verdict.outcome])
    refusals = [verdict.message for verdict in verdicts if not verdict.allowed]
    return replace(
        gravest,
        message="; also, ".join(refusals) or gravest.message,
        warnings=tuple(warning for verdict in verdicts for warning in verdict.warnings),
        expression_errors=tuple(each for v in verdicts for each in v.expression_errors),
        audit={key: value for verdict in verdicts for key, value in verdict.audit.items()},
    )
