"""`--render`, and CRDs from charts, with the real kubectl, flux and Helm."""

import base64
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tarfile
from pathlib import Path
from textwrap import dedent, indent

import pytest
import yaml

from tests.commands.validate import bases
from tests.commands.validate.running import DEPLOYMENT, WIDGET_CRD, invoke, validate, widget, write
from tests.support.waiting import eventually
from tests.support.work import calls_made
from upgradegate._commands.manifests.inputs import find_inputs
from upgradegate._commands.validate.rendering.builds import Built
from upgradegate._commands.validate.rendering.flux import Flux
from upgradegate._commands.validate.rendering.sources import Sources
from upgradegate._commands.validate.tree import Tree

pytestmark = pytest.mark.slow

CHART = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"
BASE = {"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": widget()}
SIZE_PATCH = """  patches:
  - target: {kind: Widget}
    patch: |
      - {op: add, path: /spec/size, value: SIZE}
"""


@pytest.fixture(autouse=True)
def programs(folder, kube_assets, flux, monkeypatch, tmp_path_factory):
    """The only folder on the path. Its Helm is 3, which kubectl's Kustomize can run."""
    links = tmp_path_factory.mktemp("bin")
    for path in (kube_assets / "kubectl", flux, Path(flux).with_name("helm"), shutil.which("git")):
        (links / Path(path).name).symlink_to(Path(path).absolute())
    monkeypatch.setenv("PATH", str(links))
    git("init")
    return links


def git(*arguments):
    settings = "-c", "user.name=a", "-c", "user.email=a@example.com"
    subprocess.run(["git", *settings, *arguments], check=True, capture_output=True)


def sync(name, path, more="", source="flux-system"):
    """A Flux Kustomization. `more` starts on line 7."""
    return f"""apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: {name}}}
spec:
  path: {path}
  sourceRef: {{kind: GitRepository, name: {source}}}
{more}"""


def render(files, *arguments):
    for name, text in files.items():
        write(name, text)
    return validate("--render", "--ignore-missing-crds", "--jobs=1", *arguments or ["."])


def errors(report):
    return ["{file}:{line} {code}".format(**e) for e in report.findings if e["severity"] == "error"]


def gaps(report):
    found = {gap["what"] for each in report.results for gap in each.get("notChecked", ())}
    return found - {"kinds with no CRD", "the rarer rules of built-in kinds"}


def widgets(report):
    return [each for each in report.results if each.get("name", "").startswith("Widget")]


def test_overlays_are_built_and_each_cause_is_reported_once_where_it_is_written():
    files = BASE | {"base/a.yaml": widget("size: 99\ndigits: x")}
    for name, size in (("one", 1), ("two", 12)):
        settings = f"namespace: {name}\nresources: [../base]\npatches: [{{path: a.yaml}}]"
        files |= {f"{name}/kustomization.yaml": settings, f"{name}/a.yaml": widget(f"size: {size}")}
    report = render(files)
    assert errors(report) == ["base/a.yaml:6 FieldValueInvalid", "two/a.yaml:5 FieldValueInvalid"]
    assert report.findings[0]["detail"] == "built by one; 1 more like it"
    assert [each["name"] for each in widgets(render({}, "two/a.yaml"))] == ["Widget two/one"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("namespace: Not_A_Name", "prod/kustomization.yaml:2 FieldValueInvalid"),
        ("components:\n- ../gone", "prod/kustomization.yaml:3 BuildFailed"),
        ("components:\n- ../../gone", "prod/kustomization.yaml:3 BuildFailed"),
        ("namespase: a", "prod/kustomization.yaml:2 BuildFailed"),
        ("patches: [{path: other.yaml}]", "prod/other.yaml:3 BuildFailed"),
        ("patches: [{path: ops.yaml, target: {kind: Widget}}]", "prod/ops.yaml:2 BuildFailed"),
        ("configMapGenerator:\n- name: A_B", "prod/kustomization.yaml:3 FieldValueInvalid"),
    ],
)
def test_a_fault_in_a_kustomization_is_placed(settings, expected):
    files = {
        "prod/kustomization.yaml": f"resources: [../base]\n{settings}",
        "prod/other.yaml": widget(metadata="name: other"),
        "prod/ops.yaml": "- op: remove\n  path: /spec/note",
    }
    assert errors(render(BASE | files)) == [expected]


@pytest.mark.parametrize(
    ("case", "exit_code"),
    [
        *(pytest.param(case, 0, id=name) for name, case in bases.COMPLETED.items()),
        *(pytest.param(case, 1, id=f"wrong {name}") for name, case in bases.STILL_WRONG.items()),
    ],
)
def test_with_no_build_a_base_fails_only_if_its_build_does(case, exit_code):
    built = render(bases.files(*case))
    assert built.exit_code == exit_code, built.findings
    assert validate("--literal", "base/a.json").statuses == ["failed"]
    assert validate("base/a.json").statuses == ["failed" if exit_code else "partial"]


