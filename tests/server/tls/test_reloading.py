import pytest

from tests.support.certificates import DAY, files_of, mount, new_authority, new_pair
from upgradegate._server.tls.certificates import CertificateError
from upgradegate._server.tls.reloading import ReloadingContext

AUTHORITY = new_authority()
FIRST, SECOND = new_pair(AUTHORITY), new_pair(AUTHORITY, lifetime=60 * DAY)
EXPIRED = new_pair(AUTHORITY, age=5 * DAY, lifetime=DAY)
BROKEN = {
    "does not belong": {"tls.key": FIRST.key_pem()},
    "expected a certificate in PEM": {"tls.crt": SECOND.chain_pem()[:300]},
    "expected a private key in PEM": {"tls.key": b""},
    "the key is encrypted": {"tls.key": SECOND.key_pem(b"password")},
}


def overwrite(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content)


def rename(folder, files):
    for name, content in files.items():
        (folder / "next").write_bytes(content)
        (folder / "next").replace(folder / name)


@pytest.fixture
def folder(tmp_path):
    mount(tmp_path / "certs", files_of(AUTHORITY, FIRST))
    return tmp_path / "certs"


@pytest.fixture
def tls(folder):
    return ReloadingContext(folder, None)


def test_the_context_is_built_once(tls):
    assert tls.current().context is tls.current().context


@pytest.mark.parametrize("change", [mount, overwrite, rename])
def test_follows_the_files_there_and_back(tls, folder, change):
    for pair in (SECOND, FIRST):
        change(folder, files_of(AUTHORITY, pair))
        assert tls.current().expiry == pair.expiry


@pytest.mark.parametrize(
    ("cause", "damage"), [*BROKEN.items(), ("expired on", files_of(AUTHORITY, EXPIRED))]
)
def test_keeps_the_last_good_pair_and_says_why_once(tls, folder, caplog, cause, damage):
    mount(folder, files_of(AUTHORITY, SECOND) | damage)
    assert [tls.current().expiry for _ in range(3)] == [FIRST.expiry] * 3
    [complaint] = [record for record in caplog.records if record.levelname == "ERROR"]
    assert cause in complaint.cause
    mount(folder, files_of(AUTHORITY, SECOND))
    assert tls.current().expiry == SECOND.expiry


def test_keeps_the_last_good_pair_when_the_files_go(tls, folder):
    (folder / "tls.key").unlink()
    assert tls.current().expiry == FIRST.expiry


@pytest.mark.parametrize(("cause", "damage"), BROKEN.items())
def test_broken_files_are_an_error_at_the_start(folder, cause, damage):
    mount(folder, files_of(AUTHORITY, SECOND) | damage)
    with pytest.raises(CertificateError, match=cause):
        ReloadingContext(folder, None)


def test_files_with_a_bom_and_crlf_are_read(tls, folder):
    files = files_of(AUTHORITY, SECOND).items()
    mount(folder, {name: b"\xef\xbb\xbf" + pem.replace(b"\n", b"\r\n") for name, pem in files})
    assert tls.current().expiry == SECOND.expiry


def test_the_shared_copy_holds_no_readable_key(tls):
    copy = tls._copy.read().decode()
    assert "BEGIN ENCRYPTED PRIVATE KEY" in copy
    assert "BEGIN PRIVATE KEY" not in copy


def test_a_broken_client_ca_file_keeps_the_last_good_one(folder):
    tls = ReloadingContext(folder, folder / "ca.crt")
    mount(folder, files_of(AUTHORITY, SECOND) | {"ca.crt": b"garbage"})
    assert tls.current().expiry == SECOND.expiry
    assert len(tls.current().context.get_ca_certs()) == 1
    both = AUTHORITY.chain_pem() + new_authority().chain_pem()
    mount(folder, files_of(AUTHORITY, SECOND) | {"ca.crt": both})
    assert len(tls.current().context.get_ca_certs()) == 2
