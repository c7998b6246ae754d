"""Seeded structural schemas that reach every keyword, and values that fit or nearly fit them."""

import copy

FIELD_NAMES = ["a", "b", "c", "d", "name", "x-y", "kind", "metadata"]
TEXTS = ["", "a", "b", "abc", "12", "12\n", "٣", "éé", "<&>", 'q"\\', "a.b", "😀", "\x01\u00a0"]
NUMBERS = [
    0,
    1,
    2,
    3,
    -1,
    6,
    97,
    2**31,
    2**63 - 1,
    0.5,
    1.5,
    -2.5,
    0.3,
    1e-7,
    1234567.5,
    1e19,
    1e40,
]
PATTERNS = [r"^\d+$", "^a", "b$", r"^\pL*$", "(?i)^ABC$", "^.{0,2}$"]
UUID = "6ba7b810-9dad-{}1d1-{}0b4-00c04fd430c8"
FORMAT_SAMPLES = {
    "bsonobjectid": ["507f1f77bcf86cd799439011", "507F1F77BCF86CD79943901", "z" * 24],
    "uri": ["https://a.test/p?q#f", "/p", "a:b", "*", "http://a b", "/%zz", "h://[::1]:80", "p"],
    "email": [
        *["a@b.test", "a@b", "A B <a@b.test>", '"a b"@c', "a..b@c", "é@é", "a@[1.2.3.4]", "<a@b>"],
        *[
            "a@b (c)",
            " a@b ",
            "a@b, c@d",
            "g: a@b;",
            "a.@b",
            "a@.b",
            "A. B <a@b>",
            '"A" <a@b',
            "@b",
        ],
    ],
    "hostname": [
        *["a.test", "a-b", "ab-c", "a.b", "a.b1", "a.1b", "-a.test", "é.test", "a_b.test", "a-"],
        *["a" * 63, "a" * 64, "a.test.", "☃.test", "a.b-c", "1.2.3.44", "a--b.test", "é" * 32],
    ],
    "ipv4": ["1.2.3.4", "01.2.3.004", "1.2.3", "256.1.1.1", "::ffff:1.2.3.4", "::1", "1.2.3.4 "],
    "ipv6": ["::1", "1::2::3", "fe80::1%e", "::ffff:1.2.3.4", "::01.2.3.4", "00001::", "1.2.3.4"],
    "cidr": ["1.2.3.0/24", "01.2.3.4/08", "1.2.3.4/33", "::/0", "::1/129", "1.2.3.4", "00001::/1"],
    "mac": [
        *["01:02:03:04:05:06", "01-02-03-04-05-06-07-0A", "0102.0304.0506", "010203040506"],
        *["01:02-03:04:05:06", "01:02:03:04:05:06:07"],
    ],
    "uuid": [UUID.format(1, 8), UUID.format(1, 8).replace("-", "").upper(), UUID.format("g", 8)],
    "uuid3": [UUID.format(3, 0), UUID.format(4, 8)],
    "uuid4": [UUID.format(4, 8), UUID.format(4, 0), UUID.format(5, 8)],
    "uuid5": [UUID.format(5, "B"), UUID.format(5, 0), UUID.format(4, 8)],
    "isbn": ["0321751043", "978-0321751041", "0321751044"],
    "isbn10": ["0-321 75104-3", "080442957X", "080442957x", "9780321751041"],
    "isbn13": ["978-0321751041", "9780321751042", "0321751043"],
    "creditcard": ["4111 1111-1111 1111", "4111111111111112", "378282246310005", "0" * 16],
    "ssn": ["123-45-6789", "123 45 6789", "123456789", "123-456789"],
    "hexcolor": ["#fff", "FFFFFF", "#ffff"],
    "rgbcolor": ["rgb(0, 12 ,255)", "rgb(256,0,0)", "rgb(01,0,0)", "RGB(0,0,0)"],
    "byte": ["aGk=", "aGk", "aG\nk=", "a-_b", "a+/b", "===="],
    "password": ["anything"],
    "date": ["2024-02-29", "2023-02-29", "2024-2-9", "0000-01-01"],
    "duration": ["1h30m", "0", "1.5s", "3 days", "1w", "x 2 hours y", "5", "1 eon", "-1h", "1D"],
    "date-time": [
        *["2024-01-02T03:04:05Z", "2024-01-02t03:04:05.1+99:00", "2024-01-02T03:04:60Z"],
        *["2024-01-02T03:04:05", "2024-01-02 03:04:05Z", "2024-01-02T03:04:05x1Zt"],
    ],
    "datetime": ["2024-01-02T03:04:05Z", "2024-01-02"],
    "k8s-short-name": ["a-b", "a.b", "A", "a" * 64],
    "k8s-long-name": ["a.b", "a..b", "a" * 254],
    "no-such-format": ["a"],
}
METADATA_SAMPLES = {
    "generateName": ["p-", "P_", 1],
    "labels": [{}, {"a": "b"}, {"a/b/c": "-", "": "x" * 64}, {"A_/b": None}, {"a": 1}, [], None],
    "annotations": [{"A.test/b": "c"}, {"a b": ""}, {"a": True}, "a"],
    "finalizers": [["a.test/b"], ["b", "a.b"], ["orphan", "foregroundDeletion"], ["-"], [1], []],
    "ownerReferences": [
        [{"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1", "extra": 1}],
        [{"apiVersion": "a/b/c", "kind": "Pod", "controller": False}],
        [{"apiVersion": "v1", "kind": "Event", "name": "a", "uid": "1"}],
        [{"name": 1}],
        ["a"],
    ],
    "generation": [7, 1.5, "1"],
    "creationTimestamp": [None, "2024-01-02T03:04:05+01:00", 1],
    "label": [{"a": "b"}],
}
EMBEDDED_SAMPLES = {
    "apiVersion": ["v1", "v1", "a.test/v1", "a/b/c", "", 1],
    "kind": ["Pod", "Pod", "Pod", "a_b", ""],
}