def test_a_parents_patch_reaches_the_objects_of_a_nested_flux_kustomization():
    nested = "".join(f"      {line}\n" for line in f"spec:\n{SIZE_PATCH}".splitlines())
    head = "      kind: Kustomization\n      metadata: {name: any}\n"
    patches = f"  patches:\n  - target: {{kind: Kustomization}}\n    patch: |\n{head}{nested}"
    files = {
        "cluster/kustomization.yaml": "resources: [self.yaml, apps.yaml]",
        "cluster/self.yaml": sync("self", "./cluster"),
        "cluster/apps.yaml": sync("apps", "./apps", patches.replace("SIZE", "11")),
        "apps/shop.yaml": sync("shop", "./shop", "  targetNamespace: shop"),
        "shop/deep/a.yaml": widget(),
    }
    for name, text in files.items():
        write(name, text)
    before = {path: path.read_bytes() for path in Path().rglob("*.yaml")}
    for arguments in (".", "shop/deep/a.yaml", "cluster/apps.yaml"):
        report = render({}, arguments)
        assert errors(report) == ["cluster/apps.yaml:16 FieldValueInvalid"]
        assert [each["name"] for each in widgets(report)] == ["Widget shop/one"]
    assert {path: path.read_bytes() for path in Path().rglob("*.yaml")} == before


@pytest.mark.parametrize(
    ("post_build", "expected", "unknown"),
    [
        ("substitute: {SIZE: '11'}", ["cluster/apps.yaml:7 FieldValueInvalid"], None),
        ("substituteFrom: [{kind: ConfigMap, name: vars}]", [], None),
        ("substituteFrom: [{kind: Secret, name: vars}]", [], ["spec.size"]),
    ],
)
def test_variables_are_substituted_or_else_unknown(post_build, expected, unknown):
    settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: vars}\ndata: {SIZE: '2'}"
    files = {
        "cluster/apps.yaml": sync("apps", "./apps", f"  postBuild: {{{post_build}}}"),
        "cluster/vars.yaml": settings,
        "apps/a.yaml": widget("size: ${SIZE:=12}"),
    }
    report = render(files)
    assert (errors(report), widgets(report)[0].get("unknownValues")) == (expected, unknown)


def test_flux_hides_neither_an_unknown_field_nor_that_a_secret_is_encrypted():
    secret = """apiVersion: v1
kind: Secret
metadata: {name: a}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: "ENC[AES256_GCM,data:a]"}
sops: {mac: "ENC[AES256_GCM,data:b]"}
"""
    files = {"sync.yaml": sync("a", "./apps"), "apps/secret.yaml": secret}
    report = render(
        files | {"apps/b.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndate: {}"}
    )
    assert (errors(report), gaps(report)) == (
        ["apps/b.yaml:4 UnknownField"],
        {"encrypted and ${VAR} values"},
    )


def test_a_missing_path_fails_only_if_the_source_is_this_repository():
    files = {"a.yaml": sync("a", "./base"), "b.yaml": sync("b", "./gone")}
    report = render(BASE | files | {"c.yaml": sync("c", "./", source="upstream")})
    assert errors(report) == ["b.yaml:5 BuildFailed"]
    assert gaps(report) == {"sources that are not this repository"}
    Path("b.yaml").unlink()
    assert errors(render({"archive/b.yaml": sync("b", "./gone")})) == []


def test_what_is_encrypted_or_kept_in_a_vault_is_not_a_fault():
    files = {"base/a.yaml": b"\0GITCRYPT\0\xff", "b.yaml": widget("size: <path:shop#size>")}
    report = render(BASE | files)
    assert report.exit_code == 0
    assert gaps(report) == {"builds that need decrypting", "encrypted and ${VAR} values"}


def test_an_artifact_may_be_copied_from_a_folder_that_is_the_top_of_its_source():
    copies = {
        "a": ("apps/a/**", "", "."),
        "b": ("apps/b/", "in/", "in/b"),
        "c": ("apps/c/", "apps/c/", "apps/c"),
    }
    files, artifacts = {}, []
    for name, (start, end, path) in copies.items():
        artifacts += [{"name": name, "copy": [{"from": f"@git/{start}", "to": f"@artifact/{end}"}]}]
        text = sync(name, path, SIZE_PATCH.replace("SIZE", "11"), source=name)
        files[f"top/flux/{name}.yaml"] = text.replace("GitRepository", "ExternalArtifact")
        files[f"top/apps/{name}/a.yaml"] = widget(metadata=f"name: {name}")
    generator = {"kind": "ArtifactGenerator", "apiVersion": "source.extensions.fluxcd.io/v1beta1"}
    files["top/flux/copies.yaml"] = json.dumps(generator | {"spec": {"artifacts": artifacts}})
    expected = [f"top/flux/{name}.yaml:10 FieldValueInvalid" for name in copies]
    assert sorted(errors(render(files))) == expected


