"""`pods.canonical`, judged by the Go types and the defaults of a real kube-apiserver."""

import json
import random
import ssl
from base64 import b64encode
from collections import defaultdict
from functools import reduce
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.support.certificates import new_authority, new_pair
from tests.support.gated import must
from tests.support.waiting import eventually
from upgradegate._gates.natives.pod_templates import DEFAULTS, canonical

QUANTITIES = [0, "0m", 0.5, "500m", "1e3", "1k", "1024Mi", "1Gi", "0.1Gi", "100u", "1m", " +2 "]
IMAGES = ["web", "web:latest", "web:1", "host:5000/web", f"web@sha256:{'a' * 64}"]
SCALARS = {"string": ["", "a"], "integer": [0, 7], "boolean": [False, True]}


class Echo(BaseHTTPRequestHandler):
    """Refuses a PodTemplate with its own template: decoded and defaulted, but not yet validated."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = review.pop("request")
        status = {"message": json.dumps(request["object"]["template"])}
        body = json.dumps({**review, "response": {"uid": request["uid"], "status": status}})
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def served(control_plane, tmp_path_factory):
    """From a template to what the apiserver makes of it."""
    authority, pem = new_authority(), tmp_path_factory.mktemp("echo") / "pair.pem"
    pair = new_pair(authority)
    pem.write_bytes(pair.chain_pem() + pair.key_pem())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)

    def create(template):
        body = {"metadata": {"name": "a"}, "template": template}
        path = "/api/v1/namespaces/default/podtemplates?dryRun=All&fieldValidation=Ignore"
        return control_plane.request("POST", path, body).message.partition("the request: ")[2]

    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, daemon=True).start()
        rule = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["podtemplates"]}
        hook = {
            "name": "echo.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "rules": [{**rule, "operations": ["CREATE"]}],
            "clientConfig": {
                "url": f"https://127.0.0.1:{server.server_port}",
                "caBundle": b64encode(authority.chain_pem()).decode(),
            },
        }
        hooks = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
        must(
            control_plane.request("POST", hooks, {"metadata": {"name": "echo"}, "webhooks": [hook]})
        )
        eventually(lambda: create({}))
        yield lambda template: json.loads(create(template))
        control_plane.request("DELETE", f"{hooks}/echo")
        server.shutdown()


def variants(schemas, schema, path, seen):
    """Values that each set one field, for every field that the server's OpenAPI document has."""
    name = schema.get("allOf", [schema])[0].get("$ref", "").rpartition("/")[2]
    schema = schemas.get(name, schema)
    if name.endswith("Quantity"):
        yield from QUANTITIES
    elif name.endswith("IntOrString"):
        yield from (0, 80, "http")
    elif schema["type"] == "array":
        yield []
        yield from ([item] for item in variants(schemas, schema["items"], path, seen))
    elif schema["type"] != "object":
        yield from IMAGES if path[-1] in ("image", "reference") else SCALARS[schema["type"]]
    elif "additionalProperties" in schema:
        yield {}
        yield from ({"a": v} for v in variants(schemas, schema["additionalProperties"], path, seen))
    else:
        yield {}
        if (path[-2:], name) not in seen:
            seen.add((path[-2:], name))
            yield from field_variants(schemas, schema, path, seen)


def field_variants(schemas, schema, path, seen):
    if "volumes" in path:
        yield {"misspelt": "a"}
    for field, inner in schema["properties"].items():
        if field in DEFAULTS.get(path[-1], ()):
            yield {field: DEFAULTS[path[-1]][field]}
        if path[-1] != "metadata" or field in ("labels", "annotations"):
            yield from ({field: v} for v in variants(schemas, inner, (*path, field), seen))


@pytest.fixture(scope="module")
def templates(control_plane):
    schemas = must(control_plane.request("GET", "/openapi/v3/api/v1"))["components"]["schemas"]
    root = schemas["io.k8s.api.core.v1.PodTemplateSpec"]
    return list(variants(schemas, root, ("template",), set()))


def one_by_one(served, templates):
    """What the server makes of each. The items of one list in the spec share a request."""
    batches = defaultdict(list)
    for template in templates:
        [(field, value)] = (template.get("spec") or {"": None}).items()
        if isinstance(value, list) and value:
            batches[field] += value
        else:
            yield template, served(template)
    for field, items in batches.items():
        answer = served({"spec": {field: items}})
        for item, theirs in zip(items, answer["spec"][field], strict=True):
            yield {"spec": {field: [item]}}, {**answer, "spec": {**answer["spec"], field: [theirs]}}


def combined(one, other):
    if isinstance(one, dict) and isinstance(other, dict):
        return one | {key: combined(one.get(key), value) for key, value in other.items()}
    if isinstance(one, list) and one and other:
        return [combined(one[0], other[0])]
    return other


def test_templates_are_equal_exactly_when_the_server_makes_them_so(served, templates):
    meanings = defaultdict(set)
    for template, theirs in one_by_one(served, templates):
        assert canonical(theirs) == canonical(template)
        # The server's own comparison tells neither of these pairs apart.
        meaning = json.dumps(theirs).replace(": []", ": null").replace('"1e3"', '"1k"')
        meanings[json.dumps(canonical(template), sort_keys=True)].add(meaning)

    assert len(meanings) > 500
    assert [ours for ours, theirs in meanings.items() if len(theirs) > 1] == []


def test_the_round_trip_of_many_fields_at_once_is_no_change(served, templates):
    chance = random.Random(0)
    for _ in range(40):
        template = reduce(combined, chance.sample(templates, 150))

        assert canonical(served(template)) == canonical(template)
