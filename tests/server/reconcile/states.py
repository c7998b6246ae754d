"""HelmReleases and Applications, in the states that their real controllers showed."""

from pathlib import Path

import yaml

from tests.gates.situations.model import merged, resource

_STATES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())


def release(state, *changes):
    base = resource("helm.toolkit.fluxcd.io/v2", "HelmRelease", "app", {}, namespace="default")
    return merged(base, _STATES["HelmRelease"][state], *changes)


def application(state, *changes):
    spec = {"destination": {"server": "https://kubernetes.default.svc"}}
    base = resource("argoproj.io/v1alpha1", "Application", "app", spec, namespace="default")
    return merged(base, _STATES["Application"][state], *changes)
