"""`validate --server`. One run answers all the cases, as a start takes seconds."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
import yaml

from tests.commands.validate.running import WIDGET_CRD, invoke, validate, write
from tests.commands.validate.server_cases import CASES, callers, deployment, policy, under, widget
from upgradegate._kube.files.writing import dump_yaml

CALLERS = under("clusters/other/callers", callers("https://127.0.0.1:1"))


@pytest.fixture(scope="module")
def bystander():
    """A port that nothing may call. The input names it, and so do the variables."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.fixture(scope="module")
def results(kube_assets, bystander, tmp_path_factory):
    address = f"127.0.0.1:{bystander.getsockname()[1]}"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("server"))
        context = {"name": "a", "context": {"cluster": "a"}}
        cluster = {"name": "a", "cluster": {"server": f"https://{address}"}}
        config = {"current-context": "a", "contexts": [context], "clusters": [cluster]}
        patch.setenv("KUBECONFIG", str(Path(write("kubeconfig", yaml.dump(config))).absolute()))
        for name in ("https_proxy", "HTTPS_PROXY", "ETCD_DISCOVERY"):
            patch.setenv(name, f"http://{address}")
        cases = CASES | under("clusters/other/callers", callers(f"https://{address}"))
        for name, case in cases.items():
            write(f"new/{name}.yaml", dump_yaml(case.new))
            if case.old:
                write(f"old/{name}.yaml", dump_yaml(case.old))
        write("new/clusters/test/built/kustomization.yaml", "resources: [many.yaml]")
        crd = write("crd.yaml", WIDGET_CRD)
        report = json.loads(invoke("--server", "-ojson", "--crd", crd, "--old=old", "new").stdout)
        for result in report["results"]:
            lines = Path(result["file"]).read_text().splitlines()
            for finding in result["findings"]:
                finding["text"] = lines[finding["line"] - 1]
    return {each["file"][len("new/") : -len(".yaml")]: each for each in report["results"]}


@pytest.mark.cluster
@pytest.mark.parametrize("name", CASES | CALLERS)
def test_verdict(results, name):
    case, result = (CASES | CALLERS)[name], results[name]
    assert len(result["findings"]) == len(case.findings), result["findings"]
    for severity, words, line in case.findings:
        assert any(
            each["severity"] == severity and words in each["message"] and line in each["text"]
            for each in result["findings"]
        ), result["findings"]
    is_refused = any(severity == "error" for severity, *_ in case.findings)
    accepted = "partial" if case.gap in ("--render", "mutating") else "passed"
    assert result["status"] == ("failed" if is_refused else accepted)
    gaps = str(result.get("notChecked", ""))
    assert case.gap in gaps
    assert "--server" not in gaps


@pytest.mark.cluster
def test_nothing_is_called(results, bystander):
    assert select.select([bystander], [], [], 0)[0] == []


@pytest.mark.cluster
def test_each_build_meets_the_policies_of_its_own_cluster(kube_assets, monkeypatch):
    monkeypatch.setenv("PATH", str(kube_assets), prepend=os.pathsep)
    subprocess.run(["git", "init", "-q"], check=True)
    write("base/shop.yaml", dump_yaml(deployment("shop", spec={"replicas": 5})))
    write("base/kustomization.yaml", "resources: [shop.yaml]")
    write("overlays/dev/kustomization.yaml", "resources: [../../base]")
    write("overlays/prod/kustomization.yaml", "resources: [../../base, policy.yaml]")
    reference = {"paramRef": {"name": "most", "parameterNotFoundAction": "Deny"}}
    kind = {"apiVersion": "example.com/v1", "kind": "Widget"}
    expression = "object.spec.replicas <= params.spec.size"
    cases = policy("few", expression, binding=reference, paramKind=kind).values()
    objects = [widget("most", size=3), *(case.new for case in cases)]
    write("overlays/prod/policy.yaml", "---\n".join(map(dump_yaml, objects)))
    report = validate("--render", "--server", "--jobs=1", "--crd=crd.yaml", "base", "overlays")
    shops = [each["status"] for each in report.results if each.get("name") == "Deployment shop"]
    assert sorted(shops) == ["failed", "passed"]
    assert "few says no" in report.finding["message"]
    assert report.finding["file"] == "base/shop.yaml"
    assert "replicas" in Path("base/shop.yaml").read_text().split("\n")[report.finding["line"] - 1]


def test_missing_programs_are_named(monkeypatch):
    monkeypatch.delenv("KUBEBUILDER_ASSETS", raising=False)
    result = invoke("--server", "crd.yaml")
    assert (result.exit_code, "set KUBEBUILDER_ASSETS" in result.stderr) == (2, True)
    write("assets/etcd", "")
    monkeypatch.setenv("KUBEBUILDER_ASSETS", "assets")
    write(".upgradegate.yaml", "server: true")
    assert "assets has no kube-apiserver" in invoke("crd.yaml").stderr
    assert invoke("--no-server", "crd.yaml").exit_code == 0


@pytest.fixture
def broken_server(monkeypatch):
    """Programs that say they are 1.31, and then fail."""
    script = (
        '#!/bin/sh\n[ "$1" = --version ] && echo Kubernetes v1.31.2 && exit\necho no room; exit 3'
    )
    for name in ("etcd", "kube-apiserver"):
        Path(write(f"assets/{name}", script)).chmod(0o700)
    monkeypatch.setenv("KUBEBUILDER_ASSETS", "assets")


def test_a_server_that_does_not_start_is_no_pass(broken_server):
    result = invoke("--server", "crd.yaml")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "it ended with 3: no room" in result.stderr
    assert "--kube-version" not in result.stderr


def test_another_release_is_warned_of(broken_server):
    result = invoke("--server", "--kube-version=1.33", "crd.yaml")
    assert "the server is Kubernetes 1.31, but --kube-version is 1.33" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_a_run_that_is_ended(folder, number):
    """Each program holds a pipe open, so its end shows that both are gone."""
    os.mkfifo(pipe := folder / "alive")
    hold = f"exec 3>'{pipe}'; env | grep -ci -e proxy -e kube >&3; exec sleep 60"
    for name in ("etcd", "kube-apiserver"):
        script = f'#!/bin/sh\n[ "$1" = --version ] && echo v1.34.0 && exit\n{hold}'
        Path(write(f"assets/{name}", script)).chmod(0o700)
    (temporary := folder / "tmp").mkdir()
    variables = {"KUBEBUILDER_ASSETS": "assets", "TMPDIR": str(temporary), "KUBECONFIG": "a"}
    command = [sys.executable, "-m", "upgradegate", "validate", "--server", "crd.yaml"]
    # A shell's background job inherits an ignored Ctrl-C.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    run = subprocess.Popen(command, env=os.environ | variables, process_group=0, preexec_fn=heed)
    with run, pipe.open() as alive:
        assert [alive.readline(), alive.readline()] == ["0\n", "0\n"]
        assert list(temporary.iterdir())
        os.killpg(run.pid, number)
        assert select.select([alive], [], [], 30)[0]
        assert alive.read() == ""
    assert list(temporary.iterdir()) == []
