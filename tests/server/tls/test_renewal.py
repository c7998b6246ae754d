"""Plans, made on a simulated clock and passed through the Secret's format each time."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from hypothesis import given, settings
from hypothesis import strategies as st

from upgradegate._server.tls.certificates import CertificateError, create_authority, issue
from upgradegate._server.tls.renewal import Terms, plan_renewal
from upgradegate._server.tls.stored import read_stored, write_stored

START = datetime(2030, 1, 1, tzinfo=UTC)
HOUR = timedelta(hours=1)
TERMS = Terms(["gate.example.svc"], lifetime=30 * HOUR, ca_lifetime=90 * HOUR, overlap=4 * HOUR)


def renew(data, published, hours, terms=TERMS):
    return plan_renewal(read_stored(data), published, terms, START + hours * HOUR)


def verifies(serving, bundle, now):
    issuers = [ca for ca in bundle if ca.subject == serving.certificate.issuer]
    return now < serving.expiry and any(now < ca.not_valid_after_utc for ca in issuers)


@pytest.fixture
def first():
    return renew({}, [()], 0)


def test_nothing_changes_until_a_third_of_the_life_is_left(first):
    data = write_stored(first)
    assert write_stored(renew(data, [first.trusted], 19)) == data
    renewed = renew(data, [first.trusted], 20)
    assert renewed.serving.expiry == START + 50 * HOUR
    assert renewed.serving.key_pem() != first.serving.key_pem()
    assert renewed.trusted == first.trusted


@pytest.mark.slow
@settings(max_examples=15)
@given(apiserver_lag=st.integers(0, 4), replica_lag=st.integers(0, 4))
def test_no_lag_within_the_overlap_breaks_a_call(apiserver_lag, replica_lag):
    plans = [renew({}, [()], 0)]
    for hour in range(1, 200):
        plans.append(renew(write_stored(plans[-1]), [plans[-1].trusted], hour))
        serving = plans[max(hour - replica_lag, 0)].serving
        bundle = plans[max(hour - apiserver_lag, 0)].trusted
        assert verifies(serving, bundle, START + hour * HOUR)
    assert len({plan.authority.certificate for plan in plans}) == 4
    assert max(len(plan.trusted) for plan in plans) == 2
    assert len(plans[-1].trusted) == 1


def test_a_new_ca_signs_nothing_until_every_webhook_has_trusted_it_for_an_overlap(first):
    plan = renew(write_stored(first) | {"ca.key": b""}, [first.trusted], 1)
    assert len(plan.trusted) == 2
    for hour, published in [(2, [first.trusted]), (9, [plan.trusted, first.trusted])]:
        plan = renew(write_stored(plan), published, hour)
        assert plan.serving.certificate == first.serving.certificate
    for hour in (10, 13):
        plan = renew(write_stored(plan), [plan.trusted], hour)
        assert plan.serving.certificate == first.serving.certificate
    plan = renew(write_stored(plan), [plan.trusted], 14)
    assert plan.serving.certificate.issuer == plan.authority.certificate.subject


def test_a_lost_secret_keeps_the_published_ca_for_an_overlap(first):
    plan = renew({}, [first.trusted], 1)
    assert verifies(first.serving, plan.trusted, START + HOUR)
    assert verifies(plan.serving, plan.trusted, START + HOUR)
    assert renew(write_stored(plan), [plan.trusted], 5).trusted == (plan.authority.certificate,)


def test_a_ca_that_someone_adds_to_a_webhook_is_not_adopted(first):
    stranger = create_authority(START, 90 * HOUR).certificate
    assert renew(write_stored(first), [(*first.trusted, stranger)], 1).trusted == first.trusted


def test_everything_is_replaced_at_once_after_it_has_expired(first):
    plan = renew(write_stored(first), [first.trusted], 500)
    assert len(plan.trusted) == 1
    assert verifies(plan.serving, plan.trusted, START + 500 * HOUR)


def test_new_hosts_get_a_new_certificate_from_the_same_ca(first):
    plan = renew(write_stored(first), [first.trusted], 1, replace(TERMS, hosts=["new.example"]))
    names = plan.serving.certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
    assert names.value.get_values_for_type(x509.DNSName) == ["new.example"]
    assert plan.trusted == first.trusted


@pytest.mark.parametrize("name", ["tls.crt", "tls.key", "ca.crt", "ca.key"])
def test_a_damaged_part_is_mended_and_what_is_being_served_stays_trusted(first, name):
    plan = renew(write_stored(first) | {name: b"garbage"}, [first.trusted], 1)
    assert verifies(plan.serving, plan.trusted, START + HOUR)
    assert verifies(first.serving, plan.trusted, START + HOUR)


@pytest.mark.parametrize(
    "state", [b"", b"[]", b'{"apiVersion": "upgradegate/v2", "kind": "CertificateState"}']
)
def test_a_secret_that_is_not_in_our_format_is_refused(first, state):
    with pytest.raises(CertificateError, match="left alone"):
        read_stored(write_stored(first) | {"state.json": state})


def test_the_released_format_is_read_and_written():
    old, new = create_authority(START, 90 * HOUR), create_authority(START, 90 * HOUR)
    serving = issue(old, TERMS.hosts, START, 30 * HOUR)
    state = {
        "apiVersion": "upgradegate/v1",
        "kind": "CertificateState",
        "trustedSince": "2030-01-01T01:00:00+00:00",
    }
    released = {
        "tls.crt": serving.chain_pem(),
        "tls.key": serving.key_pem(),
        "ca.crt": old.chain_pem() + new.chain_pem(),
        "ca.key": new.key_pem(),
        "state.json": json.dumps(state, separators=(",", ":")).encode(),
    }
    assert write_stored(renew(released, [(old.certificate, new.certificate)], 2)) == released
