"""The parts of JSON Schema that a CRD may not use, anywhere or in certain places."""

from collections.abc import Iterator
from itertools import dropwhile

from upgradegate._schema.errors import OMITTED, Violation, forbidden, invalid, not_supported
from upgradegate._schema.tree.tree import EMBEDDED, LIST_TYPE, MAP_TYPE, PRESERVES_UNKNOWN, Schema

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


def is_set(node: Schema, keyword: str) -> bool:
    return keyword in node.raw and (keyword in _SET_EVEN_IF_EMPTY or bool(node.raw[keyword]))


def unsupported_keywords(node: Schema) -> Iterator[Violation]:
    """What no structural schema can express."""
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
    """`$schema` is unsupported too, but the server tells of it last and names only the root."""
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
    """The status is validated on its own, so the root may say nothing that would bear on it."""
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
