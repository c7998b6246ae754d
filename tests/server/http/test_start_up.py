import os
import re
import signal
import socket
import subprocess
import sys

import pytest

from tests.server.http.reviews import DENIED, assert_denied
from tests.support.certificates import files_of, mount, new_authority, new_pair
from tests.support.webhook import Webhook

pytestmark = pytest.mark.slow


def failure_of(folder, *flags):
    command = [sys.executable, "-m", "upgradegate", "serve", "--bind=127.0.0.1:0", *flags]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert "Traceback" not in result.stderr
    return result.stderr


def test_makes_a_certificate_in_certs_and_keeps_it(tmp_path):
    webhook = Webhook(tmp_path)
    webhook.command.remove(f"--cert-dir={webhook.cert_dir}")
    made = []
    for _ in range(2):
        webhook.start(cwd=tmp_path)
        webhook.stop()
        made.append((tmp_path / "certs" / "tls.crt").read_bytes())
    assert made[0] == made[1]


def test_writes_no_file(tmp_path):
    home, temporary = tmp_path / "home", tmp_path / "tmp"
    home.mkdir()
    temporary.mkdir()
    webhook = Webhook(tmp_path, workers=2)
    webhook.start(cwd=home, env={"PATH": os.defpath, "HOME": home, "TMPDIR": temporary})
    try:
        assert_denied(webhook.review(DENIED))
        assert list(home.iterdir()) == []
        assert list(temporary.iterdir()) == []
        webhook.process.send_signal(signal.SIGTERM)
        assert webhook.process.wait(timeout=60) == 0
    finally:
        webhook.stop()
    assert {line["level"] for line in webhook.logs()} == {"info"}


@pytest.mark.parametrize("bind", ["8443", "127.0.0.1:http", "https://127.0.0.1:1", "[::1]:70000"])
def test_a_bad_address_is_named(tmp_path, bind):
    assert f"{bind!r} is not HOST:PORT" in failure_of(tmp_path, f"--bind={bind}")


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        bind = f"--bind=127.0.0.1:{taken.getsockname()[1]}"
        assert "Address already in use" in failure_of(tmp_path, bind)


def test_half_a_pair_is_named_and_kept(tmp_path):
    (tmp_path / "tls.key").write_text("mine")
    assert "tls.crt: No such file" in failure_of(tmp_path, "--cert-dir=.")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"tls.key": "mine"}


def test_a_mismatched_pair_is_named(tmp_path):
    authority = new_authority()
    mount(
        tmp_path / "certs",
        files_of(authority, new_pair(authority)) | {"tls.key": authority.key_pem()},
    )
    assert "the key does not belong" in failure_of(tmp_path)


def test_a_bad_config_is_named_with_its_line(tmp_path):
    (tmp_path / "config.yaml").write_text(
        "apiVersion: upgradegate/v1\nkind: Config\nserver:\n  clientCAFile: ca.crt\n"
    )
    message = failure_of(tmp_path, "--config=config.yaml")
    assert 'config.yaml:4:3: unknown key "clientCAFile"; did you mean "clientCaFile"?' in message


def test_client_names_without_a_ca_do_not_pass_for_protection(tmp_path):
    (tmp_path / "config.yaml").write_text(
        "apiVersion: upgradegate/v1\nkind: Config\nserver: {clientNames: [kube-apiserver]}\n"
    )
    message = failure_of(tmp_path, "--config=config.yaml")
    assert re.search(r"config.yaml:\d+:\d+: server.clientNames needs server.clientCaFile", message)
