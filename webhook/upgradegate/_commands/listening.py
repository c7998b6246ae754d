"""The `--bind` option of `serve` and `reconcile`."""

import socket
from contextlib import suppress
from urllib.parse import urlsplit

import click


def parse_bind(bind: str) -> tuple[str, int]:
    with suppress(ValueError):
        address = urlsplit(f"//{bind}")
        if address.netloc == bind and address.port is not None:
            return address.hostname or "", address.port
    cause = f"{bind!r} is not HOST:PORT, such as 0.0.0.0:8443 or [::1]:8443"
    raise click.BadParameter(cause, param_hint="--bind")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server(
            (host, port), family=family, backlog=socket.SOMAXCONN, dualstack_ipv6=host == "::"
        )
    except (OSError, ValueError) as error:
        raise click.BadParameter(f"cannot listen there: {error}", param_hint="--bind") from error
