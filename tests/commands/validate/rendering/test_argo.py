"""Kustomizations as Argo CD Applications build them."""

import json
from textwrap import dedent, indent

import pytest
import yaml

from tests.commands.validate.rendering.building import (
    BASE,
    OUTSIDE,
    SHOP,
    SIZE_PATCH,
    errors,
    gaps,
    git,
    render,
    widgets,
)
from tests.commands.validate.running import validate, widget, write

pytestmark = pytest.mark.slow


def application(settings="{}", path="base", name="shop"):
    """Its `kustomize` settings start on line 9."""
    return f"""apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {{name: {name}}}
spec:
  source:
    repoURL: https://example.com/a.git
    path: {path}
    kustomize:
{indent(settings, " " * 6)}
"""


def sizing(size):
    return dedent(SIZE_PATCH).replace("SIZE", str(size))


TOO_LARGE = BASE | {"base/a.yaml": widget("size: 99")}
LISTED = {"apps/kustomization.yaml": "resources: [a.yaml]"}


@pytest.mark.parametrize("more", [{}, LISTED], ids=["loose", "listed"])
@pytest.mark.parametrize("path", [".", "base/a.yaml", "apps/a.yaml"])
def test_an_application_completes_its_kustomization(more, path):
    report = render(TOO_LARGE | more | {"apps/a.yaml": application(sizing(3))}, path)
    assert [each["stored"]["spec"]["size"] for each in widgets(report)] == [3]
    assert (errors(report), gaps(report)) == ([], set())
    assert validate("base/a.yaml").statuses == ["partial"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (sizing(12), "a.yaml:12 FieldValueInvalid"),
        ("namespace: Not_A_Name", "a.yaml:9 FieldValueInvalid"),
        ("nameSuffix: _", "a.yaml:9 FieldValueInvalid"),
        ("commonLabels:\n  a: b c", "a.yaml:10 FieldValueInvalid"),
        ("components:\n- ../gone", "a.yaml:10 BuildFailed"),
        ("patches:\n- path: gone.yaml", "a.yaml:10 BuildFailed"),
        ("images: [nginx]", "a.yaml:9 BuildFailed"),
        ("commonLabels:\n  a: '\"b c\"'", "a.yaml:10 FieldValueInvalid"),
        ("components: [../large]", "large/kustomization.yaml:6 FieldValueInvalid"),
    ],
)
def test_a_fault_in_an_applications_settings_is_placed(settings, expected):
    component = f"apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n{sizing(12)}"
    files = {"a.yaml": application(settings), "large/kustomization.yaml": component}
    assert errors(render(BASE | files)) == [expected]


def test_what_an_application_set_patches_is_left_unchecked():
    template = yaml.safe_load(application(sizing(3), "'{{ .path }}'"))
    both = template | {"kind": "ApplicationSet", "spec": {"template": {"spec": template["spec"]}}}
    report = render(TOO_LARGE | {"a.yaml": json.dumps(both)})
    assert [each["status"] for each in widgets(report)] == ["partial"]
    assert "the Kustomize settings of ApplicationSets" in gaps(report)
    assert validate("base/a.yaml").statuses == ["partial"]


def test_a_folder_is_built_for_each_of_its_applications():
    files = {"a.yaml": application(sizing(3)), "b.yaml": application(name="bare")}
    report = render(TOO_LARGE | files)
    assert errors(report) == ["base/a.yaml:5 FieldValueInvalid"]
    assert report.finding["detail"] == "built by the Application bare"


def test_an_application_that_deploys_itself_patches_the_others_in_its_folder():
    patch = json.dumps([{"op": "remove", "path": "/spec/source/kustomize/namespace"}])
    settings = json.dumps({"patches": [{"target": {"name": "shop"}, "patch": patch}]})
    files = {
        "apps/kustomization.yaml": "resources: [a.yaml, self.yaml]",
        "apps/a.yaml": application(f"namespace: Not_A_Name\n{sizing(3)}"),
        "apps/self.yaml": application(settings, "apps", "apps"),
    }
    assert [each["status"] for each in widgets(render(TOO_LARGE | files))] == ["passed"]


