"""The CRDs of `cases.yaml`, and lint's findings on a CRD as `-o json` has them."""

import json
from pathlib import Path
from typing import NamedTuple

from tests.support.crds import loaded, widget_crd
from upgradegate._commands.findings import CheckResult
from upgradegate._commands.lint.results import warning_findings
from upgradegate._commands.triage.merging import merged
from upgradegate._kube.files.reading import read_file
from upgradegate._kube.releases import DEFAULT_RELEASE, KubeVersion


class WarningCase(NamedTuple):
    code: str
    name: str
    crd: dict
    release: KubeVersion
    verdicts: list


def crd_around(spec):
    crd = widget_crd({"type": "object", **spec})
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["required"] = ["spec"]
    return json.loads(json.dumps(crd))


CASES = [
    WarningCase(
        code,
        name,
        crd_around(case.get("spec") or {"properties": {"field": case["field"]}}),
        KubeVersion.parse(case.get("release", str(DEFAULT_RELEASE))),
        case.get("witness", []),
    )
    for code, cases in read_file(Path(__file__).with_name("cases.yaml"))[0].data.items()
    for name, case in cases.items()
]


def warnings_of(crd, release=DEFAULT_RELEASE):
    findings = list(warning_findings(loaded(crd).document, release, ()))
    [result] = merged([CheckResult.judged("crd.yaml", "widgets", findings)])
    return result.findings
