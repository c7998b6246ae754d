"""Every rule that concerns an object, run on each struct in it.

A stored object may keep much that a new one may not have, and which rules allow that differs by
release. So a rule that the old object breaks too never refuses an update.
"""

from typing import NamedTuple

from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.objects import DataPath, value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in.checks import Trial
from upgradegate._schema.built_in.places import NEVER_NIL, UNKNOWN, Fields, Place, Reading
from upgradegate._schema.built_in.rulebook import Rule, rules_of
from upgradegate._schema.errors import Violation

_KEPT = "the old object is invalid too, and the server may let an update stay so"
_EMPTIED = "server-side apply may remove what an update leaves empty; remove the key"


class Breach(NamedTuple):
    rule: Rule
    place: Place
    error: Violation


class Judgement:
    """`refused` breaches refuse the write. Each `doubtful` one has why it may not.

    `undecided` has the rules that gave no answer. With no unknown value, that is a rule's fault.
    """

    def __init__(self, new: Reading, old: Reading | None, release: KubeVersion) -> None:
        self._new, self._old = new, old
        self._old_root = old.root if old else Fields(new.struct, release)
        self.refused: list[Breach] = []
        self.doubtful: list[tuple[Breach, str]] = []
        self.undecided: list[tuple[Rule, EvaluationError]] = []
        self._unchecked: list[tuple[DataPath, str | bool]] = []
        if new.root is UNKNOWN or (old and old.root is UNKNOWN):
            return
        skipped = "create" if old else "update"
        for place in new.places:
            written = place.fields.keys()
            for rule in rules_of(place.fields.struct, release):
                if rule.needs and rule.needs not in written:
                    continue
                if rule.data.get("only") != skipped and (old or rule.check != "immutable"):
                    self._run(rule, place)
        if self.refused:
            self._excuse(release)

    def _run(self, rule: Rule, place: Place) -> None:
        trial = Trial(rule, place, self._new.root, self._old_root)
        for target in trial.targets():
            try:
                if rule.check != "unchecked":
                    self.refused += (Breach(rule, place, each) for each in trial.errors(target))
                elif trial.applies_to(target):
                    self._unchecked.append((target.parts, rule.data["unchecked"]))
            except EvaluationError as error:
                self.undecided.append((rule, error))
                if rule.check == "unchecked":
                    self._unchecked.append((target.parts, True))

    def _excuse(self, release: KubeVersion) -> None:
        olds = Judgement(self._old, None, release).refused if self._old else []
        blind = [parts for parts, how in self._unchecked if how is True]
        lenient = [
            parts
            for parts, how in self._unchecked
            if how == "ifOldIsInvalid" and any(_is_under(each, parts) for each in olds)
        ]
        breaches, self.refused, seen = self.refused, [], set()
        for breach in breaches:
            path = breach.error.path
            exceptions = set(breach.rule.data.get("except", ()))
            if (
                (path, breach.error.reason) in seen
                or any(_is_under(breach, parts) for parts in blind)
                or exceptions.intersection(self._new.fields_along(breach.place.parts))
            ):
                continue
            seen.add((path, breach.error.reason))
            is_kept = any(each.rule is breach.rule for each in olds) or any(
                _is_under(breach, parts) for parts in lenient
            )
            if "unless" in breach.rule.data:
                self.doubtful.append((breach, f"refused unless {breach.rule.data['unless']}"))
            elif is_kept:
                self.doubtful.append((breach, _KEPT))
            elif self._is_emptied(breach.place):
                self.doubtful.append((breach, _EMPTIED))
            else:
                self.refused.append(breach)

    def _is_emptied(self, place: Place) -> bool:
        is_optional = not place.fields and place.parts[-1] not in NEVER_NIL
        return is_optional and bool(value_at(self._old_root, place.parts))


def _is_under(breach: Breach, parts: DataPath) -> bool:
    """Whether the breach is of a rule of the struct at `parts`, or of one inside it."""
    return breach.place.parts[: len(parts)] == parts
