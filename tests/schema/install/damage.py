"""Random edits to a CRD, of the kinds that authors make by mistake. Some do no harm."""

import copy
import re

from tests.schema.install.samples import SHORT, TEXT, array, record

RULES = "x-kubernetes-validations"
_JUNK = [None, "", "text", 0, 7, -1, 1.5, True, False, [], ["a"], [None], {}, {"a": 1}, [{}]]
_TYPES = ["string", "integer", "number", "boolean", "array", "object", "null", "str", ""]
_NAMES = ["", "Upper", "a.b", "a_b", "-a", "1a", "fine", "x" * 64, "v1", "Widget", "é"]
_INT_OR_STRING = [{"type": "integer"}, {"type": "string"}]
_BRANCHES = [
    *({"required": ["a"]}, TEXT, {"description": "d"}, {"pattern": "("}, {"nullable": True}),
    *({"properties": {name: {"maxLength": 1}}} for name in ("spec", "metadata", "absent")),
    *({"items": {"minimum": 1}}, {"default": 1}, {"additionalProperties": True}),
    *({"anyOf": _INT_OR_STRING}, {RULES: [{"rule": "true"}]}, {"x-kubernetes-map-type": "atomic"}),
]
_KEYWORDS = {
    "type": _TYPES,
    "format": ["byte", "date", "date-time", "duration", "int32", "unheard-of", "k8s-short-name"],
    "pattern": ["^a+$", "(", "(?=a)", "[z-a]", r"\1", "a{2000}", r"\p{Greek}", "a**", r"\Z"],
    "enum": [["a"], [1, "b"], [], [None]],
    "required": [["a"], ["name"], []],
    "nullable": [True, False],
    "uniqueItems": [True, False],
    "items": [TEXT, {}, [TEXT], [], record(name=TEXT)],
    "properties": [{}, {"a": {}}, {"a": TEXT}, {"metadata": TEXT}, {"kind": {"type": "integer"}}],
    "additionalProperties": [True, False, TEXT, {}, {**TEXT, "default": 1}],
    "anyOf": [_INT_OR_STRING, _INT_OR_STRING[::-1], *([branch] for branch in _BRANCHES)],
    "allOf": [[branch] for branch in _BRANCHES],
    "oneOf": [[branch] for branch in _BRANCHES],
    "not": _BRANCHES,
    "x-kubernetes-preserve-unknown-fields": [True, False],
    "x-kubernetes-embedded-resource": [True, False],
    "x-kubernetes-int-or-string": [True, False],
    "x-kubernetes-map-type": ["atomic", "granular", "other", ""],
    "x-kubernetes-list-type": ["atomic", "set", "map", "other"],
    **{name: ["#/a", ""] for name in ("$ref", "$schema", "id", "description", "title")},
    **{name: [{"a": TEXT}, {}] for name in ("definitions", "patternProperties", "dependencies")},
    "additionalItems": [False],
    "example": [1],
    "maxlength": [1],
}
_BOUNDS = {"array": "Items", "object": "Properties", "string": "Length"}
_ANY_RULES = [
    *("self == oldSelf", "size(self) > 0", "self != ''", "self > 0", "has(self.name)", "self"),
    *("self.all(a, self.exists_one(b, a == b))", "self.all(a, a.matches('^[a-z]+$'))", "true"),
    *("self.matches('^[a-z0-9.-]+$')", "self.contains(oldSelf)", "oldSelf.hasValue()", " ", "1"),
    *("self.all(a, a.name != '')", "self.split(',').all(a, isIP(a))", "self.size() <\n9"),
    *("self.metadata.name.size() < 9", "self.metadata.labels.a == ''", "self.kind == oldSelf.kind"),
]
_RULE_FIELDS = {
    "message": ["", " ", "two\nlines", "fine"],
    "messageExpression": ["'a'", " ", "1", "'a' + self", "string(self)", "'a' +", "oldSelf.name"],
    "reason": ["FieldValueForbidden", "FieldValueTooLong", ""],
    "fieldPath": [".name", ".absent", "name", " ", "['name']", ".spec", ".a\n", "[0]", "."],
    "optionalOldSelf": [True, False],
}
_TOKENS = [
    *("self", "oldSelf", "==", "&&", "<", "+", "in", "(", ")", "'a'", "1", "null", "size", "all"),
    *("has", "exists", "typo", ".", "[]", "?", "1.0", "matches"),
]
_SERVICES = [
    {"name": "a", "namespace": "b", **extra}
    for extra in (
        {},
        {"name": ""},
        {"namespace": ""},
        {"port": 0},
        {"path": "a//B"},
        {"path": "/a/"},
    )
]
_URLS = ["https://a/b", "http://a", "https://u@a/?q#f", "a", "https://a:b", ""]
_CLIENTS = [
    *({}, {"url": "https://a", "service": _SERVICES[0]}, {"url": "https://a", "caBundle": "Cg=="}),
    *({"url": url} for url in _URLS),
    *({"service": service} for service in _SERVICES),
]
_PATHS = [".spec.a", ".status.a", "spec.a", "", ".spec", ".metadata.name", ".kind", ".spec['a']"]


