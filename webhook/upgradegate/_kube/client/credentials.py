"""The headers that tell the API who is calling, and the logins that give them a token."""

import math
import os
import ssl
import time
from base64 import b64decode, b64encode, urlsafe_b64decode
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from http.client import HTTPException
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, quote_plus, urlencode
from urllib.request import Request, urlopen

import orjson
import yaml
from kubernetes.client import Configuration
from kubernetes.config.config_exception import ConfigException
from urllib3 import HTTPHeaderDict

from upgradegate._kube.client.rest import ApiError
from upgradegate._kube.files.replacing import replace_file
from upgradegate._kube.memory_files import path_to
from upgradegate._kube.objects import JsonObject

_TIMEOUT_SECONDS = 15
# An OIDC token is renewed this long before it expires, as kubectl does.
_EXPIRY_MARGIN_SECONDS = 10
_OIDC_FAILURES = (OSError, HTTPException, ValueError, TypeError, yaml.YAMLError)


class Credentials:
    """The library's credentials, with what it leaves out of a kubeconfig: rotation and `as`."""

    def __init__(
        self, configuration: Configuration, user: JsonObject, login: Callable[[], str] | None
    ) -> None:
        """`login` gives a token, where the user has to log in for one."""
        self._login = login
        self._configuration = configuration
        self._token_file: Path | None = user.get("tokenFile")
        self._last_token = ""
        self._fixed = _impersonation(user)
        self._fixed["User-Agent"] = f"upgradegate/{version('upgradegate')}"

    def headers(self) -> HTTPHeaderDict:
        """The headers for the next request. Raises ApiError."""
        headers = self._fixed.copy()
        if authorization := self._from_token_file() or self._from_login() or self._from_library():
            headers["Authorization"] = authorization.strip()
        return headers

    def _from_token_file(self) -> str:
        # A file that is being replaced may be empty or missing for a moment.
        if self._token_file:
            with suppress(OSError, ValueError):
                self._last_token = self._token_file.read_text().strip() or self._last_token
        return self._last_token and f"Bearer {self._last_token}"

    def _from_login(self) -> str:
        token = self._login() if self._login else ""
        return token and f"Bearer {token}"

    def _from_library(self) -> str | None:
        try:
            return self._configuration.get_api_key_with_prefix("BearerToken")
        except (ConfigException, OSError) as error:
            raise ApiError(f"the credentials could not be renewed: {error}") from error


def _impersonation(user: JsonObject) -> HTTPHeaderDict:
    wanted = [("User", user.get("as")), ("Uid", user.get("as-uid"))]
    wanted += [("Group", group) for group in _strings(user, "as-groups")]
    extra = user.get("as-user-extra") or {}
    wanted += [
        (f"Extra-{quote(key, safe='')}", value) for key in extra for value in _strings(extra, key)
    ]
    headers = HTTPHeaderDict()
    for name, value in wanted:
        if value in (None, ""):
            continue
        if not (isinstance(value, str) and value.isprintable()):
            raise ValueError(f"cannot impersonate {value!r}, which is not one line of text")
        # http.client encodes a header as Latin-1, and the API reads it as UTF-8.
        headers.add(f"Impersonate-{name}", value.encode().decode("latin-1"))
    if headers and "Impersonate-User" not in headers:
        raise ValueError("as-uid, as-groups and as-user-extra need a user in as")
    return headers


def _strings(mapping: JsonObject, key: str) -> list[object]:
    values = mapping.get(key) or []
    if not isinstance(values, list):
        raise ValueError(f"{key} must be a list")
    return values


class ExecLogin:
    """A kubeconfig's `exec` plugin, run once for as long as its answer lasts.

    The library would go on with no credentials when the plugin fails.
    """

    def __init__(self, run_plugin: Callable[[], JsonObject], tls: ssl.SSLContext) -> None:
        self._run_plugin = run_plugin
        self._tls = tls
        self._lock = Lock()
        self._token = ""
        self._expires = -math.inf

    def token(self) -> str:
        """The current token, or "" if the plugin gave only a certificate. Raises ApiError."""
        with self._lock:
            if time.time() >= self._expires:
                try:
                    self._accept(self._run_plugin())
                except (ConfigException, OSError, ValueError, TypeError, AttributeError) as error:
                    raise ApiError(f"the kubeconfig's login plugin failed: {error}") from error
            return self._token

    def _accept(self, status: JsonObject) -> None:
        token, certificate = status.get("token", ""), status.get("clientCertificateData")
        if certificate:
            key = status.get("clientKeyData", "")
            with path_to(certificate.encode()) as chain, path_to(key.encode()) as private:
                self._tls.load_cert_chain(chain, private)
        elif not token:
            raise ValueError("it gave neither a token nor a certificate")
        end = status.get("expirationTimestamp")
        self._token = token
        self._expires = datetime.fromisoformat(end).timestamp() if end else math.inf


