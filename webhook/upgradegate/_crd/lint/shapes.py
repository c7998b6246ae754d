"""The fields of a CRD and their JSON shapes, under the Go names that the server's messages use."""

from dataclasses import dataclass, field
from typing import Final, NamedTuple, TypeAlias


class Scalar(NamedTuple):
    go_name: str
    accepts: tuple[type, ...]


class ListOf(NamedTuple):
    item: "Shape"
    go_name: str = ""


class MapOf(NamedTuple):
    value: "Shape"
    go_name: str = ""


@dataclass(frozen=True, eq=False)
class Struct:
    go_name: str
    fields: dict[str, "Shape"] = field(default_factory=dict)


class Either(NamedTuple):
    """A field with a decoder of its own, which picks a shape by the JSON type that it meets."""

    go_name: str
    choices: dict[type, "Shape"]
    complaint: str = ""
    """For any other JSON type. Without one, such a value is dropped."""


Shape: TypeAlias = Scalar | ListOf | MapOf | Struct | Either


def _named_text(go_name: str) -> Scalar:
    return Scalar(go_name, (str,))


def _all(shape: Shape, names: str) -> dict[str, Shape]:
    return dict.fromkeys(names.split(), shape)


TEXT: Final = Scalar("string", (str,))
FLAG: Final = Scalar("bool", (bool,))
INT32: Final = Scalar("int32", (int,))
INT64: Final = Scalar("int64", (int,))
NUMBER: Final = Scalar("float64", (int, float))
BASE64: Final = Scalar("[]uint8", (str,))
ANYTHING: Final = Scalar("v1.JSON", (bool, int, float, str, list, dict))

RULE: Final = Struct(
    "ValidationRule",
    {
        **_all(TEXT, "rule message messageExpression fieldPath"),
        "reason": _named_text("v1.FieldValueErrorReason"),
        "optionalOldSelf": FLAG,
    },
)

SCHEMA: Final = Struct("JSONSchemaProps")
_SCHEMA_OR_FLAG = Either(
    "JSONSchemaPropsOrBool", {dict: SCHEMA, bool: FLAG}, "boolean or JSON schema expected"
)
SCHEMA.fields.update(
    {
        **_all(TEXT, "id $ref description type format title pattern"),
        **_all(TEXT, "x-kubernetes-list-type x-kubernetes-map-type"),
        **_all(ANYTHING, "default example"),
        **_all(NUMBER, "maximum minimum multipleOf"),
        **_all(FLAG, "exclusiveMaximum exclusiveMinimum uniqueItems nullable"),
        **_all(FLAG, "x-kubernetes-preserve-unknown-fields x-kubernetes-embedded-resource"),
        **_all(FLAG, "x-kubernetes-int-or-string"),
        **_all(INT64, "maxLength minLength maxItems minItems maxProperties minProperties"),
        **_all(ListOf(TEXT), "required x-kubernetes-list-map-keys"),
        **_all(ListOf(SCHEMA), "allOf oneOf anyOf"),
        **_all(MapOf(SCHEMA), "properties patternProperties"),
        **_all(_SCHEMA_OR_FLAG, "additionalProperties additionalItems"),
        "$schema": _named_text("v1.JSONSchemaURL"),
        "definitions": MapOf(SCHEMA, "v1.JSONSchemaDefinitions"),
        "enum": ListOf(ANYTHING),
        "not": SCHEMA,
        "items": Either("JSONSchemaPropsOrArray", {dict: SCHEMA, list: ListOf(SCHEMA)}),
        "dependencies": MapOf(
            Either("JSONSchemaPropsOrStringArray", {dict: SCHEMA, list: ListOf(TEXT)}),
            "v1.JSONSchemaDependencies",
        ),
        "externalDocs": Struct("ExternalDocumentation", _all(TEXT, "description url")),
        "x-kubernetes-validations": ListOf(RULE, "v1.ValidationRules"),
    }
)

_SUBRESOURCES = Struct(
    "CustomResourceSubresources",
    {
        "status": Struct("CustomResourceSubresourceStatus"),
        "scale": Struct(
            "CustomResourceSubresourceScale",
            _all(TEXT, "specReplicasPath statusReplicasPath labelSelectorPath"),
        ),
    },
)
_COLUMN = Struct(
    "CustomResourceColumnDefinition",
    {**_all(TEXT, "name type format description jsonPath"), "priority": INT32},
)
_VERSION = Struct(
    "CustomResourceDefinitionVersion",
    {
        **_all(TEXT, "name deprecationWarning"),
        **_all(FLAG, "served storage deprecated"),
        "schema": Struct("CustomResourceValidation", {"openAPIV3Schema": SCHEMA}),
        "subresources": _SUBRESOURCES,
        "additionalPrinterColumns": ListOf(_COLUMN),
        "selectableFields": ListOf(Struct("SelectableField", {"jsonPath": TEXT})),
    },
)
_NAMES = Struct(
    "CustomResourceDefinitionNames",
    {**_all(TEXT, "plural singular kind listKind"), **_all(ListOf(TEXT), "shortNames categories")},
)
_SERVICE = Struct("ServiceReference", {**_all(TEXT, "namespace name path"), "port": INT32})
_CLIENT = Struct("WebhookClientConfig", {"url": TEXT, "service": _SERVICE, "caBundle": BASE64})
_CONVERSION = Struct(
    "CustomResourceConversion",
    {
        "strategy": _named_text("v1.ConversionStrategyType"),
        "webhook": Struct(
            "WebhookConversion", {"clientConfig": _CLIENT, "conversionReviewVersions": ListOf(TEXT)}
        ),
    },
)
_SPEC = Struct(
    "CustomResourceDefinitionSpec",
    {
        "group": TEXT,
        "names": _NAMES,
        "scope": _named_text("v1.ResourceScope"),
        "versions": ListOf(_VERSION),
        "conversion": _CONVERSION,
        "preserveUnknownFields": FLAG,
    },
)
_CONDITION = Struct(
    "CustomResourceDefinitionCondition",
    {
        **_all(TEXT, "reason message lastTransitionTime"),
        "type": _named_text("v1.CustomResourceDefinitionConditionType"),
        "status": _named_text("v1.ConditionStatus"),
    },
)
_STATUS = Struct(
    "CustomResourceDefinitionStatus",
    {"conditions": ListOf(_CONDITION), "acceptedNames": _NAMES, "storedVersions": ListOf(TEXT)},
)

CRD: Final = Struct(
    "CustomResourceDefinition",
    {**_all(TEXT, "apiVersion kind"), "metadata": ANYTHING, "spec": _SPEC, "status": _STATUS},
)


def go_name(shape: Shape) -> str:
    match shape:
        case ListOf():
            return shape.go_name or f"[]{go_name(shape.item)}"
        case MapOf():
            return shape.go_name or f"map[string]{go_name(shape.value)}"
        case Scalar():
            return shape.go_name
    return f"v1.{shape.go_name}"
