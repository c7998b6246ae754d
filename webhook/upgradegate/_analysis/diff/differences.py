"""What a comparison finds."""

from collections.abc import Sequence
from dataclasses import dataclass

from upgradegate._analysis.causes import Cause
from upgradegate._analysis.codes import Effect
from upgradegate._analysis.steps import Witness
from upgradegate._kube.objects import DataPath


@dataclass(frozen=True)
class Difference:
    """One finding. `location` is in the new CRD; what is gone is at its nearest parent."""

    effect: Effect
    message: str
    location: DataPath
    field: str = ""
    notes: Sequence[str] = ()
    hint: str = ""
    witness: Witness = ()
    focus: Sequence[DataPath] = ()
    cause: Cause | None = None
    """Every difference between two CRDs has one. The harm to an exported object has none."""