def damaged(rng, original):
    crd = copy.deepcopy(original)
    edits = [_rule, _rule, _new_rule, _new_rule, _keyword, _keyword, _type, _bound, _bound]
    edits += [_default, _default, _list_keys, _list_keys, _names, _version, _conversion, _embedded]
    for edit in rng.choices(edits, k=rng.choice([1, 1, 1, 2, 3])):
        edit(rng, crd)
    if rng.random() < 0.1:
        _anywhere(rng, crd)
    return crd


def _pick(rng, choices):
    return copy.deepcopy(rng.choice(choices))


def subschemas(schema):
    if isinstance(schema, dict):
        yield schema
        children = [schema.get("items"), schema.get("additionalProperties")]
        for child in [*children, *schema.get("properties", {}).values()]:
            yield from subschemas(child)


def _some_schema(rng, crd, prefer=bool):
    """A node of the preferred sort, if there is one."""
    root = rng.choice(crd["spec"]["versions"])["schema"]["openAPIV3Schema"]
    nodes = list(subschemas(root))
    return rng.choice([node for node in nodes if prefer(node)] or nodes)


def _has_rules_below(schema):
    return any(RULES in node for node in subschemas(schema))


def _rule(rng, crd):
    entry = rng.choice(_some_schema(rng, crd, lambda node: RULES in node).get(RULES, [{}]))
    if rng.random() < 0.3:
        field = rng.choice(list(_RULE_FIELDS))
        entry[field] = rng.choice(_RULE_FIELDS[field])
    elif tokens := re.findall(r"\s*(?:\w+|'[^']*'|[=!<>&|]+|\S)", entry.get("rule", "")):
        index = rng.randrange(len(tokens))
        words = [token for token in tokens if token.strip().isalnum()] or _TOKENS
        tokens[index] = rng.choice(["", f" {rng.choice(_TOKENS)} ", *rng.choices(words, k=2)])
        entry["rule"] = "".join(tokens)


def _new_rule(rng, crd):
    entry = {"rule": rng.choice(_ANY_RULES)}
    if rng.random() < 0.3:
        field = rng.choice(list(_RULE_FIELDS))
        entry[field] = rng.choice(_RULE_FIELDS[field])
    _some_schema(rng, crd).setdefault(RULES, []).append(entry)


def _keyword(rng, crd):
    is_near_root = rng.random() < 0.25
    node = _some_schema(
        rng, crd, lambda node: not is_near_root or "kind" in node.get("properties", ())
    )
    if is_near_root and rng.random() < 0.4:
        node = node.get("properties", {}).get(rng.choice(["metadata", "kind"]), node)
    keyword = rng.choice(list(_KEYWORDS))
    node[keyword] = _pick(rng, _KEYWORDS[keyword])


def _type(rng, crd):
    node = _some_schema(rng, crd)
    if rng.random() < 0.3:
        node.pop(rng.choice(["type", "items", "properties", "required", "enum"]), None)
    else:
        node["type"] = rng.choice(_TYPES)


def _bound(rng, crd):
    for _ in range(rng.choice([1, 3, 10])):
        node = _some_schema(
            rng, crd, lambda node: "maxItems" in node or ("maxLength" in node and RULES in node)
        )
        keyword = rng.choice(["max", "max", "max", "min"]) + _BOUNDS.get(node.get("type"), "imum")
        node[keyword] = rng.choice([0, 1, -1, 100, 3_000, 50_000, 10**6, 10**9])
        if rng.random() < 0.5:
            del node[keyword]


def _default(rng, crd):
    prefer = rng.choice([bool, _has_rules_below, lambda node: "default" in node])
    node = _some_schema(rng, crd, prefer)
    node["default"] = value_for(rng, node) if rng.random() < 0.7 else _pick(rng, _JUNK)


def value_for(rng, schema):
    if not isinstance(schema, dict) or rng.random() < 0.05:
        return _pick(rng, _JUNK)
    if schema.get("enum"):
        return rng.choice(schema["enum"])
    if schema.get("type") == "array":
        return [value_for(rng, schema.get("items")) for _ in range(rng.randint(0, 2))]
    if schema.get("type") == "object":
        return {
            name: value_for(rng, child)
            for name, child in schema.get("properties", {}).items()
            if name in schema.get("required", ()) or rng.random() < 0.2
        }
    scalars = {"string": ["a", "", "10.0.0.1"], "boolean": [True, False]}
    return rng.choice(scalars.get(schema.get("type"), [0, 1, 70_000]))


