"""The action and opt-in of a namespace, as the server reads them from its config."""

import pytest

from tests.gates.judging import config_of
from upgradegate._gates.surveying import survey
from upgradegate._kube.files.source import InputError
from upgradegate._server.admission.offline import ObjectsLookup, write_request
from upgradegate._server.admission.policy import Policy

CONFIG = """
apiVersion: upgradegate/v1
kind: Gate
name: widget
resources: [{group: example.com, version: v1, kind: Widget, plural: widgets}]
optIn: true
target: self.spec.version
states: [{state: RollingOut, when: "true"}]
---
apiVersion: upgradegate/v1
kind: Config
"""


def widget(namespace, labelled, version="1"):
    labels = {"upgradegate/gate": "enabled"} if labelled else {}
    metadata = {"name": "in" if labelled else "out", "namespace": namespace, "labels": labels}
    header = {"apiVersion": "example.com/v1", "kind": "Widget"}
    return {**header, "metadata": metadata, "spec": {"version": version}}


@pytest.mark.parametrize(
    ("action", "own", "labelled", "outcome"),
    [
        ("Deny", "{action: Warn}", True, "warned"),
        ("Deny", "{action: Audit}", True, "audited"),
        ("Warn", "{action: Deny}", True, "denied"),
        ("Warn", "{optIn: true}", False, "warned"),
        ("Deny", "{optIn: true}", False, "denied"),
        ("Deny", "{action: Deny}", False, "allowed"),
        ("Disabled", "{action: Deny, optIn: true}", True, "allowed"),
    ],
)
def test_a_namespace_has_its_own_action_and_opt_in(tmp_path, action, own, labelled, outcome):
    text = f"{CONFIG}gates: {{widget: {{action: {action}}}}}\nnamespaces: {{shop: {own}}}"
    policy = Policy(config_of(tmp_path, text), ObjectsLookup([]))

    def upgrade(namespace):
        new, old = widget(namespace, labelled, "2"), widget(namespace, labelled)
        return policy.validate(write_request(new, old)).outcome

    assert upgrade("shop") == outcome
    usual = {"Deny": "denied", "Warn": "warned", "Disabled": "allowed"}[action]
    assert upgrade("other") == (usual if labelled else "allowed")


def test_a_survey_has_each_covered_object_once(tmp_path):
    gate = config_of(tmp_path, CONFIG + "namespaces: {shop: {optIn: true}}").gates[-1]
    objects = [widget(name, labelled) for name in ("shop", "other") for labelled in (True, False)]

    found = survey(gate, gate.definition.resources[0], ObjectsLookup(objects), 1)

    assert sorted(each.name for each in found) == ["other/in", "shop/in", "shop/out"]


@pytest.mark.parametrize(
    ("namespaces", "cause"),
    [("{team-*: {}}", "patterns are not supported"), ("{a: {action: Disabled}}", "not Disabled")],
)
def test_a_setting_that_could_not_work_is_refused(tmp_path, namespaces, cause):
    with pytest.raises(InputError, match=cause):
        config_of(tmp_path, f"{CONFIG}namespaces: {namespaces}")
