"""The baseline: a Flask app that only reads its request, in one worker process.

Run as `python -m tests.bench.empty_app PORT CERT_DIR SERVER`, with one of `SERVERS`.
"""

import socket
import sys
import threading
from pathlib import Path

import flask
from gunicorn.app.base import BaseApplication

from upgradegate._gates.config.settings import ServerSettings
from upgradegate._server.http.server import GunicornApp
from upgradegate._server.tls.reloading import ReloadingContext

app = flask.Flask(__name__)


@app.post("/validate")
def validate():
    flask.request.get_data()
    return {}


@app.get("/readyz")
def readyz():
    return "ok"


def on_our_worker(port, cert_dir):
    GunicornApp(
        app,
        listener=socket.create_server(("127.0.0.1", port)),
        workers=1,
        tls=ReloadingContext(cert_dir, None),
        settings=ServerSettings(),
        draining=threading.Event(),
        on_worker_start=lambda _number: None,
    ).run()


def on_the_stock_worker(port, cert_dir):
    options = {
        "bind": f"127.0.0.1:{port}",
        "worker_class": "gthread",
        "threads": 8,
        "keepalive": ServerSettings().idle_timeout_seconds,
        "certfile": str(cert_dir / "tls.crt"),
        "keyfile": str(cert_dir / "tls.key"),
        "control_socket_disable": True,
        "forwarded_allow_ips": "",
        "graceful_timeout": 1,
    }

    class Stock(BaseApplication):
        def load_config(self):
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self):
            return app

    Stock().run()


SERVERS = {"ours": on_our_worker, "stock": on_the_stock_worker}

if __name__ == "__main__":
    SERVERS[sys.argv[3]](int(sys.argv[1]), Path(sys.argv[2]))
