"""As much of an OCI registry, on loopback, as Helm needs to pull one chart."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_MANIFEST = "application/vnd.oci.image.manifest.v1+json"


def _digest(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def _descriptor(kind, content):
    media_type = f"application/vnd.cncf.helm.{kind}"
    return {"mediaType": media_type, "digest": _digest(content), "size": len(content)}


@contextmanager
def chart_registry(archive, name, version):
    """Gives the chart's URL."""
    chart = archive.read_bytes()
    config = json.dumps({"apiVersion": "v2", "name": name, "version": version}).encode()
    parts = {
        "config": _descriptor("config.v1+json", config),
        "layers": [_descriptor("chart.content.v1.tar+gzip", chart)],
    }
    manifest = json.dumps({"schemaVersion": 2, "mediaType": _MANIFEST, **parts}).encode()
    tag = version.replace("+", "_")
    contents = {_digest(each): each for each in (chart, config, manifest)}
    contents |= {tag: manifest, "list": json.dumps({"name": name, "tags": [tag]}).encode()}

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = contents.get(self.path.rpartition("/")[2], b"")
            self.send_response(200 if content else 404)
            self.send_header("Content-Type", _MANIFEST if content is manifest else "text/plain")
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Docker-Content-Digest", _digest(content))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"oci://127.0.0.1:{server.server_port}/charts/{name}"
        finally:
            server.shutdown()
