"""A repository as it is, with no configuration."""

import json

import pytest

from tests.commands.validate.running import (
    DEPLOYMENT,
    WIDGET_CRD,
    check,
    invoke,
    validate,
    widget,
    write,
)

TEMPLATE = "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}\n"
BAD = widget("size: 11")


def tree(files, *options):
    """The status of each file under `tree`, or why it was skipped."""
    for name, text in files.items():
        write(f"tree/{name}", text)
    report = validate("--crd", "crd.yaml", *(options or ["tree"]))
    return {
        result["file"].removeprefix("tree/"): result.get("skipReason", result["status"])
        for result in report.results
    }


@pytest.mark.parametrize("argument", ["tree", "tree/chart/templates/deep/a.yaml"])
def test_a_charts_templates_are_skipped(argument):
    files = {"chart/Chart.yaml": "name: a", "chart/templates/deep/a.yaml": TEMPLATE}
    assert tree(files, argument)["chart/templates/deep/a.yaml"] == "a Helm template"


def test_what_a_chart_holds_that_is_no_template_is_still_checked():
    files = {"Chart.yaml": "name: a", "templates/a.yaml": BAD, "crds/b.yaml": BAD}
    files["values-prod.yaml"] = "kind: Deployment\nmetadata: {}\n"
    assert list(tree(files).values())[1:] == ["Helm values", "failed", "failed"]


@pytest.mark.parametrize(
    ("name", "text", "in_a_folder"),
    [
        ("tsconfig.json", '// a comment\n{"a": 1,}', "another tool's JSON"),
        ("role/templates/a.yaml", TEMPLATE, "another tool's template"),
        ("helmfile.yaml", "a: {{ b }}", "another tool's template"),
        ("a.json", '{"apiVersion": "v1", // a comment\n"kind": "Pod"}', "unreadable"),
        ("a.yaml", TEMPLATE, "unreadable"),
        ("a.yaml", "[", "unreadable"),
    ],
)
def test_a_file_that_does_not_parse_is_excused_only_if_it_is_another_tools(name, text, in_a_folder):
    assert tree({name: text}) == {name: in_a_folder}
    assert tree({}, f"tree/{name}") == {name: "unreadable"}


@pytest.mark.parametrize(
    ("kustomization", "reason"),
    [
        ("patches: [{path: sub/a.yaml}]", "partial"),
        ("patchesStrategicMerge: [./sub/a.yaml]", "partial"),
        ("transformers: [sub/a.yaml]", "Kustomize configuration"),
        (
            "secretGenerator: [{files: [key=sub/a.yaml]}]",
            "the content of a generated ConfigMap or Secret",
        ),
        ("resources: [sub/a.yaml]\npatches: [{path: sub/a.yaml}]", "partial"),
        ("patches: [1, null, {path: [2]}]\nresources: 3", "failed"),
    ],
)
@pytest.mark.parametrize("argument", ["tree", "tree/sub/a.yaml"])
def test_a_kustomization_says_what_its_files_are(kustomization, reason, argument):
    files = {"kustomization.yaml": kustomization, "sub/a.yaml": BAD}
    assert tree(files, argument)["sub/a.yaml"] == reason


def test_a_patch_must_still_parse_and_an_object_in_a_kustomizations_place_is_checked():
    files = {"kustomization.yaml": "patches: [{path: a.yaml}]", "a.yaml": "["}
    assert tree(files | {"b/kustomization.yaml": BAD}) == {
        "a.yaml": "unreadable",
        "kustomization.yaml": "Kustomize configuration",
        "b/kustomization.yaml": "failed",
    }


def test_a_patch_directive_marks_a_patch_unless_the_file_is_a_resource():
    patch = widget("$patch: delete")
    assert tree({"a.yaml": patch})["a.yaml"] == "partial"
    assert tree({"kustomization.yaml": "resources: [a.yaml]"})["a.yaml"] == "failed"
    assert validate("--crd", "crd.yaml", "-", stdin=patch).statuses == ["failed"]


def test_a_patch_that_no_kustomization_uses_is_known_by_its_name():
    files = dict.fromkeys(("a_patch.yaml", "dispatch.yaml", "patches/a.yaml"), BAD)
    assert set(tree(files).values()) == {"failed"}
    found = tree({"kustomization.yaml": "resources: []"})
    assert [found[name] for name in files] == ["partial", "failed", "partial"]


