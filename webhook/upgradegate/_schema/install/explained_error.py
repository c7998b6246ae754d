"""An error with more to say than the server's words."""

from collections.abc import Sequence
from dataclasses import dataclass

from upgradegate._schema.errors import Violation


@dataclass(frozen=True, slots=True)
class ExplainedError(Violation):
    notes: Sequence[str] = ()
    hint: str = ""
