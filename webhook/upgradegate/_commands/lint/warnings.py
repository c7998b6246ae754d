"""`lint`'s warnings about a CRD that installs."""

from collections.abc import Collection, Iterator

from upgradegate._analysis.warnings.hazard import Proof
from upgradegate._analysis.warnings.survey import find_hazards
from upgradegate._commands.findings import Finding, Severity
from upgradegate._kube.files import Document
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd


def hazard_findings(
    document: Document, release: KubeVersion, ignored: Collection[str]
) -> Iterator[Finding]:
    for hazard in find_hazards(Crd(document), release, ignored):
        witness, focus = hazard.proof or Proof()
        yield Finding.at(
            document.source,
            document.locate(hazard.path.parts),
            hazard.code,
            hazard.message,
            severity=Severity.WARNING,
            field=hazard.path.text,
            hint=hazard.hint,
            detail="\n".join(hazard.notes),
            witness=witness,
            focus=focus,
        )
