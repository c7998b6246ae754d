"""The webhook's routes. Flask serves them all, but for a short cut that reviews take."""

import logging
import threading
from collections.abc import Callable, Iterable, Mapping
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import flask
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from upgradegate._gates.config.settings import ServerSettings
from upgradegate._kube.text import printable
from upgradegate._server.admission.policy import Policy
from upgradegate._server.admission.review import BadReview, Request
from upgradegate._server.admission.verdict import Verdict
from upgradegate._server.http.intake import Intake
from upgradegate._server.http.metrics import Metrics
from upgradegate._server.http.reviews import ReviewRoute

_log = logging.getLogger(__name__)


def create_app(
    policy: Policy,
    settings: ServerSettings,
    metrics: Metrics,
    draining: threading.Event,
    record: Callable[[Request, Verdict], None] | None = None,
) -> WSGIApplication:
    app = flask.Flask(__name__, static_folder=None)
    intake = Intake()
    reviews = {
        path: ReviewRoute(hook, decide, settings, intake, metrics, record)
        for path, hook, decide in (
            ("/validate", "validate", policy.validate),
            ("/validate/without-permission", "validate", policy.validate_without_permission),
            ("/mutate", "mutate", policy.mutate),
        )
    }

    def review() -> flask.Response:
        return app.make_response(reviews[str(flask.request.url_rule)])

    for path in reviews:
        app.add_url_rule(path, view_func=review, methods=["POST"])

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

    return _with_short_cut(app, reviews)


def _with_short_cut(app: flask.Flask, posts: Mapping[str, WSGIApplication]) -> WSGIApplication:
    """Flask's context and routing cost as much as a decision, and only a failure needs them."""

    def dispatch(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        route = posts.get(environ["PATH_INFO"])
        if route is None or environ["REQUEST_METHOD"] != "POST":
            return app(environ, start_response)
        try:
            return route(environ, start_response)
        except Exception as error:
            with app.request_context(environ):
                is_foreseen = isinstance(error, BadReview)
                handle = app.handle_user_exception if is_foreseen else app.handle_exception
                return app.make_response(handle(error))(environ, start_response)

    return dispatch


def _text(line: str, status: int = HTTPStatus.OK) -> flask.Response:
    return flask.Response(f"{printable(line)}\n", status, mimetype="text/plain")
