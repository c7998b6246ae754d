"""A manifest together with the fields that its deployer would leave in the stored object.

An apply removes only what the same deployer set before. An export shows that in its last-applied
annotation or its `managedFields`. With neither, the write is taken for a replace.
"""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

import orjson

from upgradegate._commands.manifests.appliers import count_owned, last_applied, main_manager
from upgradegate._commands.manifests.merging import three_way
from upgradegate._commands.validate.recreation import is_replaced, tells_flux
from upgradegate._kube.objects import JsonObject, identity, is_exported, managers_of, metadata_of
from upgradegate._schema.tree import MAP_TYPE, Schema

_FLUX = "kustomize-controller"
_HELM = ("helm", "helm-controller")
_KUBECTL = ("kubectl", "kubectl-client-side-apply")
_DEPLOYERS = (_FLUX, "argocd-controller", *_HELM, *_KUBECTL)
# Flux takes over the fields of these managers, so as to undo edits by hand.
_UNDONE_BY_FLUX = ("kubectl", "before-first-apply", _FLUX)


class _Owners(NamedTuple):
    """The trees of `fieldsV1` that reach one place: the applier's own, and the others'."""

    own: Sequence[JsonObject]
    others: Sequence[JsonObject]

    def below(self, name: Any) -> Self:
        return type(self)(
            *([tree[name] for tree in trees if isinstance(tree.get(name), dict)] for trees in self)
        )


def as_applied(
    wanted: JsonObject, stored: JsonObject, schema: Schema | None, *, versions_differ: bool = False
) -> JsonObject:
    """Return what the server would validate. The manifest's own list items keep their places."""
    # A manifest that is itself an export is on its way to `kubectl replace`.
    is_an_edit = is_exported(metadata_of(wanted))
    if is_an_edit or is_replaced(wanted, stored):
        return wanted
    managers = managers_of(stored)
    main = _deployer(wanted, managers)
    # Paths in another version may name other fields.
    is_readable = not versions_differ or main.get("apiVersion") == wanted["apiVersion"]
    owners = _owners(main, managers, wanted)
    merged: JsonObject = wanted
    if is_readable and main.get("operation") == "Apply":
        merged = _merged(stored, wanted, owners, schema)
    elif is_readable and main.get("manager") in _HELM:
        merged = three_way(stored, _own_part(stored, owners, schema), wanted)
    elif previous := last_applied(stored):
        merged = three_way(stored, previous, wanted)
    return merged


def _deployer(wanted: JsonObject, managers: Sequence[JsonObject]) -> JsonObject:
    """An operator may own more of a small manifest than its deployer does.

    kubectl is also used by hand, on what another tool applies.
    """
    main = main_manager(wanted, managers)
    known = main_manager(wanted, [each for each in managers if each.get("manager") in _DEPLOYERS])
    body = {key: each for key, each in wanted.items() if key != "metadata"}
    # `spec` itself counts as one.
    owns_a_part = count_owned(body, known.get("fieldsV1")) > 1
    is_by_hand = known.get("manager") in _KUBECTL and not owns_a_part
    return main if not known or (is_by_hand and main.get("operation") == "Apply") else known


def _owners(main: JsonObject, managers: Sequence[JsonObject], wanted: JsonObject) -> _Owners:
    undoes = main.get("manager") == _FLUX and not tells_flux(wanted, "ssa", "merge")
    taken_over = _UNDONE_BY_FLUX if undoes else ()
    own: list[JsonObject] = []
    others: list[JsonObject] = []
    for entry in managers:
        is_own = entry is main or str(entry.get("manager")).startswith(taken_over)
        (own if is_own else others).append(entry)
    return _Owners(own, others).below("fieldsV1")


def _own_part(value: Any, owners: _Owners, schema: Schema | None) -> Any:
    """Helm 3's last manifest, as far as the fields that it still manages tell."""
    if not (isinstance(value, dict) and _is_granular(value, schema)):
        return value
    return {
        key: _own_part(each, below, schema and schema.field(key))
        for key, each in value.items()
        if (below := owners.below(f"f:{key}")).own
    }


def _merged(stored: Any, wanted: Any, owners: _Owners, schema: Schema | None) -> Any:
    """Return one value after a server-side apply."""
    if type(stored) is not type(wanted) or not _is_granular(stored, schema):
        return wanted
    if schema and isinstance(stored, list):
        return _merged_items(stored, wanted, owners, schema)
    merged = {}
    for key in wanted | stored:
        below, field = owners.below(f"f:{key}"), schema and schema.field(key)
        if key in wanted:
            merged[key] = _merged(stored.get(key), wanted[key], below, field)
        elif not below.own:
            merged[key] = stored[key]
        elif below.others:
            merged[key] = _given_up(stored[key], {}, below, field)
    return merged


def _merged_items(stored: list[Any], wanted: list[Any], owners: _Owners, schema: Schema) -> Any:
    owners = _Owners(*(list(map(_by_item, trees)) for trees in owners))
    have = {_key_of(each, schema): each for each in stored}
    keys = [_key_of(each, schema) for each in wanted]
    merged = [
        _merged(have.pop(key, None), each, owners.below(key), schema.items)
        for key, each in zip(keys, wanted, strict=True)
    ]
    for key, each in have.items():
        if not (below := owners.below(key)).own:
            merged.append(each)
        elif any(map(_owns_an_item, below.others)):
            names = {name: each[name] for name in schema.map_keys if name in each}
            merged.append(_given_up(each, names, below, schema.items))
    return merged


def _given_up(stored: Any, names: JsonObject, owners: _Owners, schema: Schema | None) -> Any:
    """Return what is left of a value that the applier drops, and that others own a part of."""
    if not _is_granular(stored, schema):
        return stored
    return _merged(stored, names if isinstance(stored, dict) else [], owners, schema)


def _owns_an_item(tree: JsonObject) -> bool:
    """To own only a field of an item does not keep it in its list."""
    return not tree or "." in tree


def _is_granular(value: Any, schema: Schema | None) -> bool:
    if isinstance(value, list):
        return schema is not None and schema.list_type != "atomic"
    return isinstance(value, dict) and not (schema and schema.raw.get(MAP_TYPE) == "atomic")


def _key_of(item: Any, schema: Schema) -> Hashable:
    if schema.list_type == "map" and schema.items and isinstance(item, dict):
        item = {name: item.get(name, schema.items.defaults.get(name)) for name in schema.map_keys}
    return identity(item)


def _by_item(tree: JsonObject) -> dict[Any, Any]:
    """Items are spelt `k:{"name":"a"}` in a map list, and `v:"a"` in a set."""
    found = {}
    for name, below in tree.items():
        with suppress(orjson.JSONDecodeError):
            found[identity(orjson.loads(name[2:]))] = below
    return found
