"""Checks of a live installation. They change nothing."""

from collections.abc import Iterator

from upgradegate._commands.doctor.installation import check_installations
from upgradegate._commands.doctor.mode import check_mode
from upgradegate._commands.doctor.observations import Observation, attempt
from upgradegate._gates.config.loading import Config
from upgradegate._kube.client.rest import Client


def examine(client: Client, config: Config | None) -> Iterator[Observation]:
    yield from attempt("the webhook configurations", check_installations(client, config))
    yield from attempt("the ClusterVersion CRD", check_mode(client))
