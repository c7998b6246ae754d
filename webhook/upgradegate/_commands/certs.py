"""`upgradegate certs`."""

from pathlib import Path

import click

from upgradegate._server.tls import LOOPBACK_HOSTS, CertificateError, write_local_certificate


@click.command()
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for ca.crt, tls.crt and tls.key.",
)
@click.option(
    "--host",
    "hosts",
    multiple=True,
    metavar="NAME",
    default=LOOPBACK_HOSTS,
    show_default=True,
    help="A DNS name or IP address that clients connect to. Repeat it for more.",
)
def certs(out: Path, hosts: tuple[str, ...]) -> None:
    """Make a CA and a serving certificate.

    Files that are already there are never replaced.
    """
    try:
        write_local_certificate(out, hosts)
    except CertificateError as error:
        raise click.UsageError(str(error)) from error
    click.echo(f"Wrote ca.crt, tls.crt and tls.key to {out}, for {', '.join(hosts)}")
