"""The option, the warnings and the first call that `check`, `status` and `doctor` share."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from upgradegate._gates import NAMESPACE
from upgradegate._kube.client import ApiError, Client, connect_like_kubectl
from upgradegate._kube.text import loggable


def _namespace(text: str) -> str:
    if not NAMESPACE.fullmatch(text):
        raise ValueError(f"{text!r} is not the name of a namespace")
    return text


def namespace_option(purpose: str) -> Callable[[Any], Any]:
    return click.option("-n", "--namespace", type=_namespace, metavar="NAMESPACE", help=purpose)


def warn(text: str) -> None:
    click.echo(loggable(f"Warning: {text}"), err=True)


def print_error(text: str) -> None:
    click.echo(loggable(f"Error: {text}"), err=True)


def reach_cluster(kubeconfig: Path | None, context: str | None) -> Client:
    """Connect, or exit 2 with one message, where each later call would fail with its own."""
    client = connect_like_kubectl(kubeconfig, context)
    try:
        client.get("/version")
    except ApiError as error:
        print_error(str(error))
        sys.exit(2)
    return client
