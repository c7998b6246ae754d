"""Where a CRD may use each keyword, the list and map types among them."""

from collections.abc import Iterator
from itertools import dropwhile

from upgradegate._kube.objects import JsonObject, same
from upgradegate._schema.errors import (
    OMITTED,
    Violation,
    forbidden,
    invalid,
    not_supported,
    required,
    text_list,
)
from upgradegate._schema.install.crd_errors import missing_or_invalid
from upgradegate._schema.tree import (
    EMBEDDED,
    HOLDERS,
    LIST_TYPE,
    MAP_KEYS,
    MAP_TYPE,
    PRESERVES_UNKNOWN,
    Schema,
)

_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_UNSUPPORTED = ("id", "additionalItems", "patternProperties", "definitions", "dependencies", "$ref")
# The server keeps these as pointers, so it tells an empty or false one from none.
_SET_EVEN_IF_EMPTY = frozenset(
    {"$ref", "additionalItems", "additionalProperties", "default", "dependencies", "example"}
    | {"externalDocs", "items", "not", LIST_TYPE, MAP_TYPE, PRESERVES_UNKNOWN, "multipleOf"}
    | {f"{end}{what}" for end in ("min", "max") for what in ("imum", "Items", "Length")}
    | {"minProperties", "maxProperties"}
)
_ALLOWED_AT_ROOT = (
    "Description Type Format Title Maximum ExclusiveMaximum Minimum ExclusiveMinimum MaxLength "
    "MinLength Pattern MaxItems MinItems UniqueItems MultipleOf Required Items Properties "
    "ExternalDocs Example XPreserveUnknownFields XValidations"
)


_MARKERS = {
    MAP_TYPE: ("object", ("atomic", "granular")),
    LIST_TYPE: ("array", ("atomic", "set", "map")),
}
_IF_MAP = f"if {LIST_TYPE} is map"
_IF_PARENT_IS_MAP = f"if parent array's {LIST_TYPE} is map"


def is_set(node: Schema, keyword: str) -> bool:
    return keyword in node.raw and (keyword in _SET_EVEN_IF_EMPTY or bool(node.raw[keyword]))


def are_alike(left: Schema, right: Schema) -> bool:
    """Whether two schemas are equal in Go, where most empty keywords are as good as none."""
    if same(left.raw, right.raw):
        return True
    ours, theirs = ({(e.keyword, e.key): e for e in side.children} for side in (left, right))
    return (
        same(_own_settings(left), _own_settings(right))
        and ours.keys() == theirs.keys()
        and all(are_alike(child, theirs[place]) for place, child in ours.items())
    )


def _own_settings(node: Schema) -> JsonObject:
    return {
        keyword: value
        for keyword, value in node.raw.items()
        if is_set(node, keyword) and (keyword not in HOLDERS or type(value) is bool)
    }


def unsupported_keywords(node: Schema) -> Iterator[Violation]:
    """Yield an error for each keyword that no structural schema can express."""
    for keyword in _UNSUPPORTED:
        if keyword in node.raw and is_set(node, keyword):
            yield forbidden(node.at(keyword), f"{keyword} is not supported")
    if type(items := node.raw.get("items")) is list and items:
        yield forbidden(node.at("items"), "items must be a schema object and not an array")
    if node.raw.get(PRESERVES_UNKNOWN) is False:
        yield invalid(node.at(PRESERVES_UNKNOWN), False, "must be true or undefined")


def is_never_structural(node: Schema) -> bool:
    """Whether the server gives up on reading the schema as a structural one."""
    harmless = [key for key in ("$ref", "dependencies") if not node.raw.get(key)]
    found = (*unsupported_keywords(node), *declared_dialect(node))
    return any(error.path.parts[-1] not in harmless for error in found)


def declared_dialect(node: Schema) -> Iterator[Violation]:
    """Yield the error for a `$schema`, which the server tells last and places at the root."""
    if node.raw.get("$schema"):
        root = node.lineage()[0].path
        place = root.pointing_at(*node.at("$schema").parts[len(root.parts) :])
        yield invalid(place, "", "OpenAPIV3Schema 'schema' is not supported")


def unknown_type(node: Schema) -> Iterator[Violation]:
    if node.type and node.type not in _TYPES:
        yield not_supported(node.at("type"), node.type, _TYPES)
    if node.type == "null":
        yield forbidden(
            node.at("type"), "type cannot be set to null, use nullable as an alternative"
        )


def misplaced_keywords(node: Schema) -> Iterator[Violation]:
    raw = node.raw
    if raw.get("uniqueItems"):
        detail = "uniqueItems cannot be set to true since the runtime complexity becomes quadratic"
        yield forbidden(node.at("uniqueItems"), detail)
    if raw.get("properties") and raw.get("additionalProperties", True) is not True:
        detail = "additionalProperties and properties are mutual exclusive"
        yield forbidden(node.at("additionalProperties"), detail)
    if "default" in raw and (where := _where_defaults_are_forbidden(node)):
        yield forbidden(node.at("default"), f"must not be set {where}")
    if node.embedded_resource and _within_resource_field(node):
        yield forbidden(node.at(EMBEDDED), "must not be used inside of resource meta")


