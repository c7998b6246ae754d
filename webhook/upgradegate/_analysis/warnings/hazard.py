"""What a check suspects, and what it finds."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from upgradegate._analysis.warnings.codes import HazardCode
from upgradegate._analysis.witness.steps import Witness
from upgradegate._kube.objects import DataPath
from upgradegate._schema.errors import FieldPath


class Proof(NamedTuple):
    """Writes that show a fault, and the fields of their object that matter."""

    witness: Witness = ()
    focus: Sequence[DataPath] = ()


class Hazard(NamedTuple):
    code: HazardCode
    path: FieldPath
    """The keyword or rule, in the CRD's document."""
    message: str
    hint: str
    proof: Proof | None = None
    notes: Sequence[str] = ()
    cause: Hashable = None
    """Set where one fix mends hazards that are written differently."""


class Suspicion(NamedTuple):
    """Those with one code and one `likeness` are copies, and get one warning between them."""

    code: HazardCode
    likeness: Hashable
    examine: Callable[[], Hazard | None]
    """This may search for a witness, so it is called only when needed."""
