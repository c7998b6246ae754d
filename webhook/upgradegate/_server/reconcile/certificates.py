"""Keeping a self-managed certificate: its Secret, and the caBundle of every webhook."""

import logging
import threading
from base64 import b64decode, b64encode
from datetime import UTC, datetime, timedelta
from http import HTTPStatus

from upgradegate._gates import CertificateSettings
from upgradegate._kube.client import ApiError, Client, resource_path
from upgradegate._kube.objects import JsonObject
from upgradegate._server.reconcile.watching import list_and_watch
from upgradegate._server.tls import (
    CertificateError,
    Renewal,
    Terms,
    bundle_pem,
    plan_renewal,
    read_bundle,
    read_stored,
    write_stored,
)

_log = logging.getLogger(__name__)
_GROUP = "admissionregistration.k8s.io"
CONFIGURATIONS = ("validatingwebhookconfigurations", "mutatingwebhookconfigurations")
_CHECK_SECONDS = 5.0


def keep_certificates(client: Client, settings: CertificateSettings, stop: threading.Event) -> None:
    """Renew and publish until `stop` is set. Rivals are safe: each write names what it read."""
    pause = min(_CHECK_SECONDS, settings.overlap_seconds / 4, settings.lifetime_seconds / 10)
    while not stop.is_set():
        _check_and_log(client, settings)
        stop.wait(pause)


def watch_for_new_entries(
    client: Client, settings: CertificateSettings, plural: str, name: str, stop: threading.Event
) -> None:
    """Check at once when a webhook entry lacks its caBundle, as calls to it fail until then."""

    def on_event(event: JsonObject) -> None:
        entries = event["object"].get("webhooks", ())
        bundles = {entry["clientConfig"].get("caBundle") for entry in entries}
        # They differ when a rollback restores a copy from before the CA changed.
        if None in bundles or len(bundles) > 1:
            _check_and_log(client, settings)

    # A watch from version 0 starts with the object as it is, so it needs no right to list.
    path = resource_path(_GROUP, "v1", plural)
    list_and_watch(client, path, stop, relist=lambda: "0", on_event=on_event, name=name)


def _check_and_log(client: Client, settings: CertificateSettings) -> None:
    secret = f"{settings.namespace}/{settings.secret}"
    try:
        check_certificates(client, settings, datetime.now(UTC))
    except (ApiError, CertificateError) as error:
        lost_a_race = isinstance(error, ApiError) and error.status == HTTPStatus.CONFLICT
        if not lost_a_race:
            _log.error("cannot keep the certificate", extra={"secret": secret, "cause": error})
    except Exception:
        _log.exception("cannot keep the certificate", extra={"secret": secret})


def check_certificates(client: Client, settings: CertificateSettings, now: datetime) -> None:
    # Read before the Secret, so that a bundle from a stale Secret can never replace a newer one.
    configurations = _read_configurations(client, settings)
    published = [
        read_bundle(b64decode(webhook["clientConfig"].get("caBundle", "")))
        for configuration in configurations.values()
        for webhook in configuration.get("webhooks", ())
    ]
    secret = client.find(resource_path("", "v1", "secrets", settings.namespace, settings.secret))
    data = {name: b64decode(value) for name, value in (secret or {}).get("data", {}).items()}
    terms = Terms(
        hosts=settings.hosts,
        lifetime=timedelta(seconds=settings.lifetime_seconds),
        ca_lifetime=timedelta(seconds=settings.ca_lifetime_seconds),
        overlap=timedelta(seconds=settings.overlap_seconds),
    )
    plan = plan_renewal(read_stored(data), published, terms, now)
    _store(client, settings, secret, plan)
    for path, configuration in configurations.items():
        _publish(client, path, configuration, plan)


def _read_configurations(client: Client, settings: CertificateSettings) -> dict[str, JsonObject]:
    paths = [
        resource_path(_GROUP, "v1", plural, name=name)
        for plural in CONFIGURATIONS
        for name in settings.webhook_configurations
    ]
    return {path: found for path in paths if (found := client.find(path))}


def _store(
    client: Client, settings: CertificateSettings, secret: JsonObject | None, plan: Renewal
) -> None:
    data = {name: b64encode(content).decode() for name, content in write_stored(plan).items()}
    if secret is None:
        metadata = {
            "name": settings.secret,
            "labels": {"app.kubernetes.io/managed-by": "upgradegate"},
        }
        path = resource_path("", "v1", "secrets", settings.namespace)
        client.create(path, {"metadata": metadata, "type": "kubernetes.io/tls", "data": data})
    elif data.items() <= secret.get("data", {}).items():
        return
    else:
        path = resource_path("", "v1", "secrets", settings.namespace, settings.secret)
        client.replace(path, secret | {"data": secret.get("data", {}) | data})
    fields = {"expiry": plan.serving.expiry, "trustedCAs": len(plan.trusted)}
    _log.info("stored the certificate", extra=fields)


def _publish(client: Client, path: str, configuration: JsonObject, plan: Renewal) -> None:
    """Patch the caBundles alone. An apply would share each webhook with Helm, and block it."""
    bundle = b64encode(bundle_pem(plan.trusted)).decode()
    changes = [
        {"op": "add", "path": f"/webhooks/{index}/clientConfig/caBundle", "value": bundle}
        for index, webhook in enumerate(configuration.get("webhooks", ()))
        if webhook["clientConfig"].get("caBundle") != bundle
    ]
    if changes:
        version = configuration["metadata"]["resourceVersion"]
        guard = {"op": "replace", "path": "/metadata/resourceVersion", "value": version}
        client.patch(path, [guard, *changes])
        _log.info("published the CA bundle", extra={"to": path, "trustedCAs": len(plan.trusted)})
