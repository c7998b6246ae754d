"""`upgradegate reconcile`."""

import logging
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from threading import Event, Thread

import click
from prometheus_client import CollectorRegistry

from upgradegate._commands.listening import listen, parse_bind
from upgradegate._commands.options import EXISTING_FILE, context_option, kubeconfig_option
from upgradegate._gates import load_config
from upgradegate._kube.client import connect_like_kubectl
from upgradegate._kube.memory import MIB
from upgradegate._server.admission import migration
from upgradegate._server.cluster import LiveLookup
from upgradegate._server.http.health import serve_health
from upgradegate._server.logs import configure_logs
from upgradegate._server.reconcile import (
    CONFIGURATIONS,
    DEPLOYERS,
    Backfill,
    GroupKeeper,
    Resumer,
    RolloutGauges,
    keep_certificates,
    watch_for_new_entries,
)

_log = logging.getLogger(__name__)
_MOST_SURVEY_BYTES = 96 * MIB


@click.command()
@click.option("--bind", metavar="HOST:PORT", help="Serve /healthz and /metrics here, over HTTP.")
@click.option(
    "--config", "config_file", type=EXISTING_FILE, help="The config file that `serve` is given."
)
@kubeconfig_option
@context_option
def reconcile(
    bind: str | None, config_file: Path | None, kubeconfig: Path | None, context: str | None
) -> None:
    """Release held objects, renew certificates, and do what else an admission call cannot.

    It also times soaks, gives migrated OLM revisions their status, and resumes Flux and Argo CD.
    Several copies can run at once, with no leader election.
    """
    configure_logs()
    client = connect_like_kubectl(kubeconfig, context)
    config = load_config(config_file, client.namespace)
    stop, registry = Event(), CollectorRegistry()
    backfill = Backfill(client, registry, stop)
    loops: list[Callable[[], None]] = [backfill.write]
    loops += (partial(backfill.watch, plural) for plural in migration.PLURALS.values())
    if certificates := config.settings.certificates:
        loops.append(partial(keep_certificates, client, certificates, stop))
        loops += (
            partial(watch_for_new_entries, client, certificates, plural, name, stop)
            for plural in CONFIGURATIONS
            for name in certificates.webhook_configurations
        )
    lookup = LiveLookup(client, _MOST_SURVEY_BYTES)
    loops += GroupKeeper(client, lookup, config, stop).loops()
    for deployer in DEPLOYERS if config.settings.resume_deployers else ():
        resumer = Resumer(deployer, client, config.gates, lookup)
        loops += partial(resumer.watch, stop), partial(resumer.keep_resuming, stop)
    if bind and (pause := config.settings.survey_seconds):
        gauges = RolloutGauges(config.gates, lookup)
        registry.register(gauges)
        loops.append(partial(gauges.keep_current, pause, stop))
    if bind:
        loops.append(partial(serve_health, listen(*parse_bind(bind)), registry))
    _run_until_signalled(loops, stop)


def _run_until_signalled(loops: list[Callable[[], None]], stop: Event) -> None:
    """Run each loop in a thread until a signal or a crash. No loop has anything to drain."""

    def run(loop: Callable[[], None]) -> None:
        try:
            loop()
        except Exception:
            _log.exception("crashed")
            stop.set()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for loop in loops:
            Thread(target=run, args=(loop,), daemon=True).start()
        _log.info("started")
        stop.wait()
        sys.exit(1)
    except KeyboardInterrupt:
        stop.set()
        _log.info("stopped")
