"""`reconcile`'s /healthz and /metrics, over plain HTTP."""

import socket
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, generate_latest


def serve_health(listener: socket.socket, registry: CollectorRegistry) -> None:
    """Serve both routes for ever. Health ignores the API, which no restart would bring back."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            route = self.path.partition("?")[0]
            if route not in ("/healthz", "/metrics"):
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", CONTENT_TYPE_PLAIN_0_0_4)
            self.end_headers()
            self.wfile.write(generate_latest(registry) if route == "/metrics" else b"ok\n")

        def log_message(self, *_: object) -> None:
            """Probes would flood the log."""

    server = ThreadingHTTPServer(listener.getsockname(), Handler, bind_and_activate=False)
    server.socket.close()
    server.socket = listener
    server.serve_forever()
