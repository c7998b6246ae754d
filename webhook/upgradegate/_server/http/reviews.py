"""A review route as a WSGI app: a body in, a verdict out, and a log line and counts for each."""

import logging
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

from upgradegate._gates.config.settings import ServerSettings
from upgradegate._kube.text import printable
from upgradegate._server.admission.review import BadReview, Request, render_review
from upgradegate._server.admission.verdict import Outcome, Verdict
from upgradegate._server.http.intake import Intake
from upgradegate._server.http.metrics import Metrics
from upgradegate._server.logs import write_line

_CALLERS_TIMEOUT = re.compile(r"(?:^|&)timeout=([0-9]{1,3})s(?:&|$)")


@dataclass(frozen=True)
class ReviewRoute:
    hook: str
    decide: Callable[[Request], Verdict]
    settings: ServerSettings
    intake: Intake
    metrics: Metrics
    record: Callable[[Request, Verdict], None] | None

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        """Raises BadReview, before it has started a response."""
        respond = partial(self._respond, time.perf_counter())
        if self.settings.client_ca_file:
            _require_client(environ, self.settings.client_names)
        body = self.intake.handle(environ, _deadline(environ, self.settings), respond)
        headers = [("Content-Type", "application/json"), ("Content-Length", str(len(body)))]
        start_response("200 OK", headers)
        return [body]

    def _respond(self, started: float, request: Request) -> bytes:
        verdict = self.decide(request)
        seconds = time.perf_counter() - started
        self.metrics.count_decision(self.hook, verdict, seconds)
        if verdict.outcome is Outcome.OVERRIDDEN and verdict.event_message and not request.dry_run:
            self.metrics.count_override(verdict.rule)
        if self.record:
            self.record(request, verdict)
        _log_decision(self.hook, request, verdict, seconds)
        return render_review(request.uid, verdict)


def _require_client(environ: WSGIEnvironment, names: tuple[str, ...]) -> None:
    """The handshake has already verified any certificate that was shown."""
    certificate = environ["gunicorn.socket"].getpeercert()
    if not certificate:
        raise BadReview("a client certificate is required", HTTPStatus.FORBIDDEN)
    subject = dict(attribute for part in certificate["subject"] for attribute in part)
    if names and subject.get("commonName") not in names:
        cause = f"the client {subject.get('commonName')!r} is not one of server.clientNames"
        raise BadReview(cause, HTTPStatus.FORBIDDEN)


def _deadline(environ: WSGIEnvironment, settings: ServerSettings) -> float:
    """The apiserver says how long it will listen for the answer."""
    stated = _CALLERS_TIMEOUT.search(environ["QUERY_STRING"])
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
    write_line(level, "decision", fields, verdict.crash)
