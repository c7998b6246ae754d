"""Files at a URL. Only one that is pinned by its checksum is cached, so no copy goes stale.

A download honours `https_proxy` and `SSL_CERT_FILE`, sends no credentials, and gives up after 20
seconds of silence or two minutes in all. A cached file is verified on every run.
"""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from upgradegate._kube.files.replacing import replace_file
from upgradegate._kube.files.source import MAX_FILE_BYTES, TOO_LARGE, InputError

_SILENT_SECONDS = 20
_TOTAL_SECONDS = 120


class NotFound(InputError):
    """The server says that it has no such file."""


class Unreachable(InputError):
    """The server gave no whole answer."""


class PinnedUrl(NamedTuple):
    url: str
    sha256: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `URL#sha256=HEX`. Raises ValueError."""
        url, _, fragment = text.partition("#")
        require_no_password(url)
        if not (pin := re.fullmatch("sha256=([0-9a-f]{64})", fragment.lower())):
            raise ValueError(
                "a URL must end in #sha256= and the file's checksum, "
                "which `curl -fsSL URL | sha256sum` prints"
            )
        return cls(url, pin[1])

    def __str__(self) -> str:
        """Return the URL without its query, which may hold a token."""
        return self.url.partition("?")[0]

    def fetch(self) -> Path:
        """The cached copy, downloaded first if it is missing or damaged. Raises InputError."""
        name = re.sub(r"[^\w.-]", "_", str(self).rpartition("/")[2], flags=re.ASCII)
        path = _cache_folder() / self.sha256 / (name.strip(".")[-100:] or "download")
        with suppress(OSError):
            if _checksum(path.read_bytes()) == self.sha256:
                return path
        content = download(self.url)
        if (found := _checksum(content)) != self.sha256:
            raise InputError(str(self), f"the checksum is {found}, not the pinned {self.sha256}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, content)
        except OSError as error:
            cause = f"cannot write the cache: {error.strerror}; set XDG_CACHE_HOME to move it"
            raise InputError(str(path.parent), cause) from error
        return path


def require_no_password(url: str) -> None:
    if re.match(r"\w+://[^/?]*@", url):
        raise ValueError("a URL cannot hold a user or a password; download the file first")


def download(url: str) -> bytes:
    """Raises InputError, which names the URL without its query."""
    from http.client import HTTPException
    from urllib.error import HTTPError, URLError
    from urllib.request import urlopen

    name = url.partition("?")[0]
    content, deadline = bytearray(), time.monotonic() + _TOTAL_SECONDS
    try:
        with urlopen(url, timeout=_SILENT_SECONDS) as reply:
            while piece := reply.read1(2**20):
                content += piece
                if len(content) > MAX_FILE_BYTES:
                    raise InputError(name, TOO_LARGE)
                if time.monotonic() > deadline:
                    raise TimeoutError(f"not finished in {_TOTAL_SECONDS} seconds")
    except HTTPError as error:
        error.close()
        fault = NotFound if error.code == 404 else InputError
        raise fault(name, f"cannot download it: {error}") from error
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if type(error) is URLError else error
        raise Unreachable(name, f"cannot download it: {cause}") from error
    return bytes(content)


def _cache_folder() -> Path:
    home = os.path.expanduser("~")  # noqa: PTH111 - Path.home raises for a user with no name
    return Path(os.environ.get("XDG_CACHE_HOME") or Path(home, ".cache"), "upgradegate")


def _checksum(content: bytes) -> str:
    from hashlib import sha256

    return sha256(content).hexdigest()
