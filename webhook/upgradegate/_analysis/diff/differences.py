"""What a comparison finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from upgradegate._analysis.codes import Effect
from upgradegate._analysis.messages import listed
from upgradegate._analysis.steps import Witness
from upgradegate._kube.objects import DataPath

_SMALLEST_SWEEP = 4


_SWEPT = {Effect.REFUSED: "tighter", Effect.DEFAULT: "new"}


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
    also_at: Sequence[str] = ()
    """The other fields that have the same change."""
    keyword: str = ""


def with_sweeps_folded(differences: Sequence[Difference]) -> list[Difference]:
    """Fold many like changes, such as a new bound on every string, into the first of them."""
    sweeps: dict[object, list[Difference]] = {}
    for index, each in enumerate(differences):
        is_plain = each.effect in _SWEPT and each.keyword not in ("", "rule")
        sweeps.setdefault(each.keyword if is_plain else index, []).append(each)
    folded = []
    for first, *rest in sweeps.values():
        if len(rest) < _SMALLEST_SWEEP:
            folded += [first, *rest]
            continue
        fields = [*first.also_at, *(name for each in rest for name in (each.field, *each.also_at))]
        change = f"{first.keyword} is {_SWEPT[first.effect]}"
        note = f"{change} at {len(fields)} more places: {listed(fields)}."
        hint = "-o json has each of them"
        folded.append(replace(first, notes=[*first.notes, note], also_at=(), hint=hint))
    return folded
