"""What Argo CD 3.5.1 and Kustomize 5.8.1 were seen to make of an Application's settings."""

import pytest

from upgradegate._commands.validate.rendering.argo_settings import with_settings
from upgradegate._commands.validate.rendering.programs import BuildError

PINNED = {"images": [{"name": "web", "newName": "mirror/web", "newTag": "1"}]}
LABELLED = {"commonLabels": {"a": "1"}, "labels": [{"pairs": {"b": "1"}}]}
NO_SELECTOR = {"labelWithoutSelector": True}


@pytest.mark.parametrize(
    ("image", "entry"),
    [
        ("web:2", {"newTag": "2"}),
        ("web=other", {"newName": "other"}),
        ("web=host:5000/other:2", {"newName": "host:5000/other", "newTag": "2"}),
        ("web@sha256:ab", {"digest": "sha256:ab"}),
        ("web:2@sha256:ab", {"newTag": "2", "digest": "sha256:ab"}),
        ("web=*:2", {"newName": "mirror/web", "newTag": "2"}),
        ("web=other:*@*", {"newName": "other", "newTag": "1"}),
        ("web:$ARGOCD_APP_REVISION", {"newTag": "${ARGOCD_APP_REVISION}"}),
    ],
)
def test_an_image_takes_the_place_of_the_entry_with_its_name(image, entry):
    assert with_settings(PINNED, {"images": [image]}) == {"images": [{"name": "web"} | entry]}


@pytest.mark.parametrize(
    ("settings", "changes"),
    [
        ({}, {}),
        ({"commonLabels": {"b": "2"}}, {"commonLabels": {"a": "1", "b": "2"}}),
        ({"commonLabels": {"a": "2"}, "forceCommonLabels": True}, {"commonLabels": {"a": "2"}}),
        ({"commonLabels": {"a": "2"}} | NO_SELECTOR, {"labels": [{"pairs": {"a": "2", "b": "1"}}]}),
        ({"commonAnnotations": {"a": "$$b"}}, {"commonAnnotations": {"a": "$$b"}}),
        (
            {"commonAnnotations": {"a": "$$b"}, "commonAnnotationsEnvsubst": True},
            {"commonAnnotations": {"a": "$b"}},
        ),
        ({"replicas": [{"name": "a", "count": "2"}]}, {"replicas": [{"name": "a", "count": 2}]}),
        ({"commonLabels": {"b": '"2"'}}, {"commonLabels": {"a": "1", "b": "2"}}),
        ({"components": ["a", "a"]}, {"components": ["a"]}),
    ],
)
def test_settings_are_added(settings, changes):
    assert with_settings(LABELLED, settings) == LABELLED | changes


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"commonLabels": {"a": "1"}}, "forceCommonLabels"),
        ({"commonLabels": {"b": "2"}} | NO_SELECTOR, "forceCommonLabels"),
        ({"commonLabels": {"c": "1"}, "labelIncludeTemplates": True}, "labelWithoutSelector"),
        ({"replicas": [{"name": "a", "count": "many"}]}, "whole number"),
        ({"images": ["host:5000/web"]}, "no new name"),
    ],
)
def test_settings_that_stop_argo_cd_are_refused(settings, cause):
    with pytest.raises(BuildError, match=cause):
        with_settings(LABELLED, settings)
