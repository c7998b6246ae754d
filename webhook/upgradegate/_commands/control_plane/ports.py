"""Ports on loopback that no other run of ours will be given."""

import random
import socket

# Below the range from which the kernel gives ports to outgoing connections.
_PORTS = range(20_000, 32_000)


def free_port() -> int:
    """A TCP port that stays ours until this process ends, even while nothing listens on it.

    The claim is the UDP port of the same number, which only one process can hold.
    """
    for port in random.SystemRandom().sample(_PORTS, 100):
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            with socket.socket() as trial:
                trial.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
        else:
            claim.detach()  # it stays open
            return port
    raise OSError(f"no free port in {_PORTS}")
