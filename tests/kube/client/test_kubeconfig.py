"""The parts of a kubeconfig that the Kubernetes library leaves out, and proxies."""

import json

import pytest

from tests.support.gated import must
from tests.support.stub_api import Answer, StubApi
from upgradegate._kube.client.connection import connect
from upgradegate._kube.client.rest import ApiError
from upgradegate._kube.files.source import InputError


def kubeconfig(plane, folder, user=None, **cluster):
    config = json.loads(plane.kubeconfig.read_text())
    config["clusters"][0]["cluster"] |= cluster
    config["users"][0]["user"] = user or config["users"][0]["user"]
    (folder / "config").write_text(json.dumps(config))
    return folder / "config"


def who(client):
    review = client.create("/apis/authentication.k8s.io/v1/selfsubjectreviews", {})
    return review["status"]["userInfo"]


def test_a_token_file_is_followed_and_outlasts_its_replacement(control_plane, tmp_path):
    accounts = "/api/v1/namespaces/default/serviceaccounts"
    must(control_plane.request("POST", accounts, {"metadata": {"name": "next"}}))
    issued = must(control_plane.request("POST", f"{accounts}/next/token", {"spec": {}}))
    token = tmp_path / "token"
    token.write_text(f"{control_plane.token}\n")
    client = connect(kubeconfig(control_plane, tmp_path, {"tokenFile": "token"}))
    assert who(client)["username"] == "admin"
    token.write_text(issued["status"]["token"])
    assert who(client)["username"].endswith(":next")
    token.unlink()
    assert who(client)["username"].endswith(":next")


def test_impersonation_is_honoured(control_plane, tmp_path):
    extra = {"example.com/team": ["a", "b"]}
    user = {"as": "zoë", "as-uid": "7", "as-groups": ["one", "two"], "as-user-extra": extra}
    client = connect(kubeconfig(control_plane, tmp_path, {"token": control_plane.token, **user}))
    groups = ["one", "two", "system:authenticated"]
    assert who(client) == {"username": "zoë", "uid": "7", "groups": groups, "extra": extra}


@pytest.mark.parametrize(
    ("user", "cluster", "cause"),
    [
        ({"as-groups": ["one"]}, {}, "need a user in as"),
        ({"as": "a", "as-groups": "one"}, {}, "as-groups must be a list"),
        ({"as": "a\nb"}, {}, "not one line of text"),
        ({"tokenFile": "absent"}, {}, "No such file.*absent"),
        (None, {"proxy-url": "socks5://127.0.0.1:1"}, "a socks5 proxy is not supported"),
        (None, {"proxy-url": "ftp://127.0.0.1:1"}, "unsupported scheme ftp"),
    ],
)
def test_what_cannot_work_is_refused(control_plane, tmp_path, monkeypatch, user, cluster, cause):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(InputError, match=cause):
        connect(kubeconfig(control_plane, tmp_path, user, **cluster))


@pytest.mark.parametrize("page", [b"<html>Not Found</html>", b"404 page not found\n", b"{}"])
def test_a_proxys_404_does_not_mean_that_nothing_exists(tmp_path, page):
    with StubApi(tmp_path, lambda _: Answer(page, 404)) as api:
        for read in (api.client.find, lambda path: api.client.items(path, {})):
            with pytest.raises(ApiError, match="answered 404, but not as the API does"):
                read("/api/v1/pods")


@pytest.mark.parametrize(
    "path", ["/apis/example.com/v1/things", "/apis/apps/v1/things", "/apis/apps/v9/deployments"]
)
def test_the_apis_own_404_does(control_plane, path):
    assert connect(control_plane.kubeconfig).items(path, {}) == []
