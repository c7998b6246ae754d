"""The differences between the schemas of each version, with one finding for each cause."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from upgradegate._analysis.codes import Effect
from upgradegate._analysis.diff.differences import Difference
from upgradegate._analysis.diff.evidence import Evidence, WitnessFinder, witness_of
from upgradegate._analysis.diff.suspects import Suspect, suspects_in, suspects_in_storage
from upgradegate._analysis.messages import listed, refusal_notes
from upgradegate._analysis.pairs import NodePair
from upgradegate._analysis.steps import Witness
from upgradegate._kube.objects import DataPath
from upgradegate._schema.errors import ROOT, aggregate
from upgradegate._schema.tree import LIST_TYPE
from upgradegate._schema.write import RULES_NOT_CHECKED

# A Go type that is used in many fields changes in all of them at once.
_MOST_PLACES_TRIED = 3
_WRITES = {"create": "a create", "update": "an update", "status": "a status write"}
_CONSEQUENCES = {
    Effect.DEFAULT: "so a manifest that leaves it out means something else",
    Effect.NEW_VALUE: "so old clients may read a value that they have not met",
    Effect.MERGE: "so server-side apply merges it, and tracks its owners, in another way",
}
CAN_BE_UPDATED = "Once stored, this object can still be updated and have its finalizer removed"
IS_STUCK = "Once stored, this object is stuck: even the removal of its finalizer is refused"
IS_STUCK_ANYWAY = "Another change leaves this object stuck, which hides whether this one would"
_CONVERSION_HINT = "if a Kustomize patch adds the conversion webhook, compare the built CRDs"


class _Occurrence(NamedTuple):
    suspect: Suspect
    finder: WitnessFinder

    @property
    def version(self) -> str:
        return self.finder.upgrade.new.version


class _Confirmed(NamedTuple):
    occurrence: _Occurrence
    evidence: Evidence
    stuck: Witness

    @property
    def blockers(self) -> set[DataPath | None]:
        """The constraints that refuse the removal of the finalizer."""
        errors = self.stuck[-1].result.errors if self.stuck else ()
        return {error.constraint for error in errors if error is not RULES_NOT_CHECKED}

    @property
    def own_blockers(self) -> set[DataPath | None]:
        constraint = self.occurrence.suspect.constraint
        return self.blockers & {constraint.location} if constraint else set()


def schema_differences(
    finders: Sequence[WitnessFinder], storage_version: str
) -> Iterator[Difference]:
    causes: dict[tuple[Effect, str, str], list[_Occurrence]] = {}
    for finder in finders:
        old, new, _ = finder.upgrade
        for suspect in chain(
            suspects_in(NodePair(old.schema, new.schema), new.kube_version),
            suspects_in_storage(finder.upgrade, storage_version),
        ):
            causes.setdefault(_cause(suspect), []).append(_Occurrence(suspect, finder))
    proofs = [(occurrences, _proof(occurrences)) for occurrences in causes.values()]
    blamed = {each for _, proof in proofs if proof for each in proof.own_blockers}
    found = [
        (occurrences[0].suspect, each)
        for occurrences, proof in proofs
        if (each := _proven(proof, occurrences, blamed) if proof else _unproven(occurrences))
    ]
    proven = {(each.field, each.keyword) for _, each in found if each.witness and each.keyword}
    for suspect, difference in found:
        if not any(
            _is_echo(suspect, keyword) for field, keyword in proven if field == suspect.field
        ):
            yield difference


def _is_echo(suspect: Suspect, keyword: str) -> bool:
    """Whether it adds nothing to an error for this keyword of the same field."""
    if suspect.effect is Effect.DEFAULT:
        return keyword in ("required", "rule")
    return suspect.is_precaution or (suspect.effect is Effect.MERGE and keyword == LIST_TYPE)


def _cause(suspect: Suspect) -> tuple[Effect, str, str]:
    """Return the key under which suspects share a finding."""
    # An enum is known by its values, and a storage version by its name, whatever the field.
    is_enum = suspect.effect is Effect.NEW_VALUE and suspect.place == ("enum",)
    name = "" if is_enum or suspect.is_in_storage else suspect.field.rpartition(".")[2]
    return suspect.effect, suspect.change, name


def _proof(occurrences: Sequence[_Occurrence]) -> _Confirmed | None:
    if occurrences[0].suspect.effect not in _CONSEQUENCES:
        for occurrence in occurrences[:_MOST_PLACES_TRIED]:
            if evidence := occurrence.finder.evidence(occurrence.suspect):
                return _Confirmed(occurrence, evidence, occurrence.finder.stuck_writes(evidence))
    return None


def _unproven(occurrences: Sequence[_Occurrence]) -> Difference | None:
    first = occurrences[0].suspect
    if first.effect in _CONSEQUENCES:
        return _worded(occurrences[0], occurrences, first.effect, _CONSEQUENCES[first.effect])
    if first.is_precaution:
        return None
    doubt = "and upgradegate can neither prove that safe nor find a write that it breaks"
    hint = "--objects tells whether it harms the objects that you have"
    return _worded(occurrences[0], occurrences, Effect.UNDECIDED, doubt, hint=hint)


def _proven(
    proof: _Confirmed, occurrences: Sequence[_Occurrence], blamed: set[DataPath | None]
) -> Difference:
    """Word a confirmed change. `blamed` are the constraints already reported as `Stuck`."""
    occurrence, evidence, stuck = proof
    last, release = evidence.again[-1], occurrence.finder.upgrade.new.kube_version
    notes = refusal_notes(evidence.refusals, release)
    if evidence.hidden:
        notes.append(
            f"If unknown fields are allowed, the server says: {aggregate(evidence.hidden, release)}"
        )
    if evidence.lost:
        effect, consequence = Effect.DROPPED, "so its data is dropped"
        lost = listed([str(ROOT.join(path)) for path in evidence.lost])
        access = "written" if occurrence.suspect.is_in_storage else "read or written"
        notes.append(f"A stored object loses {lost} when it is next {access}.")
    else:
        effect = Effect.REFUSED
        consequence = f"so {_WRITES[last.write]} that was accepted is refused"
    witness = witness_of(evidence.accepted, evidence.again)
    if stuck and not proof.own_blockers and proof.blockers <= blamed:
        notes.append(f"{IS_STUCK_ANYWAY}.")
    elif stuck:
        effect, witness = Effect.STUCK, [*witness, *stuck]
        causes = refusal_notes(stuck[-1].result.errors, release)
        notes += [f"{IS_STUCK}.", *(each for each in causes if each not in notes)]
    else:
        notes.append(f"{CAN_BE_UPDATED}{_condition(occurrence.suspect, evidence)}.")
    worded = _worded(occurrence, occurrences, effect, consequence)
    return replace(worded, notes=notes, witness=witness, focus=evidence.focus)


def _condition(suspect: Suspect, evidence: Evidence) -> str:
    """Word what an update must leave alone to be accepted."""
    # Ratcheting spares an unchanged value. In a list with no keys, the whole list must be.
    if evidence.lost or suspect.place == (LIST_TYPE,) or evidence.again[-1].write == "update":
        return ""
    lineage = suspect.pair.lineage()
    lists = (pair for pair in lineage if pair.new.items and pair.new.list_type != "map")
    field = next(lists, suspect.pair).field
    return f", as long as {field or 'all of it, metadata included,'} stays as it is"


def _worded(
    occurrence: _Occurrence,
    occurrences: Sequence[_Occurrence],
    effect: Effect,
    consequence: str,
    hint: str = "",
) -> Difference:
    suspect = occurrence.suspect
    by_field: dict[str, dict[str, None]] = {}
    for each in occurrences:
        by_field.setdefault(each.suspect.field, {})[each.version] = None
    spelt = {field: ", ".join(names) for field, names in by_field.items()}
    versions = spelt.pop(suspect.field)
    others = [field if its == versions else f"{field} ({its})" for field, its in spelt.items()]
    return Difference(
        effect,
        f"{suspect.field or 'the object'} ({versions}): {suspect.change}, {consequence}",
        suspect.location,
        suspect.field,
        hint=_CONVERSION_HINT if suspect.is_in_storage else hint,
        also_at=others,
        keyword=suspect.keyword,
    )
