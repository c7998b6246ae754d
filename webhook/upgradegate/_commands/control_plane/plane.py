"""A real etcd and kube-apiserver on loopback, and requests to them as an administrator."""

import json
import re
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import quote

import urllib3
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from upgradegate._commands.control_plane import etcd
from upgradegate._commands.control_plane.ports import free_port
from upgradegate._commands.control_plane.workspace import Workspace
from upgradegate._kube.files import InputError

CONNECTIONS = 16
_WARNING = re.compile(r'299 - "(.*)"')
_NOT_PLAIN_IN_YAML = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_PATIENCE_SECONDS = 180


class Reply(NamedTuple):
    status: int
    body: Any
    warnings: list[str]

    @property
    def ok(self) -> bool:
        return self.status < 300

    @property
    def message(self) -> str:
        """The server's error message; empty for a success."""
        if self.ok:
            return ""
        return str(self.body.get("message", "") if isinstance(self.body, dict) else self.body)


def read_reply(response: urllib3.BaseHTTPResponse) -> Reply:
    is_json = response.headers.get("Content-Type", "").startswith("application/json")
    headers = (each.encode("latin-1").decode() for each in response.headers.getlist("Warning"))
    warnings = [re.sub(r"\\(.)", r"\1", _WARNING.sub(r"\1", header)) for header in headers]
    return Reply(response.status, response.json() if is_json else response.data, warnings)


def api_path(api_version: str, plural: str, namespace: str = "", name: str = "") -> str:
    """The path of a collection, or of one object."""
    scope = ("namespaces", namespace) if namespace else ()
    segments = (quote(each, safe="") for each in (*scope, plural, name) if each)
    return "/".join(("/apis" if "/" in api_version else "/api", quote(api_version), *segments))


class ThrowawayPlane:
    """Use as a context manager. Raises InputError if a program does not start."""

    def __init__(self, assets: Path, *, apiserver_flags: Sequence[str] = ()) -> None:
        self.assets = assets.absolute()
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.token = secrets.token_hex(16)
        self.workspace = Workspace()
        self.folder = self.workspace.folder
        self.ca_file = self.folder / "apiserver.crt"
        self.etcd = etcd.Etcd(self.folder)
        self._apiserver_flags = apiserver_flags

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.workspace.close()

    def start(self) -> None:
        self._write_credentials()
        self.workspace.start(self.assets / "etcd", *etcd.FLAGS)
        self.start_apiserver()
        self.wait_for(
            "its namespaces", lambda: self.request("GET", "/api/v1/namespaces/default").ok
        )

    def start_apiserver(self) -> None:
        self.workspace.start(
            self.assets / "kube-apiserver",
            f"--etcd-servers={etcd.URL}",
            "--cert-dir=.",
            f"--secure-port={self.port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--authorization-mode=RBAC",
            "--token-auth-file=tokens.csv",
            "--service-account-key-file=service-accounts.key",
            "--service-account-signing-key-file=service-accounts.key",
            "--service-account-issuer=https://kubernetes.default.svc",
            *self._apiserver_flags,
        )
        self.wait_for("its start", self._is_ready, interval=0.1)

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        content_type: str | None = None,
        token: str | None = None,
    ) -> Reply:
        """Send JSON, or bytes as they are. A PATCH is a merge patch unless told otherwise."""
        default_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        response = self._http.request(
            method,
            self.url + path,
            body=body if body is None or isinstance(body, bytes) else _encoded(body),
            headers={
                "Authorization": f"Bearer {token or self.token}",
                "Content-Type": content_type or default_type,
            },
        )
        return read_reply(response)

    def apply(self, path: str, body: object, *, dry_run: bool = False) -> Reply:
        """Server-side apply, taking over whatever another manager owns."""
        query = "fieldManager=upgradegate&force=true" + "&dryRun=All" * dry_run
        content_type = "application/apply-patch+yaml"
        return self.request("PATCH", f"{path}?{query}", body, content_type=content_type)

    def wait_for(self, what: str, check: Callable[[], object], *, interval: float = 0.02) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not check():
            self.workspace.require_running()
            if time.monotonic() > deadline:
                raise InputError("kube-apiserver", f"waited {_PATIENCE_SECONDS} s for {what}")
            time.sleep(interval)

    def _is_ready(self) -> bool:
        # The server writes its certificate as it starts.
        self._http = urllib3.PoolManager(
            ca_certs=str(self.ca_file), maxsize=CONNECTIONS, retries=False, timeout=90
        )
        with suppress(urllib3.exceptions.HTTPError):
            return self.request("GET", "/readyz").ok
        return False

    def _write_credentials(self) -> None:
        key = ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        )
        (self.folder / "service-accounts.key").write_bytes(key)
        (self.folder / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")


def _encoded(body: object) -> bytes:
    # An apply is read as YAML, which has no escape for half of a surrogate pair.
    text = json.dumps(body, ensure_ascii=False)
    return _NOT_PLAIN_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode()
