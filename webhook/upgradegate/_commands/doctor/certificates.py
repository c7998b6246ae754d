"""Whether the apiserver will accept the webhook's certificate, and for how much longer."""

import socket
import ssl
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.exceptions import InvalidSignature

from upgradegate._commands.doctor.observations import Observation, ok, problem
from upgradegate._commands.live import Service
from upgradegate._kube.client import Client, resource_path
from upgradegate._kube.objects import JsonObject
from upgradegate._server.tls import (
    CHAIN_FILE,
    KEY_FILE,
    CertificateError,
    Pair,
    bundle_pem,
    read_bundle,
    read_certificates,
)

_RENEW = (
    "issue a new certificate: `reconcile` does it in SelfManaged mode, so read its log; "
    "in CertManager mode, describe the Certificate; otherwise replace it yourself"
)
_PUBLISH = (
    "publish the CA that signed it: read `reconcile`'s log in SelfManaged mode, "
    "check any CA injector, or else run "
    "`helm upgrade --reuse-values --set-file tls.caBundle=ca.crt`"
)
_EXPIRY_NOTICE = timedelta(days=14)
_TIMEOUT_SECONDS = 5
# OpenSSL's codes for a certificate that is not yet valid, has expired, or has the wrong name.
_FAULTS_OF_THE_CERTIFICATE = (9, 10, 62, 64)


def check_server(url: str, bundle: bytes, removal: str) -> Iterator[Observation]:
    """Do the apiserver's TLS handshake. With no caBundle, it trusts the system's CAs."""
    authorities = read_bundle(bundle)
    if bundle and not authorities:
        yield problem(f"the caBundle for {url} holds no certificate", _PUBLISH)
        return
    try:
        served = _fetch_certificate(url, authorities)
    except ssl.SSLCertVerificationError as error:
        yield problem(
            f"the certificate of {url} does not verify against the caBundle: "
            f"{error.verify_message}",
            _RENEW if error.verify_code in _FAULTS_OF_THE_CERTIFICATE else _PUBLISH,
        )
    except (OSError, ValueError) as error:
        yield problem(
            f"the webhook at {url} cannot be reached from here: {error}",
            f"start `upgradegate serve` there. If the configuration is orphaned, run {removal}",
        )
    else:
        yield ok(f"the certificate of {url} verifies against the caBundle")
        yield from _check_expiry(url, served, authorities)


def check_secret(
    client: Client, service: Service, deployment: JsonObject, bundles: list[bytes]
) -> Iterator[Observation]:
    """Check the certificate that a Service's pods serve, as it cannot be reached from here."""
    volumes = deployment["spec"]["template"]["spec"].get("volumes", ())
    for name in (volume["secret"]["secretName"] for volume in volumes if volume["name"] == "tls"):
        secret = client.find(resource_path("", "v1", "secrets", service.namespace, name))
        place = f"the Secret {service.namespace}/{name}"
        if secret is None:
            yield problem(f"{place} does not exist, so no webhook pod can start", _RENEW)
            continue
        data = {key: b64decode(value) for key, value in secret.get("data", {}).items()}
        host = f"{service.name}.{service.namespace}.svc"
        for bundle in bundles:
            yield from check_stored(place, data, host, bundle)


def check_stored(
    place: str, data: Mapping[str, bytes], host: str, bundle: bytes
) -> Iterator[Observation]:
    try:
        Pair.from_pem(data.get(CHAIN_FILE, b""), data.get(KEY_FILE, b""))
    except CertificateError as error:
        yield problem(f"{place} cannot be served: {error}", _RENEW)
        return
    chain, authorities = read_certificates(data[CHAIN_FILE]), read_bundle(bundle)
    if not authorities:
        yield problem(f"a webhook that calls {host} has no certificate in its caBundle", _PUBLISH)
    elif not _chains_to(authorities, chain):
        yield problem(f"the certificate of {place} does not verify against the caBundle", _PUBLISH)
    elif not _is_valid_for_host(host, chain[0]):
        yield problem(f"the certificate of {place} does not name {host}", _RENEW)
    else:
        yield ok(f"the certificate of {place} verifies against the caBundle")
    yield from _check_expiry(place, chain[0], authorities)


def _fetch_certificate(url: str, authorities: Sequence[x509.Certificate]) -> x509.Certificate:
    context = ssl.create_default_context(cadata=bundle_pem(authorities).decode() or None)
    # As Go does: any certificate in the bundle is an anchor, and only alternative names count.
    context.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
    context.hostname_checks_common_name = False
    address = urlsplit(url)
    with (
        socket.create_connection((address.hostname, address.port or 443), _TIMEOUT_SECONDS) as tcp,
        context.wrap_socket(tcp, server_hostname=address.hostname) as connection,
    ):
        return x509.load_der_x509_certificate(connection.getpeercert(binary_form=True) or b"")


def _check_expiry(
    place: str, served: x509.Certificate, authorities: Sequence[x509.Certificate]
) -> Iterator[Observation]:
    yield _expiry(f"the certificate of {place}", served.not_valid_after_utc)
    if authorities:
        signers = [ca for ca in authorities if _signed(ca, served)] or authorities
        yield _expiry("its CA", max(ca.not_valid_after_utc for ca in signers))


def _expiry(subject: str, end: datetime) -> Observation:
    left, when = end - datetime.now(UTC), f"{end:%Y-%m-%d %H:%M} UTC"
    if left <= timedelta(0):
        return problem(f"{subject} expired on {when}", _RENEW)
    if left < _EXPIRY_NOTICE:
        return problem(f"{subject} expires soon, on {when}", _RENEW)
    return ok(f"{subject} is valid until {when}")


def _chains_to(authorities: Sequence[x509.Certificate], chain: Sequence[x509.Certificate]) -> bool:
    first, *rest = chain
    if any(ca == first or _signed(ca, first) for ca in authorities):
        return True
    return bool(rest) and _signed(rest[0], first) and _chains_to(authorities, rest)


def _signed(issuer: x509.Certificate, certificate: x509.Certificate) -> bool:
    try:
        certificate.verify_directly_issued_by(issuer)
    except (ValueError, TypeError, InvalidSignature):
        return False
    return True


def _is_valid_for_host(host: str, certificate: x509.Certificate) -> bool:
    accepted = (host, f"*.{host.partition('.')[2]}")
    return any(
        name.lower() in accepted
        for extension in certificate.extensions
        if isinstance(extension.value, x509.SubjectAlternativeName)
        for name in extension.value.get_values_for_type(x509.DNSName)
    )
