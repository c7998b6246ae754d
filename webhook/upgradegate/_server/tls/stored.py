"""The data of the self-managed Secret. Every later release must be able to open it.

`tls.crt` and `tls.key` are served. `ca.crt` holds every trusted CA, and `ca.key` is the key of the
one that signs. `state.json` marks the Secret as ours, and times a change of CA.
"""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

import orjson

from upgradegate._server.tls.certificates import (
    CertificateError,
    Pair,
    bundle_pem,
    read_certificates,
)
from upgradegate._server.tls.folder import CA_FILE, CHAIN_FILE, KEY_FILE
from upgradegate._server.tls.renewal import Bundle, Found, Renewal

_CA_KEY_FILE = "ca.key"
_STATE_FILE = "state.json"
_HEADER = {"apiVersion": "upgradegate/v1", "kind": "CertificateState"}


def read_stored(data: Mapping[str, bytes]) -> Found:
    """Return the undamaged parts of a Secret's data. Raises CertificateError if it is not ours."""
    if not any(data.values()):
        return Found()
    trusted = read_bundle(data.get(CA_FILE, b""))
    signers = (_read_pair(bundle_pem([ca]), data.get(_CA_KEY_FILE, b"")) for ca in trusted)
    return Found(
        authority=next(filter(None, signers), None),
        serving=_read_pair(data.get(CHAIN_FILE, b""), data.get(KEY_FILE, b"")),
        trusted=trusted,
        trusted_since=_read_trusted_since(data.get(_STATE_FILE, b"")),
    )


def write_stored(plan: Renewal) -> dict[str, bytes]:
    return {
        CHAIN_FILE: plan.serving.chain_pem(),
        KEY_FILE: plan.serving.key_pem(),
        CA_FILE: bundle_pem(plan.trusted),
        _CA_KEY_FILE: plan.authority.key_pem(),
        _STATE_FILE: orjson.dumps({**_HEADER, "trustedSince": plan.trusted_since}),
    }


def read_bundle(pem: bytes) -> Bundle:
    """Return the certificates in PEM text, or none if it is damaged."""
    with suppress(CertificateError):
        return tuple(read_certificates(pem))
    return ()


def _read_pair(chain_pem: bytes, key_pem: bytes) -> Pair | None:
    with suppress(CertificateError):
        return Pair.from_pem(chain_pem, key_pem)
    return None


def _read_trusted_since(content: bytes) -> datetime | None:
    with suppress(ValueError, TypeError):
        state = orjson.loads(content)
        if isinstance(state, dict) and state.items() >= _HEADER.items():
            since = state.get("trustedSince")
            return datetime.fromisoformat(since).astimezone(UTC) if since else None
    raise CertificateError(
        f"it has no {_STATE_FILE} of {_HEADER['apiVersion']}, so it is someone else's or a newer "
        "release's, and is left alone; delete it, or name another Secret"
    )
