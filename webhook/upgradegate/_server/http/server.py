"""Running a WSGI app on gunicorn, with the settings that a webhook needs."""

import ctypes
import gc
import itertools
import os
import socket
import threading
from collections.abc import Callable
from typing import Any
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger
from gunicorn.http import wsgi
from gunicorn.workers import base
from gunicorn.workers.workertmp import WorkerTmp

from upgradegate._gates.config.settings import ServerSettings
from upgradegate._kube.memory import MIB
from upgradegate._kube.memory_files import memory_file
from upgradegate._kube.signals import deferred
from upgradegate._server.http.worker import DRAIN_SECONDS, STOP_SIGNALS, OneWriteResponse, Worker
from upgradegate._server.tls.reloading import ReloadingContext

# For each worker. It stays below the usual limit of 1,024 open files.
MAX_CONNECTIONS = 512
# Options of mallopt(3).
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


class _RootLogger(Logger):  # type: ignore[misc]
    """Leaves the format and the destination of gunicorn's records to the root logger."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


class _Heartbeat(WorkerTmp):  # type: ignore[misc]
    """gunicorn's own is in the temporary folder, so without that it could replace no worker."""

    def __init__(self, cfg: Any) -> None:
        self._tmp = memory_file()


class _Arbiter(Arbiter):  # type: ignore[misc]
    def spawn_worker(self) -> object:
        """Until a worker has set its own handlers, those that it inherits would lose a signal."""
        with deferred(*STOP_SIGNALS):
            return super().spawn_worker()


class GunicornApp(BaseApplication):  # type: ignore[misc]
    """`run` forks the workers, and ends in SystemExit in each process."""

    def __init__(
        self,
        app: WSGIApplication,
        *,
        listener: socket.socket,
        workers: int,
        tls: ReloadingContext,
        settings: ServerSettings,
        draining: threading.Event,
        on_worker_start: Callable[[int], None],
    ) -> None:
        self.settings = settings
        self.draining = draining
        self._app = app
        self._options = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": Worker,
            "worker_connections": MAX_CONNECTIONS,
            "keepalive": settings.idle_timeout_seconds,
            # A worker ends its own drain. This is for one that hangs.
            "graceful_timeout": round(settings.shutdown_delay_seconds) + DRAIN_SECONDS + 5,
            # This only turns TLS on. The hook supplies the certificate.
            "certfile": os.devnull,
            "ssl_context": lambda _config, _default: tls.current().context,
            "pre_fork": _number_worker,
            "post_fork": lambda _arbiter, worker: on_worker_start(worker.number),
            "control_socket_disable": True,
            "forwarded_allow_ips": "",
            "logger_class": _RootLogger,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        return self._app

    def run(self) -> None:
        base.WorkerTmp = _Heartbeat
        wsgi.Response = OneWriteResponse
        _give_back_freed_memory()
        # Otherwise a worker's garbage collection would copy every memory page that they share.
        gc.freeze()
        _Arbiter(self).run()


def _number_worker(arbiter: Any, worker: Worker) -> None:
    """Give it the lowest number that no living worker has."""
    taken = {other.number for other in arbiter.WORKERS.values()}
    worker.number = next(number for number in itertools.count() if number not in taken)


def _give_back_freed_memory() -> None:
    """By default glibc has up to eight heaps a core, and each keeps what large reviews took."""
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_M_ARENA_MAX, 1)
        set_option(_M_MMAP_THRESHOLD, MIB)
        set_option(_M_TRIM_THRESHOLD, 2 * MIB)
