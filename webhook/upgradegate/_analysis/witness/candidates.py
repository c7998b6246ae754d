"""Values to try at a schema node, and drafts with one of them in place."""

from collections.abc import Callable, Iterator
from itertools import chain, count, islice
from typing import Any

from upgradegate._analysis.witness import scalars
from upgradegate._analysis.witness.clues import NO_CLUES, Clues, clues_at
from upgradegate._analysis.witness.constraints import takes_any_name
from upgradegate._analysis.witness.drafts import (
    NEW,
    Draft,
    Problem,
    Slot,
    keyword_problems,
    local_problems,
    node_of_part,
    with_part,
)
from upgradegate._analysis.witness.effort import (
    LONGEST_LIST,
    LONGEST_TEXT,
    MOST_VALUES,
    distinct,
    fewest_values,
    flawless_first,
    key_of,
    round_robin,
)
from upgradegate._kube.objects import DataPath, JsonObject
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.tree import RESOURCE_FIELDS, Schema
from upgradegate._schema.write import ABSENT

_REMEMBERED_BYTES = 512
# The tries at numbering a text, before it is taken to have no other forms.
_NUMBERS_SKIPPED = 3
_STEMS_NUMBERED = 4


def is_scalar(node: Schema) -> bool:
    return node.int_or_string or node.type not in ("object", "array")


