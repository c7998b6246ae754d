"""Freezes for tests."""

import re

import yaml

from tests.support.paths import ROOT

GUIDE = (ROOT / "docs" / "freezes.md").read_text()
WEEKEND = yaml.safe_load(re.findall(r"```yaml\n(.*?)```", GUIDE, re.DOTALL)[0])
BAD_SCHEDULE = [{"schedule": "0 25 * * *", "duration": "1h"}]


def freeze(name="stop", namespace="default", **spec):
    """`but` stands for `except`."""
    spec = {"except" if key == "but" else key: value for key, value in spec.items()}
    metadata = {"name": name, "namespace": namespace}
    return {**WEEKEND, "metadata": metadata, "spec": {"reason": "An incident", **spec}}
