"""CRDs with one fault each, and some that look faulty but are not. The server agrees with all."""

from tests.schema.install.samples import (
    SHORT,
    SPEC,
    TEXT,
    array,
    crd_with_root,
    crd_with_spec,
    mapping,
    record,
    ruled,
)

INTEGER = {"type": "integer"}
ANYTHING = {"x-kubernetes-preserve-unknown-fields": True}
EMBEDDED = {"x-kubernetes-embedded-resource": True, **ANYTHING}
INT_OR_STRING = {"x-kubernetes-int-or-string": True, "anyOf": [INTEGER, TEXT]}
NAMED = {**record(name=SHORT), "required": ["name"]}
RULE_BELOW_ANYTHING = {**ANYTHING, "properties": {"a": ruled(TEXT, "true")}}
BOUNDED_NAME = record(metadata=record(name=ruled(SHORT, "self.contains(self)")))
SERVICE = {"name": "converter", "namespace": "default"}


def keyed(items, *keys):
    markers = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": list(keys)}
    return array(items, maxItems=5, **markers)


def with_rule(rule, **fields):
    subject = record(name=SHORT, size=INTEGER, tags=array(SHORT, maxItems=5), free=ANYTHING)
    subject["properties"] |= {"a-b": INTEGER, "if": INTEGER}
    return crd_with_spec(ruled(subject, rule, **fields))


def with_spec_fields(name=None, **fields):
    crd = crd_with_spec(TEXT)
    crd["spec"] |= fields
    crd["metadata"]["name"] = name or f"widgets.{crd['spec']['group']}"
    return crd


def with_metadata(**fields):
    crd = crd_with_spec(TEXT)
    crd["metadata"] |= fields
    return crd


def with_names(**names):
    return with_spec_fields(names={"kind": "Widget", "plural": "widgets", **names})


def with_second_version(spec=TEXT, first=None, **entry):
    crd = crd_with_spec(TEXT, **(first or {}))
    second = crd_with_spec(spec, **{"name": "v2", "storage": False, **entry})
    crd["spec"]["versions"] += second["spec"]["versions"]
    return crd


def with_webhook(client, reviews=("v1",)):
    webhook = {"clientConfig": client, "conversionReviewVersions": list(reviews)}
    return with_spec_fields(conversion={"strategy": "Webhook", "webhook": webhook})


def selecting(*paths, spec=NAMED):
    return crd_with_spec(spec, selectableFields=[{"jsonPath": path} for path in paths])


def many_rules(count):
    bounded = array({"type": "string", "maxLength": 1000}, maxItems=10_000)
    rule = "self.all(a, a.contains('x'))"
    fields = {f"f{n}": ruled({**bounded, "maxItems": 10_000 + n}, rule) for n in range(count)}
    return crd_with_spec(record(**fields))


ACCEPTED = {
    "nulls": crd_with_spec({**TEXT, "maxLength": None, "default": None}, subresources=None),
    "an empty keyword that alone sets a second version apart": with_second_version(
        schema={"openAPIV3Schema": record(spec=TEXT) | {"definitions": {}}},
        subresources={"status": {}},
    ),
    "a namespace": with_metadata(namespace="Dropped Anyway"),
    "a group outside the protected ones": with_spec_fields(group="apps.x-k8s.io"),
    "a conversion service": with_webhook({"service": {**SERVICE, "path": "/convert/"}}),
    "a selectable field": selecting(".spec.name"),
    "int or string": crd_with_spec(INT_OR_STRING),
    "int or string in allOf": crd_with_spec(
        {"x-kubernetes-int-or-string": True, "allOf": [{"anyOf": [INTEGER, TEXT]}]}
    ),
    "an undeclared field in an inner junctor": crd_with_spec(
        {**NAMED, "anyOf": [{"properties": {"other": {}}}]}
    ),
    "an unknown keyword below items": crd_with_spec(array({**TEXT, "maxlength": 1})),
    "a bad default for a map's values": crd_with_spec(mapping({**TEXT, "default": 1})),
    "a text default beside an unknown format": crd_with_spec(array(TEXT, format="ip", default="a")),
    "any default for int or string": crd_with_spec(
        {"x-kubernetes-int-or-string": True, "default": True}
    ),
    "a list key with a default": crd_with_spec(keyed(record(id={**TEXT, "default": ""}), "id")),
    "a rule below an untyped value": crd_with_spec(RULE_BELOW_ANYTHING),
    "a costly rule on a bounded name": crd_with_root(BOUNDED_NAME),
    "escaped names": with_rule("self.a__dash__b == self.__if__ && self.if > 0"),
    "mixed numbers in an ordering": with_rule("self.size < 1.5"),
    "mixed arguments of format": with_rule("true", messageExpression="'%s %d'.format(['a', 1])"),
    "an optional old value": with_rule("oldSelf.orValue(self).size > 0", optionalOldSelf=True),
    "the name at the root": crd_with_root(ruled(record(), "self.metadata.name.size() < 9")),
    "oldSelf in a keyed list": crd_with_spec(keyed(ruled(NAMED, "self == oldSelf"), "name")),
    "a quadratic rule with bounds": crd_with_spec(
        ruled(array(SHORT, maxItems=100), "self.all(a, self.exists_one(b, a == b))")
    ),
    "rules just within the schema's budget": many_rules(24),
}