@pytest.mark.parametrize(("resources", "status"), [("", "partial"), ("more/c.yaml", "failed")])
def test_an_unused_file_among_patches_may_lack_fields(resources, status):
    files = {
        "kustomization.yaml": f"resources: [{resources}]\npatches: [{{path: more/a.yaml}}]",
        "more/a.yaml": widget(),
        "more/b.yaml": DEPLOYMENT.replace(", image: a", ""),
        "more/c.yaml": widget("digits: x"),
    }
    found = tree(files)
    assert (found["more/b.yaml"], found["more/c.yaml"]) == (status, "failed")


def test_in_a_repository_a_folder_of_patches_needs_no_kustomization():
    write("tree/.git/HEAD", "")
    files = {"local/patches/apps/a.yaml": BAD, "local/patches/b.yaml": widget("sise: 1")}
    assert sorted(tree(files).values()) == ["failed", "partial"]
    sync = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec: {path: local}"
    assert tree({"sync.yaml": sync})["local/patches/apps/a.yaml"] == "failed"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("apiVersion: v1\nbaseDomain: a\nplatform: {}", "not a Kubernetes object"),
        ("apiVersion: v1beta1\nkind: AgentConfig\nhosts: []", "not a Kubernetes object"),
        ("apiVersion: v1\nknd: Namespace", "failed"),
        ("apiVersion: v1\ndata: {}\nimmutable: true", "failed"),
        ("apiVersion: storage.k8s.io/v1\nprovisioner: a\nparameters: {}", "failed"),
        ("apiVersion: v1beta1\nkind: StorageClass\nprovisioner: a", "failed"),
        ("apiVersion: v1beta1\nkind: Gadget\nspec: {}", "failed"),
    ],
)
def test_an_installers_config_is_told_from_a_broken_object(text, expected):
    assert tree({"a.yaml": f"{text}\nmetadata: {{name: a}}"}) == {"a.yaml": expected}
    assert tree({"kustomization.yaml": "resources: [a.yaml]"})["a.yaml"] == "failed"


def test_a_kustomize_var_is_left_to_kustomize():
    assert tree({"a.yaml": widget(metadata="name: $(NAME)")})["a.yaml"] == "failed"
    assert tree({"kustomization.yaml": "vars: [{name: NAME}]"})["a.yaml"] == "partial"


def test_kustomizes_own_objects_are_skipped():
    local = widget("size: 11", "name: a, annotations: {config.kubernetes.io/local-config: 'true'}")
    transformer = "apiVersion: builtin\nkind: LabelTransformer\nmetadata: {name: a}"
    assert check(f"{local}---\n{transformer}").statuses == ["skipped"] * 2


def test_a_namespace_that_kustomize_sets_is_not_judged():
    namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: _}\n"
    files = {"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": namespace}
    assert tree(files)["base/a.yaml"] == "failed"
    overlay = {"prod/kustomization.yaml": "namespace: prod\nresources: [../base]"}
    assert tree(overlay)["base/a.yaml"] == "passed"
    assert tree({}, "--literal", "tree")["base/a.yaml"] == "failed"
    assert tree({"base/kustomization.yaml": "resources: [] # a.yaml"})["base/a.yaml"] == "passed"


def patching(patch, **target):
    return json.dumps(
        {
            "resources": ["../base/a.yaml"],
            "patches": [{"patch": json.dumps(patch), "target": target}],
        }
    )


FLUX = (
    "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec: "
)
REPLACEMENT = """
kind: Component
replacements: [{targets: [{select: {kind: Widget}, fieldPaths: [spec.size]}]}]
"""


@pytest.mark.parametrize(
    ("settings", "severity"),
    [
        (patching({"spec": {"size": 1}}, kind="Widget"), "warning"),
        (patching([{"op": "add", "path": "/spec/size", "value": 1}], name="o.*"), "warning"),
        (FLUX + patching({"spec": {"size": 1}}, kind="Widget"), "warning"),
        (REPLACEMENT, "warning"),
        (patching({"spec": {"note": "a"}}, kind="Widget"), "error"),
        (patching({"spec": {"size": 1}}, kind="Widget", name="two"), "error"),
        (patching({"spec": {"size": 1}}, kind="Gadget"), "error"),
        (patching({"spec": {"size": 1}}, kind="Widget").replace("base", "other"), "error"),
    ],
)
def test_a_fault_in_the_very_field_that_a_patch_writes_is_a_warning(settings, severity):
    write("tree/overlay/kustomization.yaml", settings)
    write("tree/base/a.yaml", BAD)
    report = validate("--crd", "crd.yaml", "--ignore-missing-crds", "tree")
    assert (report.finding["severity"], report.finding["field"]) == (severity, "spec.size")


