"""`make kube-release`, on a copy of the source."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.schema.built_in.damage import valid_objects
from tests.support.paths import ROOT
from tools import kube_enforced, kube_release
from upgradegate._kube.releases import KubeVersion

pytestmark = pytest.mark.slow

NEWEST = max(KubeVersion)
NEXT = f"1.{NEWEST + 1}"
KIND = "x-kubernetes-group-version-kind"
DEPLOYMENT = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "a"}}


def swagger(version="unversioned"):
    """Three kinds, of which one is in a new group. A Deployment has gained and lost fields."""
    text = {"type": "string"}
    metadata = {"$ref": "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
    fields = {"apiVersion": text, "kind": text, "metadata": metadata, "novelty": text}
    document = {"info": {"version": version}, "definitions": {}, "paths": {}}
    for group, kind in (("", "Pod"), ("apps", "Deployment"), ("novel.k8s.io", "Novel")):
        named = {"group": group, "version": "v1", "kind": kind}
        name = f"io.k8s.api.{group.partition('.')[0] or 'core'}.v1.{kind}"
        document["definitions"][name] = {"properties": fields, KIND: [named]}
        path = f"/apis/{group}/v1/namespaces/{{namespace}}/{kind.lower()}s"
        document["paths"][path] = {"post": {KIND: named}}
    return document


@pytest.fixture
def copy(tmp_path):
    for folder in ("webhook", "tools"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def run(copy, module, *arguments, text=None):
    return subprocess.run(
        [sys.executable, "-m", module, *arguments],
        cwd=copy,
        env=os.environ | {"PYTHONPATH": str(copy / "webhook")},
        input=text,
        capture_output=True,
        text=True,
    )


def add(copy, document):
    (copy / "swagger.json").write_text(json.dumps(document))
    return run(copy, "tools.kube_release", "swagger.json")


def hints(copy, release, *objects):
    """The hints of each object's findings."""
    options = ("validate", "-o", "json", f"--kube-version={release}", "-")
    done = run(copy, "upgradegate", *options, text="".join(map(json.dumps, objects)))
    assert done.stderr == ""
    results = json.loads(done.stdout)["results"]
    return [[finding.get("hint") for finding in result["findings"]] for result in results]


def table_of(root):
    return (root / kube_release.TABLE.relative_to(ROOT)).read_text()


def test_the_new_release_has_its_own_types_and_the_others_keep_theirs(copy):
    done = add(copy, swagger())
    assert done.returncode == 0, done.stderr
    for words in ("added: novel.k8s.io/v1 Novel", "removed: v1 Secret", "pod_fields.py"):
        assert words in done.stdout
    assert hints(
        copy,
        NEXT,
        DEPLOYMENT | {"novelty": "a"},
        DEPLOYMENT | {"apiVersion": "novel.k8s.io/v1", "kind": "Novel"},
        DEPLOYMENT | {"spec": {}},
    ) == [[], [], [f"removed in Kubernetes {NEXT}"]]
    before, after = (json.loads(table_of(root)) for root in (ROOT, copy))
    for release in KubeVersion:
        assert kube_release.read_table(after, release) == kube_release.read_table(before, release)
    assert "already has these types" in add(copy, swagger()).stderr


def test_a_release_that_is_only_listed_has_the_types_of_the_one_before(copy):
    releases = copy / "webhook/upgradegate/_kube/releases.py"
    last, new = f"    {NEWEST.name} = {NEWEST.value}", f"V1_{NEWEST + 1} = {NEWEST + 1}"
    releases.write_text(kube_release.with_lines_after(releases, last, [new]))
    assert hints(copy, NEXT, DEPLOYMENT | valid_objects()["Deployment"]) == [[]]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (swagger("v1.31.4"), f"the next release is {NEXT}"),
        (swagger() | {"paths": {}}, "it has no Pod"),
        ({"openapi": "3.0.0"}, "not Kubernetes' OpenAPI v2"),
    ],
)
def test_another_document_changes_nothing(document, cause, copy):
    done = add(copy, document)
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert table_of(copy) == table_of(ROOT)


def test_the_table_is_as_the_tool_writes_it():
    table = json.loads(table_of(ROOT))
    releases = {int(each): kube_release.read_table(table, each) for each in KubeVersion}
    assert kube_release.as_lines(kube_release.merge(releases)) == table_of(ROOT)
    enforced = kube_release.enforced_lines(kube_release.read_enforced())
    assert enforced == kube_release.ENFORCED.read_text()


def test_a_release_with_no_server_keeps_only_the_rules_that_its_document_does_not_ease():
    before = {
        "a required": {"required": True},
        "b required": {"required": True},
        "a values": {"values": ["A"]},
        "b values": {"values": ["A"]},
    }
    schema = {"required": ["a"], "properties": {"a": {"enum": ["A", "B"]}, "b": {}}}
    assert kube_enforced.carry_over({"S": before, "Gone": before}, {"S": schema}) == {
        "S": {
            "a required": {"required": True},
            "a values": {"values": ["A", "B"]},
            "b values": {"values": ["A"], "open": True},
        }
    }
