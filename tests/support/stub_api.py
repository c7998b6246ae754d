"""An API on loopback, for the faults and the timing that a real one cannot be made to show."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from upgradegate._kube.client.connection import connect


class Answer(NamedTuple):
    """`body` is bytes, or an iterable of them to send one by one."""

    body: object
    status: int = 200
    headers: tuple = ()


def listing(items, **metadata):
    return Answer(json.dumps({"metadata": metadata, "items": items}).encode())


class StubApi(ThreadingHTTPServer):
    """Use as a context manager. `answer` is given each request's query, which `calls` records."""

    def __init__(self, folder, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.calls = []
        config = {
            "clusters": [
                {"name": "a", "cluster": {"server": f"http://127.0.0.1:{self.server_port}"}}
            ],
            "contexts": [{"name": "a", "context": {"cluster": "a"}}],
            "current-context": "a",
        }
        self.kubeconfig = folder / "stub.kubeconfig"
        self.kubeconfig.write_text(json.dumps(config))
        self.client = connect(self.kubeconfig)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.server.calls.append(query)
        body, status, headers = self.server.answer(query)
        with suppress(ConnectionError):
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass
