import hashlib
import json
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
from click.testing import CliRunner

from tests.commands.validate.running import WIDGET_CRD, check, invoke, validate, widget, write
from upgradegate._commands.main import main

CHECKSUM = hashlib.sha256(WIDGET_CRD.encode()).hexdigest()


def project(text):
    write(".upgradegate.yaml", text)


def test_the_project_file_is_found_above_and_its_paths_start_at_its_folder(monkeypatch):
    project("crds: [crd.yaml]\nexclude: [apps/old]")
    write("apps/old/w.yaml", "[")
    write("apps/new/w.yaml", widget("size: 11"))
    monkeypatch.chdir("apps")
    assert validate(".").places == ["new/w.yaml:5:9"]
    assert validate("--no-project", "new").finding["code"] == "NoMatch"


@pytest.mark.parametrize(
    ("setting", "text", "flags", "by_file", "by_flag"),
    [
        ("unknownFields: warn", widget("sise: 1"), ["--unknown-fields=strict"], 0, 1),
        ("strict: true", widget("size: 1\nsize: 2"), ["--no-strict"], 1, 0),
        ("skipKinds: [Widget]", widget("size: 11"), ["--skip-kind=Other"], 0, 1),
        ("exclude: [new.yaml]", widget(), ["--exclude=other"], 2, 0),
        (
            "ignoreMissingCrds: true",
            widget().replace("example", "other"),
            ["--no-ignore-missing-crds"],
            0,
            1,
        ),
    ],
)
def test_a_flag_wins_over_the_file(setting, text, flags, by_file, by_flag):
    project(setting)
    assert (check(text).exit_code, check(text, *flags).exit_code) == (by_file, by_flag)


@pytest.mark.parametrize("release", ["1.30", '"1.30"', "v1.30.3"])
def test_the_release_needs_no_quotes(release):
    project(f"kubeVersion: {release}")
    null = widget("anything: 1", "name: a, finalizers: [orphan, foregroundDeletion]")
    assert "[]string{" in check(null).finding["message"]
    assert "[]string{" not in check(null, "--kube-version=1.34").finding["message"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("excludes: []", '1:1: unknown key "excludes"; did you mean "exclude"?'),
        ("exclude: a", "1:10: exclude must be a list"),
        ("kubeVersion: 1.2", "1:14: '1.2' is not a supported"),
        ("crds: [absent]", '1:8: "absent" is not there'),
        ("crds: ['http://127.0.0.1/a']", "1:8: a URL must end in #sha256="),
        ("kind: Config", "1:7: kind must be one of Project"),
        ("[]", "1:1: the document must be a mapping"),
    ],
)
def test_a_mistake_in_the_file_stops_the_run(text, words):
    project(text)
    result = invoke("crd.yaml")
    assert (result.exit_code, f".upgradegate.yaml:{words}" in result.stderr) == (2, True)


def test_lint_and_test_read_the_file_too():
    project("crds: [crd.yaml]\nexclude: [broken.yaml]")
    write("broken.yaml", "[")
    case = {"name": "a", "initial": {"apiVersion": "example.com/v1", "kind": "Widget"}}
    tests = {"onCreate": [case]}
    write("a.testsuite.yaml", json.dumps({"crdName": "widgets.example.com", "tests": tests}))
    write("own/crd.yaml", WIDGET_CRD.replace("widgets", "others"))
    write("own/b.testsuite.yaml", json.dumps({"crd": "crd.yaml", "tests": tests}))
    assert [CliRunner().invoke(main, [name, "."]).exit_code for name in ("lint", "test")] == [0, 0]


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("b", ["a/x.yaml", "x.yaml"]),
        ("b/", ["a/x.yaml", "x.yaml"]),
        ("x.*", []),
        ("/x.yaml", ["a/x.yaml", "a/b/x.yaml"]),
        ("a/*.yaml", ["a/b/x.yaml", "x.yaml"]),
        ("a/**/x.yaml", ["x.yaml"]),
        ("./tree/a", ["x.yaml"]),
        ("**/b/**", ["a/x.yaml", "x.yaml"]),
        ("{folder}/tree/a", ["x.yaml"]),
        ("", ["a/x.yaml", "a/b/x.yaml", "x.yaml"]),
    ],
)
def test_excludes_match_as_gitignore_does(glob, left, folder):
    for name in ("x.yaml", "a/x.yaml", "a/b/x.yaml"):
        write(f"tree/{name}", widget())
    glob = glob.format(folder=folder)
    report = validate("--crd", "crd.yaml", "--allow-empty", "--exclude", glob, "tree")
    assert {result["file"] for result in report.results} == {f"tree/{name}" for name in left}


@pytest.mark.parametrize(
    "kind", ["Widget", "Widget.example.com", "example.com/Widget", "example.com/v1/Widget"]
)
def test_a_kind_to_skip_may_name_its_group(kind):
    assert check(widget("size: 11"), "--skip-kind", kind).statuses == ["skipped"]
    other = kind.replace("Widget", "Widget.org")
    assert check(widget("size: 11"), "--skip-kind", other).statuses == ["failed"]


def test_crds_may_be_piped_in_but_not_beside_the_objects():
    new = write("new.yaml", widget("size: 11"))
    assert validate("--crd", "-", new, stdin=WIDGET_CRD).statuses == ["failed"]
    assert validate("--crd", "-", new, stdin="").exit_code == 2
    assert "only once" in invoke("--crd", "-", "-", stdin=WIDGET_CRD).stderr


@pytest.fixture
def site(folder, monkeypatch):
    """The address of a server on loopback, and how often each of its paths was asked for."""
    asked = Counter()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked[self.path] += 1
            self.send_response(200 if self.path == "/crd.yaml" else 404)
            self.end_headers()
            self.wfile.write(WIDGET_CRD.encode())

        def log_message(self, *_):
            pass

    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_a_url_is_downloaded_once_and_again_if_its_copy_is_damaged(site):
    address, asked = site
    project(f"crds: ['{address}/crd.yaml#sha256={CHECKSUM}']")
    new = write("new.yaml", widget("size: 11"))
    assert [validate(new).statuses for _ in range(2)] == [["failed"]] * 2
    assert asked.total() == 1
    write(f"cache/upgradegate/{CHECKSUM}/crd.yaml", WIDGET_CRD.replace("10", "99"))
    assert (validate(new).statuses, asked.total()) == (["failed"], 2)


@pytest.mark.parametrize(
    ("ending", "words", "requests"),
    [
        ("/crd.yaml", "must end in #sha256=", 0),
        (f"/crd.yaml#sha256={'0' * 64}", f"the checksum is {CHECKSUM}", 1),
        (f"/absent?token=secret#sha256={CHECKSUM}", "cannot download it: HTTP Error 404", 1),
    ],
)
def test_a_url_that_cannot_be_trusted_is_not_used(site, ending, words, requests):
    address, asked = site
    result = invoke("--crd", address + ending, write("new.yaml", widget()))
    assert (result.exit_code, asked.total()) == (2, requests)
    assert words in result.stderr
    assert "secret" not in result.stderr
    assert not Path("cache").exists()
