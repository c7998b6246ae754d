"""Another mutating webhook, on loopback, which sets a variable in each Deployment's template."""

import base64
import json
import ssl
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

_CONFIGURATIONS = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"


class Injector:
    """Use as a context manager. `value` is what it injects."""

    def __init__(self, plane, cert_dir):
        self.plane, self.cert_dir = plane, cert_dir
        self.value, self.is_counting, self.name = 1, False, None
        patch_for = self._patch_for

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                request = review.pop("request")
                patch = base64.b64encode(json.dumps(patch_for(request)).encode()).decode()
                answer = {"uid": request["uid"], "allowed": True, "patchType": "JSONPatch"}
                body = json.dumps({**review, "response": {**answer, "patch": patch}}).encode()
                self.send_response(200)
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(cert_dir / "tls.crt", cert_dir / "tls.key")
        self.server.socket = context.wrap_socket(self.server.socket, server_side=True)

    def __enter__(self):
        Thread(target=self.server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.plane.request("DELETE", f"{_CONFIGURATIONS}/{self.name}")
        self.plane.wait_for_webhook_configurations()
        self.server.shutdown()
        self.server.server_close()

    def register(self, name, *, is_counting):
        """Configurations are called in the order of their names."""
        self.name, self.is_counting = name, is_counting
        bundle = base64.b64encode((self.cert_dir / "ca.crt").read_bytes()).decode()
        rule = {"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["deployments"]}
        hook = {
            "name": "injector.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 30,
            "clientConfig": {
                "url": f"https://127.0.0.1:{self.server.server_port}/",
                "caBundle": bundle,
            },
            "rules": [{**rule, "operations": ["CREATE", "UPDATE"]}],
        }
        reply = self.plane.request(
            "POST", _CONFIGURATIONS, {"metadata": {"name": name}, "webhooks": [hook]}
        )
        assert reply.ok, reply.message
        self.plane.wait_for_webhook_configurations()

    def _patch_for(self, request):
        self.value += self.is_counting
        env = request["object"]["spec"]["template"]["spec"]["containers"][0].get("env", [])
        ours = {"name": "AGENT", "value": str(self.value)}
        others = [each for each in env if each["name"] != "AGENT"]
        path = "/spec/template/spec/containers/0/env"
        return [{"op": "add", "path": path, "value": [ours, *others]}]