@pytest.mark.parametrize(
    ("metadata", "exit_code"),
    [
        ("name: a, annotations: {a: b}, annotations: {c: d}", 0),
        ("name: a, annotations: {a: b, a: c}", 0),
        ("name: a, labels: {a: b, a: c}", 1),
    ],
)
def test_a_repeated_key_fails_only_if_kustomize_refuses_it(metadata, exit_code):
    assert render(BASE | {"base/a.yaml": widget(metadata=metadata)}).exit_code == exit_code
    report = validate(".")
    assert (report.exit_code, report.finding["code"]) == (exit_code, "RepeatedKey")


@pytest.mark.parametrize(
    ("place", "field", "deployed", "status"),
    [
        ("base/spare", "image", "base/spare-two", "partial"),
        ("base/spare", "image", "base/spare", "failed"),
        ("base/spare", "image", "base/*", "failed"),
        ("base/spare", "image", "base/**", "failed"),
        ("base/spare", "workingDir", "prod", "failed"),
        ("apps/spare", "image", "prod", "failed"),
    ],
)
def test_an_unused_base_may_lack_what_overlays_give_to_others(place, field, deployed, status):
    lacking = DEPLOYMENT.replace(", image: a", "")
    patch = lacking.replace("[{name: a", f"[{{name: a, {field}: a")
    files = {
        f"{place}/kustomization.yaml": "resources: [a.yaml]",
        f"{place}/a.yaml": lacking.replace("web", "spare"),
        "prod/kustomization.yaml": "resources: [a.yaml]\npatches: [{path: b.yaml}]",
        "prod/a.yaml": DEPLOYMENT,
        "prod/b.yaml": patch,
        "app.yaml": APPLICATION.replace("charts/shop", f"'{deployed}'"),
    }
    for report in (render(files, f"{place}/a.yaml"), validate(f"{place}/a.yaml")):
        assert report.statuses == [status]


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_text(text)
    path.chmod(0o755)


@pytest.mark.parametrize("name", ["kubectl", "flux", "helm"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "not installed"),
        ("#!/gone\n", "does not start: No such file"),
        ("#!/bin/sh\necho no home >&2; exit 1", "empty HOME and PATH: no home"),
    ],
)
def test_a_program_that_is_needed_and_does_not_start_ends_the_run(programs, name, text, words):
    (programs / name).unlink()
    if text:
        script(programs / name, text)
    needing = {"kubectl": BASE, "flux": BASE | {"a.yaml": sync("a", "./base")}, "helm": SHOP}
    assert render({"plain.yaml": widget()}).exit_code == 0
    for path, content in needing[name].items():
        write(path, content)
    result = invoke("--render", "--ignore-missing-crds", ".")
    assert result.exit_code == 2
    assert f"{name}: " in result.stderr
    assert words in result.stderr


@pytest.mark.parametrize("manager", ["mise", "asdf"])
def test_a_version_manager_is_asked_for_the_program_behind_its_shim(programs, monkeypatch, manager):
    real = (programs / "kubectl").resolve()
    (programs / "kubectl").unlink()
    write(".tool-versions", "kubectl 1")
    answer = f'[ "$*" = "which kubectl" ] && [ -f .tool-versions ] && echo {real}'
    script(programs / manager, f"#!/bin/sh\n{answer}")
    # No version of the first is chosen here.
    for shim in (programs / "shims" / name for name in ("kustomize", "kubectl")):
        script(shim, f'#!/bin/sh\nexec asdf exec {shim.name} "$@"')
        if manager == "mise":
            shim.unlink()
            shim.symlink_to(programs / manager)
    monkeypatch.setenv("PATH", f"{programs}/shims:{programs}")
    report = render(BASE | {"base/kustomization.yaml": "namespace: a\nresources: [a.yaml]"})
    assert [each["name"] for each in widgets(report)] == ["Widget a/one"]


