"""The headers that tell the API who is calling."""

from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from kubernetes.client import Configuration
from kubernetes.config.config_exception import ConfigException
from urllib3 import HTTPHeaderDict

from upgradegate._kube.client.rest import ApiError
from upgradegate._kube.objects import JsonObject


class Credentials:
    """The library's, with what it leaves out of a kubeconfig's `user`: rotation and `as`."""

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
        """Raises ApiError."""
        headers = self._fixed.copy()
        if authorization := self._from_token_file() or self._from_login() or self._from_library():
            headers["Authorization"] = authorization.strip()
        return headers

    def _from_token_file(self) -> str:
        """A file that is being replaced may be empty or missing for a moment."""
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
