"""A kubeconfig's `oidc` auth provider. The library would lose a renewed refresh token."""

import os
import ssl
import time
from base64 import b64decode, b64encode, urlsafe_b64decode
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote_plus, urlencode
from urllib.request import Request, urlopen

import orjson
import yaml

from upgradegate._kube.client.rest import ApiError
from upgradegate._kube.files.replacing import replace_file
from upgradegate._kube.objects import JsonObject

_TIMEOUT_SECONDS = 15
# As kubectl's.
_EARLY_SECONDS = 10
_FAILURES = (OSError, HTTPException, ValueError, TypeError, yaml.YAMLError)


class OidcLogin:
    """The kubeconfig holds the tokens, because kubectl and Helm renew them too."""

    def __init__(self, kubeconfig: Path, user: str) -> None:
        self._file = kubeconfig.resolve()
        self._user = user
        self._lock = Lock()
        self._token = ""

    def token(self) -> str:
        """Raises ApiError."""
        with self._lock:
            if not _is_current(self._token):
                try:
                    self._token = self._stored_or_renewed()
                except KeyError as key:
                    raise ApiError(f"the OIDC login cannot be renewed without {key}") from key
                except _FAILURES as error:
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
        return bool(claims["exp"] > time.time() + _EARLY_SECONDS)
    return False


def _renew(provider: JsonObject) -> dict[str, str]:
    """The entries of `provider` to replace."""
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
