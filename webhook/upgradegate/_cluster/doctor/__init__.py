"""Checks of a live installation. They change nothing."""

from collections.abc import Iterator

from upgradegate._cluster.client import Client
from upgradegate._cluster.doctor.installation import check_installations
from upgradegate._cluster.doctor.mode import check_mode
from upgradegate._cluster.doctor.observations import Observation, attempt
from upgradegate._config.loading import Config


def examine(client: Client, config: Config | None) -> Iterator[Observation]:
    yield from attempt("the webhook configurations", check_installations(client, config))
    yield from attempt("the ClusterVersion CRD", check_mode(client))
