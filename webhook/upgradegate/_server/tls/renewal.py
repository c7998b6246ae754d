"""The next state of a self-managed certificate. A plan reads and writes nothing.

A new CA takes over in three steps, an overlap apart: it joins the trusted bundle; it signs the
serving certificate; the old CA leaves the bundle. So an apiserver or a replica may lag by up to
one overlap at any step, and no call fails.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from cryptography import x509
from cryptography.exceptions import InvalidSignature

from upgradegate._server.tls.certificates import (
    CLOCK_SKEW,
    Pair,
    alternative_names,
    create_authority,
    issue,
)

Bundle = tuple[x509.Certificate, ...]


@dataclass(frozen=True)
class Terms:
    hosts: Sequence[str]
    lifetime: timedelta
    ca_lifetime: timedelta
    overlap: timedelta


@dataclass(frozen=True)
class Found:
    """What could be read back. Any part may have been lost."""

    authority: Pair | None = None
    serving: Pair | None = None
    trusted: Bundle = ()
    # Since when every webhook has trusted `authority`, while it waits to take over.
    trusted_since: datetime | None = None


@dataclass(frozen=True)
class Renewal:
    authority: Pair
    serving: Pair
    trusted: Bundle
    trusted_since: datetime | None


def plan_renewal(found: Found, published: Sequence[Bundle], terms: Terms, now: datetime) -> Renewal:
    """Return the next state, which may be the one found. `published` is each entry's caBundle."""
    authority = found.authority
    if authority is None or _is_due(authority, now):
        authority = create_authority(now, terms.ca_lifetime)
    trusted = [*found.trusted, authority.certificate]
    if found.serving is None or not found.trusted:
        # The replicas may still serve a certificate that only the webhooks know the CA of.
        trusted += [ca for bundle in published for ca in bundle]
    trusted = [ca for ca in dict.fromkeys(trusted) if ca.not_valid_after_utc > now]

    serving = found.serving
    if serving is None or not _works(serving, trusted, terms, now):
        serving = issue(authority, terms.hosts, now, terms.lifetime)
    elif not _is_issued_by(serving, authority.certificate):
        if not all(authority.certificate in bundle for bundle in published):
            return Renewal(authority, serving, tuple(trusted), None)
        since = found.trusted_since or now
        if now < since + terms.overlap:
            return Renewal(authority, serving, tuple(trusted), since)
        serving = issue(authority, terms.hosts, now, terms.lifetime)
    elif _is_due(serving, now):
        serving = issue(authority, terms.hosts, now, terms.lifetime)
    elif now >= _issued_at(serving) + terms.overlap:
        trusted = [authority.certificate]
    return Renewal(authority, serving, tuple(trusted), None)


def _works(serving: Pair, trusted: list[x509.Certificate], terms: Terms, now: datetime) -> bool:
    names = alternative_names(terms.hosts)
    return (
        now < serving.expiry
        and any(extension.value == names for extension in serving.certificate.extensions)
        and any(_is_issued_by(serving, ca) for ca in trusted)
    )


def _is_due(pair: Pair, now: datetime) -> bool:
    """Whether only a third of its life is left. That outlasts a long outage of `reconcile`."""
    return now >= pair.expiry - (pair.expiry - _issued_at(pair)) / 3


def _issued_at(pair: Pair) -> datetime:
    return pair.certificate.not_valid_before_utc + CLOCK_SKEW


def _is_issued_by(serving: Pair, ca: x509.Certificate) -> bool:
    try:
        serving.certificate.verify_directly_issued_by(ca)
    except (ValueError, TypeError, InvalidSignature):
        return False
    return True