@pytest.mark.parametrize(
    ("deployed", "severity"),
    [
        ("./apps/prod", "warning"),
        ("./apps/base/spare-too", "warning"),
        ("./apps/base/spare", "error"),
        ("'apps/base/spare/'", "error"),
        ("apps/base/*", "error"),
    ],
)
def test_a_base_that_nothing_deploys_may_lack_what_overlays_give_others(deployed, severity):
    write("tree/.git", "")
    write("crd.yaml", WIDGET_CRD.replace("[colour]", "[version]"))
    write("tree/apps/prod/kustomization.yaml", patching({"spec": {"version": "a"}}, kind="Widget"))
    write("tree/apps/base/spare/kustomization.yaml", "resources: [a.yaml]")
    write("tree/argo.yaml", f"# argoproj.io\nsource: {{path: {deployed}}}")
    report = validate("--crd", "crd.yaml", write("tree/apps/base/spare/a.yaml", widget()))
    assert (report.findings[0]["severity"], report.findings[0]["field"]) == (
        severity,
        "spec.version",
    )


def test_the_summary_counts_what_was_skipped_and_names_the_kinds_with_no_crd():
    other = widget().replace("example.com", "other.example")
    write("tree/a.yaml", f"{other}---\n{other}---\n{widget()}---\na: 1")
    arguments = "--crd", "crd.yaml", "--ignore-missing-crds", "tree"
    assert invoke(*arguments).stdout.splitlines() == [
        "skipped 2: no CRD defines its kind",
        "skipped 1: not a Kubernetes object",
        "no CRD for 2: Widget.other.example",
        "not checked: kinds with no CRD (2, use --crd)",
        "1 passed, 0 failed, 3 skipped",
    ]
    report = json.loads(invoke("-o", "json", *arguments).stdout)
    assert report["missingCrds"] == {"Widget.other.example": 2}
    assert sum(report["skipReasons"].values()) == 3


@pytest.mark.parametrize("output_format", ["text", "json", "junit", "github", "sarif"])
def test_a_run_that_checked_nothing_says_so(output_format):
    arguments = "-o", output_format, write("values.yaml", "a: 1")
    runs = [invoke(*arguments, *more) for more in ([], ["--strict"], ["--strict", "--allow-empty"])]
    assert [run.exit_code for run in runs] == [0, 1, 0]
    assert ["nothing was checked" in run.output for run in runs] == [True, True, False]


@pytest.mark.parametrize(
    ("kind", "status"),
    [
        *((slip, "failed") for slip in ("Widgit", "widget", "Widgets", "Wigdet", "Widgt")),
        *((other, "skipped") for other in ("Gadget", "WidgetSet", "Midget", "Widget2")),
    ],
)
def test_ignoring_missing_crds_does_not_hide_a_slip_from_a_known_kind(kind, status):
    assert check(widget().replace("Widget", kind), "--ignore-missing-crds").statuses == [status]


def test_a_crd_in_the_input_gets_lints_verdict():
    report = validate(write("a.yaml", WIDGET_CRD.replace("name: widgets.", "name: wrong.")))
    assert (report.exit_code, report.finding["field"]) == (1, "metadata.name")


def test_a_null_that_only_server_side_apply_refuses_is_a_warning():
    text = widget("version:\nnote:\ncolour:\nanything:") + "status:\n"
    assert (check(text).exit_code, check(text).finding["field"]) == (0, "spec.version")
    assert check(text, "--strict").statuses == ["failed"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (widget().encode("utf-16"), "UTF-16"),
        (f"```yaml\n{widget()}```\n", "line 1 is a Markdown code fence"),
        (f"Here it is:\n\n~~~\n{widget()}~~~\n", "line 3 is a Markdown code fence"),
        (widget().replace("  size", "\u00a0\u00a0size"), "no-break space"),
        (widget().replace(": ", ":\u00a0", 1), "no-break space"),
        (widget().replace("Widget", "Widget\u00a0"), "no-break space"),
        ("apiVersion:\u00a0v1\nkind:\u00a0Pod\n", "no-break space"),
        ('{\n  // why\n  "apiVersion": "v1",\n  "kind": "Pod"\n}', "comment, which JSON"),
        ('/* why */\n{"a": "http://b"}', "line 1 has a comment, which JSON"),
    ],
)
def test_a_file_that_was_pasted_or_saved_wrongly_is_refused_with_the_cause(content, words):
    result = invoke("--crd", "crd.yaml", write("a.yaml", content))
    assert (result.exit_code > 0, words in result.stdout) == (True, True)
