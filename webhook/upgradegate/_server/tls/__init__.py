"""Issuing, reading, renewing and reloading certificates, with no server and no cluster."""

from upgradegate._server.tls.issuing import create_authority, issue
from upgradegate._server.tls.pairs import CertificateError, Pair, bundle_pem, read_certificates

__all__ = [
    "CertificateError",
    "Pair",
    "bundle_pem",
    "create_authority",
    "issue",
    "read_certificates",
]
