"""Certificates for tests, and folders that change as a mounted Secret does."""

import socket
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

from upgradegate._server.tls.certificates import Pair, create_authority, issue

DAY = timedelta(days=1)


def new_authority():
    return create_authority(datetime.now(UTC) - 10 * DAY, 100 * DAY)


def new_pair(authority, *, age=0 * DAY, lifetime=30 * DAY):
    return issue(authority, ["127.0.0.1"], datetime.now(UTC) - age, lifetime)


def client_pem(authority, name):
    key = ec.generate_private_key(ec.SECP256R1())
    certificate = x509.CertificateBuilder(
        issuer_name=authority.certificate.subject,
        subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=authority.certificate.not_valid_before_utc,
        not_valid_after=authority.expiry,
    ).sign(authority.key, hashes.SHA256())
    pair = Pair(certificate, key)
    return pair.chain_pem() + pair.key_pem()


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