def test_nothing_is_fetched_and_no_plugin_runs(monkeypatch):
    plugin = write("one/plugin.sh", f"#!/bin/sh\n: > {Path('ran').absolute()}\n")
    Path(plugin).chmod(0o755)
    function = "config.kubernetes.io/function: 'exec: {path: ./plugin.sh}'"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        cluster = {"name": "a", "cluster": {"server": url}}
        context = {"name": "a", "context": {"cluster": "a"}}
        config = {"clusters": [cluster], "contexts": [context], "current-context": "a"}
        monkeypatch.setenv("KUBECONFIG", os.path.realpath(write(".kube", json.dumps(config))))
        files = {
            "one/kustomization.yaml": f"resources: [../base, {url}/a.yaml, {url}/a/b.git]\n"
            f"generators: [plugin.yaml]\nhelmCharts: [{{name: a, repo: {url}}}]",
            "one/plugin.yaml": f"apiVersion: a.b/v1\nkind: A\n"
            f"metadata: {{name: a, annotations: {{{function}}}}}",
            "two/kustomization.yaml": f"resources: [../base]\npatches: [{{path: {url}/a.yaml}}]",
            "three/kustomization.yaml": f"resources: [{url}/a.yaml]",
            "four/kustomization.yaml": f"resources: [../base, {url}/a.yaml]",
            "sync.yaml": sync(
                "a", "./four", "  postBuild: {substituteFrom: [{kind: Secret, name: a}]}"
            ),
            "chart/Chart.yaml": f"{CHART}dependencies: "
            f"[{{name: a, version: 1.0.0, repository: {url}}}]",
        }
        report = render(BASE | files)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert (errors(report), Path("ran").exists()) == ([], False)
    assert gaps(report) == {"remote bases", "remote charts", "Kustomize plugins"}
    assert {each["status"] for each in widgets(report)} == {"passed"}


def test_what_needs_a_remote_base_is_left_out_and_the_rest_is_still_built():
    remote = "example.com/team/repo//app?ref=v1"
    files = {
        "all/kustomization.yaml": "namespace: a\nresources: [../base, patched, changed]",
        "all/patched/kustomization.yaml": f"resources: ['{remote}']\npatches: [{{path: a.yaml}}]",
        "all/patched/a.yaml": widget("sise: 1", "name: remote"),
        "all/changed/kustomization.yaml": f"resources: [a.yaml]\ncomponents: ['{remote}']",
        "all/changed/a.yaml": widget(metadata="name: two"),
    }
    report = render(BASE | files)
    assert errors(report) == ["all/patched/a.yaml:5 UnknownField"]
    assert {"Widget a/one", "Widget two"} < {each["name"] for each in widgets(report)}


def test_base_compares_both_builds_of_each_overlay():
    patch = "resources: [../base]\npatches: [{path: a.yaml}]"
    files = {f"{name}/kustomization.yaml": patch for name in ("one", "two")}
    files |= {f"{name}/a.yaml": widget(f"owner: {name}") for name in ("one", "two")}
    for name, text in (BASE | files).items():
        write(name, text)
    git("add", ".")
    git("commit", "-m", "a")
    index = Path(".git/index").read_bytes()
    new = {"two/a.yaml": widget("owner: one"), "new/kustomization.yaml": "resources: [../base]"}
    report = render(new, "--base=HEAD", ".")
    assert errors(report) == ["two/a.yaml:5 FieldValueInvalid"]
    assert sorted(each["checkedAs"] for each in widgets(report)) == ["create", "update", "update"]
    assert Path(".git/index").read_bytes() == index


@pytest.mark.parametrize(("more", "status"), [("", "failed"), ("  force: true", "passed")])
def test_a_kustomization_with_force_recreates_what_it_cannot_update(more, status):
    write("cluster/apps.yaml", sync("apps", "./apps", more))
    write("apps/a.yaml", widget("owner: ann"))
    git("add", ".")
    git("commit", "-m", "a")
    report = render({"apps/a.yaml": widget("owner: bob")}, "--base=HEAD", ".")
    assert [each["status"] for each in widgets(report)] == [status]


