"""The CRD files that a suite runs against."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from upgradegate._commands.test.feature_gates import FeatureGates, Variant
from upgradegate._commands.test.suite import Suite
from upgradegate._kube.files import Source, find_manifests, is_folder, iter_manifests
from upgradegate._schema.definition import Crd
from upgradegate._schema.registry import CrdRegistry, crds_in, load_crds

_GENERATED = "../../zz_generated.crd-manifests"


class CrdChooser:
    """Reads each file once, however many suites use it.

    `given` are the paths of `--crd`. The `spare` ones serve a suite that has no CRD of its own.
    """

    def __init__(self, given: Sequence[Path] = (), spare: Sequence[Path] = ()) -> None:
        self._spare = cache(lambda: CrdRegistry(load_crds(map(_spelling, spare))))
        self._given = CrdRegistry(load_crds(given)) if given else None
        self._feature_gates = FeatureGates()
        self._load = cache(lambda path: load_crds([path]))
        self._sources_in = cache(lambda folder: [*map(Source.from_file, find_manifests([folder]))])
        self._parse = cache(lambda source: crds_in(iter_manifests(source)))

    def choose(self, suite: Suite) -> list[Crd]:
        """Raises InputError if no file applies."""
        candidates = self._candidates(suite)
        chosen = [crd for crd in candidates if self._has_feature_gates(suite, crd)]
        if not chosen:
            cause = f"no file of the CRD {candidates[0].name} has these feature gates"
            raise suite.document.error(["featureGates"], cause)
        if suite.version and not any(suite.version in crd.versions for crd in chosen):
            cause = f"{chosen[0].document.source.name} has only {', '.join(chosen[0].versions)}"
            raise suite.document.error(["version"], f"no version {suite.version}: {cause}")
        return [crd for crd in chosen if not suite.version or suite.version in crd.versions]

    def applies(self, suite: Suite, crd: Crd) -> bool:
        """Whether the suite would run against this file, if `--crd` gave it."""
        has_version = not suite.version or suite.version in crd.versions
        return self._name(suite) == crd.name and has_version and self._has_feature_gates(suite, crd)

    def _name(self, suite: Suite) -> str:
        return suite.crd_name or self._referenced(suite)[0].name

    def _has_feature_gates(self, suite: Suite, crd: Crd) -> bool:
        variant = Variant.of(crd.document.data)
        return self._feature_gates.allow(suite.feature_gates, variant, suite.path)

    def _candidates(self, suite: Suite) -> list[Crd]:
        name = self._name(suite)
        if self._given:
            crds, place = self._given.named(name), "in the files of --crd"
        elif suite.crd_path:
            crds, place = CrdRegistry(self._referenced(suite)).named(name), f"in {suite.crd_path}"
        else:
            crds = CrdRegistry(self._generated(suite, name)).named(name)
            crds = crds or self._spare().named(name, or_bundled=True)
            place = f"in {_GENERATED} or bundled; name its file with crd: or --crd"
        if crds:
            return crds
        raise suite.document.error(["crdName"], f"no CRD named {name} is {place}")

    def _referenced(self, suite: Suite) -> list[Crd]:
        # Unlike `Path.exists`, this also says no to a name that the system cannot hold.
        if not os.path.exists(suite.path.parent / suite.crd_path):  # noqa: PTH110
            raise suite.document.error(["crd"], f"{suite.crd_path} is not there beside the suite")
        return self._load(_beside(suite, suite.crd_path))

    def _generated(self, suite: Suite, name: str) -> list[Crd]:
        folder = _beside(suite, _GENERATED)
        sources = self._sources_in(folder) if is_folder(folder) else []
        # Parsing is most of a run's time, and a file that lacks the name cannot be the CRD.
        return [crd for source in sources if name in source.text for crd in self._parse(source)]


def _beside(suite: Suite, relative: str) -> Path:
    return _spelling(suite.path.parent / relative)


def _spelling(file: Path) -> Path:
    """One for each file, so that its coverage adds up, and a short one under the working folder."""
    path = Path(os.path.realpath(file))
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
