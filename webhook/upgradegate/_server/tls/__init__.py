"""Issuing, reading, renewing and reloading certificates, with no server and no cluster."""

from upgradegate._server.tls.certificates import (
    CertificateError,
    Pair,
    bundle_pem,
    create_authority,
    issue,
    read_certificates,
)

__all__ = [
    "CertificateError",
    "Pair",
    "bundle_pem",
    "create_authority",
    "issue",
    "read_certificates",
]
