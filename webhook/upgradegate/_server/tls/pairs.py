"""Certificates with their keys, to and from PEM."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Self, cast

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.types import CertificateIssuerPrivateKeyTypes

Key = CertificateIssuerPrivateKeyTypes


class CertificateError(Exception):
    """A certificate that cannot be made or used, with the cause."""


@dataclass(frozen=True)
class Pair:
    """A certificate, its private key, and any intermediates that are served after it."""

    certificate: x509.Certificate
    key: Key
    intermediates: tuple[x509.Certificate, ...] = ()

    @classmethod
    def from_pem(cls, chain_pem: bytes, key_pem: bytes) -> Self:
        certificate, *intermediates = read_certificates(chain_pem)
        key = read_key(key_pem)
        if key.public_key() != certificate.public_key():
            raise CertificateError("the key does not belong to the first certificate")
        return cls(certificate, key, tuple(intermediates))

    @property
    def expiry(self) -> datetime:
        return self.certificate.not_valid_after_utc

    def chain_pem(self) -> bytes:
        return bundle_pem((self.certificate, *self.intermediates))

    def key_pem(self, password: bytes | None = None) -> bytes:
        encryption = (
            serialization.BestAvailableEncryption(password)
            if password
            else serialization.NoEncryption()
        )
        return self.key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption
        )


def read_certificates(pem: bytes) -> list[x509.Certificate]:
    """One certificate or more. Text around them, a BOM and CRLF make no difference."""
    try:
        return x509.load_pem_x509_certificates(pem)
    except (ValueError, x509.InvalidVersion) as error:
        raise CertificateError("expected a certificate in PEM format") from error


def read_key(pem: bytes) -> Key:
    try:
        return cast(Key, serialization.load_pem_private_key(pem, password=None))
    except TypeError as error:
        raise CertificateError("the key is encrypted; store it without a password") from error
    except (ValueError, UnsupportedAlgorithm) as error:
        raise CertificateError("expected a private key in PEM format") from error


def bundle_pem(certificates: Iterable[x509.Certificate]) -> bytes:
    return b"".join(each.public_bytes(serialization.Encoding.PEM) for each in certificates)
