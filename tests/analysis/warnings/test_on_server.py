"""The server and kubectl judge what lint warns of."""

import json
import platform

import pytest
from click.testing import CliRunner

from tests.analysis.warnings.samples import CASES, crd_around, warnings_of
from tests.support.crds import loaded, with_fields
from tests.support.other_releases import release_of
from tests.support.witnesses import Replayer
from upgradegate._analysis.codes import OFF_BY_DEFAULT
from upgradegate._analysis.warnings.size import applied_size
from upgradegate._commands.control_plane.crds import CRDS
from upgradegate._commands.main import main
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.metadata import MAX_ANNOTATION_BYTES


def test_each_witness_behaves_as_the_json_report_says(control_plane):
    options = ["--no-project", "--kube-version", str(release_of(control_plane)), "-o", "json"]
    options += [f"--enable-warning={code}" for code in OFF_BY_DEFAULT]
    cases = [case for case in CASES if case.verdicts and case.release <= KubeVersion.V1_34]
    with Replayer(control_plane) as server:
        for case in cases:
            report = CliRunner().invoke(main, ["lint", *options, "-"], json.dumps(case.crd))
            ((finding,),) = (result["findings"] for result in json.loads(report.output)["results"])
            answers = server.check(finding["witness"], loaded(case.crd))
            for line in finding.get("detail", "").splitlines():
                if line.startswith("refused: "):
                    quoted = line.removeprefix("refused: ")
                    assert any(quoted in answer.message for answer in answers), case.name


def test_each_warning_of_the_server_is_one_of_ours(control_plane):
    release, said = release_of(control_plane), []
    for case in CASES:
        reply = control_plane.request("POST", f"{CRDS}?dryRun=All", case.crd)
        assert reply.ok, reply.message
        for warning in reply.warnings:
            assert any(warning in each.message for each in warnings_of(case.crd, release)), warning
        said += reply.warnings
    assert bool(said) == (release >= KubeVersion.V1_34)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the overflow is that of amd64")
@pytest.mark.parametrize(("maximum", "overflows"), [(2**63 - 513, False), (2**63 - 512, True)])
def test_a_maximum_overflows_from_the_same_number(control_plane, maximum, overflows):
    field = {"type": "integer", "maximum": maximum}
    assert bool(warnings_of(crd_around(with_fields(size=field)))) == overflows
    # The server checks a default as it does any value.
    crd = crd_around(with_fields(size=field | {"default": 1}))
    assert control_plane.request("POST", f"{CRDS}?dryRun=All", crd).ok != overflows


def test_client_side_apply_fails_from_the_same_byte(control_plane):
    crd = crd_around({"description": '<é> & "\u2028\n', "maxProperties": 3})
    crd["metadata"] |= {"annotations": {"note": "<ü>"}, "namespace": "unused"}
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    spec["description"] += "a" * (MAX_ANNOTATION_BYTES - applied_size(crd))

    def apply(*flags):
        arguments = ("apply", "--dry-run=server", "-f-", *flags)
        return control_plane.kubectl(*arguments, stdin=json.dumps(crd), check=False).stderr

    assert (apply(), warnings_of(crd)) == ("", [])
    spec["description"] += "a"
    (finding,) = warnings_of(crd, release_of(control_plane))
    assert finding.detail.removeprefix("refused: ") in apply()
    assert apply("--server-side") == ""
