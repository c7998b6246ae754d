"""A kubeconfig's `exec` plugin. The library would go on with no credentials when it fails."""

import math
import ssl
import time
from collections.abc import Callable
from datetime import datetime
from threading import Lock

from kubernetes.config.config_exception import ConfigException

from upgradegate._kube.client.rest import ApiError
from upgradegate._kube.memory_files import path_to
from upgradegate._kube.objects import JsonObject


class ExecLogin:
    """Runs the plugin once for as long as its answer lasts, as kubectl does."""

    def __init__(self, run_plugin: Callable[[], JsonObject], tls: ssl.SSLContext) -> None:
        self._run_plugin = run_plugin
        self._tls = tls
        self._lock = Lock()
        self._token = ""
        self._expires = -math.inf

    def token(self) -> str:
        """Empty if the plugin gives only a certificate, which goes into `tls`. Raises ApiError."""
        with self._lock:
            if time.time() >= self._expires:
                try:
                    self._take(self._run_plugin())
                except (ConfigException, OSError, ValueError, TypeError, AttributeError) as error:
                    raise ApiError(f"the kubeconfig's login plugin failed: {error}") from error
            return self._token

    def _take(self, status: JsonObject) -> None:
        token, certificate = status.get("token", ""), status.get("clientCertificateData")
        if certificate:
            key = status.get("clientKeyData", "")
            with path_to(certificate.encode()) as chain, path_to(key.encode()) as private:
                self._tls.load_cert_chain(chain, private)
        elif not token:
            raise ValueError("it gave neither a token nor a certificate")
        end = status.get("expirationTimestamp")
        self._token = token
        self._expires = datetime.fromisoformat(end).timestamp() if end else math.inf
