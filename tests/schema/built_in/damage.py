"""Damaged built-in objects. Their fields come from the server's own OpenAPI, not from our table."""

import base64
import datetime
from pathlib import Path

import yaml
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

NUMBERS = [0, -1, 80, 255, 256, 1.5, 1e-7, 1e21, 2**31 - 1, 2**31, -(2**31), -(2**31) - 1]
NUMBERS += [2**63 - 1, -(2**63), 2.0**64]
QUANTITIES = ["1Gi", "500m", "1.5", "1e3", "1E", "1Ei", "+.5", ".", "-", " 1 ", "1\n", "1\u00a0"]
QUANTITIES += ["1GB", "1gi", "1 Gi", "1K", "Mi", "1e", "1e1.5", "0x10", "1,5", "50%", "1.2.3"]
BYTES = ["YQ==", "YWI=", "YWJj", "YQ", "YQ=", "Y", "YR==", "YQ==YQ==", "YW\nJj\r\n", "YQ=\n=\n"]
BYTES += ["YW Jj", "-_-_", "+/+/", "====", "YWJj=", "Y===", "YQ=a", "\n", [1, None], [256], [-1]]
TIMES = ["2026-01-01", "2026-02-30T00:00:00Z", "2026-01-01 00:00:00Z", "2026-01-01T00:00:00"] + [
    f"2026-01-01T00:00:00{end}"
    for end in ("Z", "z", "+02:00", ".5Z", ".123456Z", ",123456-01:00", ".1234567Z")
]
ANYTHING = [None, True, "", "a", "80", "é", 1, 1.5, [], ["a"], [None], [{}], [1], {}, {"a": "b"}]
NAMES = ["a", "A", "1a", "a.b", "a_b", "a:b", "a b", "a-", "-a", "a/b", "a%", ".", "..", "..a", "é"]
NAMES += ["", "a.b.C", "system-a", "192.0.2.01", "2001:db8::1", "2001:DB8::1"]
NAMES += ["a" * length for length in (52, 53, 63, 64, 253, 254)]
KEYS = ["a", "A_b", "example.com/a", "Example.com/a", "a/b/c", "/a", "a b", "", "a" * 64]
FINALIZERS = ["a", "example.com/a", "kubernetes", "orphan", "foregroundDeletion", "a b/c"]
OWNER = {"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1"}
OWNERS = [OWNER, OWNER | {"uid": ""}, OWNER | {"kind": "Event"}, {"name": "a"}]
OWNERS += [OWNER | {"controller": True, "uid": uid} for uid in "23"]


def valid_objects():
    objects = yaml.safe_load(Path(__file__).with_name("objects.yaml").read_text())
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=a")
    request = x509.CertificateSigningRequestBuilder(name).sign(key, hashes.SHA256())
    day = datetime.datetime(2026, 1, 1)
    authority = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, day, day)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    request, authority = (
        each.public_bytes(serialization.Encoding.PEM) for each in (request, authority)
    )
    objects["CertificateSigningRequest"]["spec"]["request"] = base64.b64encode(request).decode()
    objects["ClusterTrustBundle"]["spec"]["trustBundle"] = authority.decode()
    return objects


def with_damaged_field(random, obj, schema, definitions):
    """One value, right or wrong, at the end of a random walk down the schema."""

    def value_for(schema, existing, depth):
        name = schema.get("$ref", "").rpartition("/")[2]
        schema = definitions.get(name, schema)
        if depth and random.random() < 0.04:
            return random.choice(ANYTHING)
        if "items" in schema:
            first = existing[0] if existing else None
            return [value_for(schema["items"], first, depth + 1)]
        if "additionalProperties" in schema:
            return {"a.b": value_for(schema["additionalProperties"], None, depth + 1)}
        fields = schema.get("properties", {})
        names = sorted(fields.keys() - (() if depth else {"apiVersion", "kind"}))
        if not names:
            return random.choice(random.choice([_near(name, schema)] * 3 + [ANYTHING]))
        # Favour the fields that lead further down.
        weights = [1 if fields[each].get("type", "array") != "array" else 3 for each in names]
        (field,), existing = random.choices(names, weights), existing or {}
        value = value_for(fields[field], existing.get(field), depth + 1)
        if random.random() < 0.04:
            field = random.choice([field + "s", field.title(), field[1:], f"{field}.a"])
        return existing | {field: value}

    return value_for(schema, obj, 0)


def _near(name, schema):
    if name.endswith("Quantity"):
        return QUANTITIES + NUMBERS
    by_format = {"byte": BYTES, "date-time": TIMES, "int-or-string": [*NUMBERS, "http", "50%"]}
    by_type = {"integer": NUMBERS, "number": NUMBERS, "boolean": [False, "true", 0]}
    return by_format.get(schema.get("format")) or by_type.get(schema.get("type"), ANYTHING)


def metadata_changes(random):
    """Each name, and a sample of the rest."""
    yield from ({"name": name} for name in NAMES)
    yield from ({"name": None, "generateName": name} for name in NAMES)
    yield from ({"finalizers": [name]} for name in FINALIZERS)
    for _ in range(6):
        yield {"finalizers": random.sample(FINALIZERS, 2)}
        yield {"labels": {random.choice(KEYS): random.choice(NAMES)}}
        yield {"annotations": {random.choice(KEYS): random.choice(["a b", "a" * 2**18])}}
        yield {"ownerReferences": random.sample(OWNERS, 2)}
    yield {"generateName": "A/"}


def with_metadata(obj, change):
    return obj | {"metadata": obj["metadata"] | change}
