"""Issuing, reading, renewing and reloading certificates, with no server and no cluster."""

from upgradegate._server.tls.certificates import (
    CertificateError,
    Pair,
    bundle_pem,
    read_certificates,
)
from upgradegate._server.tls.folder import (
    CHAIN_FILE,
    KEY_FILE,
    LOOPBACK_HOSTS,
    has_pair,
    write_local_certificate,
)
from upgradegate._server.tls.reloading import ReloadingContext
from upgradegate._server.tls.renewal import Renewal, Terms, plan_renewal
from upgradegate._server.tls.stored import read_bundle, read_stored, write_stored
