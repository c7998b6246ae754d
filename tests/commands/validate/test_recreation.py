"""An immutable field may change where the deployer recreates the object."""

import json

import pytest

from tests.commands.validate.running import check, widget, write
from tests.commands.validate.server_cases import job
from upgradegate._kube.objects import with_value

HELM, ARGO, FLUX = "helm.sh/hook", "argocd.argoproj.io/", "kustomize.toolkit.fluxcd.io/"
FORCED = f"name: one, annotations: {{{FLUX}force: enabled}}"


def outcome(old, new, *flags):
    (result,) = check(new, "--old", write("old.yaml", old), *flags).results
    return result["status"], result["checkedAs"]


def annotated(annotations, image):
    return json.dumps(with_value(job("a", image=image), ("metadata", "annotations"), annotations))


@pytest.mark.parametrize(
    ("annotations", "is_recreated"),
    [
        ({}, False),
        ({HELM: "pre-install,pre-upgrade"}, True),
        ({HELM: "pre-upgrade", f"{HELM}-delete-policy": "hook-failed, hook-succeeded"}, True),
        ({f"{ARGO}hook": "PreSync"}, True),
        ({f"{ARGO}hook": "PreSync", f"{ARGO}hook-delete-policy": "HookFailed"}, False),
        ({f"{ARGO}sync-options": "Force=true, Replace=true"}, True),
        ({f"{ARGO}sync-options": "Replace=true"}, False),
        ({f"{FLUX}force": "Enabled"}, True),
        ({f"{FLUX}force": "true"}, False),
        ({f"{FLUX}ssa": "IfNotPresent"}, True),
    ],
)
def test_a_job_may_get_another_image_if_it_is_recreated(annotations, is_recreated):
    expected = ("passed", "create") if is_recreated else ("failed", "update")
    old, new = annotated({}, "a"), annotated(annotations, "b")
    assert outcome(old, new) == expected
    assert outcome(old, new, "--literal") == ("failed", "update")


def test_a_job_that_expires_is_still_updated():
    old, new = (with_value(job("a", image=e), ("spec", "ttlSecondsAfterFinished"), 0) for e in "ab")
    assert outcome(json.dumps(old), json.dumps(new)) == ("failed", "update")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("owner: ann", "owner: bob", ("passed", "create")),
        ("size: 11", "size: 11\nnote: new", ("passed", "update")),
        ("size: 11\nowner: ann", "size: 11\nowner: bob", ("failed", "create")),
    ],
)
def test_flux_recreates_only_what_it_cannot_update(old, new, expected):
    assert outcome(widget(old, FORCED), widget(new)) == expected
