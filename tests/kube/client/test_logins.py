"""Logging in as kubectl does: plugins, OIDC and `--context`."""

import json
import ssl
import threading
import time
from base64 import b64encode, urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

import pytest
import yaml

from tests.support.certificates import client_pem, files_of, mount, new_authority, new_pair
from tests.support.commands import as_stream, deployment, run
from upgradegate._commands.control_plane.ports import free_port
from upgradegate._kube.client.connection import connect
from upgradegate._kube.client.rest import ApiError

EXEC = "client.authentication.k8s.io/v1"
AUTHORITY = new_authority()


def kubeconfig(plane, folder, user, **cluster):
    config = json.loads(plane.kubeconfig.read_text())
    config["users"][0]["user"] = user
    config["clusters"][0]["cluster"] |= cluster
    (folder / "config").write_text(json.dumps(config))
    return folder / "config"


def plugin(script, *arguments):
    command = {"command": "sh", "args": ["-c", script, "plugin", *arguments]}
    return {"exec": {"apiVersion": EXEC, "interactiveMode": "Never", **command}}


def answering(folder, **status):
    """A plugin that adds a line to the file `runs` each time."""
    answer = json.dumps({"apiVersion": EXEC, "kind": "ExecCredential", "status": status})
    return plugin('echo >> "$1"; printf %s "$2"', str(folder / "runs"), answer)


def from_now(seconds):
    return f"{datetime.now(UTC) + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%SZ}"


@pytest.mark.parametrize(
    ("user", "cause"),
    [
        (plugin("echo login expired >&2; exit 1"), "login expired"),
        (plugin("echo hello"), "failed to decode"),
        (plugin(f"""echo '{{"apiVersion": "{EXEC}", "kind": "", "status": {{}}}}'"""), "neither"),
        ({"exec": {"apiVersion": EXEC, "command": "./absent"}}, "No such file"),
        ({"auth-provider": {"name": "oidc", "config": {}}}, "without 'refresh-token'"),
        ({"auth-provider": {"name": "azure"}}, "azure is not supported"),
    ],
)
def test_a_failed_login_is_an_error(control_plane, tmp_path, user, cause):
    file = kubeconfig(control_plane, tmp_path, user)
    result = run(file, "check", "--wait=1h", "-", stdin=as_stream(deployment("api")))
    assert cause in result.stderr
    assert (result.stdout, result.exit_code) == ("", 2)


@pytest.mark.parametrize(("seconds", "runs"), [(None, 1), (280, 1), (-1, 3)])
def test_a_plugin_runs_again_only_when_its_token_ends(control_plane, tmp_path, seconds, runs):
    end = {"expirationTimestamp": from_now(seconds)} if seconds else {}
    user = answering(tmp_path, token=control_plane.token, **end)
    client = connect(kubeconfig(control_plane, tmp_path, user))
    for _ in range(3):
        client.get("/api/v1/namespaces/default")
    assert len((tmp_path / "runs").read_text()) == runs


def test_a_stored_token_comes_before_a_plugin(control_plane, tmp_path):
    user = {"token": control_plane.token, **plugin("exit 1")}
    assert connect(kubeconfig(control_plane, tmp_path, user)).get("/api/v1/namespaces/default")


def jwt(expires):
    claims = urlsafe_b64encode(json.dumps({"exp": expires}).encode()).decode().rstrip("=")
    return f"e30.{claims}.eA"