def _list_keys(rng, crd):
    node = _some_schema(rng, crd, lambda node: isinstance(node.get("items"), dict))
    items = node["items"] if isinstance(node.get("items"), dict) else {}
    names = [*items.get("properties", ()), "absent"]
    if rng.random() < 0.7:
        node["x-kubernetes-list-type"] = rng.choice(["map", "map", "set", "atomic"])
    if rng.random() < 0.6:
        node["x-kubernetes-list-map-keys"] = rng.choices(names, k=rng.choice([0, 1, 1, 2]))
    if rng.random() < 0.2:
        rng.choice([items, *items.get("properties", {}).values()])["nullable"] = True


def _embedded(rng, crd):
    fields = record(name=dict(SHORT), labels={"type": "object"}, finalizers=array(dict(TEXT)))
    resource = record(apiVersion=dict(TEXT), kind=dict(TEXT), metadata=fields)
    resource["x-kubernetes-embedded-resource"] = True
    node = rng.choice(list(subschemas(resource)))
    whole = {"apiVersion": "v1", "kind": "A"}
    defaults = [*_JUNK, whole, {**whole, "metadata": {"name": "a/b"}}, "a/b/c", {"a": "b c"}]
    node["default"] = _pick(rng, defaults)
    _some_schema(rng, crd, lambda node: "properties" in node).setdefault("properties", {})[
        "template"
    ] = copy.deepcopy(resource)


def _names(rng, crd):
    spec, name = crd["spec"], rng.choice(_NAMES)
    metadata = crd["metadata"]
    match rng.randrange(6):
        case 0:
            spec["names"][rng.choice(["kind", "listKind", "plural", "singular"])] = name
        case 1:
            spec["names"][rng.choice(["shortNames", "categories"])] = [name]
        case 2:
            spec["group"] = rng.choice([name, "a.k8s.io", "kubernetes.io", "a.x-k8s.io"])
            approval = rng.choice(["", "unapproved, for now", "https://a/b", "yes"])
            metadata["annotations"] = {"api-approved.kubernetes.io": approval}
        case 3:
            spec["scope"] = rng.choice(["", "Cluster", "namespaced"])
        case 4:
            metadata[rng.choice(["labels", "annotations"])] = {name: rng.choice([*_NAMES, 1])}
        case 5:
            metadata[rng.choice(["name", "namespace"])] = name
            return
    if rng.random() < 0.7:
        metadata["name"] = f"{spec['names']['plural']}.{spec['group']}"


def _version(rng, crd):
    versions = crd["spec"]["versions"]
    if rng.random() < 0.4:
        versions.append({**copy.deepcopy(versions[0]), "name": "v9", "storage": False})
    column = {"name": rng.choice(["A", ""]), "type": rng.choice(_TYPES + ["date"] * 5)}
    column |= {"jsonPath": rng.choice(_PATHS), "format": rng.choice(["", "int32", "name"])}
    scale = {f"{field}Path": rng.choice(_PATHS) for field in ("specReplicas", "labelSelector")}
    changes = {
        "name": rng.choice(_NAMES),
        "storage": rng.random() < 0.5,
        "deprecated": True,
        "deprecationWarning": rng.choice(["", "old", "é\n", "x" * 257]),
        "additionalPrinterColumns": [column],
        "selectableFields": [{"jsonPath": path} for path in rng.choices(_PATHS, k=2)],
        "subresources": rng.choice(
            [{}, {"status": {}}, {"scale": {"statusReplicasPath": ".status.a", **scale}}]
        ),
    }
    rng.choice(versions).update(rng.sample(list(changes.items()), rng.randint(1, 2)))


def _conversion(rng, crd):
    reviews = rng.choice([["v1"], ["v1"], ["v1"], [], ["v2"], ["v1", "v1", "V"]])
    webhook = {"clientConfig": _pick(rng, _CLIENTS), "conversionReviewVersions": reviews}
    strategy = rng.choice(["Webhook"] * 6 + ["None", "", "Other"])
    crd["spec"]["conversion"] = {"strategy": strategy, "webhook": webhook}
    crd["spec"]["preserveUnknownFields"] = rng.random() < 0.1


def _anywhere(rng, crd):
    """Put junk in the place of any value, or take the value out."""
    holder, key = crd, rng.choice(["metadata", "spec", "spec", "spec", "spec", "spec"])
    while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9:
        holder = holder[key]
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        deeper = [key for key in keys if key in ("versions", "schema", "properties", "spec")]
        key = rng.choice([*keys, *deeper * 4])
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = _pick(rng, _JUNK)
