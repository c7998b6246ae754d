"""`validate` builds only the CRDs that an object may need, and that changes no answer."""

import json
import random
import string
from collections import Counter
from functools import partial

import pytest
import yaml

from tests.commands.validate.running import WIDGET_CRD, validate, widget, write
from tests.kube.files.samples import SLIPS, with_slips
from tests.support.fuzzing import fuzz_cases, fuzz_seed
from upgradegate._commands.validate import crds
from upgradegate._kube.files.document import expand_lists
from upgradegate._kube.files.reading import iter_manifests, read_text
from upgradegate._kube.files.selecting import documents_mentioning
from upgradegate._kube.files.source import InputError, Source
from upgradegate._kube.objects import value_at

GADGET_CRD = WIDGET_CRD.replace("idget", "adget")
KIND = ("spec", "names", "kind")
NAMELESS = WIDGET_CRD.replace("kind: Widget", "kind: KIND")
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
    "escaped letter": GADGET_CRD + "---\n" + NAMELESS.replace("KIND", '"W\\x69dget"'),
    "broken line": GADGET_CRD + "---\n" + NAMELESS.replace("KIND", '"Wid\\\n      get"'),
    "binary": GADGET_CRD + "---\n" + NAMELESS.replace("KIND", "!!binary V2lkZ2V0"),
    "own tag": f"{GADGET_CRD}...\n%TAG !a! tag:yaml.org,2002:\n---\n"
    + NAMELESS.replace("KIND", "!a!binary V2lkZ2V0"),
    "rare line endings": f"# a\u2028# b\r# c\r\r\n{GADGET_CRD}---\n{WIDGET_CRD}",
    "a text at the end": f"{WIDGET_CRD}note: |+\n  a\n\n---\n{GADGET_CRD}",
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