SHOP = {
    "charts/shop/Chart.yaml": CHART,
    "charts/shop/values.yaml": "size: 1",
    "charts/shop/templates/a.yaml": widget("size: {{ .Values.size }}"),
}
RELEASE = """apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop}
spec:
  chart: {spec: {chart: ./charts/shop, sourceRef: {kind: GitRepository, name: flux-system}}}
  values: {size: 11}
"""
APPLICATION = """apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec: {source: {path: charts/shop, helm: {valueFiles: [/prod.yaml]}}}
"""
PROD = {"prod.yaml": "note: a\nsize: 11"}
INFLATED = "helmCharts: [{name: shop, valuesInline: {size: 11}}]"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"charts/shop/values.yaml": "size: 11"}, "charts/shop/values.yaml:1 FieldValueInvalid"),
        (
            {"charts/shop/templates/b.yaml": widget("sise: 1")},
            "charts/shop/templates/b.yaml:5 UnknownField",
        ),
        (
            {"charts/shop/templates/b.yaml": "\n{{ nope }}"},
            "charts/shop/templates/b.yaml:2 BuildFailed",
        ),
        ({"charts/shop/templates/b.yaml": '{{ required "a" .Values.a }}'}, None),
        ({"charts/shop/sample.yaml": widget("sise: 1")}, "charts/shop/sample.yaml:5 UnknownField"),
        ({"a.yaml": RELEASE}, "a.yaml:6 FieldValueInvalid"),
        ({"a.yaml": APPLICATION, "prod.yaml": "size: 11"}, "prod.yaml:1 FieldValueInvalid"),
        ({"kustomization.yaml": INFLATED}, "kustomization.yaml:1 FieldValueInvalid"),
        (
            {"kustomization.yaml": "helmCharts: [{name: shop, valuesFile: prod.yaml}]"} | PROD,
            "prod.yaml:2 FieldValueInvalid",
        ),
    ],
)
def test_a_chart_is_rendered_with_the_values_that_it_is_given(files, expected):
    report = render(SHOP | files)
    assert errors(report) == ([expected] if expected else [])
    assert expected or "charts whose values are not at hand" in gaps(report)
    assert errors(render({}, "charts/shop")) == errors(report)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("resources: [a.yaml, map.yaml]", "map.yaml:6"),
        (
            "resources: [a.yaml]\ngeneratorOptions: {disableNameSuffixHash: true}\n"
            "configMapGenerator: [{name: v, files: [values.yaml=prod.yaml]}]",
            "prod.yaml:2",
        ),
    ],
)
def test_values_from_a_config_map_are_blamed_where_they_are_written(settings, expected):
    files = {
        "kustomization.yaml": settings,
        "a.yaml": RELEASE.replace("values: {size: 11}", "valuesFrom: [{kind: ConfigMap, name: v}]"),
        "map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: v}\n"
        "data:\n  values.yaml: |\n    size: 11\n",
    }
    for path in (".", expected.partition(":")[0]):
        assert errors(render(SHOP | PROD | files, path)) == [f"{expected} FieldValueInvalid"]


@pytest.mark.parametrize("name", [".argocd-source.yaml", ".argocd-source-shop.yaml"])
def test_argo_takes_parameters_from_a_file_in_the_chart(name):
    files = {
        "charts/shop/values.yaml": "size: 11",
        f"charts/shop/{name}": "helm: {parameters: [{name: size, value: '2'}]}",
    }
    assert [each["status"] for each in widgets(render(SHOP | files))] == ["partial"]
    report = render({"a.yaml": APPLICATION, "prod.yaml": "{}"})
    assert [each["status"] for each in widgets(report)] == ["passed"]


def test_a_chart_gives_its_templated_crds(programs, any_helm):
    (programs / "helm").unlink()
    (programs / "helm").symlink_to(Path(any_helm).absolute())
    Path("crd.yaml").unlink()
    write("chart/Chart.yaml", CHART)
    write("chart/values.yaml", "crds: {enabled: false}")
    write("chart/templates/a.yaml", "{{ if .Values.crds.enabled }}\n" + WIDGET_CRD + "{{ end }}")
    write("chart/templates/b.yaml", '{{ required "a" .Values.a }}')
    write("a.yaml", widget("size: 11"))
    with tarfile.open("chart.tgz", "w:gz") as archive:
        archive.add("chart")
        archive.add("a.yaml", f"chart/{'../' * 20}{Path('escaped').absolute()}")
    for arguments in (["--crd", "chart"], ["--crd", "chart.tgz"], ["chart"], []):
        assert errors(validate(*arguments, "a.yaml")) == ["a.yaml:5 FieldValueInvalid"]
    assert not Path("escaped").exists()
    cut = write("cut.tgz", Path("chart.tgz").read_bytes()[:200])
    assert "cut.tgz: error: cannot be unpacked" in invoke("--crd", cut, "a.yaml").output
    (programs / "helm").unlink()
    assert "helm: error: not installed" in invoke("--crd", "chart", "a.yaml").output


OUTSIDE = "files outside the repository"
WRONG_CASE = "kustomizations with a key in the wrong case"


@pytest.fixture
def outside(tmp_path_factory):
    """A folder beside the repository, with a kustomization and a chart that give a bad Widget."""
    path = tmp_path_factory.mktemp("outside")
    files = {"kustomization.yaml": "resources: [templates/a.yaml]", "Chart.yaml": CHART}
    (path / "templates").mkdir()
    for name, text in (files | {"templates/a.yaml": widget("private: 1", "name: far")}).items():
        (path / name).write_text(text)
    return path


def test_a_dependencys_name_cannot_place_files(outside):
    name = f"{'../' * 20}{outside}/new"
    needs = f"dependencies: [{{name: {name}, repository: 'file://../shop'}}]"
    report = render(SHOP | {"charts/top/Chart.yaml": CHART + needs})
    assert not (outside / "new").exists()
    assert errors(report) == ["charts/top/Chart.yaml:1 BuildFailed"]