def _within_resource_field(node: Schema) -> list[Schema]:
    """The lineage from the outermost type or metadata field on."""
    return list(dropwhile(lambda step: not step.is_resource_field, node.lineage()))


def _where_defaults_are_forbidden(node: Schema) -> str | None:
    steps = _within_resource_field(node)
    if any(step.keyword == "additionalProperties" for step in steps):
        return "inside additionalProperties applying to object metadata"
    return f"in top-level {steps[0].key}" if steps and steps[0] is node.lineage()[1] else None


def root_errors(root: Schema, *, has_status: bool) -> Iterator[Violation]:
    """Yield the errors of keywords that the root may not have.

    The status is validated on its own, so the root may say nothing that would bear on it.
    """
    condition = "at the root of the schema if the status subresource is enabled"
    if has_status and root.type not in ("", "object"):
        yield invalid(
            root.at("type"), root.type, f'only "object" is allowed as the type {condition}'
        )
    elif has_status and (keyword := _first_not_allowed_at_root(root)):
        detail = f"only [{_ALLOWED_AT_ROOT}] fields are allowed {condition}"
        yield invalid(root.path.pointing_at(keyword), OMITTED, detail)
    if root.nullable:
        yield forbidden(root.at("nullable"), "nullable cannot be true at the root")


def _first_not_allowed_at_root(root: Schema) -> str | None:
    allowed = _ALLOWED_AT_ROOT.lower().split()
    for keyword, value in root.raw.items():
        go_name = keyword.replace("-kubernetes", "").replace("-", "").lower()
        if go_name not in allowed and (is_set(root, keyword) or value in ([], {})):
            return keyword
    return None


def topology_errors(node: Schema) -> Iterator[Violation]:
    for marker, (wanted, choices) in _MARKERS.items():
        if marker in node.raw and node.type != wanted:
            detail = f"must be {wanted} if {marker} is specified"
            yield missing_or_invalid(node.at("type"), node.type, detail)
        if marker in node.raw and node.raw[marker] not in choices:
            yield not_supported(node.at(marker), node.raw[marker], choices)
    list_type, items = node.raw.get(LIST_TYPE), node.items
    if list_type == "map":
        yield from _map_errors(node, items)
    elif node.map_keys:
        at, detail = node.at(LIST_TYPE), f"must be map if {MAP_KEYS} is non-empty"
        yield required(at, detail) if list_type is None else invalid(at, list_type, detail)
    if items and list_type == "set" and node.type == "array":
        yield from _set_errors(items)
    if items and list_type in ("set", "map") and items.nullable:
        yield forbidden(items.at("nullable"), f"cannot be nullable when {LIST_TYPE} is {list_type}")


def _set_errors(items: Schema) -> Iterator[Violation]:
    detail = f"must be atomic as item of a list with {LIST_TYPE}=set"
    shown = items.raw.get(LIST_TYPE)  # in both cases
    if items.type == "array" and shown not in (None, "atomic"):
        yield invalid(items.at(LIST_TYPE), shown, detail)
    if items.type == "object" and items.raw.get(MAP_TYPE) != "atomic":
        yield invalid(items.at(MAP_TYPE), shown, detail)


def missing_map_keys(node: Schema) -> Iterator[Violation]:
    if node.list_type == "map" and not node.map_keys:
        yield required(node.at(MAP_KEYS), f"must not be empty {_IF_MAP}")


def _map_errors(node: Schema, items: Schema | None) -> Iterator[Violation]:
    keys = node.map_keys
    yield from missing_map_keys(node)
    if "items" not in node.raw:
        yield required(node.at("items"), f"must have a schema {_IF_MAP}")
        return
    if items is None:
        yield invalid(node.at("items"), OMITTED, f"must only have a single schema {_IF_MAP}")
        return
    fields = items.properties
    if items.type != "object":
        yield invalid(items.at("type"), items.type, f"must be object {_IF_PARENT_IS_MAP}")
    else:
        at, shown = node.at(MAP_KEYS), text_list(keys)
        if set(keys) - fields.keys():
            yield invalid(at, shown, "entries must all be names of item properties")
        if len(set(keys)) < len(keys):
            yield invalid(at, shown, "must not contain duplicate entries")
    for key in dict.fromkeys(keys):
        if key in fields:
            yield from _key_errors(fields[key], items)


def _key_errors(key: Schema, items: Schema) -> Iterator[Violation]:
    because = f"this property is in {MAP_KEYS}, so it"
    if key.type in ("array", "object") and items.type == "object":
        yield invalid(key.at("type"), items.type, f"must be a scalar type {_IF_PARENT_IS_MAP}")
    if "default" not in key.raw and key.key not in items.raw.get("required", ()):
        yield required(
            key.at("default"), f"{because} must have a default or be a required property"
        )
    if key.nullable:
        yield forbidden(key.at("nullable"), f"{because} cannot be nullable")
