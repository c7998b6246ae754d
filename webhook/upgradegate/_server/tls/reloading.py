"""A server's TLS context, which follows its files and keeps the last good pair."""

import hashlib
import logging
import secrets
import ssl
import threading
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from upgradegate._kube.memory_files import SharedBytes, path_to
from upgradegate._server.tls.certificates import (
    CertificateError,
    Pair,
    bundle_pem,
    read_certificates,
)
from upgradegate._server.tls.folder import CHAIN_FILE, KEY_FILE

_log = logging.getLogger(__name__)


class Served(NamedTuple):
    context: ssl.SSLContext
    expiry: datetime


class ReloadingContext:
    """The TLS context for a folder's current certificate.

    Create it before forking. Raises CertificateError if the first files are unusable.
    The last good pair is copied to shared memory and served from there, so that every process has
    it, even one that was idle or not yet forked when it changed. The copy's key is encrypted,
    because outside Linux that memory is a file.
    """

    def __init__(self, folder: Path, client_ca_file: Path | None) -> None:
        self._folder = folder
        self._client_ca_file = client_ca_file
        self._copy = SharedBytes()
        self._password = secrets.token_hex().encode()
        self._lock = threading.Lock()
        self._failures: list[str] = []
        self._client_cas = self._loaded = b""
        self._steps = (self._copy_new_pair, self._read_client_cas, self._load_changes)
        for step in self._steps:
            step()

    def current(self) -> Served:
        """Return the context to serve, after loading any change. Call it for every connection."""
        with self._lock:
            failures = []
            for step in self._steps:
                try:
                    step()
                except (CertificateError, OSError) as error:
                    failures.append(str(error))
            for cause in set(failures).difference(self._failures):
                _log.error("keeping the last good certificate", extra={"cause": cause})
            self._failures = failures
            return self._served

    def _copy_new_pair(self) -> None:
        chain_pem, key_pem = _read(self._folder / CHAIN_FILE), _read(self._folder / KEY_FILE)
        heading = f"Copy of {hashlib.sha256(chain_pem + key_pem).hexdigest()}\n".encode()
        last_good = self._copy.read()
        if last_good.startswith(heading):
            return
        try:
            pair = Pair.from_pem(chain_pem, key_pem)
            if last_good and pair.expiry < datetime.now(UTC):
                raise CertificateError(f"the certificate expired on {pair.expiry:%Y-%m-%d}")
            draft = heading + pair.chain_pem() + pair.key_pem(self._password)
            self._context_for(draft)  # OpenSSL refuses more, such as a short key.
        except (CertificateError, ssl.SSLError) as error:
            cause = f"{self._folder}: cannot use {CHAIN_FILE} with {KEY_FILE}: {error}"
            raise CertificateError(cause) from error
        self._copy.write(draft)
        level = logging.INFO if pair.expiry > datetime.now(UTC) else logging.ERROR
        _log.log(level, "loaded a certificate", extra={"expiry": pair.expiry})

    def _read_client_cas(self) -> None:
        if self._client_ca_file:
            pem = _read(self._client_ca_file)
            try:
                self._client_cas = bundle_pem(read_certificates(pem))
            except CertificateError as error:
                raise CertificateError(f"{self._client_ca_file}: {error}") from error

    def _load_changes(self) -> None:
        copy = self._copy.read()
        if copy + self._client_cas == self._loaded:
            return
        context = self._context_for(copy)
        if self._client_cas:
            context.load_verify_locations(cadata=self._client_cas.decode())
            # Probes have no certificate. The routes that need one ask for it.
            context.verify_mode = ssl.CERT_OPTIONAL
        self._served = Served(context, read_certificates(copy)[0].not_valid_after_utc)
        self._loaded = copy + self._client_cas

    def _context_for(self, pem: bytes) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        with path_to(pem) as chain_file, path_to(pem) as key_file:
            context.load_cert_chain(chain_file, key_file, self._password)
        return context


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise CertificateError(f"{file}: {error.strerror}") from error
