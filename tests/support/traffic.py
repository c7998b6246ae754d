"""Steady, bounded load, and a stand-in for the Service in front of several replicas."""

import itertools
import select
import socket
import socketserver
import ssl
import threading
from contextlib import closing, suppress
from http.client import HTTPException, HTTPSConnection

from tests.support.waiting import eventually


class SteadyLoad:
    """Repeats each call on a thread of its own. Leaving the block asserts that none raised."""

    def __init__(self, *calls, pause=0.01):
        self.count = 0
        self.failures = []
        self._pause = pause
        self._stop = threading.Event()
        self._threads = [threading.Thread(target=self._repeat, args=[call]) for call in calls]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        for thread in self._threads:
            thread.join()
        assert not self.failures, f"{len(self.failures)} of {self.count}: {self.failures[:3]}"

    def wait_for_more(self, calls=20):
        wanted = self.count + calls
        eventually(lambda: self.count >= wanted)

    def _repeat(self, call):
        while not self._stop.wait(self._pause):
            try:
                call()
            except Exception as error:
                self.failures.append(error)
            self.count += 1


class Service(socketserver.ThreadingTCPServer):
    """Passes each new connection to the next ready replica, and never retries one."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, replicas):
        super().__init__(("127.0.0.1", 0), None)
        self.url = f"https://127.0.0.1:{self.server_address[1]}"
        self.replicas = list(replicas)
        self.ready = list(replicas)
        self._clients = set()
        self._turns = itertools.count()
        self._stop = threading.Event()

    def __enter__(self):
        self._jobs = [threading.Thread(target=job) for job in (self.serve_forever, self._probe)]
        for thread in self._jobs:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        self.shutdown()
        for thread in self._jobs:
            thread.join()
        self.server_close()

    def hang_up(self):
        """Close the idle connections, so that the next calls shake hands again."""
        for client in list(self._clients):
            with suppress(OSError):
                client.shutdown(socket.SHUT_WR)
        eventually(lambda: not self._clients)

    def finish_request(self, client, _address):
        self._clients.add(client)
        try:
            self._relay(client)
        finally:
            self._clients.remove(client)

    def _relay(self, client):
        ready = self.ready
        port = ready[next(self._turns) % len(ready)].port
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)) as replica:
            other = {client: replica, replica: client}
            for end in other:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while not self._stop.is_set():
                for end in select.select(other, [], [], 1)[0]:
                    if not (data := end.recv(65536)):
                        return
                    other[end].sendall(data)

    def _probe(self):
        while not self._stop.wait(0.2):
            self.ready = [replica for replica in self.replicas if _is_ready(replica)]


def _is_ready(replica):
    """Like the kubelet's probe, this does not check the certificate."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with closing(HTTPSConnection("127.0.0.1", replica.port, context=context)) as connection:
        with suppress(OSError, HTTPException):
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200
        return False
