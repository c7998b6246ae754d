"""Which variants of an OpenShift CRD have the feature gates that a suite asks for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from upgradegate._kube.files import InputError, find_manifests, is_folder, read_file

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
        annotations = _part(_part(manifest, "metadata", dict), "annotations", dict)
        # Older trees name a FeatureGate's set only in its spec.
        feature_sets = annotations.get(_FEATURE_SET) or _part(
            _part(manifest, "spec", dict), "featureSet", str
        )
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


class FeatureGates:
    """Reads each folder of FeatureGate manifests once."""

    def __init__(self) -> None:
        self._folders: dict[Path, list[tuple[Variant, set[str]]]] = {}

    def allow(self, wanted: list[str], crd: Variant, suite: Path) -> bool:
        """Raises InputError if the manifests that would decide are not there."""
        required = {gate for gate in wanted if not gate.startswith("-")}
        forbidden = {gate[1:] for gate in wanted if gate.startswith("-")}
        if "CustomNoUpgrade" in crd.feature_sets:
            return not forbidden
        if not wanted or crd.first_profile is None:
            return True
        enabled = self._enabled(crd, suite)
        return required <= enabled and not forbidden & enabled

    def _enabled(self, crd: Variant, suite: Path) -> set[str]:
        folders = (parent / MANIFESTS for parent in suite.resolve().parents)
        folder = next(filter(is_folder, folders), None)
        if folder is None:
            raise InputError(str(suite), f"featureGates needs a folder {MANIFESTS} above the suite")
        if folder not in self._folders:
            self._folders[folder] = [
                (Variant.of(document.data), _enabled_in(document.data))
                for file in find_manifests([folder])
                for document in read_file(file)
            ]
        for variant, enabled in self._folders[folder]:
            if variant.describes(crd):
                return enabled
        feature_sets = " or ".join(sorted(crd.feature_sets))
        cause = f"no manifest in {folder} is for {crd.first_profile} and the set {feature_sets}"
        raise InputError(str(suite), cause)


def _enabled_in(manifest: object) -> set[str]:
    releases = _part(_part(manifest, "status", dict), "featureGates", list)
    return {
        _part(gate, "name", str)
        for release in releases[:1]
        for gate in _part(release, "enabled", list)
    }


def _part(mapping: object, key: str, shape: type) -> Any:
    value = mapping.get(key) if isinstance(mapping, dict) else None
    return value if isinstance(value, shape) else shape()


def _comma_list(value: object) -> frozenset[str]:
    return frozenset(filter(None, map(str.strip, str(value).split(","))))
