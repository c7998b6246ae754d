"""Running the webhook on gunicorn."""

import ctypes
import gc
import itertools
import os
import socket
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.glogging import Logger
from gunicorn.workers import base
from gunicorn.workers.workertmp import WorkerTmp

from upgradegate._gates import ServerSettings
from upgradegate._kube.memory import MIB
from upgradegate._kube.memory_files import memory_file
from upgradegate._kube.signals import deferred

# Imported before the workers fork, or each would import jsonschema during its first overlay denial.
from upgradegate._server.admission import Policy, Request, Verdict
from upgradegate._server.http.app import create_app
from upgradegate._server.http.metrics import Metrics
from upgradegate._server.http.worker import DRAIN_SECONDS, STOP_SIGNALS, Worker
from upgradegate._server.tls import ReloadingContext

# For each worker. It stays below the usual limit of 1,024 open files.
MAX_CONNECTIONS = 512
# Options of mallopt(3).
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def run_webhook(
    policy: Policy,
    settings: ServerSettings,
    *,
    listener: socket.socket,
    workers: int,
    cert_dir: Path,
    client_ca_file: Path | None,
    record: Callable[[Request, Verdict], None] | None,
) -> None:
    """Serve until told to stop. Raises CertificateError before it serves anything."""
    tls = ReloadingContext(cert_dir, client_ca_file)
    metrics = Metrics(policy.rule_names, policy.group_names, lambda: tls.current().expiry)
    draining = threading.Event()
    GunicornApp(
        create_app(policy, settings, metrics, draining, record),
        listener=listener,
        workers=workers,
        tls=tls,
        settings=settings,
        draining=draining,
        on_worker_start=metrics.counts.use_row,
    ).run()


class _RootLogger(Logger):  # type: ignore[misc]
    """Leaves the format and the destination of gunicorn's records to the root logger."""

    def setup(self, cfg: Any) -> None:
        super().setup(cfg)
        self.error_log.handlers.clear()
        self.error_log.propagate = True


class _Heartbeat(WorkerTmp):  # type: ignore[misc]
    """A worker's heartbeat file, kept in memory so that it needs no temporary folder."""

    def __init__(self, cfg: Any) -> None:
        self._tmp = memory_file()


class _Arbiter(Arbiter):  # type: ignore[misc]
    def spawn_worker(self) -> object:
        """Fork with the stop signals blocked, as the inherited handlers would lose one."""
        with deferred(*STOP_SIGNALS):
            return super().spawn_worker()


class GunicornApp(BaseApplication):  # type: ignore[misc]
    """gunicorn around a WSGI app. `run` forks, and ends in SystemExit in each process."""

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
        _give_back_freed_memory()
        # Otherwise a worker's garbage collection would copy every memory page that they share.
        gc.freeze()
        _Arbiter(self).run()


def _number_worker(arbiter: Any, worker: Worker) -> None:
    """Give a new worker the lowest number that no living worker has."""
    taken = {other.number for other in arbiter.WORKERS.values()}
    worker.number = next(number for number in itertools.count() if number not in taken)


def _give_back_freed_memory() -> None:
    """Make glibc return freed memory. By default each of its many heaps keeps what it took."""
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_M_ARENA_MAX, 1)
        set_option(_M_MMAP_THRESHOLD, MIB)
        set_option(_M_TRIM_THRESHOLD, 2 * MIB)
