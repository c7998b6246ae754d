"""A signal to stop is obeyed whenever it comes. Each case sends it at the worst moment."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.certificates import files_of, mount, new_authority, new_pair
from tests.support.paths import ROOT
from upgradegate._gates.config.settings import ServerSettings
from upgradegate._server.http.server import GunicornApp
from upgradegate._server.tls.reloading import ReloadingContext

pytestmark = pytest.mark.slow


def while_booting(address):
    os.kill(os.getppid(), signal.SIGQUIT)
    time.sleep(0.5)


def while_starting_a_thread(address):
    start = threading.Thread.start

    def start_and_be_told_to_quit(thread):
        start(thread)
        os.kill(os.getppid(), signal.SIGQUIT)
        time.sleep(0.5)

    threading.Thread.start = start_and_be_told_to_quit
    socket.create_connection(address).close()


@pytest.mark.parametrize("moment", [while_booting, while_starting_a_thread])
def test_sigquit_does_not_wait_for_the_graceful_timeout(tmp_path, moment):
    authority = new_authority()
    mount(tmp_path, files_of(authority, new_pair(authority)))
    command = [sys.executable, "-m", __name__, moment.__name__, tmp_path]
    server = subprocess.Popen(command, cwd=ROOT, start_new_session=True)
    try:
        assert server.wait(timeout=60) == 0
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    address = listener.getsockname()
    GunicornApp(
        lambda *_: [],
        listener=listener,
        workers=1,
        tls=ReloadingContext(Path(sys.argv[2]), None),
        settings=ServerSettings(shutdown_delay_seconds=120),
        draining=threading.Event(),
        on_worker_start=lambda _number: globals()[sys.argv[1]](address),
    ).run()