def test_a_file_in_the_folder_overrides_an_applications_settings():
    override = f"kustomize:\n{indent(sizing(4), '  ')}"
    files = {"a.yaml": application(sizing(12)), "base/.argocd-source-shop.yaml": override}
    assert [each["stored"]["spec"]["size"] for each in widgets(render(BASE | files))] == [4]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (sizing(12), "5 FieldValueInvalid"),
        ("namespace: Not_A_Name", "2 FieldValueInvalid"),
        ("components: [../gone]", "2 BuildFailed"),
        ("images: [nginx]", "2 BuildFailed"),
    ],
)
def test_a_fault_in_an_overriding_file_is_placed_there(settings, expected):
    override = {"base/.argocd-source.yaml": f"kustomize:\n{indent(settings, '  ')}"}
    report = render(BASE | override | {"a.yaml": application(f"namespace: a\n{sizing(3)}")})
    assert errors(report) == [f"base/.argocd-source.yaml:{expected}"]


OF_ANOTHER_REPOSITORY = {f"{n}.yaml": application(path=n, name=n) for n in ("one", "two")}


def test_another_repositorys_application_is_not_built_from_this_one():
    report = render(BASE | OF_ANOTHER_REPOSITORY | {"a.yaml": application("namespace: Not_A_Name")})
    assert [each["status"] for each in widgets(report)] == ["passed"]
    assert gaps(report) == {"sources that are not this repository"}


def test_another_repositorys_application_excuses_nothing():
    render(TOO_LARGE | OF_ANOTHER_REPOSITORY | {"a.yaml": application(sizing(3))})
    assert validate("base/a.yaml").statuses == ["failed"]


def test_an_overriding_file_may_complete_a_base():
    override = {"base/.argocd-source.yaml": f"kustomize:\n{indent(sizing(4), '  ')}"}
    render(TOO_LARGE | override | {"a.yaml": application()})
    assert validate("base/a.yaml").statuses == ["partial"]


@pytest.mark.parametrize(("text", "status"), [("image: a", "partial"), ("imgae: a", "failed")])
def test_a_file_that_an_application_patches_with_is_a_patch(text, status):
    head = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"
    write(
        "base/b.yaml", head + f"spec: {{template: {{spec: {{containers: [{{name: a, {text}}}]}}}}}}"
    )
    render(BASE | {"a.yaml": application("patches: [{path: b.yaml}]")})
    assert validate("base/b.yaml").statuses == [status]


def test_an_application_whose_path_a_patch_sets_is_built():
    patch = json.dumps([{"op": "replace", "path": "/spec/source/path", "value": "base"}])
    settings = {"resources": ["a.yaml"], "patches": [{"target": {"name": "shop"}, "patch": patch}]}
    files = {
        "apps/kustomization.yaml": json.dumps(settings),
        "apps/a.yaml": application(sizing(12), "PLACEHOLDER"),
    }
    assert errors(render(BASE | files)) == ["apps/a.yaml:12 FieldValueInvalid"]


def test_settings_for_the_top_of_an_unknown_source_are_said_to_be_unchecked():
    files = {"kustomization.yaml": "resources: [base]", "apps/a.yaml": application(sizing(12), ".")}
    assert "sources that are not this repository" in gaps(render(BASE | files))


def test_an_unknown_count_of_replicas_fails_nothing():
    report = render(BASE | {"a.yaml": application("replicas: [{name: a, count: '${N}'}]")})
    assert not errors(report)
    assert "settings that hold an unknown variable" in gaps(report)


def test_an_applications_variables_and_missing_components_fail_nothing():
    settings = "commonLabels: {rev: $ARGOCD_APP_REVISION}\ncomponents: [../gone]"
    report = render(BASE | {"a.yaml": application(f"{settings}\nignoreMissingComponents: true")})
    assert (errors(report), gaps(report)) == ([], {"encrypted and ${VAR} values"})


@pytest.mark.parametrize("name", ["/etc", "https://example.com/a/b"])
def test_an_applications_component_stays_in_the_repository(name):
    report = render(BASE | {"a.yaml": application(f"components: ['{name}']")})
    assert not errors(report)
    assert gaps(report) & {"remote bases", OUTSIDE}


def test_a_kustomization_beside_a_chart_wins_unless_helm_is_named():
    files = SHOP | {"charts/shop/kustomization.yaml": "resources: [../../base]"} | BASE
    report = render(files | {"a.yaml": application(sizing(12), "charts/shop")})
    assert errors(report) == ["a.yaml:12 FieldValueInvalid"]


