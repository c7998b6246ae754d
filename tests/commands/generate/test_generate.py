"""`upgradegate generate`."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.commands.test.samples import (
    backup,
    backup_crd,
    crd_with_every_constraint,
    save,
    spec_schema,
    suite_of,
)
from tests.support.generated_suites import generate, real_crds, save_generated
from upgradegate._commands.test.shorthand import expanded, folded
from upgradegate._kube.files.reading import read_text
from upgradegate._kube.files.writing import dump_yaml
from upgradegate._kube.objects import same
from upgradegate._kube.releases import KubeVersion

pytestmark = pytest.mark.usefixtures("folder")


def names(suite):
    sections = read_text(suite, "suite")[0].data["tests"].values()
    return [case["name"] for cases in sections for case in cases]


def redirect(file, *arguments, seed="0"):
    """As a shell does, which makes the file first."""
    with save(file, "").open("wb") as output:
        command = [sys.executable, "-m", "upgradegate", "generate", *arguments]
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONIOENCODING": "ascii"}
        subprocess.run(command, stdout=output, env=environment, check=True)
    return Path(file).read_text(encoding="utf-8")


def test_each_constraint_of_each_served_version_gets_a_case_that_holds_in_every_release(run):
    save("crd.yaml", crd_with_every_constraint())
    suite = generate("crd.yaml").stdout
    for release in KubeVersion:
        result = run("--strict", "--fail-under=100", f"--kube-version={release}", suite=suite)
        assert (result.exit_code, "warning" in result.output) == (0, False), result.output
    assert len(set(names(suite))) == len(names(suite))
    assert {name.partition(":")[0] for name in names(suite)} == {"v1", "v2"}
    assert "# Here too" not in suite
    assert max(map(len, suite.splitlines())) < 250


def test_a_status_write_can_follow_an_update_that_it_depends_on(run):
    crd = backup_crd()
    root = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    rule = "self.?status.phase == oldSelf.?status.phase || self.?spec.copies.orValue(0) < 5"
    root["x-kubernetes-validations"] = [{"rule": rule}]
    suite = generate(save("crd.yaml", crd)).stdout
    assert run("--fail-under=100", suite=suite).exit_code == 0


def test_a_case_fails_once_its_constraint_is_gone(run):
    suite, crd = generate("crd.yaml").stdout, backup_crd()
    del spec_schema(crd)["properties"]["copies"]["minimum"]
    save("crd.yaml", crd)
    assert re.findall(r"error: (.*): the create was accepted", run(suite=suite).output) == [
        "spec.copies breaks its minimum of 1"
    ]


@pytest.mark.slow
def test_the_suite_finds_its_crd_from_where_it_is_saved_and_is_always_the_same(run):
    save("config/crd.yaml", crd_with_every_constraint())
    texts = {redirect("a/b/c.testsuite.yaml", "config/crd.yaml", seed=seed) for seed in "12"}
    assert len(texts) == 1
    assert "crd: ../../config/crd.yaml\n" in texts.pop()
    assert run("a").exit_code == 0


def test_a_piped_crd_is_left_to_the_crd_option(run):
    suite = generate("-", stdin=dump_yaml(backup_crd())).stdout
    assert "\ncrd:" not in suite
    assert run("--crd=crd.yaml", suite=suite).exit_code == 0


def test_what_has_no_case_is_listed(run):
    crd = backup_crd()
    always = {"rule": "self * 0 == 0", "message": "is\tany number"}
    spec_schema(crd)["properties"]["copies"]["x-kubernetes-validations"] = [always]
    result = generate(save("crd.yaml", crd))
    assert 'have no case:\n# - spec.copies breaks "is any number": no value' in result.stdout
    assert "1 of 2 CEL rules and 3 of 3 other constraints; what has no case is" in result.stderr
    assert run(suite=result.stdout).exit_code == 0


def test_only_the_missing_cases_can_be_asked_for(run):
    no_copies = {"initial": backup(copies=0), "expectedError": "spec.copies"}
    save("suites/old.testsuite.yaml", suite_of(no_copies, {"initial": backup()}, crd="../crd.yaml"))
    other = {"initial": "{apiVersion: config.openshift.io/v1, kind: ClusterVersion}"}
    other_suite = suite_of(other, crd=None, crdName="clusterversions.config.openshift.io")
    save("suites/other.testsuite.yaml", other_suite)
    rest = redirect("suites/rest.testsuite.yaml", "crd.yaml", "--missing-from=suites")
    assert "spec.copies takes its smallest values" in names(rest)
    assert set(names(generate("crd.yaml").stdout)) - set(names(rest)) == {
        "a minimal object is accepted",
        "spec.copies breaks its minimum of 1",
    }
    assert run("--fail-under=100", *Path("suites").glob("[or][le]*")).exit_code == 0
    again = generate("crd.yaml", "--missing-from=suites")
    assert names(again.stdout) == ["a minimal object is accepted"]
    assert "the suites lack nothing" in again.stderr
    unrelated = generate("crd.yaml", "--missing-from=suites/other.testsuite.yaml")
    assert "warning: no suite of --missing-from is for this CRD" in unrelated.stderr


def test_one_of_several_crds_is_picked_by_name(run):
    restore = dump_yaml(backup_crd()).replace("ackup", "ench")
    save("crd.yaml", f"{restore}---\n{dump_yaml(backup_crd())}")
    assert "--name: benchs.example.com, backups.example.com" in generate("crd.yaml").stderr
    assert 'did you mean "backups' in generate("crd.yaml", "--name=backup.example.com").stderr
    assert run(suite=generate("crd.yaml", "--name=Backup").stdout).exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("self == oldSelf", "self ==", "`upgradegate lint` tells more"),
        ("served: true", "served: false", "serves no version"),
        ("kind: CustomResourceDefinition", "kind: Other", "no CustomResourceDefinition is here"),
    ],
)
def test_a_crd_that_cannot_be_tested_is_refused(old, new, says):
    result = generate(save("crd.yaml", dump_yaml(backup_crd()).replace(old, new)))
    assert (result.exit_code, result.stdout) == (2, "")
    assert says in result.stderr


def test_a_crd_that_only_the_server_would_refuse_gets_a_suite_and_a_warning():
    result = generate(save("crd.yaml", backup_crd() | {"metadata": {"name": "wrong"}}))
    assert (result.exit_code, "would not install this CRD" in result.stderr) == (0, True)


def test_a_crd_that_refuses_every_object_is_warned_of():
    crd = backup_crd()
    root = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    root["x-kubernetes-validations"] = [{"rule": "false"}]
    assert "no object was found that v1 accepts" in generate(save("crd.yaml", crd)).stderr


def test_the_release_decides_which_formats_get_a_case():
    crd = backup_crd()
    spec_schema(crd)["properties"]["host"] = {"type": "string", "format": "k8s-short-name"}
    file = save("crd.yaml", crd)
    old, new = (generate(file, f"--kube-version={release}").stdout for release in ("1.34", "1.35"))
    assert ("spec.host" in old, "spec.host is not in the format" in new) == (False, True)


@pytest.mark.slow
def test_the_suites_of_real_crds_trip_nearly_everything(run, corpus, folder):
    files = real_crds(corpus, "listenersets", "olm")
    suites = [save_generated(file, folder) for file in files]
    result = run("--strict", "--unknown-fields=strict", "--fail-under-rules=90", *suites)
    assert result.exit_code == 0, result.output
    others = re.findall(r"(\d+) of (\d+) (?:enums|other)", result.stdout)
    tripped, total = (sum(map(int, counts)) for counts in zip(*others, strict=True))
    assert tripped >= 0.98 * total > 0


UNITS = st.sampled_from(["a", "$n", "a1", 1, True, {"a": "$n"}, ["b"]])
NUMBERED = st.builds(
    lambda unit, size: [f"{unit}{n + 1}" for n in range(size)], UNITS, st.integers(0, 30)
)


@given(NUMBERED | st.builds(lambda units: units * 20, st.lists(UNITS, max_size=2)))
def test_a_folded_value_stands_for_itself(items):
    obj = {"list": items, "text": "".join(map(str, items)), "map": {str(i): i for i in items}}
    obj["framed"] = f"https://{obj['text'] * 3}/$n"
    assert same(expanded(folded(obj)), obj)
