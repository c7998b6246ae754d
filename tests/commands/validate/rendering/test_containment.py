"""A build stays in its copy, shows no Secret and leaves nothing behind."""

import base64
import json
import os
import signal
import socket
import subprocess
import sys
import tarfile
from functools import partial
from pathlib import Path

import pytest

from tests.commands.validate.rendering.building import (
    APPLICATION,
    CHART,
    OUTSIDE,
    SHOP,
    errors,
    gaps,
    git,
    render,
    sync,
    widgets,
)
from tests.commands.validate.running import invoke, widget, write
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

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
    heed = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # even under nohup
    with (
        subprocess.Popen(
            command, env=os.environ | {"TMPDIR": str(scratch)}, preexec_fn=heed
        ) as run,
        pipe.open("w"),
    ):
        assert len(list(scratch.rglob("old.yaml"))) == 2
        run.send_signal(number)
        assert run.wait() == -number
        eventually(lambda: not any(scratch.iterdir()))
