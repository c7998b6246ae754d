"""Every rule that concerns an object, run on each struct in it.

A stored object may keep much that a new one may not have, and which rules allow that differs by
release. So a rule that the old object breaks too never refuses an update. Nor does a change from an
invalid object, which may never have been stored.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from upgradegate._kube.cel import EvaluationError
from upgradegate._kube.objects import DataPath, value_at
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.built_in.checks import Trial
from upgradegate._schema.built_in.places import NEVER_NIL, UNKNOWN, Fields, Place, Reading
from upgradegate._schema.built_in.rulebook import Rule, rules_of
from upgradegate._schema.built_in.screen import IsKept, screen_for
from upgradegate._schema.errors import Violation

_KEPT = "the old object is invalid too, and the server may let an update stay so"
_NEVER_STORED = "the old object is invalid as it is written, so it may never have been stored"
_EMPTIED = "server-side apply may remove what an update leaves empty; remove the key"


class Breach(NamedTuple):
    rule: Rule
    place: Place
    error: Violation


@cache
def _by_field(
    struct: str, release: KubeVersion, write: str
) -> dict[str, list[tuple[Rule, IsKept]]]:
    """A struct's rules for a create or an update, by the field that each needs."""
    found = defaultdict(list)
    for rule in rules_of(struct, release):
        if rule.check != "unchecked" and rule.only in ("", write):
            found[rule.needs].append((rule, screen_for(rule)))
    return dict(found)


class Judgement:
    """`refused` breaches refuse the write. Each `doubtful` one has why it may not.

    `undecided` has the rules that gave no answer. With no unknown value, that is a rule's fault.
    """

    def __init__(self, new: Reading, old: Reading | None, release: KubeVersion) -> None:
        self._new, self._old, self._release = new, old, release
        self._old_root = old.root if old else Fields(new.struct, release)
        self.refused: list[Breach] = []
        self.doubtful: list[tuple[Breach, str]] = []
        self.undecided: list[tuple[Rule, EvaluationError]] = []
        seen = set()
        for breach in self._breaches():
            key = breach.error.path, breach.error.reason
            if key in seen or self._is_unchecked(breach):
                continue
            seen.add(key)
            if doubt := self._doubt(breach):
                self.doubtful.append((breach, doubt))
            else:
                self.refused.append(breach)

    def _breaches(self) -> Iterator[Breach]:
        write = "update" if self._old else "create"
        for place in self._new.places if self._old_root is not UNKNOWN else ():
            fields = place.fields
            rules = _by_field(fields.struct, self._release, write)
            for name in (*fields, "") if rules else ():
                for rule, is_kept in rules.get(name, ()):
                    if not is_kept(fields):
                        yield from self._run(rule, place)

    def _run(self, rule: Rule, place: Place) -> Iterator[Breach]:
        trial = Trial(rule, place, self._new.root, self._old_root)
        for target in trial.targets():
            try:
                yield from (Breach(rule, place, each) for each in trial.errors(target))
            except EvaluationError as error:
                self.undecided.append((rule, error))

    @cached_property
    def _unchecked(self) -> dict[DataPath, set[str | bool]]:
        """The places where the server runs no rule, each with when."""
        found = defaultdict(set)
        for place in self._new.places:
            for rule in rules_of(place.fields.struct, self._release):
                trial = Trial(rule, place, self._new.root, self._old_root)
                for target in trial.targets() if rule.check == "unchecked" else ():
                    try:
                        if not trial.applies_to(target):
                            continue
                    except EvaluationError as error:
                        self.undecided.append((rule, error))
                    found[target.parts].add(rule.data["unchecked"])
        return found

    def _holders(self, breach: Breach, when: str | bool) -> list[DataPath]:
        """The unchecked places that are the breach's struct, or hold it."""
        parts = breach.place.parts
        above = (parts[:depth] for depth in range(len(parts) + 1))
        return [each for each in above if when in self._unchecked.get(each, ())]

    def _is_unchecked(self, breach: Breach) -> bool:
        exceptions = set(breach.rule.data.get("except", ()))
        is_excepted = exceptions.intersection(self._new.fields_along(breach.place.parts))
        return bool(is_excepted or self._holders(breach, True))

    @cached_property
    def _of_old(self) -> tuple[set[int], set[DataPath]]:
        """The identity of each rule that the old object breaks, and the places above them."""
        olds = Judgement(self._old, None, self._release).refused if self._old else []
        # An export has what the server added, which a create may not have.
        olds = [each for each in olds if not each.rule.only]
        places = {each.place.parts for each in olds}
        above = {parts[:depth] for parts in places for depth in range(len(parts) + 1)}
        return {id(each.rule) for each in olds}, above

    def _doubt(self, breach: Breach) -> str:
        rule, (parts, fields), _ = breach
        broken, invalid_places = self._of_old
        if "unless" in rule.data:
            return f"refused unless {rule.data['unless']}"
        if id(rule) in broken or invalid_places & set(self._holders(breach, "ifOldIsInvalid")):
            return _KEPT
        if broken and rule.only == "update":
            return _NEVER_STORED
        is_emptied = not fields and parts[-1] not in NEVER_NIL and value_at(self._old_root, parts)
        return _EMPTIED if is_emptied else ""
