"""A folder of certificate files, named as in a Kubernetes TLS Secret."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from upgradegate._server.tls.certificates import CertificateError, create_authority, issue

CA_FILE = "ca.crt"
CHAIN_FILE = "tls.crt"
KEY_FILE = "tls.key"
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")

# The longest that macOS accepts from a private CA.
_LIFETIME = timedelta(days=824)


def has_pair(folder: Path) -> bool:
    """Whether the certificate or its key is there, even as a dangling link."""
    return any(os.path.lexists(folder / name) for name in (CHAIN_FILE, KEY_FILE))


def write_local_certificate(folder: Path, hosts: Sequence[str]) -> None:
    """Write a new CA's certificate and a serving pair, or nothing. No file is replaced."""
    now = datetime.now(UTC)
    authority = create_authority(now, _LIFETIME)
    pair = issue(authority, hosts, now, _LIFETIME)
    files = {CA_FILE: authority.chain_pem(), KEY_FILE: pair.key_pem(), CHAIN_FILE: pair.chain_pem()}
    if existing := [name for name in sorted(files) if os.path.lexists(folder / name)]:
        raise CertificateError(
            f"{folder}: will not replace {', '.join(existing)}; "
            "move the old files away, or choose another folder"
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as undo:
            for name, content in files.items():
                opener = partial(os.open, mode=0o600 if name == KEY_FILE else 0o644)
                with open(folder / name, "xb", opener=opener) as file:
                    undo.callback((folder / name).unlink)
                    file.write(content)
            undo.pop_all()
    except OSError as error:
        raise CertificateError(f"{folder}: cannot write a certificate: {error.strerror}") from error