@pytest.mark.parametrize("key", ["releaseName", "ReleaseName"])
def test_a_releases_name_is_no_option_of_helm(outside, key):
    settings = f"helmCharts: [{{name: shop, {key}: --output-dir={outside}/new}}]"
    report = render(SHOP | {"kustomization.yaml": settings})
    assert not (outside / "new").exists()
    assert gaps(report) & {"charts whose names start with a dash", WRONG_CASE}


@pytest.mark.parametrize(
    "files",
    [
        {"charts/shop/Chart.yaml": CHART + "dependencies: [{name: shop, repository: ../../UP}]"},
        {"kustomization.yaml": "Resources: [FAR/templates/a.yaml]"},
        {
            "kustomization.yaml": "transformers: [a.yaml]",
            "a.yaml": "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: a}\n"
            "Path: FAR/templates/a.yaml",
        },
        {
            "kustomization.yaml": "resources: [CLIMB/HERE/b]",
            "b/kustomization.yaml": "resources: [../c]",
            "c/kustomization.yaml": "resources: [FAR/templates/a.yaml]",
        },
        {
            "kustomization.yaml": "helmGlobals: {chartHome: FAR}\nhelmCharts: [{name: .}]",
            "./FAR/Chart.yaml": CHART,
        },
    ],
)
def test_no_path_leads_a_build_out_of_the_repository(outside, files):
    def spelt(text):
        text = text.replace("UP", os.path.relpath(outside)).replace("CLIMB", "../" * 20)
        return text.replace("FAR", str(outside)).replace("HERE", str(Path.cwd()))

    report = render(SHOP | {spelt(name): spelt(text) for name, text in files.items()})
    assert "private" not in json.dumps(report.results)
    assert gaps(report) & {OUTSIDE, WRONG_CASE}


@pytest.mark.parametrize("name", ["templates", "templates/a.yaml"])
def test_a_charts_link_out_of_the_repository_is_not_followed(outside, name):
    write("chart/Chart.yaml", CHART)
    Path("chart", name).parent.mkdir(exist_ok=True)
    Path("chart", name).symlink_to(outside / name)
    report = render({}, "chart/Chart.yaml")
    assert (errors(report), gaps(report)) == ([], {OUTSIDE})


def test_a_schema_of_values_is_not_fetched(programs, any_helm):
    (programs / "helm").unlink()
    (programs / "helm").symlink_to(Path(any_helm).absolute())
    # Go sends nothing for this machine to a proxy.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        schema = json.dumps({"$ref": f"http://127.0.0.1:{closed.getsockname()[1]}/a.json"})
        report = render(SHOP | {"charts/shop/values.schema.json": schema})
    assert (errors(report), gaps(report)) == ([], {"remote schemas of values"})
    assert len(widgets(report)) == 1
    write("top/Chart.yaml", CHART)
    Path("top/charts").mkdir()
    with tarfile.open("top/charts/shop-1.0.0.tgz", "w:gz") as archive:
        archive.add("charts/shop", "shop")
    assert gaps(render({}, "top")) == {"remote schemas of values"}


def test_a_parameter_that_no_program_can_take_fails_the_build():
    given = 'parameters: [{name: a, value: "\\0"}]'
    files = {"a.yaml": APPLICATION.replace("valueFiles: [/prod.yaml]", given)}
    assert errors(render(SHOP | files)) == ["a.yaml:4 BuildFailed"]


SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"
PASSWORD = "swordfishery"
TO_SECRET = "resources: [a.yaml]\npatches: [{path: p.yaml, target: {kind: Secret}}]"


def installed_with(settings):
    return APPLICATION.replace("valueFiles: [/prod.yaml]", settings).replace("charts/shop", "chart")


def secret_chart(template, more=None):
    return {
        "chart/Chart.yaml": CHART,
        "chart/values.yaml": f"password: {PASSWORD}",
        "chart/templates/secret.yaml": f"{SECRET}stringData:\n  a: {template}",
        "a.yaml": installed_with(""),
    } | (more or {})


def generated(settings, content=""):
    return {"kustomization.yaml": f"secretGenerator: [{{name: a, {settings}}}]", "a.env": content}


def patched_inline(patch, target="{kind: Secret}"):
    settings = f"resources: [a.yaml]\npatches: [{{target: {target}, patch: {json.dumps(patch)}}}]"
    return {"kustomization.yaml": settings, "a.yaml": SECRET}


