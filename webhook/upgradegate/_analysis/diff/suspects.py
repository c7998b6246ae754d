"""The changes between two schemas that cannot be proved harmless."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from upgradegate._analysis.codes import Effect
from upgradegate._analysis.diff.safety import counterexamples, still_holds
from upgradegate._analysis.messages import listed, quoted
from upgradegate._analysis.pairs import ANYTHING, NodePair, kept_field, non_scalars_in_set, types_of
from upgradegate._analysis.rules import reads_old_self, syntax_tree, within
from upgradegate._analysis.specs import requiring_spec, spec_is_optional
from upgradegate._analysis.witness import Constraint, constraints_at, constraints_of
from upgradegate._kube.cel import Select
from upgradegate._kube.objects import DataPath, JsonObject, identity, same
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.tree import (
    EMBEDDED,
    JUNCTORS,
    LIST_TYPE,
    MAP_KEYS,
    MAP_TYPE,
    PRESERVES_UNKNOWN,
    RESOURCE_FIELDS,
    Schema,
    once_per_schema,
)
from upgradegate._schema.write import ABSENT, Formats, check_openapi

_UNKNOWN = "unknownField"
_OF_EACH_TYPE: Sequence[Any] = ("a", 1, 0.5, True, {_UNKNOWN: "a"}, ["a"], {}, [])
_LONGEST_SHOWN = 160
_CONTEXT = 30
REMOVED = "the field is removed"


@dataclass(frozen=True)
class Suspect:
    """A change at `pair`, or at its field `name`, with values there that may show its effect."""

    pair: NodePair
    effect: Effect
    change: str
    place: DataPath = ()
    """Where it is written, in the new node."""
    name: str | None = None
    values: Sequence[Any] = ()
    constraint: Constraint | None = None
    is_precaution: bool = False
    """It is worth a try, but no cause for a warning if that shows nothing."""
    is_in_storage: bool = False
    """The new side of `pair` is then of the storage version."""
    unsaid: Any = None
    """The data that `change` leaves out or may cut short, so that no other change is like it."""

    @property
    def field(self) -> str:
        name = self.name
        return self.pair.field if name is None or name == _UNKNOWN else self.pair.below(name)

    @property
    def keyword(self) -> str:
        """What a release may add or tighten in one sweep."""
        if self.effect is Effect.DEFAULT and self.pair.old.default is None:
            return "default"
        return self.constraint.keyword if self.constraint else ""

    @property
    def unsaid_text(self) -> str:
        return "" if self.unsaid is None else json.dumps(self.unsaid, sort_keys=True)

    @property
    def location(self) -> DataPath:
        return (*self.pair.new.location, *self.place)


def suspects_in(pair: NodePair, release: KubeVersion) -> Iterator[Suspect]:
    if pair.is_same:
        return
    if not types_of(pair.old) <= types_of(pair.new):
        # Whatever else differs here follows from this.
        change = f"type {_type_name(pair.old)} became {_type_name(pair.new)}"
        values = [value for value in _OF_EACH_TYPE if len(types_of(pair.old)) > 1]
        unsaid = _keywords(pair.new) if types_of(pair.old) & types_of(pair.new) else None
        yield Suspect(pair, Effect.REFUSED, change, ("type",), values=values, unsaid=unsaid)
        return
    yield from _nulls(pair)
    yield from _fields(pair)
    yield from _constraints(pair, Formats(release))
    yield from _defaults(pair)
    yield from _new_values(pair)
    yield from _merging(pair)
    for child in pair.children:
        yield from suspects_in(child, release)


def harms_only_objects_without_spec(suspect: Suspect, release: KubeVersion) -> bool:
    """Return whether only an object with no `spec` breaks the constraint, and few would be so."""
    pair, constraint = suspect.pair, suspect.constraint
    if pair.parent or not constraint or not spec_is_optional(pair.old):
        return False
    # People leave out a spec where the content can stand beside it, or where an empty one will do.
    if pair.old.properties.keys() - {*RESOURCE_FIELDS, "spec", "status"}:
        return False
    spec = pair.old.properties["spec"]
    may_be_empty = not check_openapi(spec, spec.defaults, formats=Formats(release))
    if may_be_empty and _asks_for_spec(constraint):
        return False
    if constraint.keyword == "required":
        return suspect.name == "spec"
    having_spec = NodePair(Schema(requiring_spec(pair.old.raw), pair.old.path), pair.new)
    return still_holds(having_spec, constraint, Formats(release))


def _asks_for_spec(constraint: Constraint) -> bool:
    """Return whether it may refuse a create for having no spec, rather than trip over that."""
    if constraint.keyword != "rule":
        return True
    tree = syntax_tree(constraint.value)
    tested = (each for each in within(tree) if isinstance(each, Select) and each.test_only)
    return not reads_old_self(tree) and any(each.field == "spec" for each in tested)


def drops(old: Schema, new: Schema) -> Iterator[Suspect]:
    """Yield what the old schema keeps and the new one prunes."""
    found = (
        each for pair in NodePair(old, new).changed() for each in (*_nulls(pair), *_fields(pair))
    )
    return (each for each in found if each.effect is Effect.DROPPED)


def _type_name(node: Schema) -> str:
    return "int-or-string" if node.int_or_string else node.type or "any"


def _spelt(value: Any) -> str:
    text = value if isinstance(value, str) and value else quoted(value)
    return " ".join(text.split("\n"))


def _shown(value: Any) -> str:
    text = _spelt(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def _became(keyword: str, old: Any, new: Any) -> str:
    if old is None:
        return f"{keyword} {_shown(new)} is new"
    if new is None:
        return f"{keyword} {_shown(old)} is removed"
    texts = [_spelt(old), _spelt(new)]
    shared = sum(1 for _ in takewhile(bool, map(str.__eq__, *texts)))
    # Long values are shown from just before where they part.
    if max(map(len, texts)) > _LONGEST_SHOWN and shared > _CONTEXT:
        texts = [f"...{text[shared - _CONTEXT :]}" for text in texts]
    return f"{keyword} {' became '.join(map(_shown, texts))}"


def _nulls(pair: NodePair) -> Iterator[Suspect]:
    if pair.parent is None:
        return
    # An enum refuses a null, even one that it lists.
    if pair.old.nullable and not pair.new.nullable and not pair.old.raw.get("enum"):
        yield Suspect(pair, Effect.DROPPED, "it is no longer nullable", values=[None])
    # A null that was dropped, or was replaced by a default, now meets the other checks.
    has_lost_default = pair.name is None and pair.has_other_default and not pair.has_new_default
    if not pair.old.nullable and (pair.new.nullable or has_lost_default):
        change = "a null is no longer dropped or replaced"
        yield Suspect(pair, Effect.REFUSED, change, values=[None], is_precaution=True)


def _fields(pair: NodePair) -> Iterator[Suspect]:
    old, new = pair.old, pair.new
    values: Sequence[Any]
    if "object" not in types_of(old):
        if old.items and new.items and old.keeps_unknown_fields > new.items.keeps_unknown_fields:
            change, values = f"{PRESERVES_UNKNOWN} is removed", [[{_UNKNOWN: "a"}]]
            yield Suspect(pair, Effect.DROPPED, change, values=values, is_precaution=True)
        return
    # The server keeps all of a resource's metadata, whatever the schema says.
    if old.is_resource_field:
        return
    for name in old.properties:
        if not kept_field(new, name):
            yield Suspect(pair, Effect.DROPPED, REMOVED, ("properties",), name)
    if (other := kept_field(old, _UNKNOWN)) and not kept_field(new, _UNKNOWN):
        keyword = "additionalProperties" if old.additional else PRESERVES_UNKNOWN
        yield Suspect(pair, Effect.DROPPED, f"{keyword} is removed", (), _UNKNOWN, _OF_EACH_TYPE)
    elif other is ANYTHING:
        yield from _once_unknown(pair)
    if new.embedded_resource and not old.is_resource:
        yield Suspect(pair, Effect.REFUSED, f"{EMBEDDED} is new", (EMBEDDED,), values=[{}])
    elif old.embedded_resource and not all(kept_field(new, name) for name in RESOURCE_FIELDS):
        values = [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}]
        yield Suspect(pair, Effect.DROPPED, f"{EMBEDDED} is removed", values=values)


def _once_unknown(pair: NodePair) -> Iterator[Suspect]:
    """Fields that could hold anything, and that the new schema describes."""
    old, new = pair.old, pair.new
    declared = [name for name in new.properties if kept_field(old, name) is ANYTHING]
    for name in [*declared, *[_UNKNOWN] * bool(new.additional)]:
        node = new.field(name) or ANYTHING
        is_typed = types_of(node) < types_of(ANYTHING)
        if is_typed or node.children or any(constraints_of(node)):
            subject = "its fields" if name == _UNKNOWN else "it"
            limit = f"be of type {_type_name(node)}" if is_typed else "fit a schema"
            change = f"{subject} could hold anything, and must now {limit}"
            place = node.location[len(new.location) :]
            yield Suspect(
                pair, Effect.REFUSED, change, place, name, _OF_EACH_TYPE, unsaid=_keywords(node)
            )
    keyword = "additionalProperties"
    # This keeps the fields, but empties each object in them unless unknown fields are preserved.
    if new.raw.get(keyword) is True and old.keeps_unknown_fields > new.keeps_unknown_fields:
        change = f"{PRESERVES_UNKNOWN} gives way to {keyword}"
        yield Suspect(pair, Effect.DROPPED, change, (keyword,), _UNKNOWN, [{_UNKNOWN: "a"}])


def _constraints(pair: NodePair, formats: Formats) -> Iterator[Suspect]:
    for each in constraints_at(pair.new, formats.version):
        if still_holds(pair, each, formats):
            continue
        name = each.value if each.keyword == "required" else None
        values = counterexamples(pair, each.keyword, formats) if name is None else [ABSENT]
        change, unsaid = _describe(pair, each), _unsaid(pair, each)
        yield Suspect(pair, Effect.REFUSED, change, each.place, name, values, each, unsaid=unsaid)
    room, old_room = formats.number_range(pair.new), formats.number_range(pair.old)
    if room and room.format in ("int32", "float") and room != old_room:
        extremes = [pair.old.raw.get("minimum", -(2**62)), pair.old.raw.get("maximum", 2**62)]
        numbers: list[Any] = pair.old.raw.get("enum") or [
            *extremes,
            *[1e39] * (pair.old.type == "number"),
        ]
        if outside := [value for value in numbers if not room.holds(value)]:
            change = _became("format", pair.old.format or None, room.format)
            yield Suspect(pair, Effect.REFUSED, change, ("format",), values=outside)


def _keywords(node: Schema) -> list[JsonObject]:
    """Return all that a node and those below it say, descriptions aside."""
    apart = ("description", "properties", "items")
    return [
        {"": each.key} | {key: value for key, value in each.raw.items() if key not in apart}
        for each in node.subtree()
    ]


def _unsaid(pair: NodePair, constraint: Constraint) -> Any:
    keyword, old, new = constraint.keyword, pair.old.raw, pair.new.raw
    if keyword == "rule":
        on_create = pair.new.rules[int(constraint.place[1])].get("optionalOldSelf")
        # An error for a rule stands for the changes of default that it meets.
        nearby = [*pair.lineage()[:-1], *pair.changed()]
        defaults = {each.name or "": each.new.default for each in nearby if each.has_other_default}
        return [constraint.value, bool(on_create), defaults]
    if keyword == "enum" and old.get(keyword):
        return _only_in(old[keyword], new[keyword])
    if keyword == LIST_TYPE:
        return sorted(pair.new.map_keys) or None
    if keyword in ("enum", "pattern", *JUNCTORS):
        return new[keyword]
    return "exclusive" if new.get(f"exclusive{keyword.title()}") else None


def _describe(pair: NodePair, constraint: Constraint) -> str:
    keyword, old, new = constraint.keyword, pair.old.raw, pair.new.raw
    if keyword == "required":
        if constraint.value in (old.get(keyword) or ()):
            return "it is required, and has lost its default"
        is_known = kept_field(pair.old, constraint.value)
        return "it is now required" if is_known else "it is new, and required"
    if keyword == "rule":
        if constraint.value in _rule_texts(pair.old):
            return f"the rule {_shown(constraint.value)} is the same, but what it is given is not"
        return f"the rule {_shown(constraint.value)} is new or changed"
    if keyword == "enum" and old.get(keyword):
        return f"the enum loses {_listed(_only_in(old[keyword], new[keyword]))}"
    if keyword == LIST_TYPE and pair.old.list_type == pair.new.list_type == "map":
        keyword = MAP_KEYS
    exclusive = f"exclusive{keyword.title()}"
    if same(old.get(keyword), new[keyword]):
        if new.get(exclusive):
            return f"{keyword} {new[keyword]} became exclusive"
        return f"{keyword} is the same, but the defaults that it meets are not"
    if keyword in JUNCTORS:
        return f"{keyword} is new or changed"
    return _became(keyword, old.get(keyword), new[keyword])


@once_per_schema
def _rule_texts(node: Schema) -> set[str]:
    return {" ".join(entry["rule"].split()) for entry in node.rules}


def _only_in(values: Sequence[Any], others: Sequence[Any]) -> list[Any]:
    known = set(map(identity, others))
    return [value for value in values if identity(value) not in known]


def _listed(values: Sequence[Any]) -> str:
    return listed([_shown(value) for value in values])


def default_change(pair: NodePair) -> Suspect | None:
    if not pair.has_other_default or pair.was_always_sent:
        return None
    old, new = _quoted_default(pair.old), _quoted_default(pair.new)
    unsaid = new if len(new or "") > _LONGEST_SHOWN else None
    return Suspect(pair, Effect.DEFAULT, _became("default", old, new), ("default",), unsaid=unsaid)


def _defaults(pair: NodePair) -> Iterator[Suspect]:
    if changed := default_change(pair):
        yield changed
    for name, default in pair.new.defaults.items():
        if not same(default, pair.old.defaults.get(name)):
            change, place = f"its default is now {_shown(default)}", ("properties", name, "default")
            yield Suspect(
                pair,
                Effect.REFUSED,
                change,
                place,
                name,
                [ABSENT],
                is_precaution=True,
                unsaid=default,
            )


def _quoted_default(node: Schema) -> str | None:
    return None if node.default is None else quoted(node.default)


def _new_values(pair: NodePair) -> Iterator[Suspect]:
    old, new = pair.old, pair.new
    if old.raw.get("enum") and (gained := _only_in(new.raw.get("enum") or (), old.raw["enum"])):
        yield Suspect(
            pair, Effect.NEW_VALUE, f"the enum gains {_listed(gained)}", ("enum",), unsaid=gained
        )
    if old.raw.get("enum") and not new.raw.get("enum"):
        yield Suspect(pair, Effect.NEW_VALUE, _became("enum", old.raw["enum"], None), ("enum",))
    if new.nullable and not old.nullable:
        yield Suspect(pair, Effect.NEW_VALUE, "it is now nullable", ("nullable",))
    if types_of(old) < types_of(new):
        change = f"type {_type_name(old)} became {_type_name(new)}"
        yield Suspect(pair, Effect.NEW_VALUE, change, ("type",))


def _merging(pair: NodePair) -> Iterator[Suspect]:
    old, new = pair.old, pair.new
    before, after = (
        {
            LIST_TYPE: node.list_type,
            MAP_KEYS: sorted(node.map_keys),
            MAP_TYPE: node.raw.get(MAP_TYPE) or "granular",
        }
        for node in (old, new)
    )
    if (holds := non_scalars_in_set(new)) and not non_scalars_in_set(old):
        yield Suspect(pair, Effect.APPLY, f"it is now a set of {holds}s", (LIST_TYPE,))
        return
    for keyword in [keyword for keyword in before if before[keyword] != after[keyword]][:1]:
        change = _became(keyword, before[keyword], after[keyword])
        yield Suspect(pair, Effect.MERGE, change, (keyword,), unsaid=after[MAP_KEYS] or None)
