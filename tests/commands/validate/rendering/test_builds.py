"""`--render`, and CRDs from charts, with the real kubectl, flux and Helm."""

import json
import os
import socket
import tarfile
from pathlib import Path

import pytest

from tests.commands.validate import bases
from tests.commands.validate.rendering.building import (
    APPLICATION,
    BASE,
    CHART,
    INFLATED,
    PROD,
    RELEASE,
    SHOP,
    SIZE_PATCH,
    errors,
    gaps,
    git,
    render,
    script,
    sync,
    widgets,
)
from tests.commands.validate.running import DEPLOYMENT, WIDGET_CRD, invoke, validate, widget, write
from tests.support.work import calls_made
from upgradegate._commands.manifests.inputs import find_inputs
from upgradegate._commands.validate.rendering.builds import Built
from upgradegate._commands.validate.rendering.flux import Flux
from upgradegate._commands.validate.rendering.sources import Sources
from upgradegate._commands.validate.tree import Tree

pytestmark = pytest.mark.slow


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
def test_a_submodule_may_be_named_through_a_link(folder, tmp_path_factory):
    (link := tmp_path_factory.mktemp("links") / "link").symlink_to(folder)
    report = render({}, "--crd=crd.yaml", "--base=HEAD", str(link / "base" / "a.yaml"))
    assert "owner is immutable" in report.finding["message"]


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
