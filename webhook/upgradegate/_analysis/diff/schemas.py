"""The differences between the schemas of each version, with one finding for each cause."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from upgradegate._analysis.causes import Cause
from upgradegate._analysis.codes import Effect
from upgradegate._analysis.diff.differences import Difference
from upgradegate._analysis.diff.evidence import Evidence, WitnessFinder, witness_of
from upgradegate._analysis.diff.storage import CONVERSION_HINT, suspects_in_storage
from upgradegate._analysis.diff.suspects import (
    Suspect,
    harms_only_objects_without_spec,
    suspects_in,
)
from upgradegate._analysis.messages import borrowed_note, listed, refusal_notes
from upgradegate._analysis.pairs import NodePair
from upgradegate._analysis.steps import Witness
from upgradegate._kube.objects import DataPath
from upgradegate._schema.definition import Crd
from upgradegate._schema.errors import ROOT, aggregate
from upgradegate._schema.outcome import RULES_NOT_CHECKED
from upgradegate._schema.tree import LIST_TYPE

# A Go type that is used in many fields changes in all of them at once. The rules around one
# field can shield it, and must not make a break at the next look undecided.
_MOST_PLACES_TRIED = 24
_MOST_PRECAUTIONS_TRIED = 3
_WRITES = {"create": "a create", "update": "an update", "status": "a status write"}
_CONSEQUENCES = {
    Effect.DEFAULT: "so a manifest that leaves it out means something else",
    Effect.NEW_VALUE: "so old clients may read a value that they have not met",
    Effect.APPLY: "so server-side apply refuses every object that has an item in it",
    Effect.MERGE: "so server-side apply merges it, and tracks its owners, in another way",
}
CAN_BE_UPDATED = "Once stored, this object can still be updated and have its finalizer removed"
IS_STUCK = "Once stored, this object is stuck: even the removal of its finalizer is refused"
IS_STUCK_ANYWAY = "Another change leaves this object stuck, which hides whether this one would"
_SWEPT = {Effect.REFUSED: "tighter", Effect.DEFAULT: "new"}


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
    needs_spec: bool
    """Only an object with no spec is harmed."""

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
    finders: Sequence[WitnessFinder], old: Crd, new: Crd
) -> Iterator[Difference]:
    """Yield a difference for each field. Those of one cause share the witness of the first."""
    causes: dict[Hashable, list[_Occurrence]] = {}
    for finder in finders:
        before, after, _ = finder.upgrade
        for suspect in chain(
            suspects_in(NodePair(before.schema, after.schema), after.kube_version),
            suspects_in_storage(finder.upgrade, old, new),
        ):
            causes.setdefault(_cause(suspect), []).append(_Occurrence(suspect, finder))
    proofs = [(occurrences, _proof(occurrences)) for occurrences in causes.values()]
    blamed = {each for _, proof in proofs if proof for each in proof.own_blockers}
    proven: dict[str, set[str]] = {}
    for occurrences, proof in proofs:
        for suspect, _ in occurrences if proof else ():
            proven.setdefault(suspect.field, set()).update(filter(None, [suspect.keyword]))
    for occurrences, proof in proofs:
        verdict = _proven(proof, blamed) if proof else _unproven(occurrences[0].suspect)
        telling = [
            each
            for each in occurrences
            if not any(_is_echo(each.suspect, it) for it in proven.get(each.suspect.field, ()))
        ]
        if verdict:
            yield from _at_each_field(verdict, telling, proof and proof.occurrence.suspect)


def _is_echo(suspect: Suspect, keyword: str) -> bool:
    """Whether it adds nothing to an error for this keyword of the same field."""
    if suspect.effect is Effect.DEFAULT:
        return keyword in ("required", "rule")
    return suspect.is_precaution or (suspect.effect is Effect.MERGE and keyword == LIST_TYPE)


def _cause(suspect: Suspect) -> Hashable:
    """Return the key under which suspects share a finding."""
    # An enum is known by its values, and a storage version by its name, whatever the field.
    is_enum = suspect.effect is Effect.NEW_VALUE and suspect.place == ("enum",)
    name = "" if is_enum or suspect.is_in_storage else suspect.field.rpartition(".")[2]
    # Only at the root can a change spare every object that has a spec.
    return suspect.effect, suspect.change, suspect.unsaid_text, name, suspect.pair.parent is None


def _proof(occurrences: Sequence[_Occurrence]) -> _Confirmed | None:
    if occurrences[0].suspect.effect in _CONSEQUENCES:
        return None
    most = _MOST_PRECAUTIONS_TRIED if occurrences[0].suspect.is_precaution else _MOST_PLACES_TRIED
    for occurrence in occurrences[:most]:
        suspect, finder = occurrence
        release = finder.upgrade.new.kube_version
        is_rare = all(harms_only_objects_without_spec(it.suspect, release) for it in occurrences)
        if evidence := finder.evidence(suspect, may_have_spec=not is_rare):
            return _Confirmed(occurrence, evidence, finder.stuck_writes(evidence), is_rare)
    return None


def _unproven(suspect: Suspect) -> Difference | None:
    """Return the effect and the consequence of a change that has no witness, without its place."""
    if suspect.effect in _CONSEQUENCES:
        return Difference(suspect.effect, _CONSEQUENCES[suspect.effect], ())
    if suspect.is_precaution:
        return None
    doubt = "and upgradegate can neither prove that safe nor find a write that it breaks"
    hint = "--objects tells whether it harms the objects that you have"
    return Difference(Effect.UNDECIDED, doubt, (), hint=hint)


def _proven(proof: _Confirmed, blamed: set[DataPath | None]) -> Difference:
    """Word a confirmed change, without its place. `blamed` constraints are reported as `Stuck`."""
    occurrence, evidence, stuck, needs_spec = proof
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
    if needs_spec:
        effect, consequence = Effect.NEEDS_SPEC, "which harms only an object that has no spec"
    return Difference(effect, consequence, (), notes=notes, witness=witness, focus=evidence.focus)


def _condition(suspect: Suspect, evidence: Evidence) -> str:
    """Word what an update must leave alone to be accepted."""
    # Ratcheting spares an unchanged value. In a list with no keys, the whole list must be.
    if evidence.lost or suspect.place == (LIST_TYPE,) or evidence.again[-1].write == "update":
        return ""
    lineage = suspect.pair.lineage()
    lists = (pair for pair in lineage if pair.new.items and pair.new.list_type != "map")
    field = next(lists, suspect.pair).field
    return f", as long as {field or 'all of it, metadata included,'} stays as it is"


def _at_each_field(
    verdict: Difference, occurrences: Sequence[_Occurrence], shown: Suspect | None
) -> Iterator[Difference]:
    """Yield the verdict at each field, first at that of the suspect which its witness shows."""
    by_field: dict[str, list[_Occurrence]] = {}
    for each in sorted(occurrences, key=lambda each: each.suspect is not shown):
        by_field.setdefault(each.suspect.field, []).append(each)
    order = {each.version: None for each in occurrences}
    for field, alike in by_field.items():
        suspect = alike[0].suspect
        versions = tuple(name for name in order if any(name == it.version for it in alike))
        is_plain = verdict.effect in _SWEPT and suspect.keyword not in ("", "rule")
        sweep = f"{suspect.keyword} is {_SWEPT[verdict.effect]}" if is_plain else ""
        borrowed = [borrowed_note(shown.field)] if shown and shown.field != field else []
        yield replace(
            verdict,
            message=f"{field or 'the object'} ({', '.join(versions)}): "
            f"{suspect.change}, {verdict.message}",
            location=suspect.location,
            field=field,
            notes=[*borrowed, *verdict.notes],
            hint=CONVERSION_HINT if suspect.is_in_storage else verdict.hint,
            cause=Cause(
                suspect.change, suspect.unsaid_text, field, versions, _cause(suspect), sweep
            ),
        )
