"""All the differences between two releases of one CRD. Both must be usable."""

from collections.abc import Iterator

from upgradegate._analysis.diff.differences import Difference
from upgradegate._analysis.diff.endpoints import (
    refusals_of_the_update,
    version_differences,
    withdrawn,
)
from upgradegate._analysis.diff.evidence import WitnessFinder
from upgradegate._analysis.diff.schemas import schema_differences
from upgradegate._analysis.diff.stored import EndpointPair
from upgradegate._kube.releases import KubeVersion
from upgradegate._schema.definition import Crd


def compare(old: Crd, new: Crd, release: KubeVersion) -> Iterator[Difference]:
    yield from refusals_of_the_update(old, new, release)
    yield from withdrawn(old, new)
    if old.kind != new.kind:
        # No object is of both kinds, so none can show anything more.
        return
    versions = [name for name in new.served_versions if name in old.served_versions]
    versions.sort(key=lambda name: name != new.storage_version)
    finders = [WitnessFinder(EndpointPair.of(old, new, name, release)) for name in versions]
    for finder in finders:
        yield from version_differences(old, new, finder)
    yield from schema_differences(finders, new.storage_version)
