"""`--schemas`: JSON Schemas for the kinds that have no CRD."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.commands.validate.running import invoke, validate, widget, write

FILE = "catalogue/toys.example.com/kite_v1.json"
TEXT = {"type": "string"}


def closed(required=(), **fields):
    keywords = {"type": "object", "additionalProperties": False, "required": list(required)}
    return keywords | {"properties": fields}


def save(spec=None, file=FILE, **root):
    spec = closed(size={"type": "integer"}) if spec is None else spec
    write(file, json.dumps({"properties": {"spec": spec}, **root}))


def kite(spec="{size: 1}", metadata="name: one", group="toys.example.com", kind="Kite"):
    return f"apiVersion: {group}/v1\nkind: {kind}\nmetadata: {{{metadata}}}\nspec: {spec}\n"


def check(manifest, *options, location="catalogue"):
    return validate("--schemas", location, *options, write("new.yaml", manifest))


def test_an_object_that_fits_is_not_counted_as_passed():
    save()
    result = invoke("--schemas=catalogue", write("new.yaml", kite()))
    assert result.exit_code == 0
    assert "schema only" in result.stdout
    assert "0 passed" in result.stdout


def test_findings_are_on_their_lines_and_metadata_is_checked():
    save()
    report = check(kite("\n  size: big\n  sise: 1", "name: One"))
    assert sorted(report.places) == ["new.yaml:3:18", "new.yaml:5:9", "new.yaml:6:3"]
    assert report.findings[0]["hint"] == 'did you mean "size"?'
    assert "give it with --crd" in check(kite("{tail: 1}")).finding["hint"]
    assert check(kite("{sise: 1}"), "--unknown-fields=warn").statuses == ["partial"]


def test_a_crd_comes_first():
    save(closed(), "catalogue/example.com/widget_v1.json")
    assert check(widget(), "--crd=crd.yaml").statuses == ["passed"]


@pytest.mark.parametrize(
    ("location", "file"),
    [
        ("c", "c/v1.34.0-standalone-strict/kite-toys-v1.json"),
        ("c/", "c/master-standalone/kite-toys-v1.json"),
        ("c", "c/kite_v1.json"),
        ("c/{{ .ResourceKind }}{{ .KindSuffix }}.json", "c/kite-toys-v1.json"),
        ("{{.Group}}/{{.ResourceAPIVersion}}.json", "toys.example.com/v1.json"),
        ("c/{{.Kind}}-{{.GroupPrefix}}-{{.Version}}.json", "c/kite-toys-v1.json"),
        ("c/any.json", "c/any.json"),
    ],
)
def test_layouts(location, file):
    save(file=file)
    report = check(kite("{size: big}"), "--schemas=default", location=location)
    assert report.finding["field"] == "spec.size"


@pytest.mark.parametrize(
    "location",
    ["absent", "{{.Knid}}.json", "{{lower .Kind}}.json", "http://{{.Group}}/a.json", "http://a@b/"],
)
def test_a_bad_location_is_wrong_usage(location):
    result = invoke("--schemas", location, "crd.yaml")
    assert (result.exit_code, "Invalid value for '--schemas'" in result.stderr) == (2, True)


def test_the_project_file_names_locations_from_its_own_folder(monkeypatch):
    save()
    write(".upgradegate.yaml", "schemas: [catalogue]")
    write("apps/kite.yaml", kite())
    monkeypatch.chdir("apps")
    assert validate("kite.yaml").statuses == ["partial"]


ONE_OF = [closed(["a"], a={}), closed(["b"], b={})]
CASES = [
    (closed(a=TEXT), "{a: null}", "{b: null}"),
    (closed(["a"], a=TEXT | {"nullable": True}), "{a: null}", "{}"),
    (closed(["a", "b"], a=TEXT | {"default": "x"}, b=TEXT), "{b: x}", "{b: null}"),
    (closed(a={"enum": ["x"]}, b=TEXT), "{a: '${A}', '${B}': 1}", "{a: '${A}', b: 1}"),
    ({"oneOf": [{"properties": {"a": {"enum": [n]}}} for n in (1, 2)]}, "{a: '${A}'}", "{a: 3}"),
    (closed(a=TEXT, b=TEXT, c=TEXT) | {"oneOf": ONE_OF}, "{a: x, c: x}", "{a: x, b: x}"),
    ({"oneOf": ONE_OF}, "{a: x}", "{a: x, c: x}"),
    (closed(a=TEXT) | {"x-kubernetes-preserve-unknown-fields": True}, "{b: 1}", "{a: 1}"),
    ({"minimum": 1, "exclusiveMinimum": True}, "2", "1"),
    ({"exclusiveMaximum": 2}, "1", "2"),
    ({"format": "duration"}, "1h30m", "soon"),
    ({"uniqueItems": True}, "[1, true]", "[{a: 1}, {a: 1}]"),
    ({"pattern": "^(a+)+$"}, "aa", "a" * 99 + "b"),
    (closed() | {"patternProperties": {"^(a+)+$": TEXT}}, "{aa: x}", "{" + "a" * 99 + "b: x}"),
    ({"$schema": "http://json-schema.org/draft-07/schema#", "pattern": "^a$"}, "a", '"a\\n"'),
]


@pytest.mark.parametrize(("spec", "accepted", "refused"), CASES)
def test_keywords_are_read_as_a_server_reads_them(spec, accepted, refused):
    save(spec)
    assert check(f"{kite(accepted)}---\n{kite(refused)}").statuses == ["partial", "failed"]


def test_a_null_is_a_warning_as_it_is_with_a_crd():
    save(closed(a=TEXT, b=TEXT | {"nullable": True}, c=TEXT | {"default": "x"}, d={}))
    report = check(kite("{a: null, b: null, c: null, d: null}"))
    assert (report.finding["code"], report.finding["field"]) == ("DroppedNull", "spec.a")


def test_a_declared_draft_is_used():
    save({"const": 1}, **{"$schema": "https://json-schema.org/draft/2020-12/schema"})
    assert check(kite("2")).statuses == ["failed"]


def test_an_unchanged_fault_passes_in_an_update():
    save()
    old = write("old.yaml", kite("{size: big}"))
    assert check(kite("{size: big}"), "--old", old).statuses == ["partial"]
    assert check(kite("{size: small}"), "--old", old).statuses == ["failed"]


def test_references_work_within_the_location():
    write("catalogue/shared.json", json.dumps({"definitions": {"text": TEXT}}))
    local = {"$ref": "#/definitions/word"}
    save(
        closed(a=local, b=local), definitions={"word": {"$ref": "../shared.json#/definitions/text"}}
    )
    assert [each["field"] for each in check(kite("{a: 1, b: 2}")).findings] == ["spec.a", "spec.b"]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"$ref": "../../outside.json"}, "leads out of the location"),
        ({"$ref": "%2e%2e/%2e%2e/outside.json"}, "leads out of the location"),
        ({"$ref": "absent.json"}, "is not there"),
        ({"$ref": "#/absent"}, "leads nowhere"),
        ({"$ref": "#/properties/spec"}, "never end"),
        ({"type": "thing"}, "no usable JSON Schema"),
        ({"properties": 1}, "no usable JSON Schema"),
    ],
)
def test_a_broken_schema_is_no_pass(spec, cause):
    write("outside.json", "{}")
    save(spec)
    report = check(kite(), "--ignore-missing-crds")
    assert (report.exit_code, cause in report.finding["message"]) == (2, True)


def test_a_schema_that_is_not_json_is_told_by_its_line():
    write(FILE, '{\n"type": "object",\n// a comment\n}')
    report = check(kite())
    assert (report.exit_code, "line 3" in report.finding["message"]) == (2, True)


def test_references_that_multiply_are_cut_short(monkeypatch):
    monkeypatch.setattr("upgradegate._schema.catalogue.keywords._MOST_REFERENCES", 100)
    twice = {str(n): {"allOf": [{"$ref": f"#/definitions/{n + 1}"}] * 2} for n in range(60)}
    save({"$ref": "#/definitions/0"}, definitions=twice | {"60": {}})
    assert "over 100 references" in check(kite()).finding["message"]


@pytest.mark.parametrize("names", [{"group": "../out.side"}, {"kind": "../../out.side/Kite"}])
def test_a_manifest_cannot_lead_out_of_the_location(names):
    save(file="catalogue/toys.example.com/other_v1.json")
    save(file="out.side/kite_v1.json")
    assert check(kite(**names)).finding["code"] == "NoMatch"


@pytest.fixture
def site(monkeypatch):
    """A web server with a schema at one path. It is broken below `/down`, and logs each path."""
    monkeypatch.setenv("no_proxy", "*")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            if self.path.startswith("/silent"):
                return
            status = {f"/{FILE}": 200}.get(self.path, 503 if "/down" in self.path else 404)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps({"properties": {"spec": server.spec}}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.spec = [], closed(size={"type": "integer"})
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_url_is_asked_once_for_a_kind(site):
    manifests = "---\n".join([kite(), kite("{size: big}"), kite(kind="Yoyo")])
    report = check(manifests, "--ignore-missing-crds", location=f"{site.url}/catalogue")
    assert report.statuses == ["partial", "failed", "skipped"]
    assert site.paths.count(f"/{FILE}") == 1


@pytest.mark.parametrize(("place", "requests"), [("down", 2), ("silent", 1)])
def test_a_fault_of_the_network_is_not_a_missing_schema(site, place, requests):
    manifests = f"{kite()}---\n{kite(kind='Yoyo')}"
    report = check(manifests, "--ignore-missing-crds", location=f"{site.url}/{place}?token=secret")
    assert (report.exit_code, report.statuses) == (2, ["unreadable"] * 2)
    assert len(site.paths) == requests
    assert "secret" not in str(report.findings)


def test_a_schema_on_disk_fetches_nothing(site):
    save({"$ref": f"{site.url}/{FILE}"})
    assert check(kite()).exit_code == 2
    assert site.paths == []
