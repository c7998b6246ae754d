"""Putting the webhook together: policy, certificate, metrics, app and server."""

import socket
import threading
from collections.abc import Callable
from pathlib import Path

from upgradegate._gates.config.settings import ServerSettings

# Imported before the workers fork, or each would import jsonschema during its first overlay denial.
from upgradegate._schema.write.openapi import dialect  # noqa: F401
from upgradegate._server.admission.policy import Policy
from upgradegate._server.admission.review import Request
from upgradegate._server.admission.verdict import Verdict
from upgradegate._server.http.app import create_app
from upgradegate._server.http.metrics import Metrics
from upgradegate._server.http.server import GunicornApp
from upgradegate._server.tls.reloading import ReloadingContext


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
