"""What makes a schema structural: every value has one type, stated outside the junctors."""

from collections.abc import Iterable, Iterator

from upgradegate._kube.cel.checker import pattern_fault
from upgradegate._kube.releases import Feature, KubeVersion
from upgradegate._schema.errors import Violation, forbidden, invalid, required
from upgradegate._schema.install.crd_errors import missing_or_invalid
from upgradegate._schema.install.keywords import is_set
from upgradegate._schema.tree import (
    EMBEDDED,
    INT_OR_STRING,
    JUNCTORS,
    LIST_TYPE,
    MAP_KEYS,
    MAP_TYPE,
    PRESERVES_UNKNOWN,
    RULES,
    Schema,
)

_NOT_IN_JUNCTORS = {
    **dict.fromkeys(("type", "title", "description", MAP_KEYS, RULES), "empty"),
    **dict.fromkeys(("additionalProperties", "default", LIST_TYPE, MAP_TYPE), "undefined"),
    **dict.fromkeys(("nullable", PRESERVES_UNKNOWN, EMBEDDED, INT_OR_STRING), "false"),
}
_WHERE_UNTYPED = {"": "at the root", "items": "for specified array items"}
_RESOURCE_FIELD_TYPES = {"apiVersion": "string", "kind": "string", "metadata": "object"}
_EXAMPLES = {"example", "externalDocs"}
_KEPT_IF_EMPTY = {"properties", "required", MAP_KEYS, RULES, *_EXAMPLES}
_NEVER_KEPT = {"$ref", "dependencies"}


def structure_errors(nodes: Iterable[Schema], version: KubeVersion) -> Iterator[Violation]:
    for node in nodes:
        yield from _nested_errors(node, version) if node.is_nested else _type_errors(node)
        if (pattern := node.raw.get("pattern")) and (fault := pattern_fault(pattern)):
            detail = f"must be a valid regular expression, but isn't: {fault}"
            yield invalid(node.at("pattern"), pattern, detail)
        if node.parent is None:
            yield from _root_errors(node, version)


def _type_errors(node: Schema) -> Iterator[Violation]:
    if node.type == "array" and not node.items:
        yield required(node.at("items"), "must be specified")
    if node.embedded_resource:
        yield from _embedded_errors(node)
    elif not (node.type or node.int_or_string or node.preserves_unknown):
        where = _WHERE_UNTYPED.get(node.keyword, "for specified object fields")
        yield required(node.at("type"), f"must not be empty {where}")
    if node.int_or_string:
        for keyword in filter(node.raw.get, (PRESERVES_UNKNOWN, EMBEDDED)):
            yield invalid(node.at(keyword), True, f"must be false if {INT_OR_STRING} is true")
    wanted = _RESOURCE_FIELD_TYPES.get(node.key, node.type)
    if wanted != node.type and node.is_resource_field:
        yield invalid(node.at("type"), node.type, f"must be {wanted}")


def _embedded_errors(node: Schema) -> Iterator[Violation]:
    if node.type != "object":
        yield missing_or_invalid(
            node.at("type"), node.type, f"must be object if {EMBEDDED} is true"
        )
    if "additionalProperties" in node.raw:
        yield forbidden(node.at("additionalProperties"), f"must not be used if {EMBEDDED} is set")
    if not (node.preserves_unknown or node.raw.get("properties")):
        detail = f"must not be empty if {EMBEDDED} is true without {PRESERVES_UNKNOWN}"
        yield required(node.at("properties"), detail)


def _root_errors(root: Schema, version: KubeVersion) -> Iterator[Violation]:
    if root.type not in ("", "object"):
        yield invalid(root.at("type"), root.type, "must be object at the root")
    if "additionalProperties" in root.raw:
        yield forbidden(root.at("additionalProperties"), "must not be used at the root")
    metadata = root.properties.get("metadata")
    if metadata and _restricts_more_than_names(metadata, version):
        detail = (
            "must not specify anything other than name and generateName, "
            "but metadata is implicitly specified"
        )
        yield forbidden(metadata.path, detail)
    for branch in root.children:
        if branch.keyword in JUNCTORS:
            yield from _undeclared(branch, root)


def _restricts_more_than_names(metadata: Schema, version: KubeVersion) -> bool:
    other_fields = metadata.properties.keys() - {"name", "generateName"}
    return bool(
        other_fields or _kept_keywords(metadata, version) - {"type", "default", "properties"}
    )


def _kept_keywords(node: Schema, version: KubeVersion) -> set[str]:
    """What is left of a schema in the server's structural form of it."""
    kept = {key for key in node.raw if key in _KEPT_IF_EMPTY or is_set(node, key)} - _NEVER_KEPT
    if not version.has(Feature.EXAMPLES_ARE_STRUCTURAL):
        kept -= _EXAMPLES
    if node.items is None:
        kept.discard("items")
    is_closed = node.is_nested and node.raw.get("additionalProperties") is False
    if is_closed and version.has(Feature.CLOSED_OBJECTS_IN_JUNCTORS):
        kept.discard("additionalProperties")
    return kept


def _undeclared(branch: Schema, structure: Schema) -> Iterator[Violation]:
    """Yield an error for each field that a junctor tests and the schema does not declare.

    The server asks this of the root's junctors only.
    """
    for part in branch.children:
        if part.keyword in JUNCTORS:
            yield from _undeclared(part, structure)
        elif declared := structure.child(part.keyword, part.key):
            yield from _undeclared(part, declared)
        else:
            missing = structure.at(part.keyword)
            missing = missing if part.key is None else missing.key(part.key)
            yield required(missing, f"because it is defined in {part.path}")


def _nested_errors(node: Schema, version: KubeVersion) -> Iterator[Violation]:
    if _spells_int_or_string(node, version):
        return
    for keyword in sorted(_kept_keywords(node, version)):
        if keyword in _NOT_IN_JUNCTORS and is_set(node, keyword):
            detail = f"must be {_NOT_IN_JUNCTORS[keyword]} to be structural"
            yield forbidden(node.at(keyword), detail)
    if metadata := node.properties.get("metadata"):
        yield forbidden(metadata.path, "must not be specified in a nested context")


def _spells_int_or_string(node: Schema, version: KubeVersion) -> bool:
    """Whether the node is a branch of int-or-string's `anyOf`.

    The one use of `type` in a junctor: integer or string, alone or first in an `allOf`.
    """
    holder = node.parent
    if node.keyword != "anyOf" or holder is None:
        return False
    owner = holder.parent if (holder.keyword, holder.key) == ("allOf", 0) else holder
    branches = [
        {key: branch.raw[key] for key in _kept_keywords(branch, version)}
        for branch in holder.children_under("anyOf")
    ]
    is_outermost = owner is not None and not owner.is_nested
    return is_outermost and branches == [{"type": "integer"}, {"type": "string"}]
