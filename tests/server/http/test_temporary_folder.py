"""The server needs no temporary folder."""

import os
import shutil
import signal
import subprocess

import pytest

from tests.server.http.reviews import review_on_new_connection
from tests.support.certificates import DAY, files_of, mount, new_authority, new_pair
from tests.support.waiting import eventually
from tests.support.webhook import Webhook

pytestmark = pytest.mark.slow

AUTHORITY = new_authority()
OWN_MOUNTS = ("unshare", "--map-root-user", "--mount")


@pytest.mark.parametrize("fault", ["deleted", "full"])
def test_reviews_rotation_new_workers_and_metrics_all_go_on(tmp_path, fault):
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    mount(tmp_path / "certs", files_of(AUTHORITY, new_pair(AUTHORITY)))
    webhook = Webhook(tmp_path)
    if fault == "full":
        if not shutil.which("unshare") or subprocess.run([*OWN_MOUNTS, "true"]).returncode:
            pytest.skip("needs a mount namespace")
        script = 'mount -t tmpfs -o size=1m tmpfs "$TMPDIR" && exec "$@"'
        webhook.command = [*OWN_MOUNTS, "sh", "-c", script, "sh", *webhook.command]
    webhook.start(env={**os.environ, "TMPDIR": temporary})
    try:
        if fault == "full":
            filler = f"/proc/{webhook.process.pid}/root{temporary}/filler"
            with pytest.raises(OSError, match="No space"), open(filler, "wb") as file:  # noqa: PTH123
                file.write(bytes(2 * 2**20))
        else:
            shutil.rmtree(temporary)
        review_on_new_connection(webhook)
        renewed = new_pair(AUTHORITY, lifetime=60 * DAY)
        mount(webhook.cert_dir, files_of(AUTHORITY, renewed))
        [worker] = webhook.worker_ids()
        os.kill(worker, signal.SIGKILL)
        eventually(lambda: set(webhook.worker_ids()) - {worker})
        review_on_new_connection(webhook)
        webhook.http.clear()
        assert webhook.metric("upgradegate_decisions_total") == 2
        expiry = webhook.metric("upgradegate_certificate_expiry_timestamp_seconds")
        assert expiry == renewed.expiry.timestamp()
    finally:
        webhook.stop()