_NAMES = [
    (with_spec_fields("gadgets.example.com"), 'must be spec.names.plural+"."+spec.group'),
    (with_spec_fields(group="example"), "should be a domain with at least one dot"),
    (with_spec_fields(group="apps.k8s.io"), "protected groups must have approval annotation"),
    (with_spec_fields(scope="Global"), 'spec.scope: Unsupported value: "Global"'),
    (with_names(kind="My_Kind"), "may have mixed case, but should otherwise match"),
    (with_names(listKind="Widget"), "kind and listKind may not be the same"),
    (with_names(shortNames=["W"]), 'spec.names.shortNames[0]: Invalid value: "W"'),
    (with_metadata(labels={"a": "b c"}), 'metadata.labels: Invalid value: "b c"'),
]
_SHAPES = [
    (with_metadata(annotations={"a": True}), "ObjectMeta.metadata.annotations of type string"),
    (with_spec_fields(versions={}), "CustomResourceDefinitionSpec.spec.versions of type []v1."),
    (crd_with_spec({**TEXT, "required": True}), "cannot unmarshal bool into Go struct field"),
    (crd_with_spec({**TEXT, "maxLength": 1.5}), "cannot unmarshal number 1.5 into"),
    (crd_with_spec(array({"type": ["string"]})), "cannot unmarshal array into Go struct field"),
    (crd_with_spec(mapping("string")), "boolean or JSON schema expected"),
    (with_webhook({"url": "https://a", "caBundle": "abc$"}), "illegal base64 data"),
]
_VERSIONS = [
    (with_spec_fields(versions=[]), "must have exactly one version marked as storage version"),
    (with_second_version(storage=True), "must have the storage version v2"),
    (with_second_version(name="v1"), "must contain unique version names"),
    (with_second_version({}), "spec.versions[1].schema.openAPIV3Schema.properties[spec].type"),
    (crd_with_spec(TEXT, name="V1"), 'spec.versions[0].name: Invalid value: "V1"'),
    (crd_with_spec(TEXT, schema=None), "spec.versions[0].schema.openAPIV3Schema: Required value"),
    (crd_with_spec(TEXT, deprecationWarning="old"), "can only be set for deprecated versions"),
    (crd_with_spec(TEXT, subresources={"scale": {}}), "scale.specReplicasPath: Required value"),
    (
        crd_with_spec(TEXT, additionalPrinterColumns=[{"name": "A", "type": "text"}]),
        "must be one of boolean,date,integer,number,string",
    ),
    (selecting(".spec.other"), "is an invalid path: does not refer to a valid field"),
    (selecting(".spec"), "must point to a field of type string, boolean or integer"),
    (selecting(".spec.name", ".spec.name"), "Duplicate value"),
    (
        selecting(*(f".spec.k{n}" for n in range(9)), spec=mapping(TEXT)),
        "must have at most 8 items",
    ),
    (
        with_second_version(
            SHORT, fields := {"selectableFields": [{"jsonPath": ".spec"}]}, **fields
        ),
        "may only be set when",
    ),
    (with_spec_fields(preserveUnknownFields=True), "cannot set to true"),
    (with_webhook({"url": "http://a"}), "'https' is the only allowed URL scheme"),
    (with_webhook({"service": {**SERVICE, "port": 0}}), "port is not valid"),
    (with_webhook({"service": {"name": "a"}}), "Required value"),
    (with_webhook({"service": SERVICE}, ["v2"]), "must include at least one of v1, v1beta1"),
]
_STRUCTURE = [
    (crd_with_spec({}), f"{SPEC}.type: Required value: must not be empty for specified object"),
    (crd_with_spec({"type": "array"}), f"{SPEC}.items: Required value: must be specified"),
    (crd_with_spec({"type": "text"}), f'{SPEC}.type: Unsupported value: "text"'),
    (crd_with_spec({"$ref": "#/a"}), "$ref is not supported"),
    (crd_with_spec({**TEXT, "$schema": "a"}), "OpenAPIV3Schema 'schema' is not supported"),
    (crd_with_spec(array([TEXT])), "items must be a schema object and not an array"),
    (crd_with_spec(array(TEXT, uniqueItems=True)), "uniqueItems cannot be set to true"),
    (crd_with_spec({**NAMED, "additionalProperties": False}), "are mutual exclusive"),
    (crd_with_spec({**TEXT, "anyOf": [TEXT]}), "must be empty to be structural"),
    (crd_with_spec({**TEXT, "pattern": "(?=a)"}), "must be a valid regular expression"),
    (crd_with_root({**NAMED, "not": record(a={})}), "because it is defined in"),
    (crd_with_root(mapping(TEXT)), "must not be used at the root"),
    (crd_with_root(record(metadata=record(labels=TEXT))), "must not specify anything other than"),
    (crd_with_root(record(metadata={"type": "object", "required": []})), "must not specify any"),
    (
        crd_with_root({**NAMED, "maxProperties": 9}, subresources={"status": {}}),
        "fields are allowed at the root of the schema if the status subresource is enabled",
    ),
    (crd_with_spec(keyed(NAMED, "id")), "entries must all be names of item properties"),
    (crd_with_spec(keyed(record(id=TEXT), "id")), "must have a default or be a required property"),
    (crd_with_spec(keyed(TEXT, "id")), "must be object if parent array's"),
    (crd_with_spec(array(NAMED, **{"x-kubernetes-list-type": "set"})), "must be atomic as item"),
    (crd_with_spec({**TEXT, "x-kubernetes-map-type": "atomic"}), "must be object if x-kubernetes"),
]
_DEFAULTS = [
    (crd_with_spec({**TEXT, "enum": ["a"], "default": "b"}), 'default: Unsupported value: "b"'),
    (crd_with_spec({**NAMED, "default": {"name": "a", "b": 1}}), "must not have unknown fields"),
    (crd_with_spec(array(NAMED, default=[{}])), f"{SPEC}.default.[0].name: Required value"),
    (crd_with_spec(ruled({**INTEGER, "default": 0}, "self > 0")), "failed rule: self > 0"),
    (crd_with_spec(ruled({**INTEGER, "default": 0}, "self > oldSelf")), "failed rule: self >"),
    (crd_with_spec({**INTEGER, "format": "int32", "default": 1.5}), "must be of type int32"),
    (crd_with_spec({**INT_OR_STRING, "format": "port", "default": 80}), "must be of type port"),
    (crd_with_spec({**record(), **EMBEDDED, "default": {}}), "default.kind: Required value"),
    (crd_with_root(record(kind={**TEXT, "default": "A"})), "must not be set in top-level kind"),
    (
        crd_with_spec({**record(kind={**TEXT, "default": "a b"}), **EMBEDDED}),
        "must result in valid metadata",
    ),
]
_RULES = [
    (with_rule("self.size >"), "ERROR: <input>:1:12: Syntax error: mismatched input '<EOF>'"),
    (with_rule("self.sise > 0"), "ERROR: <input>:1:5: undefined field 'sise'"),
    (with_rule("has(self.free)"), "undefined field 'free'"),
    (with_rule("self.name > 0"), "no matching overload for '_>_' applied to '(string, int)'"),
    (with_rule("self.size == 1.0"), "no matching overload for '_==_' applied to '(int, double)'"),
    (with_rule("self.tags.sort() == []"), "undeclared reference to 'sort'"),
    (with_rule("self.size in [1, 'a']"), "expected type 'int' but found 'string'"),
    (with_rule("self.name.matches('(')"), "invalid matches argument"),
    (with_rule("self.name.find('(') == ''"), "program instantiation failed: error parsing regexp"),
    (with_rule("[int].all(t, t == type(self.size))"), "reference to undefined type: t"),
    (with_rule("url(self.name).host == ''"), "unexpected failed resolution of 'kubernetes.URL'"),
    (with_rule("self.size"), "cel expression must evaluate to a bool"),
    (with_rule(" "), "rule: Required value: rule is not specified"),
    (with_rule("true &&\ntrue"), "message must be specified if rule contains line breaks"),
    (with_rule("true", message="a\nb"), "must not contain line breaks"),
    (with_rule("true", messageExpression="1"), "messageExpression must evaluate to a string"),
    (with_rule("true", reason="Bad"), 'reason: Unsupported value: "Bad"'),
    (with_rule("true", fieldPath=".other"), "must be a valid path"),
    (with_rule("true", optionalOldSelf=True), "may not be set if oldSelf is not used in rule"),
    (crd_with_root(ruled(record(), "has(self.metadata.labels)")), "undefined field 'labels'"),
    (crd_with_spec(ruled(ANYTHING, "true")), "unable to convert structural schema"),
    (
        crd_with_root(ruled(record(spec=RULE_BELOW_ANYTHING), "true")),
        "unable to convert structural schema",
    ),
    (
        crd_with_spec(array(ruled(SHORT, "self == oldSelf"), maxItems=5)),
        f"oldSelf cannot be used on the uncorrelatable portion of the schema within {SPEC}",
    ),
    (
        crd_with_spec(ruled(array(TEXT), "self.all(a, self.exists_one(b, a == b))")),
        "estimated rule cost exceeds budget by factor of more than 100x",
    ),
    (
        with_rule("true", messageExpression="'is ' + string(self.size)"),
        "estimated messageExpression cost exceeds budget",
    ),
    (crd_with_root(ruled(BOUNDED_NAME, "true")), "estimated rule cost exceeds budget"),
    (many_rules(25), "for entire OpenAPIv3 schema exceeds budget by factor of 1.011213x"),
]
REFUSED = [*_NAMES, *_SHAPES, *_VERSIONS, *_STRUCTURE, *_DEFAULTS, *_RULES]
