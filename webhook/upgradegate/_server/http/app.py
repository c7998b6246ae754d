"""The webhook's Flask app: the review routes, the probes and the metrics."""

import logging
import re
import threading
import time
from collections.abc import Callable
from http import HTTPStatus

import flask
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from upgradegate._gates import ServerSettings
from upgradegate._kube.text import printable
from upgradegate._server.admission import BadReview, Policy, Request, Verdict, render_review
from upgradegate._server.http.intake import Intake
from upgradegate._server.http.metrics import Metrics

_log = logging.getLogger(__name__)
_CALLERS_TIMEOUT = re.compile(r"([0-9]{1,3})s")


def create_app(
    policy: Policy,
    settings: ServerSettings,
    metrics: Metrics,
    draining: threading.Event,
    record: Callable[[Request, Verdict], None] | None = None,
) -> flask.Flask:
    """Return the app. `record` is told of each verdict, and `draining` fails /readyz."""
    app = flask.Flask(__name__, static_folder=None)
    intake = Intake()

    def review(hook: str, decide: Callable[[Request], Verdict]) -> flask.Response:
        started = time.perf_counter()

        def respond(request: Request) -> bytes:
            verdict = decide(request)
            seconds = time.perf_counter() - started
            metrics.count_decision(hook, request, verdict, seconds)
            if record:
                record(request, verdict)
            _log_decision(hook, request, verdict, seconds)
            return render_review(request.uid, verdict)

        if settings.client_ca_file:
            _require_client_certificate(settings.client_names)
        body = intake.handle(flask.request.environ, _deadline(settings), respond)
        return flask.Response(body, mimetype="application/json")

    @app.post("/validate")
    def validate() -> flask.Response:
        return review("validate", policy.validate)

    @app.post("/validate/without-permission")
    def validate_without_permission() -> flask.Response:
        return review("validate", policy.validate_without_permission)

    @app.post("/mutate")
    def mutate() -> flask.Response:
        return review("mutate", policy.mutate_without_holding)

    @app.post("/mutate/holding")
    def mutate_and_hold() -> flask.Response:
        return review("mutate", policy.mutate)

    @app.get("/healthz")
    def healthz() -> flask.Response:
        return _text("ok")

    @app.get("/readyz")
    def readyz() -> flask.Response:
        if draining.is_set():
            return _text("shutting down", HTTPStatus.SERVICE_UNAVAILABLE)
        return _text("ok")

    @app.get("/metrics")
    def scrape() -> flask.Response:
        return flask.Response(metrics.render(), content_type=CONTENT_TYPE_PLAIN_0_0_4)

    @app.errorhandler(BadReview)
    def refuse(error: BadReview) -> flask.Response:
        metrics.count_bad_request(error.status)
        fields = {"code": error.status, "cause": str(error), "client": flask.request.remote_addr}
        _log.warning("bad request", extra=fields)
        return _text(str(error), error.status)

    return app


def _text(line: str, status: int = HTTPStatus.OK) -> flask.Response:
    return flask.Response(f"{printable(line)}\n", status, mimetype="text/plain")


def _require_client_certificate(names: tuple[str, ...]) -> None:
    """Raise BadReview unless the client showed a certificate, for one of any `names` given."""
    # The handshake has already verified it.
    certificate = flask.request.environ["gunicorn.socket"].getpeercert()
    if not certificate:
        raise BadReview("a client certificate is required", HTTPStatus.FORBIDDEN)
    subject = dict(attribute for part in certificate["subject"] for attribute in part)
    if names and subject.get("commonName") not in names:
        cause = f"the client {subject.get('commonName')!r} is not one of server.clientNames"
        raise BadReview(cause, HTTPStatus.FORBIDDEN)


def _deadline(settings: ServerSettings) -> float:
    """Return the monotonic time at which the apiserver stops listening for the answer."""
    stated = _CALLERS_TIMEOUT.fullmatch(flask.request.args.get("timeout", ""))
    seconds = settings.request_timeout_seconds
    return time.monotonic() + (min(int(stated[1]), seconds) if stated else seconds)


def _log_decision(hook: str, request: Request, verdict: Verdict, seconds: float) -> None:
    fields = {
        "hook": hook,
        "uid": request.uid,
        "operation": request.operation,
        "group": request.group,
        "kind": request.kind,
        "namespace": request.namespace,
        "object": request.name,
        "subresource": request.subresource,
        "user": request.user,
        "dryRun": request.dry_run,
        "rule": verdict.rule,
        "outcome": verdict.outcome,
        "allowed": verdict.allowed,
        "reason": printable(verdict.message or "; ".join(verdict.warnings)),
        "seconds": round(seconds, 6),
    }
    level = logging.INFO
    if verdict.expression_errors:
        level, fields["expressionErrors"] = logging.WARNING, "; ".join(verdict.expression_errors)
    if verdict.crash:
        level = logging.ERROR
    _log.log(level, "decision", extra=fields, exc_info=verdict.crash)