LEAKS = {
    "a literal": (generated(f"literals: [{PASSWORD}]"), "invalid literal source"),
    "a literal beside a bad one": (generated(f"literals: ['a={PASSWORD} x', b]"), "literal"),
    "base64 with no key": (generated(f"literals: [{PASSWORD}==, b]"), "invalid literal source"),
    "an env file": (generated("envs: [a.env]", PASSWORD.encode() + b"\xff"), "line *** has"),
    "a repeated key": (
        {
            "kustomization.yaml": "resources: [a.yaml]",
            "a.yaml": f"{SECRET}data: {{a: b, a: {PASSWORD}}}",
        },
        "already defined",
    ),
    "a Secret with no name": (
        {
            "kustomization.yaml": "resources: [a.yaml]",
            "a.yaml": f'apiVersion: v1\nkind: Secret\nstringData: {{a: "x\\n{PASSWORD}"}}',
        },
        "missing metadata.name",
    ),
    "a JSON patch": (
        {
            "kustomization.yaml": TO_SECRET,
            "a.yaml": SECRET,
            "p.yaml": f"- {{op: replace, path: /data/a, value: {PASSWORD}}}",
        },
        "/data/a",
    ),
    "operations that do not parse": (
        patched_inline(f"- op: add\n  path: /stringData/a\n value: {PASSWORD}"),
        "unable to parse",
    ),
    "a patch that does not parse": (
        patched_inline(f"stringData:\n  a: {PASSWORD}\n b: c", "{name: a}"),
        "unable to parse",
    ),
    "a patch with no header": (patched_inline(f"data: {{a: {PASSWORD}}}"), "unable to parse"),
    "an operation that is in no list": (
        patched_inline(f"{{path: /data/a, value: {PASSWORD}}}"),
        "/data/a",
    ),
    "a Flux patch": (
        {
            "sync.yaml": sync(
                "a",
                "./apps",
                f"  patches: [{{patch: '{{kind: Secret, stringData: {{a: {PASSWORD}}}}}'}}]",
            ),
            "apps/a.yaml": SECRET,
        },
        "unable to parse",
    ),
    "a chart's message": (
        secret_chart('{{ fail (printf "too weak: %s" .Values.password) }}'),
        "secret.yaml:5:8): too weak: ***",
    ),
    "a changed value": (secret_chart("{{ fail (.Values.password | b64enc | trunc 9) }}"), "***"),
    "a part of a value": (secret_chart("{{ fail (.Values.password | trunc 9) }}"), "***"),
    "a function's error": (secret_chart("{{ semver .Values.password }}{{ fail `a` }}"), "semver"),
    "a schema of values": (
        secret_chart(
            "a", {"chart/values.schema.json": '{"properties":{"password":{"pattern":"^a"}}}'}
        ),
        "does not match pattern",
    ),
    "a release's values": (
        secret_chart(
            "{{ fail .Values.other }}",
            {"a.yaml": installed_with("parameters: [{name: other, value: swordfishes}]")},
        ),
        "execution error",
    ),
}


@pytest.mark.parametrize(("files", "shown"), LEAKS.values(), ids=LEAKS)
def test_a_broken_build_does_not_show_a_secret(files, shown):
    for name, text in files.items():
        write(name, text)
    output = invoke("--render", "--ignore-missing-crds", "--jobs=1", ".").output
    assert "cannot be built" in output
    assert shown in output
    start = PASSWORD[:6].encode()
    for form in (start.decode(), base64.b64encode(start).decode(), " ".join(map(str, start))):
        assert form not in output


def test_a_broken_patch_of_another_kind_is_shown():
    files = patched_inline(f"data:\n  a: {PASSWORD}\n b: c", "{kind: ConfigMap}")
    report = render(files | {"a.yaml": SECRET.replace("Secret", "ConfigMap")})
    assert PASSWORD in report.finding["message"]


def test_a_chart_that_is_asked_for_its_crds_does_not_show_a_secret():
    crds = {"chart/templates/crds.yaml": "{{ fail .Values.password }}"}
    for name, text in secret_chart("{{ .Values.password }}", crds).items():
        write(name, text)
    assert "crds.yaml:1:3): ***" in invoke("--crd", "chart", write("b.yaml", widget())).output


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_killed_run_leaves_no_copy_behind(number, programs, tmp_path_factory):
    scratch, pipe = tmp_path_factory.mktemp("scratch"), programs / "pipe"
    os.mkfifo(pipe)
    # The first build is real. The second is that of the commit, and waits to be let go.
    (programs / "kustomize").write_text(
        f"#!/bin/sh\n[ -e old.yaml ] && read line < {pipe}\n"
        f'shift; exec {programs}/kubectl kustomize "$@"\n'
    )
    (programs / "kustomize").chmod(0o755)
    write("kustomization.yaml", f"resources: [{write('old.yaml', widget())}]")
    git("add", ".")
    git("commit", "-m", "a")
    write("kustomization.yaml", f"resources: [{write('new.yaml', widget())}]")
    command = [sys.executable, "-m", "upgradegate", "validate", "--render", "--base=HEAD", "."]
    with (
        subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as run,
        pipe.open("w"),
    ):
        assert len(list(scratch.rglob("old.yaml"))) == 2
        run.send_signal(number)
        assert run.wait() == -number
        eventually(lambda: not any(scratch.iterdir()))


