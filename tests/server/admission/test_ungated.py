"""A pod that is asked about a gate that it lacks says so, and is silent otherwise."""

import pytest

from tests.gates.judging import create, settings, update
from tests.gates.situations.openshift import UPGRADED, cluster_version, update_to

VERSION = cluster_version("4.20.1", UPGRADED)
UNLABELLED = {
    "apiVersion": "apps/v1",
    "kind": "Deployment",
    "metadata": {"name": "a", "namespace": "shop"},
    "spec": {"template": {}},
}
DATABASE = {"apiVersion": "example.com/v1", "kind": "Database", "metadata": {"name": "a"}}
WITHOUT_THE_GATE = "warnIfUngated: true\ngates: {clusterversion: {action: Disabled}}"


@pytest.mark.parametrize(
    ("stored", "change"),
    [
        (VERSION, update_to("4.21.0")),
        (DATABASE, {"spec": {"version": "2"}}),
        (UNLABELLED, {"spec": {"template": {"metadata": {"labels": {"a": "b"}}}}}),
    ],
    ids=["a disabled gate", "an unknown kind", "a namespace that has not opted in"],
)
def test_a_write_that_no_rule_is_about_is_admitted_with_a_warning(tmp_path, stored, change):
    verdict = update(stored, change, config=settings(tmp_path, WITHOUT_THE_GATE))

    assert verdict.allowed
    [warning] = verdict.warnings
    assert f"no gate for this {stored['kind']}" in warning


def test_a_call_that_a_rule_explains_gets_none(tmp_path):
    for_the_overlay = update_to("4.21.0", mode="Preflight")
    assert not update(
        VERSION, for_the_overlay, config=settings(tmp_path, WITHOUT_THE_GATE)
    ).warnings
    config = settings(tmp_path, "warnIfUngated: true")
    assert not update(VERSION, update_to("4.21.0"), config=config).warnings
    assert not create(VERSION, config=config).warnings


def test_a_registration_of_your_own_gets_none():
    assert not update(DATABASE, {"spec": {"version": "2"}}).warnings