def random_schema(rng, depth):
    kinds = ["string", "formatted", "integer", "number", "boolean", "int-or-string", "anything"]
    if depth:
        kinds += ["object", "array", "map", "set", "map list", "embedded"] * 2
    kind = rng.choice(kinds)
    schema = {**_shape(rng, kind, depth), **_bounds(rng, kind)}
    if rng.random() < 0.15:
        schema["nullable"] = True
    if kind in ("string", "integer", "number", "object", "array") and rng.random() < 0.25:
        schema |= _junctor(rng, kind, schema)
    if kind != "embedded" and rng.random() < 0.12:
        choices = [random_value(rng, schema, damage=0) for _ in range(rng.randint(1, 3))]
        schema["enum"] = choices
    return schema


def object_schema(rng, depth):
    names = rng.sample(FIELD_NAMES, rng.randint(1, 4))
    properties = {name: random_schema(rng, depth - 1) for name in names}
    for name in names:
        if rng.random() < 0.2:
            properties[name] = rng.choice(_defaulted())
    schema = {"type": "object", "properties": properties}
    if rng.random() < 0.3:
        schema["required"] = rng.sample(names, rng.randint(1, min(2, len(names))))
    if rng.random() < 0.15:
        schema["x-kubernetes-preserve-unknown-fields"] = True
    return schema


def _defaulted():
    text = {"type": "string", "default": "d"}
    return [
        text,
        {**text, "nullable": True},
        {"type": "boolean", "default": False},
        {"type": "object", "default": {}, "properties": {"a": text}},
        {"type": "array", "default": ["e"], "items": text},
        {"type": "object", "additionalProperties": text},
    ]


def _shape(rng, kind, depth):
    match kind:
        case "formatted":
            return {"type": "string", "format": rng.choice(list(FORMAT_SAMPLES))}
        case "int-or-string":
            either = {"anyOf": [{"type": "integer"}, {"type": "string"}]}
            return {"x-kubernetes-int-or-string": True, **rng.choice([{}, either])}
        case "anything":
            return {"x-kubernetes-preserve-unknown-fields": True}
        case "object":
            return object_schema(rng, depth)
        case "map":
            values = random_schema(rng, depth - 1)
            return {
                "type": "object",
                "additionalProperties": rng.choice([values] * 6 + [True, False]),
            }
        case "embedded":
            schema = {"type": "object", "x-kubernetes-embedded-resource": True}
            if rng.random() < 0.5:
                return {**schema, "properties": {"a": random_schema(rng, depth - 1)}}
            return {**schema, "x-kubernetes-preserve-unknown-fields": True}
        case "array":
            return {"type": "array", "items": random_schema(rng, depth - 1)}
        case "set":
            atomic = {**object_schema(rng, 1), "x-kubernetes-map-type": "atomic"}
            items = rng.choice([{"type": "string"}, {"type": "number"}, atomic])
            return {"type": "array", "x-kubernetes-list-type": "set", "items": items}
        case "map list":
            items = object_schema(rng, depth)
            items["properties"] |= {
                "id": {"type": "string"},
                "n": {"type": "integer", "default": 1},
            }
            items["required"] = ["id"]
            keys = {"x-kubernetes-list-map-keys": rng.choice([["id"], ["id", "n"]])}
            return {"type": "array", "x-kubernetes-list-type": "map", "items": items, **keys}
    return {"type": kind}


