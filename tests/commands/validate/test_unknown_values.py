import json

import pytest

from tests.commands.validate.running import check, validate, widget, write
from tests.support.crds import widget_crd
from upgradegate._kube.files.folders import find_manifests
from upgradegate._kube.files.reading import read_file
from upgradegate._kube.objects import deep_copy, value_at

SECRET = "ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:int]"
SOPS = "sops: {version: 3.9.0, mac: 'ENC[x]'}\n"


def fields(report):
    return [finding["field"] for finding in report.findings if finding["severity"] == "error"]


@pytest.mark.parametrize("text", [SECRET, "${SIZE}", "${SIZE:=1}", "1${ZEROS}", "${A:-${B}}"])
def test_an_unknown_value_is_not_judged_and_the_rest_is(text):
    report = check(widget(f"size: '{text}'\ncolour: blue", f"name: '{text}'") + SOPS)
    assert fields(report) == ["spec.colour"]
    assert report.results[0]["unknownValues"] == ["metadata.name", "spec.size"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (widget("size: $${SIZE}"), []),
        (widget("size: ${SIZE"), []),
        (widget("size: ${SIZE}"), ["--literal"]),
        (
            widget(
                "size: ${SIZE}",
                "name: a, labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}",
            ),
            [],
        ),
    ],
)
def test_text_that_nothing_will_replace_is_judged(text, options):
    assert fields(check(text, *options)) == ["spec.size"]


def test_a_misspelt_field_or_label_is_wrong_whatever_its_value():
    text = widget("sise: ${A}\n${B}: 1", "name: a, labels: {'a b': '${C}', '${D}': e, f: '${G}'}")
    assert fields(check(text)) == ["spec.sise", "metadata.labels"]


def test_an_unknown_value_that_stops_the_decoder_does_not_hide_the_rest():
    assert fields(check(widget("size: 11", "name: a, labels: '${LABELS}'"))) == ["spec.size"]


def test_built_in_kinds_have_unknown_values_too():
    secret = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: '${{A}}'}}\ndata:\n  a: {SECRET}\n"
    assert check(secret + SOPS).statuses == ["passed"]
    assert fields(check(f"{secret}  b: not base64\n{SOPS}")) == ["data.b"]


def test_a_document_whose_kind_is_unknown_is_skipped():
    assert check(f"apiVersion: {SECRET}\nkind: {SECRET}\n{SOPS}").statuses == ["skipped"]


@pytest.mark.parametrize(("old", "new"), [("ann", "${OWNER}"), (SECRET, "bob")])
def test_no_change_is_seen_to_or_from_an_unknown_value(old, new):
    old_file = write("old.yaml", widget(f"owner: {old}") + SOPS)
    assert check(widget(f"owner: {new}"), "--old", old_file).statuses == ["passed"]


def rule(text):
    return {"x-kubernetes-validations": [{"rule": text}]}


@pytest.mark.parametrize(
    ("constraint", "status"),
    [
        (rule("self.a < self.b"), "passed"),
        (rule("self.a > 0 || self.b > 5"), "passed"),
        (rule("self.a > 0 && self.b > 5"), "failed"),
        (rule("self.b > 5"), "failed"),
        (rule("!has(self.a)"), "failed"),
        (rule("self.names.all(name, size(name) < 3)"), "passed"),
        (rule("self.names.all(name, self.names[name] > 1)"), "passed"),
        ({"not": {"properties": {"a": {"enum": [1]}}}}, "passed"),
        ({"oneOf": [{"properties": {"a": {"enum": [number]}}} for number in (1, 2)]}, "passed"),
        ({"oneOf": [{"required": [name]} for name in "ab"]}, "failed"),
    ],
)
def test_a_constraint_on_a_parent_is_judged_unless_it_depends_on_the_value(constraint, status):
    number = {"type": "integer"}
    names = {"type": "object", "additionalProperties": number}
    crd = widget_crd({"type": "object", "properties": {"a": number, "b": number, "names": names}})
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] |= constraint
    write("crd.yaml", json.dumps(crd))
    more = "\nnames: {'${KEY}': 1}" if "names" in str(constraint) else ""
    assert check(widget("a: ${A}\nb: 1" + more)).statuses == [status]


def places(value, path=()):
    if isinstance(value, dict | list):
        for part, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield (*path, part)
            yield from places(item, (*path, part))


def test_no_valid_object_is_refused_for_a_variable_in_any_one_place(corpus):
    root = corpus / "gateway-api"
    variants = []
    for file in list(find_manifests([root / "examples"]))[::3]:
        for document in read_file(file):
            for path in places(document.data):
                variants.append(variant := deep_copy(document.data))
                value_at(variant, path[:-1])[path[-1]] = "${VALUE}"
    report = validate("--crd", root / "crds", write("a.json", "\n".join(map(json.dumps, variants))))
    assert len(variants) > 500
    assert fields(report) == []
