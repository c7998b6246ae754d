"""Writes that show what a suspect change does. The two write paths judge each of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

from upgradegate._analysis.codes import Effect
from upgradegate._analysis.diff.stored import (
    EndpointPair,
    finalizer_removal,
    lost_paths,
    with_finalizer,
)
from upgradegate._analysis.diff.suspects import Suspect
from upgradegate._analysis.pairs import NodePair
from upgradegate._analysis.rules import new_rule_never_errors
from upgradegate._analysis.specs import requiring_spec, spec_is_optional, with_spec
from upgradegate._analysis.steps import Witness, replay, send
from upgradegate._analysis.witness import Constraint, Placed, Search
from upgradegate._kube.objects import DataPath, JsonObject, deep_copy, value_at
from upgradegate._schema.errors import Violation
from upgradegate._schema.outcome import FieldValidation
from upgradegate._schema.tree import Schema
from upgradegate._schema.write import ABSENT

_MOST_VARIATIONS = 60


class Evidence(NamedTuple):
    accepted: Witness
    """Writes that the old CRD accepts."""
    again: Witness
    """The same with the new CRD, whose answer to the last is another."""
    refusals: Sequence[Violation]
    lost: Sequence[DataPath]
    focus: Sequence[DataPath] = ()
    hidden: Sequence[Violation] = ()
    """What the server would go on to say, if it did not stop at a removed field."""

    @property
    def stored(self) -> JsonObject:
        stored = self.accepted[-1].result.stored
        assert stored
        return stored


class WitnessFinder:
    """Looks for evidence within one version."""

    def __init__(self, upgrade: EndpointPair) -> None:
        self.upgrade = upgrade
        self._in_old = Search(upgrade.old)

    @cached_property
    def _in_new(self) -> Search:
        """The search of the new schema, less its added fields."""
        # It must not mend an object with a field that the old CRD would refuse.
        old, new, _ = self.upgrade
        shared = NodePair(old.schema, new.schema).without_added_fields()
        return Search(new._replace(schema=Schema(shared, new.schema.path)))

    @cached_property
    def _in_new_with_spec(self) -> Search:
        resource = self._in_new.resource
        schema = Schema(requiring_spec(resource.schema.raw), resource.schema.path)
        return Search(resource._replace(schema=schema))

    def evidence(self, suspect: Suspect, *, may_have_spec: bool = True) -> Evidence | None:
        """Return the first evidence found, whose object has a `spec` if it can."""
        # At the root, leaving out the spec is often the easiest way to be refused.
        is_exposed = not suspect.pair.parent and spec_is_optional(suspect.pair.old)
        if is_exposed and may_have_spec and suspect.constraint and suspect.name != "spec":
            for writes, path in self._candidates(suspect, self._in_new_with_spec):
                found = self._judge(suspect, self.with_spec(writes), path)
                if found and all("spec" in step.object for step in found.accepted):
                    return found
        for writes, path in self._candidates(suspect, self._in_new):
            if found := self._judge(suspect, writes, path):
                fuller = self.with_spec(writes)
                return (fuller is not writes and self._judge(suspect, fuller, path)) or found
        return None

    def with_spec(self, writes: Witness) -> Witness:
        """Return the writes with a `spec`, if they lack one and the old CRD accepts it."""
        again = replay(self.upgrade.old, with_spec(writes, self._in_old) or (), "old")
        return again if again and again[-1].accepted else writes

    def holding(self, node: Schema, *values: Any) -> Iterator[Placed]:
        """Objects that the old CRD accepts, with each of the values there, or else with any."""
        found = (self._in_old.having(node, value) for value in values)
        yield from filter(None, found if values else [self._in_old.reaching(node)])

    def writes(self, obj: JsonObject) -> Witness:
        return [replace(step, crd="old") for step in self._in_old.writes(obj)]

    def stuck_writes(self, evidence: Evidence) -> Witness:
        """Writes that end with a finalizer that cannot be removed, if there are any."""
        removal = finalizer_removal(self.upgrade.after, evidence.stored)
        if removal.accepted or not finalizer_removal(self.upgrade.old, evidence.stored).accepted:
            return ()
        held = [replace(step, object=with_finalizer(step.object)) for step in evidence.accepted]
        # The server added the namespace, and a reader would take that for part of the write.
        sent = {**removal.object, "metadata": evidence.accepted[-1].object["metadata"]}
        return [*replay(self.upgrade.old, held, "old"), replace(removal, object=sent)]

    def _candidates(
        self, suspect: Suspect, in_new: Search
    ) -> Iterator[tuple[Witness, DataPath | None]]:
        """Yield writes to try: those that make a rule end in an error, then the cheapest."""
        pair, old = suspect.pair, self.upgrade.old
        constraint = suspect.constraint and _as_searched(suspect.constraint, in_new)
        rule = constraint if constraint and constraint.keyword == "rule" else None
        if rule and not new_rule_never_errors(pair, rule.node.rules[int(rule.place[1])]):
            yield in_new.faulting(rule, accepted_by=old) or (), None
        for obj, path in self._suggested(suspect):
            yield self.writes(obj), path
        if rule:
            yield from self._around_defaults(pair)
        if constraint:
            yield in_new.breaking(constraint, accepted_by=old) or (), None
            yield in_new.breaking(constraint) or (), None
        node = pair.old.properties.get(suspect.name or "", pair.old)
        # Where no object reaches, each variation would use up a whole search.
        if not suspect.is_precaution and self._in_old.reaching(node):
            for obj, path in islice(self._in_old.variations(node, [pair.new]), _MOST_VARIATIONS):
                yield self.writes(obj), path

    def _around_defaults(self, pair: NodePair) -> Iterator[tuple[Witness, DataPath]]:
        """Leave out a field whose default has changed. Then write the same again, or set it."""
        nearby = [*pair.lineage()[:-1], *pair.changed()]
        for changed in (each for each in nearby if each.has_other_default):
            for obj, path in self.holding(changed.old, ABSENT):
                first = self.writes(obj)
                others = islice(self._in_old.variations(changed.old), 3)
                for then in chain([obj], (placed.object for placed in others)):
                    create, *status = self.writes(then)
                    yield [*first, replace(create, write="update"), *status], path

    def _suggested(self, suspect: Suspect) -> Iterator[Placed]:
        holder, name = suspect.pair.old, suspect.name
        if name is None or name in holder.properties:
            node = holder.properties[name] if name is not None else holder
            yield from self.holding(node, *suspect.values)
            if suspect.values and not suspect.is_precaution:
                yield from self.holding(node)
            return
        if holder.additional and suspect.effect is Effect.DROPPED:
            yield from self.holding(holder.additional)
        for obj, path in self.holding(holder):
            for value in suspect.values:
                changed = deep_copy(obj)
                fields = value_at(changed, path)
                if type(fields) is dict:
                    # A field that the old schema does not name is absent to begin with.
                    fields |= {} if value is ABSENT else {name: value}
                    yield Placed(changed, (*path, name))

    def _judge(self, suspect: Suspect, writes: Witness, path: DataPath | None) -> Evidence | None:
        accepted = replay(self.upgrade.old, writes, "old")
        if not accepted or not accepted[-1].accepted:
            return None
        for again in self._under_new(accepted):
            result = again[-1].result
            # An earlier write may be the one that is refused.
            done = accepted[: len(again)]
            refusals = [error for error in result.errors if _blames(suspect, error, path)]
            lost = []
            if suspect.effect is Effect.DROPPED and path is not None:
                stored = done[-1].result.stored or {}
                gone = lost_paths(stored, self.upgrade.new.read(stored))
                lost = [each for each in gone if each[: len(path)] == path]
            if refusals or (lost and result.stored):
                return Evidence(done, again, refusals, lost, [path] if path else [])
            if suspect.constraint and result.unknown_fields and again[-1].write == "create":
                lenient = self.upgrade.new.create(again[-1].object, FieldValidation.IGNORE)
                if hidden := [error for error in lenient.errors if _blames(suspect, error, path)]:
                    return Evidence(done, again, result.errors, [], [hidden[0].path.parts], hidden)
        return None

    def _under_new(self, accepted: Witness) -> Iterator[Witness]:
        """Replay under the new CRD: from the start, then as the next write to what was stored."""
        yield replay(self.upgrade.new, accepted, "new")
        *earlier, last = accepted
        if earlier:
            yield [*earlier, send(self.upgrade.after, last.write, last.object, earlier, "new")]
        if earlier and last.write == "status":
            # A controller sends back what it has read, and so none of the fields that are gone.
            own = {key: last.object[key] for key in ("metadata", "status") if key in last.object}
            sent = self.upgrade.after.read(last.object) | own
            yield [*earlier, send(self.upgrade.after, "status", sent, earlier, "new")]


def _as_searched(constraint: Constraint, search: Search) -> Constraint:
    node = search.resource.schema
    for step in constraint.node.lineage()[1:]:
        node = node.child(step.keyword, step.key) or node
    return constraint._replace(node=node)


def _blames(suspect: Suspect, error: Violation, path: DataPath | None) -> bool:
    if suspect.constraint:
        return error.constraint == suspect.constraint.location
    if suspect.is_precaution and suspect.effect is Effect.REFUSED and error.constraint is None:
        return False
    return path is not None and error.path.parts[: len(path)] == path


def witness_of(accepted: Witness, again: Witness) -> Witness:
    """Join the writes under both CRDs. After an old write that changed nothing, only the last."""
    if again[0].crd == "old" and accepted[-1].result.stored == accepted[-2].result.stored:
        return [*accepted, again[-1]]
    return [*accepted, *again]
