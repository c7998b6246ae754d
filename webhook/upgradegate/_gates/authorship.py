"""Telling what a write's author sent from what other admission webhooks added to it.

The apiserver updates `managedFields` before it calls any webhook, so an injected field has no
manager. Wherever `managedFields` cannot settle it, a change counts as the author's.

Comparing with the write as it was sent cannot work: webhooks are called in no promised order, so
ours may never see that.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from upgradegate._kube.objects import JsonObject, managers_of, timestamp

# A tree in the form of `fieldsV1`. None owns nothing, and an empty one owns all of its value.
_Fields = JsonObject | None
_ABSENT: Any = object()
# An entry's time has whole seconds, so a manager that wrote just now may have written again.
_LATELY_SECONDS = 5


class _Part(NamedTuple):
    """One place in a write: its two values, and who owns what below it."""

    old: Any
    new: Any
    old_owners: _Fields
    new_owners: _Fields
    author: _Fields


def authors_of(old: JsonObject, new: JsonObject) -> list[JsonObject]:
    """The entries that a write has added or dated anew. A repeat within a second has none."""
    keys = ("manager", "operation", "time")
    before = [[each.get(key) for key in keys] for each in managers_of(old)]
    return [each for each in managers_of(new) if [each.get(key) for key in keys] not in before]


def as_authored(old: JsonObject, new: JsonObject, now: float) -> JsonObject:
    """`new`, with each change to its spec that its author did not make taken back."""
    if managers_of(old) == managers_of(new) or not (_is_tracked(old) and _is_tracked(new)):
        return new
    lately = timestamp(now - _LATELY_SECONDS)
    recent = [each for each in managers_of(new) if str(each.get("time", "")) >= lately]
    dated = authors_of(old, new)
    # A write that dates no entry, as a mere removal does, could be any manager's.
    authors = dated + recent if dated else managers_of(new)
    return _with_spec(new, _authored(_spec_part(old, new, authors)))


def managed_part(new: JsonObject, old: JsonObject | None = None) -> JsonObject:
    """`new`, with only those fields of its spec that have a manager.

    An undo resends injected values, and so comes to manage them. `old` tells which those are.
    """
    if not (_is_tracked(new) and (not old or _is_tracked(old))):
        return new
    return _with_spec(new, _managed(_spec_part(old or {}, new, [])))


def _is_tracked(source: JsonObject) -> bool:
    """Whether every entry is in the object's own version, so that its paths fit."""
    entries = managers_of(source)
    versions = (each.get("apiVersion") == source.get("apiVersion") for each in entries)
    return _spec_fields(entries) is not None and all(versions)


def _spec_part(old: JsonObject, new: JsonObject, authors: list[JsonObject]) -> _Part:
    owners = map(_spec_fields, (managers_of(old), managers_of(new), authors))
    return _Part(old.get("spec", _ABSENT), new.get("spec", _ABSENT), *owners)


def _with_spec(source: JsonObject, spec: Any) -> JsonObject:
    return {**source, "spec": {} if spec is _ABSENT else spec}


def _spec_fields(entries: Iterable[JsonObject]) -> _Fields:
    trees = (each.get("fieldsV1") for each in entries)
    return _union([tree.get("f:spec") for tree in trees if isinstance(tree, dict)])


def _union(candidates: Iterable[Any]) -> _Fields:
    trees = [tree for tree in candidates if isinstance(tree, dict)]
    if len(trees) < 2:
        return trees[0] if trees else None
    keys = dict.fromkeys(key for tree in trees for key in tree)
    return {key: _union(tree.get(key) for tree in trees) for key in keys}


def _authored(part: _Part) -> Any:
    if part.new is _ABSENT or part.new == part.old or part.author == {}:
        return part.new
    if (children := _children(part)) is not None:
        kept = _assembled(part.new, {key: _authored(each) for key, each in children.items()})
        return _ABSENT if part.old is _ABSENT and not kept and part.author is None else kept
    # A field that its manager stops sending falls back to its default, and has no manager.
    was_given_up = part.old_owners is not None and part.new_owners is None
    return part.new if part.author is not None or was_given_up else part.old


def _managed(part: _Part, name: object = "", *, is_entry: bool = False) -> Any:
    # A default has no manager either, but it is never a list's item or an annotation.
    was_unmanaged = part.old is not _ABSENT and part.old_owners is None
    if part.new_owners is None or (was_unmanaged and (is_entry or part.new == part.old)):
        return _ABSENT
    if part.new_owners and (children := _children(part)) is not None:
        has_entries = isinstance(part.new, list) or name == "annotations"
        kept = {key: _managed(each, key, is_entry=has_entries) for key, each in children.items()}
        return _assembled(part.new, kept) or _ABSENT
    return _ABSENT if part.new == {} else part.new


def _children(part: _Part) -> dict[Any, _Part] | None:
    """By the keys of the new value. None for a scalar, or a list that is owned as a whole."""
    trees = part.old_owners, part.new_owners, part.author
    if isinstance(part.new, dict):
        olds = part.old if isinstance(part.old, dict) else {}
        return {
            key: _Part(olds.get(key, _ABSENT), new, *(_below(tree, f"f:{key}") for tree in trees))
            for key, new in part.new.items()
        }
    keyed = [_by_item(tree) for tree in trees]
    item_keys = {tuple(name for name, _ in key) for tree in keyed for key in tree}
    if not isinstance(part.new, list) or len(item_keys) != 1:
        return None
    [names] = item_keys
    olds, news = (_items(each, names) for each in (part.old, part.new))
    if len(news) != len(part.new):
        return None
    return {
        key: _Part(olds.get(key, _ABSENT), new, *(tree.get(key) for tree in keyed))
        for key, new in news.items()
    }


def _below(tree: _Fields, key: str) -> _Fields:
    return _union([tree.get(key)]) if tree else tree


def _by_item(tree: _Fields) -> dict[tuple[tuple[str, str], ...], _Fields]:
    """The subtrees of a keyed list, whose keys are spelt `k:{"name":"app"}`."""
    found = {}
    for key in tree or ():
        if key.startswith("k:{"):
            try:
                fields = orjson.loads(key[2:])
            except orjson.JSONDecodeError:
                continue
            found[_item_key(fields, sorted(fields))] = _below(tree, key)
    return found


def _items(value: Any, names: Iterable[str]) -> dict[Any, JsonObject]:
    listed = value if isinstance(value, list) else ()
    return {_item_key(item, names): item for item in listed if isinstance(item, dict)}


def _item_key(item: JsonObject, names: Iterable[str]) -> tuple[tuple[str, str], ...]:
    return tuple((name, str(item.get(name))) for name in names)


def _assembled(like: Any, children: dict[Any, Any]) -> Any:
    present = {key: value for key, value in children.items() if value is not _ABSENT}
    return present if isinstance(like, dict) else list(present.values())
