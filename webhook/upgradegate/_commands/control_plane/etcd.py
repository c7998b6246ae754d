"""Writing past kube-apiserver, through etcd's JSON gateway.

etcd asks for no password, so it listens only on sockets in the private folder.
"""

import os
import socket
from base64 import b64encode
from collections.abc import Mapping
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from upgradegate._kube.files import InputError
from upgradegate._kube.objects import JsonObject

# etcd wants a socket's name to look like a host and a port.
_SOCKET = "etcd:0"
_PEER_URL = "unix://peer:0"
URL = f"unix://{_SOCKET}"
FLAGS = (
    "--data-dir=etcd",
    f"--listen-client-urls={URL}",
    f"--advertise-client-urls={URL}",
    f"--listen-peer-urls={_PEER_URL}",
    f"--initial-advertise-peer-urls={_PEER_URL}",
    f"--initial-cluster=default={_PEER_URL}",
)
_PUTS_AT_ONCE = 50
_LONGEST_SOCKET_PATH = 100


class Etcd:
    def __init__(self, folder: Path) -> None:
        self._socket = folder / _SOCKET

    def put(self, values: Mapping[str, bytes]) -> None:
        """Store bytes by their keys under /registry. Nothing checks them."""
        puts = [
            {"requestPut": {"key": _key(key), "value": b64encode(value).decode()}}
            for key, value in values.items()
        ]
        for start in range(0, len(puts), _PUTS_AT_ONCE):
            self.call("txn", {"success": puts[start : start + _PUTS_AT_ONCE]})

    def erase(self, key: str) -> None:
        """Delete a key under /registry. No finalizer or policy can hold this up."""
        self.call("deleterange", {"key": _key(key)})

    def call(self, method: str, body: JsonObject) -> Any:
        """Raises InputError."""
        try:
            with closing(HTTPConnection("etcd")) as connection:
                connection.sock = socket.socket(socket.AF_UNIX)
                connection.sock.settimeout(90)
                self._connect(connection.sock)
                connection.request("POST", f"/v3/kv/{method}", orjson.dumps(body))
                reply = connection.getresponse()
                content = reply.read()
        except OSError as error:
            raise InputError("etcd", f"it does not answer: {error}") from error
        if reply.status != 200:
            raise InputError("etcd", content.decode(errors="replace"))
        return orjson.loads(content)

    def _connect(self, client: socket.socket) -> None:
        if len(os.fsencode(self._socket)) <= _LONGEST_SOCKET_PATH:
            client.connect(str(self._socket))
            return
        with TemporaryDirectory(dir="/tmp") as short:
            (link := Path(short, "etcd")).symlink_to(self._socket)
            client.connect(str(link))


def _key(key: str) -> str:
    return b64encode(f"/registry/{key}".encode()).decode()
