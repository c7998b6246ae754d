"""Certificates for tests, and folders that change as a mounted Secret does."""

import socket
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509

from upgradegate._tls import create_authority, issue

DAY = timedelta(days=1)


def new_authority():
    return create_authority(datetime.now(UTC) - 10 * DAY, 100 * DAY)


def new_pair(authority, *, age=0 * DAY, lifetime=30 * DAY):
    return issue(authority, ["127.0.0.1"], datetime.now(UTC) - age, lifetime)


def files_of(authority, pair):
    return {"ca.crt": authority.chain_pem(), "tls.crt": pair.chain_pem(), "tls.key": pair.key_pem()}


def mount(folder, files):
    """As the kubelet does: links into `..data`, which is swapped in one step."""
    folder.mkdir(parents=True, exist_ok=True)
    version = Path(tempfile.mkdtemp(prefix="..version-", dir=folder))
    for name, content in files.items():
        (version / name).write_bytes(content)
        if not (folder / name).is_symlink():
            (folder / name).symlink_to(f"..data/{name}")
    (folder / "..next").symlink_to(version.name)
    (folder / "..next").replace(folder / "..data")


def connect(webhook, context=None):
    context = context or ssl.create_default_context(cafile=webhook.ca_file)
    plain = socket.create_connection(("127.0.0.1", webhook.port), timeout=30)
    plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return context.wrap_socket(plain, server_hostname="127.0.0.1")


def served_certificate(webhook):
    with connect(webhook) as connection:
        return x509.load_der_x509_certificate(connection.getpeercert(binary_form=True))
