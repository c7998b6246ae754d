"""`upgradegate serve`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

import click

from upgradegate._commands.listening import listen, parse_bind
from upgradegate._commands.options import EXISTING_FILE, context_option
from upgradegate._gates import Config, load_config
from upgradegate._kube.client import connect
from upgradegate._kube.memory import MIB
from upgradegate._server.admission import Policy
from upgradegate._server.http import run_webhook
from upgradegate._server.logs import configure_logs
from upgradegate._server.tls import (
    LOOPBACK_HOSTS,
    CertificateError,
    has_pair,
    write_local_certificate,
)

if TYPE_CHECKING:
    from upgradegate._kube.client import Client
    from upgradegate._server.cluster import EventRecorder

_log = logging.getLogger(__name__)
_MOST_LOOKUP_BYTES = 32 * MIB
_EVERY_ADDRESS = ("", "0.0.0.0", "::")


@click.command()
@click.option(
    "--bind",
    metavar="HOST:PORT",
    default="127.0.0.1:8443",
    show_default=True,
    help="Where to listen.",
)
@click.option(
    "--cert-dir",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    default="certs",
    show_default=True,
    help="The folder that holds tls.crt and tls.key. With neither, a local pair is made there.",
)
@click.option("--config", "config_file", type=EXISTING_FILE, help="Settings, gates and overlays.")
@click.option(
    "--kubeconfig",
    type=EXISTING_FILE,
    help="The cluster to read related objects from. In a pod, the default is its own.",
)
@context_option
@click.option(
    "--workers",
    metavar="N",
    type=click.IntRange(1, 64),
    default=2,
    show_default=True,
    help="The number of worker processes.",
)
def serve(
    bind: str,
    cert_dir: Path,
    config_file: Path | None,
    kubeconfig: Path | None,
    context: str | None,
    workers: int,
) -> None:
    """Serve the admission webhook over HTTPS.

    \b
    /validate, /mutate            Take admission.k8s.io/v1 reviews.
    /validate/without-permission  For a user who may not override.
    /mutate/holding               Also holds. Register it only together with
                                  the chart's entries that keep a hold.
    /healthz, /readyz, /metrics   Need no client certificate.

    On SIGTERM it turns unready, and goes on serving for server.shutdownDelaySeconds. Requests in
    flight then have 15 seconds to finish. No preStop hook is needed.

    \b
    Limit                                   Past it
    A body of 7 MiB or 250,000 JSON values  413
    JSON nested 1,024 deep                  400
    40 MiB of reviews in each worker        The next waits, and at last gets 503
    512 connections to each worker          The most idle one is closed
    32 MiB of objects in one lookup         The lookup fails

    Slow clients can delay bodies over 64 KiB, so on an untrusted network require a client
    certificate. Lookups by label are slow in a large namespace before Kubernetes 1.31, or with etcd
    before 3.4.31 or 3.5.13.
    """
    configure_logs()
    host, port = parse_bind(bind)
    client = connect(kubeconfig, context)
    config = load_config(config_file, client.namespace if client else "")
    settings = config.settings.server
    policy, events = _build_policy(config, client)
    client_ca_file = None
    if config_file and settings.client_ca_file:
        client_ca_file = config_file.parent / settings.client_ca_file
    listener = listen(host, port)
    try:
        if not has_pair(cert_dir):
            hosts = LOOPBACK_HOSTS if host in _EVERY_ADDRESS else (*LOOPBACK_HOSTS, host)
            write_local_certificate(cert_dir, hosts)
            _log.info("made a local certificate", extra={"folder": cert_dir})
        run_webhook(
            policy,
            settings,
            listener=listener,
            workers=workers,
            cert_dir=cert_dir,
            client_ca_file=client_ca_file,
            record=events.record if events else None,
        )
    except CertificateError as error:
        raise click.UsageError(str(error)) from error


def _build_policy(config: Config, client: "Client | None") -> "tuple[Policy, EventRecorder | None]":
    if client is None:
        _log.info("no cluster is configured, so objects are judged by their own status alone")
        return Policy(config, None), None
    # Imported late, like the kubernetes library behind it.
    from upgradegate._server.cluster import AccessReviews, EventRecorder, LeaseClaims, LiveLookup

    leases = config.settings.leases
    assert leases
    _log.info("keeping claims in Leases", extra={"namespace": leases.namespace})
    claims = LeaseClaims(client, leases)
    events = EventRecorder(client) if config.settings.record_events else None
    lookup = LiveLookup(client, _MOST_LOOKUP_BYTES)
    return Policy(config, lookup, claims, AccessReviews(client)), events