def _bounds(rng, kind, chance=0.25):
    text = {"maxLength": [1, 2], "minLength": [1, 2], "pattern": PATTERNS}
    number = {
        "minimum": [0, 1, 0.5, -1.5],
        "maximum": [2, 1.5, 1e6, 1e19],
        "exclusiveMinimum": [True],
        "exclusiveMaximum": [True],
        "multipleOf": [2, 3, 0.1, 1.5],
        "format": ["int32", "int64", "float", "double", "date"],
    }
    items = {"maxItems": [1, 2], "minItems": [1, 2]}
    fields = {"maxProperties": [1, 2], "minProperties": [1, 2]}
    options = {
        **dict.fromkeys(["integer", "number"], number),
        **dict.fromkeys(["array", "set", "map list"], items),
        **dict.fromkeys(["object", "map"], fields),
        "string": text,
        "int-or-string": {"pattern": PATTERNS, "maximum": [2]},
    }.get(kind, {})
    return {key: rng.choice(values) for key, values in options.items() if rng.random() < chance}


def _junctor(rng, kind, schema):
    def branch():
        names = [name for name in schema.get("properties", ()) if name != "metadata"]
        if not names or rng.random() < 0.2:
            return _bounds(rng, kind, chance=0.4)
        name = rng.choice(names)
        inner = {name: rng.choice([{"enum": ["a", 1]}, {"maxLength": 1}, {"minimum": 2}])}
        return rng.choice([{"required": [name]}, {"properties": inner}])

    junctor = rng.choice(["allOf", "anyOf", "oneOf", "not"])
    return {junctor: branch() if junctor == "not" else [branch() for _ in range(rng.randint(1, 3))]}


def random_value(rng, schema, damage):
    """A value of the schema's shape. Each part is junk, null or unknown with chance `damage`."""
    if rng.random() < damage:
        return _junk(rng)
    if "enum" in schema and rng.random() < 0.8:
        return copy.deepcopy(rng.choice(schema["enum"]))
    match schema.get("type"):
        case "object":
            return _random_object(rng, schema, damage)
        case "array":
            return [random_value(rng, schema["items"], damage) for _ in range(rng.randint(0, 3))]
        case "string":
            return rng.choice(FORMAT_SAMPLES.get(schema.get("format"), TEXTS))
        case "integer":
            return rng.choice(NUMBERS[:9])
        case "number":
            return rng.choice(NUMBERS)
        case "boolean":
            return rng.random() < 0.5
    return rng.choice([*TEXTS, *NUMBERS[:9]])


def _random_object(rng, schema, damage):
    value = {
        name: random_value(rng, child, damage)
        for name, child in schema.get("properties", {}).items()
        if rng.random() < (0.97 if name in schema.get("required", ()) else 0.6)
    }
    if "additionalProperties" in schema:
        child = schema["additionalProperties"]
        for name in rng.sample(["k", "a.b", "é"], rng.randint(0, 2)):
            value[name] = random_value(rng, child, damage) if type(child) is dict else _junk(rng)
    if schema.get("x-kubernetes-embedded-resource"):
        value |= {key: rng.choice(values) for key, values in EMBEDDED_SAMPLES.items()}
        value.pop(rng.choice(["kind", *"otherwise"]), None)
        name = rng.choice([{}, {"name": "A b"}, {"name": "a/%"}, {"namespace": "A"}])
        value["metadata"] = random_metadata(rng, 0.3) | name
    if rng.random() < damage:
        value["unknown"] = _junk(rng)
    return value


def random_metadata(rng, chance):
    if rng.random() > chance:
        return {}
    field = rng.choice(list(METADATA_SAMPLES))
    return {field: copy.deepcopy(rng.choice(METADATA_SAMPLES[field]))}


def _junk(rng):
    return rng.choice([None, None, True, 1, 1.5, "a", [], [1, None], {}, {"a": {"b": None}}])


def edited(rng, schema, value, damage):
    """`value` with a few parts replaced, removed or reordered, so that the rest can ratchet."""
    if rng.random() < 0.12:
        return random_value(rng, schema, damage)
    if type(value) is list and "items" in schema:
        items = [edited(rng, schema["items"], item, damage) for item in value]
        return items[::-1] if rng.random() < 0.3 else items
    if type(value) is not dict:
        return value
    properties = schema.get("properties", {})
    return {
        name: edited(rng, properties[name], item, damage) if name in properties else item
        for name, item in value.items()
        if rng.random() > 0.05
    }