def test_kustomizations_that_include_each_other_fail():
    write("a/kustomization.yaml", "resources: [../b]")
    write("b/kustomization.yaml", "resources: [../a]")
    result = invoke("--render", ".")
    assert (result.exit_code, "cycle detected" in result.output) == (1, True)


def test_finding_the_variables_of_many_clusters_takes_work_in_step_with_their_number():
    def work(count):
        for number in range(count):
            sources = (f"{{kind: ConfigMap, name: {name}}}" for name in ("all", f"own{number}"))
            more = f"  postBuild: {{substituteFrom: [{', '.join(sources)}]}}"
            write(f"c{number}/sync.yaml", sync("a", "./apps", more))
            for name, key in (("all", "A"), (f"own{number}", "B")):
                head = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}"
                write(f"c{number}/vars/{name}.yaml", f"{head}\ndata: {{{key}: '{number}'}}")
        tree = Tree(find_inputs([Path()]))
        flux, builds = Flux(tree, Sources(tree), {}), []
        for number in range(count):
            path = Path(f"c{number}/sync.yaml").absolute()
            parent = Built(tree.repository.documents(str(path))[0].data, str(path))
            builds.append(flux.build_for(parent, str(path.parent)))
        calls = calls_made(lambda: list(map(flux.set_variables, builds)))
        assert [e.variables for e in builds] == [dict.fromkeys("AB", str(n)) for n in range(count)]
        return calls

    write("apps/a.yaml", widget())
    assert work(10) * 4.1 > work(40)


def application(settings="{}", path="base", name="shop", url="https://example.com/a.git"):
    """Its `kustomize` settings start on line 9."""
    return f"""apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {{name: {name}}}
spec:
  source:
    repoURL: {url}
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
        ("images: [nginx]", "a.yaml:8 BuildFailed"),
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
        pytest.param({"a/a": "{}", "b/a": "{}"}, {"c/a": "{}"}, "passed", id="one of two"),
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


def test_a_copy_of_an_application_has_no_past():
    owning = sizing("a").replace("size", "owner")
    render(BASE | {"a/a.yaml": application(owning)})
    git("add", ".")
    git("commit", "-m", "a")
    copy = {"b/a.yaml": application(owning.replace(": a}", ": b}"))}
    assert [e["status"] for e in widgets(render(copy, "--base=HEAD", "b/a.yaml"))] == ["passed"]


@pytest.fixture
def base_in_a_submodule():
    files = BASE | {
        "base/a.yaml": widget("owner: a"),
        "prod/kustomization.yaml": "bases: [../base]",
    }
    render(files | {".gitmodules": '[submodule "base"]\npath = base\nurl = ./base\n'})
    for repository in ("base", "."):
        for command in (["init"], ["add", "."], ["commit", "-m", "a"]):
            git("-C", repository, *command)
    write("base/a.yaml", widget("owner: b"))
    git("-C", "base", "commit", "--all", "--amend", "-m", "b")


@pytest.mark.usefixtures("base_in_a_submodule")
@pytest.mark.parametrize(("path", "build"), [(".", "prod"), ("base/a.yaml", "base")])
def test_a_base_in_a_submodule_has_its_past_too(path, build):
    report = render({}, "--crd=crd.yaml", "--base=HEAD", path)
    assert errors(report) == ["base/a.yaml:5 FieldValueInvalid"]
    assert f"built by {build}" in report.finding["detail"]


@pytest.mark.usefixtures("base_in_a_submodule")
def test_an_excluded_submodule_needs_no_past():
    git("-C", "base", "reflog", "expire", "--expire=all", "--all")
    git("-C", "base", "prune")
    arguments = "--render", "--base=HEAD", "."
    assert "fetch it first" in invoke(*arguments).stderr
    assert invoke("--exclude=base", *arguments).exit_code == 0


@pytest.mark.usefixtures("base_in_a_submodule")
def test_what_is_built_with_an_excluded_submodule_keeps_its_past():
    write("prod/kustomization.yaml", "resources: [../base, b.yaml]")
    write("prod/b.yaml", widget("owner: a", "name: two"))
    git("add", ".")
    git("commit", "-m", "b")
    changed = {"prod/b.yaml": widget("owner: b", "name: two")}
    report = render(changed, "--exclude=base", "--base=HEAD", ".")
    assert errors(report) == ["prod/b.yaml:5 FieldValueInvalid"]
