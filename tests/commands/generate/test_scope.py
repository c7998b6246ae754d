"""Which CRDs, and which parts of them, get cases."""

import re
from pathlib import Path

import pytest

from tests.commands.generate.samples import generated_for
from tests.commands.test.samples import backup_crd, save
from tests.support.generated_suites import generate
from upgradegate._kube.files.writing import dump_yaml

pytestmark = pytest.mark.usefixtures("folder")

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def record(*required, **fields):
    return {"type": "object", "properties": fields, "required": list(required)}


def probe(**more):
    header = record("name", name=TEXT, value=TEXT)
    headers = {"type": "array", "items": header}
    return record(
        httpGet=record("port", host=TEXT, path=TEXT, port=NUMBER, httpHeaders=headers),
        tcpSocket=record(host=TEXT, port=NUMBER),
        grpc=record(port=NUMBER, service=TEXT),
        periodSeconds=NUMBER | {"x-kubernetes-validations": [{"rule": "self > 4"}]},
        timeoutSeconds=NUMBER,
        failureThreshold=NUMBER,
        **more,
    )


def broken_fields(result):
    return set(re.findall(r"name: '?(\S+) (?:breaks|lacks|is not)", result.stdout))


@pytest.mark.parametrize(
    ("options", "fields"),
    [
        (["--only=rules"], {"spec.volume"}),
        (["--only=keywords"], {"spec", "spec.copies", "status.phase"}),
        (["--path=spec.copies", "--path=.status"], {"spec.copies", "status.phase"}),
        (["--path=spec", "--only=keywords"], {"spec", "spec.copies"}),
    ],
)
def test_a_suite_can_be_narrowed_and_says_so(run, options, fields):
    result = generate("crd.yaml", *options)
    assert broken_fields(result) == fields
    assert "# They are limited by --" in result.stdout
    assert run(suite=result.stdout).exit_code == 0
    assert run("--fail-under=100", suite=result.stdout).exit_code == 1


def test_a_path_that_no_crd_has_is_refused():
    result = generate("crd.yaml", "--path=spec.copie")
    assert (result.exit_code, 'did you mean "spec.copies"' in result.stderr) == (2, True)


def test_a_type_of_kubernetes_is_left_out_but_for_what_the_project_added(run):
    result = generated_for(probe(own=NUMBER | {"minimum": 1}))
    inside = {field for field in broken_fields(result) if "extra" in field}
    assert inside == {"spec.extra.own", "spec.extra.periodSeconds"}
    assert "2 more constraints inside v1.Probe get cases only with --embedded" in result.stderr
    assert "# - spec.extra: v1.Probe" in result.stdout
    coverage = run("--coverage", suite=result.stdout).stdout
    assert "spec.extra.httpGet: no case makes this fail or pass" in coverage


@pytest.mark.parametrize("option", ["--embedded", "--path=spec.extra.httpGet.httpHeaders"])
def test_such_a_type_can_be_asked_for(option):
    result = generated_for(probe(), option)
    assert "spec.extra.httpGet.httpHeaders[*]" in broken_fields(result)
    assert "--embedded" not in result.output


def test_a_type_with_many_fields_of_its_own_is_the_project_s():
    assert "spec.extra.httpGet" in broken_fields(generated_for(probe(a=TEXT, b=TEXT, c=TEXT)))


def two_crds():
    save("crds/a.yaml", backup_crd())
    save("crds/b.yaml", dump_yaml(backup_crd()).replace("ackup", "ench"))


def test_each_of_several_crds_gets_a_suite_that_finds_it(run):
    two_crds()
    for _ in range(2):
        assert generate("crds/a.yaml", "crds/b.yaml", "--output-dir=a/suites").exit_code == 0
    saved = sorted(file.name for file in Path("a/suites").iterdir())
    assert saved == [f"{name}.example.com.testsuite.yaml" for name in ("backups", "benchs")]
    assert run("a", "--fail-under=100").exit_code == 0


def test_a_suite_of_one_s_own_is_left_alone_and_stops_no_other():
    two_crds()
    own = save("suites/backups.example.com.testsuite.yaml", "tests: {}")
    result = generate("crds", "--output-dir=suites")
    assert (result.exit_code, own.read_text()) == (2, "tests: {}")
    assert "did not write this file" in result.stderr
    assert Path("suites/benchs.example.com.testsuite.yaml").exists()


def test_a_crd_s_name_cannot_lead_out_of_the_folder(folder):
    generate(save("crd.yaml", backup_crd() | {"metadata": {"name": "../a"}}), "--output-dir=out")
    assert [file.parent.name for file in folder.rglob("*.testsuite.yaml")] == ["out"]


def test_a_folder_that_cannot_be_made_is_an_error():
    result = generate("crd.yaml", "--output-dir=crd.yaml/suites")
    assert (result.exit_code, "cannot be written" in result.stderr) == (2, True)


def test_the_project_file_can_hold_the_options():
    keys = {"generateOutputDir": "out", "generateOnly": "rules", "generatePaths": ["spec"]}
    save(".upgradegate.yaml", keys | {"generateEmbedded": True})
    assert generate("crd.yaml").stdout == ""
    suite = Path("out/backups.example.com.testsuite.yaml").read_text()
    assert "limited by --only rules --path spec." in suite
