"""`upgradegate serve` as a process on loopback, and its registration by the chart."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import urllib3
from prometheus_client.parser import text_string_to_metric_families

from tests.support.paths import ROOT
from tests.support.waiting import eventually
from upgradegate._commands.control_plane.ports import free_port

CHART = ROOT / "charts" / "upgradegate"
RELEASE = "upgradegate"


class Webhook:
    """Use as a context manager. `config` is a file, or the settings to write into one."""

    def __init__(self, folder, *, config=None, kubeconfig=None, workers=1, cert_dir=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.cert_dir = cert_dir or self.folder / "certs"
        self.ca_file = self.cert_dir / "ca.crt"
        self.log_file = self.folder / "serve.log"
        self.command = [
            *(sys.executable, "-m", "upgradegate", "serve"),
            f"--bind=127.0.0.1:{self.port}",
            f"--cert-dir={self.cert_dir}",
            f"--config={config if isinstance(config, Path) else self._write_config(config or {})}",
            f"--workers={workers}",
            *([f"--kubeconfig={kubeconfig}"] if kubeconfig else []),
        ]
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self, **popen_options):
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **popen_options)
        eventually(self._is_ready)

    def stop(self):
        """Stop at once. For a drain, send SIGTERM to `process`."""
        if self.process:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait(timeout=60)

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def request(self, method, path, body=None, **options):
        return self.http.request(method, self.url + path, body=body, **options)

    def review(self, body, path="/validate"):
        """Post an AdmissionReview, and return the `response` in the answer."""
        content = body if isinstance(body, bytes) else json.dumps(body)
        reply = self.request("POST", path, content, headers={"Content-Type": "application/json"})
        assert reply.status == 200, reply.data
        return reply.json()["response"]

    def logs(self, message=None):
        """Every finished log line so far, or those with this message."""
        lines = map(json.loads, self.log_file.read_text().split("\n")[:-1])
        return [line for line in lines if message in (None, line["message"])]

    def metric(self, name, **labels):
        """The sum of the samples that have these labels."""
        families = text_string_to_metric_families(self.request("GET", "/metrics").data.decode())
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )

    def worker_ids(self):
        command = ["pgrep", "-P", str(self.process.pid)]
        return [int(pid) for pid in subprocess.run(command, capture_output=True).stdout.split()]

    def _write_config(self, settings):
        server = {"shutdownDelaySeconds": 0, **settings.get("server", {})}
        config = {"apiVersion": "upgradegate/v1", "kind": "Config", **settings, "server": server}
        path = self.folder / "config.json"
        path.write_text(json.dumps(config))
        return path

    def _is_ready(self):
        if self.process.poll() is not None:
            raise RuntimeError(self.log_file.read_text()[-2000:])
        self.http = urllib3.PoolManager(
            ca_certs=str(self.ca_file), maxsize=16, retries=False, timeout=60
        )
        try:
            return self.request("GET", "/readyz").status == 200
        except urllib3.exceptions.HTTPError:
            return False


def register(plane, webhook, *helm_arguments):
    """Install or upgrade the chart against anything that has a `url` and a `ca_file`."""
    plane.helm(
        *("upgrade", "--install", RELEASE, CHART),
        f"--set=webhook.url={webhook.url}",
        f"--set-file=tls.caBundle={webhook.ca_file}",
        *helm_arguments,
    )
    plane.wait_for_webhook_configurations()


def unregister(plane):
    plane.helm("uninstall", RELEASE)
    plane.wait_for_webhook_configurations()