@pytest.fixture(autouse=True, params=[0, 10**9], ids=["selecting", "reading all"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(crds, "_SIZE_RATIO_WORTH_SELECTING", request.param)


@pytest.mark.parametrize("text", WAYS_TO_KEEP.values(), ids=WAYS_TO_KEEP)
def test_a_crd_and_its_places_are_the_same_however_it_is_kept(text):
    def widgets(documents):
        return [
            (repr(each.data), each.locate(("spec", "versions", 0, "schema")))
            for each in expand_lists(documents)
            if each.data["spec"]["names"]["kind"] == "Widget"
        ]

    source = Source.from_bytes(text.encode(), "a")
    assert (
        widgets(documents_mentioning(source, ["Widget"])) == widgets(iter_manifests(source)) != []
    )
    report = validate("--crd", write("crds", text), write("new.yaml", widget("size: 11")))
    assert "less than or equal to 10" in report.finding["message"]


@pytest.mark.parametrize("escape", ["x%02x", "x%02X", "u%04x", "U%08X"])
def test_any_character_of_a_kind_may_be_escaped(escape):
    for character in f"{string.ascii_letters}{string.digits} é":
        source = Source("a", f'kind: "A\\{escape % ord(character)}"')
        assert len(list(documents_mentioning(source, [f"A{character}"]))) == 1


def test_a_document_that_does_not_mention_the_kind_is_not_built():
    source = Source("a", f"{GADGET_CRD}---\n{WIDGET_CRD}---\n{GADGET_CRD}")
    assert [each.data for each in documents_mentioning(source, ["Widget"])] == [WIDGETS]


def test_with_random_slips_no_document_of_the_kind_and_no_syntax_error_is_missed():
    def widgets(read):
        found = (each for each in read() if value_at(each.data, KIND) == "Widget")
        return [(repr(each.data), each.locate(KIND)) for each in found]

    rng, outcomes = random.Random(fuzz_seed()), Counter()
    bundle = "---\n".join(f"spec:\n  names:\n    kind: {kind}\n" for kind in ("A", "Widget") * 2)
    for _ in range(fuzz_cases(2000)):
        source = Source("a", with_slips(rng, bundle, SLIPS, most=3))
        selecting = partial(documents_mentioning, source, ["Widget"])
        try:
            expected = widgets(partial(iter_manifests, source))
        except InputError as error:
            if error.cause.startswith("invalid YAML"):
                outcomes["broken"] += 1
                with pytest.raises(InputError):
                    widgets(selecting)
        else:
            outcomes["read"] += 1
            assert widgets(selecting) == expected, source.text
    assert min(outcomes["broken"], outcomes["read"]) > outcomes.total() / 10


def test_an_incomplete_crd_is_reported_only_if_an_object_may_need_it():
    incomplete = GADGET_CRD.replace("openAPIV3Schema", "openApiV3Schema")
    bundle = write("crds.yaml", f"{incomplete}---\n{WIDGET_CRD}")
    assert validate("--crd", bundle, write("w.yaml", widget())).statuses == ["passed"]
    gadget = write("g.yaml", widget().replace("idget", "adget"))
    report = validate("--crd", bundle, gadget, "w.yaml")
    assert (report.exit_code, report.statuses) == (2, ["unreadable", "failed", "passed"])
    assert report.places[0].startswith("crds.yaml:13:")


def test_the_hint_for_an_undefined_kind_draws_on_every_crd():
    report = validate("--crd", "crd.yaml", write("w.yaml", widget().replace("Widget", "Widgte")))
    assert report.finding["hint"] == 'did you mean "Widget"?'


def test_a_misspelt_scope_is_not_taken_for_cluster():
    crd = write("crds.yaml", WIDGET_CRD.replace("Namespaced", "namespaced"))
    report = validate("--crd", crd, write("w.yaml", widget()))
    assert (report.exit_code, report.places[0]) == (2, "crds.yaml:7:10")
    assert "Namespaced or Cluster" in report.findings[0]["message"]


def test_an_unusable_crd_after_a_syntax_error_names_that_error():
    gadgets = GADGET_CRD.replace("type: integer", "type: [integer")
    crds = write("crds.yaml", f"{gadgets}---\n{WIDGET_CRD.replace('integer', 'whole')}")
    report = validate("--crd", crds, write("w.yaml", widget()))
    assert (report.exit_code, report.findings[0]["line"]) == (2, 22)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (GADGET_CRD.encode("utf-16"), "UTF-16"),
        (GADGET_CRD.replace("  scope:", " scope:"), "invalid YAML"),
        (GADGET_CRD.replace("type: integer", "type: [integer"), "invalid YAML"),
        ("a: b", "no CustomResourceDefinition"),
        (WIDGET_CRD.replace("group:", "grope:"), "needs text at spec.group"),
        (WIDGET_CRD.replace("k8s.io/v1", "k8s.io/v1beta1"), "serves only"),
        (json.dumps(GADGETS)[:-9], "invalid YAML"),
    ],
)
def test_a_broken_file_fails_the_run_though_another_defines_the_kind(content, cause):
    other = write("other.yaml", content)
    report = validate("--crd", "crd.yaml", "--crd", other, write("w.yaml", widget()))
    assert report.statuses == ["unreadable", "passed"]
    assert cause in report.finding["message"]


def test_a_crd_that_is_a_helm_template_defines_nothing():
    write("chart/Chart.yaml", "name: a")
    write("chart/templates/crd.yaml", WIDGET_CRD.replace("served: true", "served: {{ .a }}"))
    report = validate("chart", write("w.yaml", widget()))
    assert report.finding["hint"].startswith("name its CRD with --crd")


@pytest.mark.parametrize(
    ("text", "is_built"),
    [
        *(
            (f"kind: {each}", True)
            for each in ("Widget # a", "&a Widget", "'Widget'", "\n  Widget")
        ),
        *((each, True) for each in ("{kind: Widget, a: b}", "kind: >-\n  Widget\n")),
        *((each, True) for each in ("kind: # a\n\n  # b\n  Widget", '{kind: "Widget"}')),
        ("kind:" + "\n" * 1000 + "  Widget", True),
        *((f"note: {each}", False) for each in ("Widget parts", "any Widget, if so", "MyWidget")),
        *((f"note: |\n  Such as\n  {each}", False) for each in ("Widget", '"Widget"', "* Widget")),
    ],
)
def test_a_document_that_has_the_kind_only_in_a_sentence_is_not_built(text, is_built):
    assert bool(list(documents_mentioning(Source("a", f"---\n{text}"), ["Widget"]))) is is_built
