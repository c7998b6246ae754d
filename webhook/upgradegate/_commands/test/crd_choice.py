"""The CRD files that a suite runs against, by name, version and OpenShift's feature gates.

OpenShift generates a CRD file for each feature set. A suite without `featureGates` runs against all
of them. Otherwise the first of these that fits decides whether a file applies:

- If its `release.openshift.io/feature-set` lists `CustomNoUpgrade`, it does unless a gate is
  negated.
- If no `include.release.openshift.io/*` profile is "true", it always does.
- Any other does if its FeatureGate manifest has every gate in the wanted state. An unlisted gate is
  off.

The manifest comes from the nearest `payload-manifests/featuregates/` above the suite. It is the
first that matches the file's first profile, one of its feature sets (by default `Default`), and one
of any `release.openshift.io/major-version` values.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from upgradegate._commands.test.suite import Suite
from upgradegate._kube.files import (
    InputError,
    Source,
    find_manifests,
    is_folder,
    iter_manifests,
    read_file,
)
from upgradegate._kube.objects import value_at
from upgradegate._schema.definition import Crd
from upgradegate._schema.registry import CrdRegistry, crds_in, load_crds

MANIFESTS = Path("payload-manifests", "featuregates")
_PROFILE_PREFIX = "include.release.openshift.io/"
_FEATURE_SET = "release.openshift.io/feature-set"
_MAJOR_VERSION = "release.openshift.io/major-version"
_DEFAULT = "Default"


@dataclass(frozen=True)
class Variant:
    """The clusters that a manifest is for, as its annotations say."""

    profiles: dict[str, object]
    feature_sets: frozenset[str]
    major_versions: frozenset[str]

    @classmethod
    def of(cls, manifest: object) -> Self:
        annotations = _part(manifest, "metadata.annotations", dict)
        # Older trees name a FeatureGate's set only in its spec.
        feature_sets = annotations.get(_FEATURE_SET) or _part(manifest, "spec.featureSet", str)
        return cls(
            {key: value for key, value in annotations.items() if key.startswith(_PROFILE_PREFIX)},
            _comma_list(feature_sets or _DEFAULT),
            _comma_list(annotations.get(_MAJOR_VERSION) or ""),
        )

    @property
    def first_profile(self) -> str | None:
        return min((key for key, value in self.profiles.items() if value == "true"), default=None)

    def describes(self, crd: "Variant") -> bool:
        """Whether a FeatureGate manifest of this variant lists the gates of such a CRD."""
        return (
            crd.first_profile in self.profiles
            and bool(self.feature_sets & crd.feature_sets)
            and (not crd.major_versions or bool(self.major_versions & crd.major_versions))
        )


def _gate_manifests(folder: Path) -> list[tuple[Variant, set[str]]]:
    documents = (each for file in find_manifests([folder]) for each in read_file(file))
    return [(Variant.of(each.data), _enabled_in(each.data)) for each in documents]


def _enabled_in(manifest: object) -> set[str]:
    releases = _part(manifest, "status.featureGates", list)
    return {
        _part(gate, "name", str)
        for release in releases[:1]
        for gate in _part(release, "enabled", list)
    }


def _part(data: object, path: str, shape: type) -> Any:
    value = value_at(data, path.split("."))
    return value if isinstance(value, shape) else shape()


def _comma_list(value: object) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, str(value).split(","))))


GENERATED_CRDS = "zz_generated.crd-manifests"
_GENERATED = f"../../{GENERATED_CRDS}"


class CrdChooser:
    """Finds the CRD files of suites, and reads each only once.

    `given` are the paths of `--crd`. The `spare` ones serve a suite that has no CRD of its own.
    """

    def __init__(self, given: Sequence[Path] = (), spare: Sequence[Path] = ()) -> None:
        self._spare = cache(lambda: CrdRegistry(load_crds(map(_spelling, spare))))
        self._given = CrdRegistry(load_crds(given)) if given else None
        self._gate_manifests = cache(_gate_manifests)
        self._load = cache(lambda path: load_crds([path]))
        self._sources_in = cache(lambda folder: [*map(Source.from_file, find_manifests([folder]))])
        self._parse = cache(lambda source: crds_in(iter_manifests(source)))

    def choose(self, suite: Suite) -> list[Crd]:
        """Return the files that the suite runs against. Raises InputError if there is none."""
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
        """Return whether the CRD has the suite's gates. Raises InputError if no manifest tells."""
        variant, wanted = Variant.of(crd.document.data), suite.feature_gates
        required = {gate for gate in wanted if not gate.startswith("-")}
        forbidden = {gate[1:] for gate in wanted if gate.startswith("-")}
        if "CustomNoUpgrade" in variant.feature_sets:
            return not forbidden
        if not wanted or variant.first_profile is None:
            return True
        enabled = self._enabled_gates(variant, suite.path)
        return required <= enabled and not forbidden & enabled

    def _enabled_gates(self, crd: Variant, suite: Path) -> set[str]:
        folders = (parent / MANIFESTS for parent in suite.resolve().parents)
        folder = next(filter(is_folder, folders), None)
        if folder is None:
            raise InputError(str(suite), f"featureGates needs a folder {MANIFESTS} above the suite")
        for variant, enabled in self._gate_manifests(folder):
            if variant.describes(crd):
                return enabled
        feature_sets = " or ".join(sorted(crd.feature_sets))
        cause = f"no manifest in {folder} is for {crd.first_profile} and the set {feature_sets}"
        raise InputError(str(suite), cause)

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
    """Return one path for each file, so that coverage adds up; relative if that is possible."""
    path = Path(os.path.realpath(file))
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