class OidcLogin:
    """A kubeconfig's `oidc` auth provider. The library would lose a renewed refresh token.

    The kubeconfig holds the tokens, because kubectl and Helm renew them too.
    """

    def __init__(self, kubeconfig: Path, user: str) -> None:
        self._file = kubeconfig.resolve()
        self._user = user
        self._lock = Lock()
        self._token = ""

    def token(self) -> str:
        """The current ID token. Raises ApiError."""
        with self._lock:
            if not _is_current(self._token):
                try:
                    self._token = self._stored_or_renewed()
                except KeyError as key:
                    raise ApiError(f"the OIDC login cannot be renewed without {key}") from key
                except _OIDC_FAILURES as error:
                    raise ApiError(f"the OIDC login cannot be renewed: {error}") from error
            return self._token

    def _stored_or_renewed(self) -> str:
        _, provider = self._read()
        if not _is_current(provider.get("id-token", "")):
            if not os.access(self._file, os.W_OK):
                raise PermissionError(f"{self._file} is read-only, so the new one would be lost")
            renewed = _renew(provider)
            whole, provider = self._read()
            provider |= renewed
            self._save(yaml.safe_dump(whole).encode())
        return str(provider["id-token"])

    def _read(self) -> tuple[JsonObject, JsonObject]:
        """The whole file, and the provider's part of it."""
        whole = yaml.safe_load(self._file.read_bytes())
        users = {each["name"]: each for each in whole["users"]}
        return whole, users[self._user]["user"]["auth-provider"]["config"]

    def _save(self, content: bytes) -> None:
        try:
            replace_file(self._file, content)
        except OSError:  # A file that is mounted by itself can only be written in place.
            self._file.write_bytes(content)


def _is_current(token: str) -> bool:
    with suppress(ValueError, LookupError, TypeError):
        claims = orjson.loads(urlsafe_b64decode(token.split(".")[1] + "=="))
        return bool(claims["exp"] > time.time() + _EXPIRY_MARGIN_SECONDS)
    return False


def _renew(provider: JsonObject) -> dict[str, str]:
    """Use the refresh token, and return the entries of `provider` to replace."""
    form = {"grant_type": "refresh_token", "refresh_token": provider["refresh-token"]}
    name, secret = provider["client-id"], provider.get("client-secret", "")
    fetch = _fetcher(provider)
    issuer = provider["idp-issuer-url"].rstrip("/")
    endpoint = fetch(Request(f"{issuer}/.well-known/openid-configuration"))["token_endpoint"]
    basic = b64encode(f"{quote_plus(name)}:{quote_plus(secret)}".encode()).decode()
    # Providers want the client in the header or in the form. kubectl also tries both.
    try:
        request = Request(endpoint, urlencode(form).encode())
        request.add_unredirected_header("Authorization", f"Basic {basic}")
        answer = fetch(request)
    except HTTPError:
        form |= {"client_id": name} | ({"client_secret": secret} if secret else {})
        answer = fetch(Request(endpoint, urlencode(form).encode()))
    return {
        "id-token": answer["id_token"],
        "refresh-token": answer.get("refresh_token") or form["refresh_token"],
    }


def _fetcher(provider: JsonObject) -> Callable[[Request], Any]:
    tls = ssl.create_default_context(
        cafile=provider.get("idp-certificate-authority"),
        cadata=b64decode(provider.get("idp-certificate-authority-data", "")).decode() or None,
    )
    tls.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN

    def fetch(request: Request) -> Any:
        with urlopen(request, timeout=_TIMEOUT_SECONDS, context=tls) as response:
            return orjson.loads(response.read())

    return fetch
