"""`validate` reads a CRD's schemas only when an object needs them."""

import json

import pytest
import yaml

from tests.commands.validate.running import WIDGET_CRD, validate, widget, write
from upgradegate._kube.files import Source, expand_lists, iter_manifests, outlines, read_text
from upgradegate._kube.files.outlines import outline_manifests

GADGET_CRD = WIDGET_CRD.replace("idget", "adget")
BROKEN_INSIDE = [("type: integer", "type: [integer"), ("openAPIV3Schema", "openApiV3Schema")]
WIDGETS, GADGETS = (read_text(text, "")[0].data for text in (WIDGET_CRD, GADGET_CRD))
APPLIED = WIDGETS | {"metadata": WIDGETS["metadata"] | {"annotations": {"a": "{}\n\n"}}}
LISTING = {"apiVersion": "v1", "items": [GADGETS, APPLIED], "kind": "List"}
WAYS_TO_KEEP = {
    "bundle": f"# CRDs\n---\n{GADGET_CRD}---\n---\n{WIDGET_CRD}",
    "no last line ending": f"{WIDGET_CRD}      description: |\n        a",
    "from Windows": "\ufeff" + f"{GADGET_CRD}---\n{WIDGET_CRD}".replace("\n", "\r\n"),
    "comments": WIDGET_CRD.replace("      schema:", "# a\n\n  # b\n      schema:"),
    "escaped kind": WIDGET_CRD.replace("kind: Widget", 'kind: "W\\x69d\\\n    get"'),
    "list": yaml.dump(LISTING),
    "wide list": yaml.dump(LISTING, indent=4),
    "json": json.dumps(LISTING, indent=4).replace("Widget", "W\\u0069dget").replace("10", "1e1"),
    "minified json": json.dumps(LISTING),
    "json from jq": f"{json.dumps(GADGETS, indent=2)}\n{json.dumps(APPLIED, indent=2)}\n",
    "json lines": f"{json.dumps(GADGETS)}\n{json.dumps(WIDGETS)}\n",
}
NEED_A_FULL_PARSE = {
    "alias into the versions": WIDGET_CRD.replace("Namespaced", "&a Namespaced").replace(
        "default: red", "default: red, title: *a"
    ),
    "alias out of them": WIDGET_CRD.replace("v1\n      s", "&a v1\n      s")
    + "status: {storedVersions: [*a]}\n",
    "a key in a text": f"{WIDGET_CRD}note: |\n  versions:\n  - a\n",
    "a text at the margin": WIDGET_CRD.replace("type: integer,", "title: 'a\nb', type: integer,"),
    "a bracket closed deeper": WIDGET_CRD.replace(
        "{name: widgets.example.com}", "\n  annotations: {\n    a: b }\n  name: widgets.example.com"
    ),
    "flow style": yaml.dump(LISTING, default_flow_style=True),
    "json without indentation": json.dumps(LISTING, indent=0),
    "json on one line": json.dumps(GADGETS) + json.dumps(WIDGETS),
}


@pytest.mark.parametrize("way", [*WAYS_TO_KEEP, *NEED_A_FULL_PARSE])
def test_a_crd_is_the_same_however_it_is_kept(way, monkeypatch):
    content = (WAYS_TO_KEEP | NEED_A_FULL_PARSE)[way].encode()
    parsed = list(expand_lists(iter_manifests(Source.from_bytes(content, "a"))))
    if way in WAYS_TO_KEEP:
        monkeypatch.delattr(outlines._File, "parse")
    read = [
        each.whole() if isinstance(each, outlines.Outline) else each
        for each in outline_manifests("a", content)
    ]
    assert repr([each.data for each in read]) == repr([each.data for each in parsed])
    report = validate("--crd", write("crds", content), write("new.yaml", widget("size: 11")))
    assert "less than or equal to 10" in report.finding["message"]


@pytest.mark.parametrize("text", WAYS_TO_KEEP.values(), ids=WAYS_TO_KEEP)
def test_places_are_those_of_the_file(text):
    path = ("spec", "versions", 0, "schema", "openAPIV3Schema", "type")
    *_, outline = outline_manifests("a", text.encode())
    *_, parsed = expand_lists(iter_manifests(Source.from_bytes(text.encode(), "a")))
    assert outline.whole().locate(path) == parsed.locate(path)


@pytest.mark.parametrize(("good", "bad"), BROKEN_INSIDE)
def test_broken_versions_fail_only_the_objects_that_need_them(good, bad):
    crds = write("crds.yaml", f"{GADGET_CRD.replace(good, bad)}---\n{WIDGET_CRD}")
    assert validate("--crd", crds, write("w.yaml", widget())).statuses == ["passed"]
    gadget = write("g.yaml", widget().replace("idget", "adget"))
    report = validate("--crd", crds, gadget, "w.yaml")
    assert (report.exit_code, report.statuses) == (2, ["unreadable", "passed"])
    assert report.places[0].startswith(("crds.yaml:22:", "crds.yaml:13:"))


def test_a_misspelt_scope_is_not_taken_for_cluster():
    crd = write("crds.yaml", WIDGET_CRD.replace("Namespaced", "namespaced"))
    report = validate("--crd", crd, write("w.yaml", widget()))
    assert (report.exit_code, report.places) == (2, ["crds.yaml:7:10"])
    assert "Namespaced or Cluster" in report.finding["message"]


def test_an_unusable_crd_after_a_syntax_error_names_that_error():
    gadgets = GADGET_CRD.replace(*BROKEN_INSIDE[0])
    crds = write("crds.yaml", f"{gadgets}---\n{WIDGET_CRD.replace('integer', 'whole')}")
    report = validate("--crd", crds, write("w.yaml", widget()))
    assert (report.exit_code, report.finding["line"]) == (2, 22)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (GADGET_CRD.encode("utf-16"), "UTF-16"),
        (GADGET_CRD.replace("  scope:", " scope:"), "invalid YAML"),
        (GADGET_CRD.replace("group:", "grope:"), "needs text at spec.group"),
        (GADGET_CRD.replace("k8s.io/v1", "k8s.io/v1beta1"), "serves only"),
        (json.dumps(GADGETS)[:-9], "invalid YAML"),
    ],
)
def test_a_file_that_cannot_tell_what_it_defines_always_fails(content, cause):
    other = write("other.yaml", content)
    report = validate("--crd", "crd.yaml", "--crd", other, write("w.yaml", widget()))
    assert report.statuses == ["unreadable", "passed"]
    assert cause in report.finding["message"]


def test_a_crd_that_is_a_helm_template_defines_nothing():
    write("chart/Chart.yaml", "name: a")
    write("chart/templates/crd.yaml", WIDGET_CRD.replace("served: true", "served: {{ .a }}"))
    report = validate("chart", write("w.yaml", widget()))
    assert report.finding["hint"].startswith("name its CRD with --crd")