class Provider(BaseHTTPRequestHandler):
    """Each refresh token works once. It also stands in for the API, and echoes who called."""

    def do_GET(self):
        caller = self.headers["Authorization"], (self.connection.getpeercert() or {}).get("subject")
        self.reply(200, {"token_endpoint": f"{self.server.url}/token", "caller": caller})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        is_named = "client_id" in form or not self.server.wants_a_form
        if not is_named or form["refresh_token"] != f"r{self.server.renewals}":
            self.reply(400, {"error": "invalid_grant"})
            return
        self.server.renewals += 1
        token = jwt(int(time.time()) + self.server.lifetime)
        issued = {"id_token": token, "refresh_token": f"r{self.server.renewals}"}
        self.reply(200, {"access_token": "a", "token_type": "bearer", **issued})

    def reply(self, status, body):
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(tmp_path):
    mount(tmp_path / "tls", files_of(AUTHORITY, new_pair(AUTHORITY)))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "tls/tls.crt", tmp_path / "tls/tls.key")
    tls.load_verify_locations(tmp_path / "tls/ca.crt")
    tls.verify_mode = ssl.CERT_OPTIONAL
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url = f"https://127.0.0.1:{server.server_port}"
        server.cluster = {
            "server": server.url,
            "certificate-authority": str(tmp_path / "tls/ca.crt"),
        }
        server.renewals, server.lifetime, server.wants_a_form = 0, 0, False
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def oidc(plane, folder, provider, ca=AUTHORITY):
    config = {
        "client-id": "shop",
        "id-token": jwt(1),
        "refresh-token": "r0",
        "idp-issuer-url": provider.url,
        "idp-certificate-authority-data": b64encode(ca.chain_pem()).decode(),
    }
    user = {"auth-provider": {"name": "oidc", "config": config}}
    return kubeconfig(plane, folder, user, **provider.cluster)


@pytest.mark.parametrize("wants_a_form", [False, True])
def test_a_refresh_token_is_shared_with_kubectl(control_plane, tmp_path, provider, wants_a_form):
    provider.wants_a_form = wants_a_form
    file = oidc(control_plane, tmp_path, provider)
    file.chmod(0o600)
    client = connect(file)

    client.get("/who")
    control_plane.kubectl(f"--kubeconfig={file}", "get", "--raw", "/who")
    provider.lifetime = 280
    callers = {client.get("/who")["caller"][0] for _ in range(3)}

    saved = yaml.safe_load(file.read_text())["users"][0]["user"]["auth-provider"]["config"]
    assert callers == {f"Bearer {saved['id-token']}"}
    assert (provider.renewals, saved["refresh-token"]) == (3, "r3")
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_provider_that_refuses_or_is_not_trusted(control_plane, tmp_path, provider):
    with pytest.raises(ApiError, match=r"cannot be renewed.*CERTIFICATE_VERIFY_FAILED"):
        connect(oidc(control_plane, tmp_path, provider, new_authority())).get("/who")
    provider.renewals = 5
    with pytest.raises(ApiError, match="cannot be renewed: HTTP Error 400"):
        connect(oidc(control_plane, tmp_path, provider)).get("/who")


def test_a_plugin_may_give_a_certificate(control_plane, tmp_path, provider):
    pem = client_pem(AUTHORITY, "ada").decode()
    user = answering(tmp_path, clientCertificateData=pem, clientKeyData=pem)
    client = connect(kubeconfig(control_plane, tmp_path, user, **provider.cluster))
    assert client.get("/who")["caller"] == [None, [[["commonName", "ada"]]]]


@pytest.mark.parametrize("command", ["check -", "status", "doctor --wait=0"])
def test_a_context_is_chosen_by_name(control_plane, tmp_path, command):
    config = json.loads(control_plane.kubeconfig.read_text())
    closed = {"server": f"https://127.0.0.1:{free_port()}"}
    config["clusters"].append({"name": "closed", "cluster": closed})
    config["contexts"].append({"name": "closed", "context": {"cluster": "closed"}})
    (tmp_path / "config").write_text(json.dumps(config | {"current-context": "closed"}))

    def errors(*options):
        stdin = as_stream(deployment("api"))
        return run(tmp_path / "config", *command.split(), *options, stdin=stdin).stderr

    assert "there is no context 'tset'" in errors("--context=tset")
    assert "is unreachable" in errors()
    assert "Error" not in errors("--context=test")
