"""Certificates and their keys: making a CA, issuing from it, and reading and writing PEM."""

import ipaddress
import re
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self, cast

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.types import CertificateIssuerPrivateKeyTypes
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

Key = CertificateIssuerPrivateKeyTypes

# Validity starts this much early, so that a machine whose clock is behind accepts it.
CLOCK_SKEW = timedelta(minutes=5)

_LABEL = r"[a-z0-9_]([-a-z0-9_]{0,61}[a-z0-9])?"
_DNS_NAME = re.compile(rf"(?=.{{1,253}}$)(\*\.)?{_LABEL}(\.{_LABEL})*")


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
        key = _read_key(key_pem)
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
    """Return the one or more certificates in PEM text. Other text, a BOM and CRLF are ignored."""
    try:
        return x509.load_pem_x509_certificates(pem)
    except (ValueError, x509.InvalidVersion) as error:
        raise CertificateError("expected a certificate in PEM format") from error


def _read_key(pem: bytes) -> Key:
    try:
        return cast(Key, serialization.load_pem_private_key(pem, password=None))
    except TypeError as error:
        raise CertificateError("the key is encrypted; store it without a password") from error
    except (ValueError, UnsupportedAlgorithm) as error:
        raise CertificateError("expected a private key in PEM format") from error


def bundle_pem(certificates: Iterable[x509.Certificate]) -> bytes:
    return b"".join(each.public_bytes(serialization.Encoding.PEM) for each in certificates)


def create_authority(now: datetime, lifetime: timedelta) -> Pair:
    key = ec.generate_private_key(ec.SECP256R1())
    # Old and new CAs share a bundle, so each needs a name of its own.
    name = _name(f"upgradegate CA {secrets.token_hex(4)}")
    builder = (
        _builder(name, key, now, now + lifetime)
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(_key_usage(signs_certificates=True), critical=True)
    )
    return Pair(_sign(builder, name, key), key)


def issue(authority: Pair, hosts: Sequence[str], now: datetime, lifetime: timedelta) -> Pair:
    """Return a serving certificate with a new key. It never outlives its CA."""
    key = ec.generate_private_key(ec.SECP256R1())
    builder = (
        _builder(_name("upgradegate"), key, now, min(now + lifetime, authority.expiry))
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(_key_usage(signs_certificates=False), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(alternative_names(hosts), critical=False)
    )
    return Pair(_sign(builder, authority.certificate.subject, authority.key), key)


def alternative_names(hosts: Sequence[str]) -> x509.SubjectAlternativeName:
    if not hosts:
        raise CertificateError("a certificate needs at least one host")
    return x509.SubjectAlternativeName(dict.fromkeys(map(_alternative_name, hosts)))


def _alternative_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        if not _DNS_NAME.fullmatch(host.lower()):
            cause = f"{host!r} is not an IP address or an ASCII DNS name, without scheme or port"
            raise CertificateError(cause) from None
        return x509.DNSName(host.lower())


def _builder(name: x509.Name, key: Key, now: datetime, end: datetime) -> x509.CertificateBuilder:
    return (
        x509.CertificateBuilder()
        .subject_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - CLOCK_SKEW)
        .not_valid_after(end)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _sign(builder: x509.CertificateBuilder, issuer: x509.Name, key: Key) -> x509.Certificate:
    identifier = x509.AuthorityKeyIdentifier.from_issuer_public_key(key.public_key())
    builder = builder.issuer_name(issuer).add_extension(identifier, critical=False)
    return builder.sign(key, hashes.SHA256())


def _name(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, common_name)])


def _key_usage(*, signs_certificates: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=signs_certificates,
        crl_sign=signs_certificates,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