class Candidates:
    """A source of values. `mend` makes an object or list keep its node's rules and junctors."""

    def __init__(self, version: KubeVersion, mend: Callable[[Schema, Any], Any]) -> None:
        self.version = version
        self._mend = mend
        self._plain: dict[Schema, Any] = {}
        self._problems: dict[tuple[Schema, bytes], list[Problem]] = {}
        self._series: dict[Schema, tuple[list[Any], Iterator[Any]]] = {}

    def plain(self, node: Schema) -> Any:
        """The smallest value that the node accepts, or else the nearest that was found."""
        if node not in self._plain:
            if node.additional and node.raw.get("minProperties"):
                # Mending would ask for it from far deeper in the stack.
                self.plain(node.additional)
            scalar = is_scalar(node)
            rough = next(self.ranked(node, self.values(node))) if scalar else self.outline(node)
            # Mending may itself ask for this node's value.
            self._plain[node] = rough
            if not scalar or self.problems(node, rough):
                self._plain[node] = self._mend(node, rough)
        return self._plain[node]

    def outline(self, node: Schema) -> Any:
        """An object or a list with just the parts that its keywords call for."""
        if node.type == "array":
            return self.resized(node, [], node.raw.get("minItems") or 0) or []
        names = [name for name in node.raw.get("required") or () if name not in node.defaults]
        fields = {name: self.plain(node_of_part(node, name)) for name in names}
        if node.embedded_resource:
            declared = {name: value for name, value in fields.items() if name in node.properties}
            named = {"metadata": {"name": "a"}} if "metadata" in fields else {}
            return fields | {"apiVersion": "v1", "kind": "A"} | declared | named
        return fields

    def problems(self, node: Schema, value: Any) -> list[Problem]:
        key = key_of(value)
        if len(key) > _REMEMBERED_BYTES:
            return local_problems(node, value, self.version)
        if (node, key) not in self._problems:
            self._problems[node, key] = local_problems(node, value, self.version)
        return self._problems[node, key]

    def ranked(self, node: Schema, values: Iterator[Any], spared: DataPath = ()) -> Iterator[Any]:
        """Put first the values that break nothing at the node, `spared` aside."""

        def flaws(value: Any) -> int:
            found = () if value is ABSENT else self.problems(node, value)
            return sum(problem.weight for problem in found if problem.location != spared)

        return flawless_first(values, flaws) if is_scalar(node) else values

    def values(self, node: Schema, current: Any = ABSENT, clues: Clues = NO_CLUES) -> Iterator[Any]:
        """Values of the node's type. They are near `current`, and need not be valid."""
        choices: list[Any] = node.raw.get("enum") or []
        return iter(choices) if choices else self.of_type(node, current, clues)

    def of_type(self, node: Schema, current: Any, clues: Clues) -> Iterator[Any]:
        """Like `values`, but heedless of an enum."""
        if is_scalar(node):
            return distinct(self._scalars(node, current, clues | clues_at(node)))
        kind = list if node.type == "array" else dict
        start: Any = current if type(current) is kind else self.plain(node)
        given = [value for value in clues.values if type(value) is kind]
        changed = self._lists if kind is list else self._objects
        return distinct(chain(given, [start], changed(node, start, clues)))

    def placed(self, draft: Draft, slot: Slot, value: Any) -> Draft:
        """The draft with this value in the slot. What should hold the slot is added if missing."""
        lineage = [slot]
        while parent := lineage[-1].parent:
            lineage.append(parent)
        owners = [draft]
        for each in lineage[:0:-1]:
            held = each.within(owners[-1])
            if type(held) not in (dict, list):
                if value is ABSENT:
                    return draft
                held = self.plain(each.node)
            owners.append(held)
        for each, owner in zip(lineage, reversed(owners), strict=True):
            value = self._with(owner, each, value)
        changed: Draft = value
        return changed

    def _with(self, owner: Any, slot: Slot, value: Any) -> Any:
        part = slot.path[-1]
        if slot.is_key:
            key, entries = slot.within(owner), owner.items() if type(owner) is dict else ()
            return {value if name == key else name: item for name, item in entries}
        kind = list if isinstance(part, int) else dict
        owner = owner if type(owner) is kind else kind()
        if slot.parent and isinstance(part, int) and part > len(owner):
            owner = self.resized(slot.parent.node, owner, part) or owner
        return with_part(owner, part, value)

    def filled(self, draft: Draft, slot: Slot) -> Draft:
        """The draft with some value in the slot."""
        if slot.read(draft) not in (ABSENT, None):
            return draft
        return self.placed(draft, slot, self.plain(slot.node))

    def emptied(self, draft: Draft, slot: Slot) -> Iterator[Draft]:
        """Drafts in which the slot, or else one around it, is left out or null."""
        if slot.parent is None:
            return
        if slot.is_optional and slot.sent(draft) is not ABSENT:
            yield self.placed(draft, slot, ABSENT)
        if slot.node.nullable:
            yield self.placed(draft, slot, None)
        yield from self.emptied(draft, slot.parent)

    def resized(self, node: Schema, start: Any, size: int) -> Any:
        """A list or an object with this many parts, or None if that is too many to build."""
        if size <= len(start):
            return start[:size] if type(start) is list else _first_fields(node, start, size)
        if size > LONGEST_LIST:
            return None
        each = node_of_part(node, 0 if type(start) is list else "a")
        if size * fewest_values(each.raw) > MOST_VALUES:
            return None
        if size * len(key_of(self.plain(each))) > LONGEST_TEXT:
            return None
        if type(start) is dict:
            added = islice(self._new_names(node, start), size - len(start))
            return start | {name: self.plain(node.field(name) or each) for name in added}
        must_differ = node.list_type != "atomic" or (node.rules and is_scalar(each))
        unused = self.new_items(node, start) if must_differ else iter(())
        plain = self.plain(each)
        return start + [next(unused, plain) for _ in range(size - len(start))]

    def new_items(self, node: Schema, items: list[Any]) -> Iterator[Any]:
        """Items that differ from `items` and from each other, in their keys if they have keys."""

        def identity(item: Any) -> bytes:
            if node.map_keys and node.items and type(item) is dict:
                item = [(node.items.defaults | item).get(name) for name in node.map_keys]
            return key_of(item)

        taken = set(map(identity, items))
        for item in self.series(node_of_part(node, 0)):
            if identity(item) not in taken:
                taken.add(identity(item))
                yield item

    def series(self, node: Schema) -> Iterator[Any]:
        """Different values that the node accepts, as many as can be found."""
        if node not in self._series:
            self._series[node] = ([], distinct(self._different(node)))
        known, source = self._series[node]
        for index in range(LONGEST_LIST):
            if index == len(known):
                known += islice(source, 1)
            if index == len(known):
                return
            yield known[index]

    def _different(self, node: Schema) -> Iterator[Any]:
        plain = self.plain(node)
        yield plain
        if is_scalar(node):
            valid = (value for value in self.values(node, plain) if not self.problems(node, value))
            yield from self._numbered(node, plain)
            for index, value in enumerate(valid):
                yield value
                yield from self._numbered(node, value) if index < _STEMS_NUMBERED else ()
        elif node.type == "array":
            yield from ([item, *plain[1:]] for item in self.new_items(node, plain))
        else:
            keys = node.parent.map_keys if node.parent and node.keyword == "items" else ()
            names = [name for name in keys or [*plain, *node.properties] if node.field(name)]
            # Texts make the most and the plainest values.
            for name in sorted(names, key=lambda name: not _is_free_text(node.field(name))):
                for value in self.series(node_of_part(node, name)):
                    mended = self._mend(node, plain | {name: value})
                    if mended.get(name) != value:
                        break
                    yield mended
                    # If no valid object is known, each further one would cost a search in vain.
                    if self.problems(node, plain) and self.problems(node, mended):
                        break
            if each := node.additional:
                yield from (plain | {name: self.plain(each)} for name in "abc")

    def _numbered(self, node: Schema, plain: Any) -> Iterator[Any]:
        if node.raw.get("enum") or type(plain) not in (str, int, float):
            return
        misses = 0
        for number in count(1):
            forms = scalars.numbered(plain, number, node.raw.get("multipleOf") or 1)
            found = next((form for form in forms if not self.problems(node, form)), None)
            misses = 0 if found is not None else misses + 1
            if misses > _NUMBERS_SKIPPED or number > LONGEST_LIST:
                return
            if found is not None:
                yield found

    def _scalars(self, node: Schema, current: Any, clues: Clues) -> Iterator[Any]:
        if node.type == "boolean":
            return iter((False, True))
        numbers = scalars.numbers(clues, current, whole=node.type != "number")
        if node.type in ("integer", "number") and not node.int_or_string:
            return numbers
        make = scalars.encoded if node.format == "byte" else scalars.texts
        texts = make(clues, current, lambda text: not keyword_problems(node, text, self.version))
        if node.int_or_string:
            return round_robin([numbers, texts])
        return texts if node.type else round_robin([texts, numbers, [{}, [], True]])

    def _lists(self, node: Schema, start: list[Any], clues: Clues) -> Iterator[Any]:
        each = node_of_part(node, 0)
        yield from ([*start, item] for item in islice(self.new_items(node, start), 1))
        yield from (start[:-1], [], start[::-1])
        for size in scalars.near(clues.sizes):
            if size > node.raw.get("maxItems", size):
                continue
            if size <= 64:
                yield (start + list(islice(self.new_items(node, start), size)))[:size]
            if (resized := self.resized(node, start, size)) is not None:
                yield resized
        yield start + start[-1:]
        last = start[-1] if start else ABSENT
        for item in islice(self.ranked(each, self.values(each, last, clues)), 12):
            yield from ([*start[:-1], item], [*start, item])

    def _objects(self, node: Schema, start: JsonObject, clues: Clues) -> Iterator[Any]:
        root = Slot(node, (NEW,))
        names = [*start, *node.properties]
        if takes_any_name(node):
            names += [value for value in clues.values if type(value) is str]
            names += islice(self._new_names(node, start), 1)
        for size in scalars.near(clues.sizes):
            if (resized := self.resized(node, start, size)) is not None:
                yield resized
        inner = clues._replace(
            sizes=(), values=tuple(v for v in clues.values if type(v) is not dict)
        )

        def changes(name: str) -> Iterator[Any]:
            slot, current = root.child(name), start.get(name, ABSENT)
            values = self.ranked(slot.node, self.values(slot.node, current, inner))
            others = (value for value in values if key_of(value) != key_of(current))
            removal = [ABSENT] if name in start and slot.is_optional else []
            for value in chain(islice(others, 1), removal, islice(others, 8)):
                yield with_part(start, name, value)

        fixed = RESOURCE_FIELDS if node.parent is None else ()
        yield from round_robin(changes(name) for name in dict.fromkeys(names) if name not in fixed)

    def _new_names(self, node: Schema, start: JsonObject) -> Iterator[str]:
        names: Iterator[str] = iter(
            sorted(node.properties, key=lambda name: not is_scalar(node.properties[name]))
        )
        if takes_any_name(node):
            names = chain(names, ["a"], (f"a{number}" for number in count(1)))
        return (name for name in names if name not in start)


def _first_fields(node: Schema, fields: JsonObject, size: int) -> JsonObject:
    required = node.raw.get("required") or ()
    kept = sorted(fields, key=lambda name: name not in required)[:size]
    return {name: value for name, value in fields.items() if name in kept}


def _is_free_text(node: Schema | None) -> bool:
    return node is not None and node.type == "string" and not node.raw.get("enum")
