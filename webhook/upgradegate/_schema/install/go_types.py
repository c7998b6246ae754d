"""The Go types that the server reads a CRD into, under the names that its messages use."""

from typing import Final

from upgradegate._kube.go.encodings import require_standard_base64
from upgradegate._kube.go.json_decoding import (
    ANY,
    BOOL,
    FLOAT64,
    INT32,
    INT64,
    STRING,
    Either,
    Scalar,
    Struct,
    each,
    list_of,
    map_of,
    named_string,
)
from upgradegate._kube.go.object_meta import OBJECT_META
from upgradegate._kube.releases import Feature, KubeVersion

_BYTES = Scalar("[]uint8", (str,), parse=require_standard_base64)
_RULE = Struct(
    "v1.ValidationRule",
    {
        **each(STRING, "rule message messageExpression fieldPath"),
        "reason": named_string("v1.FieldValueErrorReason"),
        "optionalOldSelf": BOOL,
    },
)

SCHEMA: Final = Struct("v1.JSONSchemaProps", {})
_SCHEMA_OR_BOOL = Either(
    "v1.JSONSchemaPropsOrBool", {dict: SCHEMA, bool: BOOL}, "boolean or JSON schema expected"
)
SCHEMA.fields.update(
    {
        **each(STRING, "id $ref description type format title pattern"),
        **each(STRING, "x-kubernetes-list-type x-kubernetes-map-type"),
        **each(ANY, "default example"),
        **each(FLOAT64, "maximum minimum multipleOf"),
        **each(BOOL, "exclusiveMaximum exclusiveMinimum uniqueItems nullable"),
        **each(BOOL, "x-kubernetes-preserve-unknown-fields x-kubernetes-embedded-resource"),
        **each(BOOL, "x-kubernetes-int-or-string"),
        **each(INT64, "maxLength minLength maxItems minItems maxProperties minProperties"),
        **each(list_of(STRING), "required x-kubernetes-list-map-keys"),
        **each(list_of(SCHEMA), "allOf oneOf anyOf"),
        "properties": map_of(SCHEMA)._replace(often_repeats=True),
        "patternProperties": map_of(SCHEMA),
        **each(_SCHEMA_OR_BOOL, "additionalProperties additionalItems"),
        "$schema": named_string("v1.JSONSchemaURL"),
        "definitions": map_of(SCHEMA, "v1.JSONSchemaDefinitions"),
        "enum": list_of(ANY),
        "not": SCHEMA,
        "items": Either("v1.JSONSchemaPropsOrArray", {dict: SCHEMA, list: list_of(SCHEMA)}),
        "dependencies": map_of(
            Either("v1.JSONSchemaPropsOrStringArray", {dict: SCHEMA, list: list_of(STRING)}),
            "v1.JSONSchemaDependencies",
        ),
        "externalDocs": Struct("v1.ExternalDocumentation", each(STRING, "description url")),
        "x-kubernetes-validations": list_of(_RULE, "v1.ValidationRules"),
    }
)

_SUBRESOURCES = Struct(
    "v1.CustomResourceSubresources",
    {
        "status": Struct("v1.CustomResourceSubresourceStatus", {}),
        "scale": Struct(
            "v1.CustomResourceSubresourceScale",
            each(STRING, "specReplicasPath statusReplicasPath labelSelectorPath"),
        ),
    },
)
_COLUMN = Struct(
    "v1.CustomResourceColumnDefinition",
    {**each(STRING, "name type format description jsonPath"), "priority": INT32},
)
_VERSION = Struct(
    "v1.CustomResourceDefinitionVersion",
    {
        **each(STRING, "name deprecationWarning"),
        **each(BOOL, "served storage deprecated"),
        "schema": Struct("v1.CustomResourceValidation", {"openAPIV3Schema": SCHEMA}),
        "subresources": _SUBRESOURCES,
        "additionalPrinterColumns": list_of(_COLUMN),
        "selectableFields": list_of(Struct("v1.SelectableField", {"jsonPath": STRING})),
    },
)
_NAMES = Struct(
    "v1.CustomResourceDefinitionNames",
    {
        **each(STRING, "plural singular kind listKind"),
        **each(list_of(STRING), "shortNames categories"),
    },
)
_SERVICE = Struct("v1.ServiceReference", {**each(STRING, "namespace name path"), "port": INT32})
_CLIENT = Struct("v1.WebhookClientConfig", {"url": STRING, "service": _SERVICE, "caBundle": _BYTES})
_CONVERSION = Struct(
    "v1.CustomResourceConversion",
    {
        "strategy": named_string("v1.ConversionStrategyType"),
        "webhook": Struct(
            "v1.WebhookConversion",
            {"clientConfig": _CLIENT, "conversionReviewVersions": list_of(STRING)},
        ),
    },
)
_SPEC = Struct(
    "v1.CustomResourceDefinitionSpec",
    {
        "group": STRING,
        "names": _NAMES,
        "scope": named_string("v1.ResourceScope"),
        "versions": list_of(_VERSION),
        "conversion": _CONVERSION,
        "preserveUnknownFields": BOOL,
    },
)
_CONDITION = Struct(
    "v1.CustomResourceDefinitionCondition",
    {
        **each(STRING, "reason message lastTransitionTime"),
        "type": named_string("v1.CustomResourceDefinitionConditionType"),
        "status": named_string("v1.ConditionStatus"),
    },
)
_STATUS = Struct(
    "v1.CustomResourceDefinitionStatus",
    {"conditions": list_of(_CONDITION), "acceptedNames": _NAMES, "storedVersions": list_of(STRING)},
)

CRD: Final = Struct(
    "v1.CustomResourceDefinition",
    {**each(STRING, "apiVersion kind"), "metadata": ANY, "spec": _SPEC, "status": _STATUS},
)
# Only lint cares whether a CRD's own metadata is sound, so it is read in a second step.
CRD_METADATA: Final = Struct(CRD.name, {"metadata": OBJECT_META})

_OBSERVING_CONDITION = Struct(_CONDITION.name, {**_CONDITION.fields, "observedGeneration": INT64})
_OBSERVING_STATUS = Struct(
    _STATUS.name,
    {**_STATUS.fields, "observedGeneration": INT64, "conditions": list_of(_OBSERVING_CONDITION)},
)
_OBSERVED_CRD = Struct(CRD.name, {**CRD.fields, "status": _OBSERVING_STATUS})


def crd_type(version: KubeVersion) -> Struct:
    return _OBSERVED_CRD if version.has(Feature.CRD_OBSERVED_GENERATION) else CRD