def test_an_applications_build_is_compared_with_its_own_past():
    owning = sizing("a").replace("size", "owner")
    render(BASE | {"a.yaml": application(owning)})
    git("add", ".")
    git("commit", "-m", "a")
    report = render({"a.yaml": application(owning.replace(": a}", ": b}"))}, "--base=HEAD", ".")
    assert "owner is immutable" in report.finding["message"]


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        pytest.param({"a/a": "{}"}, {"a/a": "commonAnnotations: {a: b}"}, "failed", id="gains"),
        pytest.param({"a/a": "commonAnnotations: {a: b}"}, {"a/a": "{}"}, "failed", id="loses"),
        pytest.param({"a/a": sizing(3)}, {"b/a": sizing(3)}, "failed", id="moves"),
        pytest.param({}, {"a/a": "{}"}, "failed", id="adopts"),
        pytest.param({"a/a": "{}"}, {}, "failed", id="leaves"),
        pytest.param({"a/a": "{}", "b/a": "{}"}, {"c/a": "{}"}, "failed", id="two alike"),
        pytest.param({"a/a": sizing(3), "b/a": sizing(4)}, {"c/a": sizing(3)}, "passed", id="two"),
    ],
)
def test_an_application_keeps_its_past(before, after, status):
    def deploying(owner, applications):
        files = {f"{name}.yaml": application(each) for name, each in applications.items()}
        return BASE | {"base/a.yaml": widget(f"owner: {owner}")} | files

    render(deploying("a", before))
    git("add", ".")
    git("commit", "-m", "a")
    for name in before:
        git("rm", f"{name}.yaml")
    report = render(deploying("b", after), "--base=HEAD", ".")
    assert [each["status"] for each in widgets(report)] == [status]


def owned_by(owner, destination="{name: here}"):
    settings = sizing(owner).replace("size", "owner")
    return application(settings) + f"  destination: {destination}\n"


def statuses_after(before, after):
    render(BASE | before)
    git("add", ".")
    git("commit", "-m", "a")
    git("rm", *before)
    return [each["status"] for each in widgets(render(after, "--base=HEAD", "."))]


@pytest.mark.parametrize(("top", "other"), [("x", "/a.yaml"), ("y", "/a.yaml"), ("x", ".yaml")])
def test_namesakes_keep_their_own_pasts(top, other):
    before = {f"x/dev{other}": owned_by("a"), f"x/prod{other}": owned_by("b")}
    after = {f"{top}/{each}{other}": owned_by("b") for each in ("dev", "prod")}
    assert statuses_after(before, after) == ["failed", "passed"]


@pytest.mark.parametrize("file", ["a/a.yaml", "b/a.yaml"])
def test_another_destination_has_no_past(file):
    after = {file: owned_by("b", "{name: there}")}
    assert statuses_after({"a/a.yaml": owned_by("a")}, after) == ["passed"]


def test_an_application_is_not_taken_for_a_folder_of_its_name():
    files = {"a.yaml": owned_by("a"), "shop/kustomization.yaml": "resources: [a.yaml]"}
    files["shop/a.yaml"] = widget("owner: b")
    assert statuses_after(files, files) == ["passed", "passed"]


def test_an_overriding_file_that_does_not_parse_fails_the_build():
    report = render(BASE | {"a.yaml": application(), "base/.argocd-source.yaml": "a: [b"})
    assert "base/.argocd-source.yaml:" in report.finding["message"]


def test_a_patch_that_an_overriding_file_replaces_excuses_nothing():
    override = {"base/.argocd-source.yaml": "kustomize: {patches: []}"}
    render(TOO_LARGE | override | {"a.yaml": application(sizing(3))})
    assert validate("base/a.yaml").statuses == ["failed"]


@pytest.mark.parametrize("key", ["name", "path"])
def test_a_nul_in_an_application_stops_nothing(key):
    report = render(TOO_LARGE | {"a.yaml": application(**{key: '"a\\0b"'})})
    assert errors(report) == errors(validate("--ignore-missing-crds", ".")) != []


def test_a_copy_of_an_application_has_no_past():
    owning = sizing("a").replace("size", "owner")
    render(BASE | {"a/a.yaml": application(owning)})
    git("add", ".")
    git("commit", "-m", "a")
    copy = {"b/a.yaml": application(owning.replace(": a}", ": b}"))}
    assert [e["status"] for e in widgets(render(copy, "--base=HEAD", "b/a.yaml"))] == ["passed"]
