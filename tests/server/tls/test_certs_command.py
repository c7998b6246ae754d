import ipaddress
import stat

import pytest
from click.testing import CliRunner
from cryptography import x509
from cryptography.x509.verification import PolicyBuilder, Store

from upgradegate._commands.main import main
from upgradegate._server.tls.certificates import Pair, read_certificates


def certs(folder, *hosts):
    return CliRunner().invoke(main, ["certs", f"--out={folder}", *(f"--host={h}" for h in hosts)])


def read_pair(folder):
    return Pair.from_pem((folder / "tls.crt").read_bytes(), (folder / "tls.key").read_bytes())


def test_writes_three_files_and_a_key_that_only_its_owner_reads(tmp_path):
    folder = tmp_path / "new" / "folder"
    assert certs(folder).exit_code == 0
    assert sorted(file.name for file in folder.iterdir()) == ["ca.crt", "tls.crt", "tls.key"]
    assert stat.S_IMODE((folder / "tls.key").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("hosts", "name"),
    [
        ((), x509.DNSName("localhost")),
        ((), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))),
        ((), x509.IPAddress(ipaddress.ip_address("::1"))),
        (("a.example", "Gate.Example.SVC"), x509.DNSName("gate.example.svc")),
        (("*.apps.example",), x509.DNSName("gate.apps.example")),
        (("a" * 63 + ".long.example",), x509.DNSName("a" * 63 + ".long.example")),
    ],
)
def test_passes_the_web_pki_profile_for_each_host(tmp_path, hosts, name):
    certs(tmp_path, *hosts)
    store = Store(read_certificates((tmp_path / "ca.crt").read_bytes()))
    verifier = PolicyBuilder().store(store).build_server_verifier(name)
    assert len(verifier.verify(read_pair(tmp_path).certificate, [])) == 2


def test_both_certificates_carry_key_identifiers(tmp_path):
    certs(tmp_path)
    [authority] = read_certificates((tmp_path / "ca.crt").read_bytes())
    signer = authority.extensions.get_extension_for_class(x509.SubjectKeyIdentifier).value.digest
    for certificate in (authority, read_pair(tmp_path).certificate):
        find = certificate.extensions.get_extension_for_class
        assert find(x509.AuthorityKeyIdentifier).value.key_identifier == signer
        assert find(x509.SubjectKeyIdentifier).value.digest


@pytest.mark.parametrize("name", ["ca.crt", "tls.crt", "tls.key"])
def test_replaces_nothing(tmp_path, name):
    (tmp_path / name).write_text("mine")
    result = certs(tmp_path)
    assert result.exit_code == 2
    assert f"will not replace {name}" in result.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: "mine"}


def test_does_not_write_through_a_dangling_link(tmp_path):
    (tmp_path / "tls.key").symlink_to("elsewhere")
    assert certs(tmp_path).exit_code == 2
    assert [file.name for file in tmp_path.iterdir()] == ["tls.key"]


@pytest.mark.parametrize(
    "host", ["", "a b", "https://a.example", "a.example:443", "bücher.example", "a..b", "a" * 64]
)
def test_a_bad_host_is_named_and_nothing_is_written(tmp_path, host):
    result = certs(tmp_path / "out", "good.example", host)
    assert result.exit_code == 2
    assert f"{host!r} is not an IP address" in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    result = certs(tmp_path / "file" / "out")
    assert result.exit_code == 2
    assert "file/out: cannot write a certificate: Not a directory" in result.stderr
