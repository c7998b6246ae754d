"""Whether a constraint of the new schema lets through all that the old schema did."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from upgradegate._analysis import automata
from upgradegate._analysis.pairs import NodePair, kept_field, types_of
from upgradegate._analysis.rules import keyword_follows, rule_follows
from upgradegate._analysis.witness import Constraint
from upgradegate._kube.objects import identity, same
from upgradegate._schema.tree import JUNCTORS, LIST_TYPE, Schema
from upgradegate._schema.write import Formats, check_openapi

_LONGEST_STORED = 2**20
_UUIDS = ("uuid", "uuid3", "uuid4", "uuid5")
_LONGEST_UUID = 36
# Each costs a pass over the enum, and one that no rule refuses is enough.
_MOST_COUNTEREXAMPLES = 32
_FOR_TEXT = ("pattern", "minLength", "maxLength")


def still_holds(pair: NodePair, constraint: Constraint, formats: Formats) -> bool:
    """Return whether it is proved that the constraint passes all that the old schema did."""
    old, new, keyword = pair.old.raw, pair.new.raw, constraint.keyword
    if keyword == "rule":
        return rule_follows(pair, pair.new.rules[int(constraint.place[1])])
    if keyword == "required":
        name = constraint.value
        if name in pair.old.defaults:
            return False
        return name in (old.get(keyword) or ()) or keyword_follows(pair, keyword, {keyword: [name]})
    if old.get("enum") and pair.old.type not in ("object", "array"):
        return not counterexamples(pair, keyword, formats) or keyword_follows(pair, keyword, new)
    if keyword in ("minProperties", "maxProperties"):
        return _count_fits(pair, keyword)
    if keyword == LIST_TYPE:
        return _stays_unique(pair)
    if keyword in (*JUNCTORS, "enum") and (
        pair.reads_otherwise or not same(pair.old.defaults, pair.new.defaults)
    ):
        return keyword_follows(pair, keyword, new, side="new")
    if not _applies(keyword, pair.old) or _is_as_loose(keyword, old, new):
        return True
    if (
        keyword == "minLength"
        and new[keyword] == 1
        and check_openapi(pair.old, "", formats=formats)
    ):
        return True
    is_uuid = pair.old.type == "string" and formats.kept(pair.old) in _UUIDS
    if keyword == "maxLength" and is_uuid and new[keyword] >= _LONGEST_UUID:
        return True
    text = _text_question(pair, keyword)
    return bool(text and automata.covers(*text)) or keyword_follows(pair, keyword, new)


def _count_fits(pair: NodePair, keyword: str) -> bool:
    """Return whether every old object keeps a limit on properties, defaults counted."""
    old, new = pair.old, pair.new
    limit: int = new.raw[keyword]
    gained, lost = new.defaults.keys() - old.defaults, old.defaults.keys() - new.defaults
    is_closed = not (kept_field(old, "") or old.is_resource)
    if is_closed and len(old.properties) < (old.raw.get("minProperties") or 0):
        return True
    if keyword == "minProperties":
        certain = {*(old.raw.get("required") or ()), *new.defaults} - lost
        return max(len(certain), int(old.raw.get(keyword) or 0) - len(lost)) >= limit
    if is_closed and len({*old.properties, *gained}) <= limit:
        return True
    return old.raw.get(keyword) is not None and int(old.raw[keyword]) + len(gained) <= limit


def _applies(keyword: str, node: Schema) -> bool:
    """Return whether the keyword tests any type that the node accepts."""
    if keyword in (*_FOR_TEXT, "format"):
        return "string" in types_of(node)
    return keyword not in ("minimum", "maximum", "multipleOf") or "integer" in types_of(node)


def _is_as_loose(keyword: str, old: Any, new: Any) -> bool:
    if old.get(keyword) is None:
        return False
    if keyword == "multipleOf":
        return bool(new[keyword] and old[keyword] % new[keyword] == 0)
    if keyword == "format":
        return bool(old[keyword].replace("-", "") == new[keyword].replace("-", ""))
    if not keyword.startswith(("min", "max")):
        return same(old[keyword], new[keyword])
    sign, exclusive = 1 if keyword.startswith("min") else -1, f"exclusive{keyword.title()}"
    before, after = ((sign * raw[keyword], bool(raw.get(exclusive))) for raw in (old, new))
    return after <= before


def _stays_unique(pair: NodePair) -> bool:
    old, new, items = pair.old, pair.new, pair.elements
    if old.raw.get("maxItems", 2) < 2:
        return True
    if old.list_type == "atomic" or items is None:
        return False
    if new.list_type == "set":
        return not items.reads_otherwise
    keys = [child for child in items.children if child.name in old.map_keys]
    has_new_default = any(key.has_new_default for key in keys)
    return old.list_type == "map" and {*old.map_keys} <= {*new.map_keys} and not has_new_default


def _text_question(pair: NodePair, keyword: str) -> tuple[str, str, int, int | None] | None:
    """A new pattern, the old one and a range of lengths, in which the new must cover the old."""
    if keyword not in _FOR_TEXT:
        return None
    old, limit = pair.old.raw, pair.new.raw[keyword]
    pattern = old.get("pattern") or ""
    shortest, longest = old.get("minLength") or 0, old.get("maxLength")
    if keyword == "pattern":
        return limit, pattern, shortest, longest
    if keyword == "minLength":
        return automata.NOTHING, pattern, shortest, limit - 1
    is_finite = pattern and not re.search(r"[*+]|,\}", pattern)
    return (automata.NOTHING, pattern, limit + 1, longest) if is_finite else None


def _refused_choices(pair: NodePair, keyword: str, formats: Formats) -> list[Any]:
    """Some values of the old enum that it allows, and that this keyword of the new one refuses."""
    kept = ("type", keyword, "exclusiveMinimum", "exclusiveMaximum")
    alone = Schema({name: pair.new.raw[name] for name in kept if name in pair.new.raw})
    otherwise = Schema(pair.old.raw | {"enum": None}, pair.old.path)
    still_listed = set(map(identity, pair.new.raw[keyword] if keyword == "enum" else ()))
    refused = (
        value
        for value in pair.old.raw["enum"]
        if value is not None and identity(value) not in still_listed
        if not check_openapi(otherwise, value, formats=formats)
        if check_openapi(alone, value, formats=formats)
    )
    return list(islice(refused, _MOST_COUNTEREXAMPLES))


def counterexamples(pair: NodePair, keyword: str, formats: Formats) -> Sequence[Any]:
    """Values that the old enum or pattern allows, and that this keyword does not."""
    if keyword != "rule" and pair.old.raw.get("enum"):
        return _refused_choices(pair, keyword, formats)
    if keyword == "maxLength" and pair.old.format == "byte":
        return ["AAAA" * (min(pair.new.raw[keyword], _LONGEST_STORED) // 4 + 1)]
    if text := _text_question(pair, keyword):
        new, old, shortest, longest = text
        with suppress(automata.Undecidable):
            # Text of some length is less likely to be refused by a rule, and easier to read.
            lengths = dict.fromkeys([max(shortest, 1), shortest])
            found = (automata.counterexample(old, new, length, longest) for length in lengths)
            return [each for each in found if each is not None]
    return ()
